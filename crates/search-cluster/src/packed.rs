//! States as bytes, in the forms in which they are sorted, routed and sent.

use postcard::ser_flavors::Flavor;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The bytes of a state's head.
const HEAD: usize = 8;

/// A state's postcard bytes: the first eight as a big-endian number, padded with zeros, and the
/// rest. No postcard value is the start of another of its type, so the padding confuses none.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Packed {
    head: u64,
    tail: SmallVec<[u8; 16]>,
}

impl Packed {
    /// Makes this the packed form of `state`.
    #[inline(always)]
    pub fn pack(&mut self, state: &impl Serialize) -> postcard::Result<()> {
        self.tail.clear();
        let packer = Packer { head: 0, length: 0, tail: &mut self.tail };
        self.head = postcard::serialize_with_flavor(state, packer)?;
        Ok(())
    }

    #[inline(always)]
    pub fn unpack<T: DeserializeOwned>(&self) -> postcard::Result<T> {
        let head = self.head.to_be_bytes();
        if self.tail.is_empty() {
            return postcard::from_bytes(&head);
        }
        let mut bytes = SmallVec::<[u8; 128]>::from_slice(&head);
        bytes.extend_from_slice(&self.tail);
        postcard::from_bytes(&bytes)
    }

    /// The worker that owns this state. It is part of the file format, and the same on any machine.
    #[inline(always)]
    pub fn owner(&self, workers: usize) -> usize {
        let mix = |word: u64| {
            let product = u128::from(word) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        };
        let hash = self.tail.iter().fold(mix(self.head), |hash, &byte| mix(hash ^ u64::from(byte)));
        ((u128::from(mix(hash)) * workers as u128) >> 64) as usize
    }
}

struct Packer<'a> {
    /// Not an array, since reading a word just after writing its bytes stalls the processor.
    head: u64,
    length: usize,
    tail: &'a mut SmallVec<[u8; 16]>,
}

impl Flavor for Packer<'_> {
    type Output = u64;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        match (HEAD - 1).checked_sub(self.length) {
            Some(place) => self.head |= u64::from(byte) << (8 * place),
            None => self.tail.push(byte),
        }
        self.length += 1;
        Ok(())
    }

    #[inline(always)]
    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.head)
    }
}

/// What sorting and merging work on: a [`Packed`] state or, while no state has a tail, its head
/// alone, which is smaller and quicker to compare.
pub trait Key: Clone + Ord {
    fn new(head: u64, tail: &[u8]) -> Self;
    fn head(&self) -> u64;
    fn tail(&self) -> &[u8];

    /// The memory that it takes.
    fn bytes(&self) -> usize;
}

impl Key for u64 {
    #[inline]
    fn new(head: u64, tail: &[u8]) -> Self {
        debug_assert!(tail.is_empty());
        head
    }

    #[inline]
    fn head(&self) -> u64 {
        *self
    }

    #[inline]
    fn tail(&self) -> &[u8] {
        &[]
    }

    #[inline]
    fn bytes(&self) -> usize {
        HEAD
    }
}

impl Key for Packed {
    #[inline]
    fn new(head: u64, tail: &[u8]) -> Self {
        Self { head, tail: if tail.is_empty() { SmallVec::new() } else { tail.into() } }
    }

    #[inline]
    fn head(&self) -> u64 {
        self.head
    }

    #[inline]
    fn tail(&self) -> &[u8] {
        &self.tail
    }

    #[inline]
    fn bytes(&self) -> usize {
        const ALLOCATOR_OVERHEAD: usize = 24;
        let heap = if self.tail.spilled() { self.tail.capacity() + ALLOCATOR_OVERHEAD } else { 0 };
        size_of::<Self>() + heap
    }
}

/// States on their way to one worker, in no order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    /// The heads of the states that have no tail.
    pub short: Vec<u64>,
    pub long: Vec<Packed>,
}

/// A batch for each worker.
pub struct Outbox {
    batches: Vec<Batch>,
    /// The memory of each batch.
    sizes: Vec<usize>,
    batch_bytes: usize,
    is_full: bool,
}

impl Outbox {
    /// An outbox that is full once any worker's batch takes its share of `bytes`. So no worker
    /// receives much more than `bytes` from all the others, however the states are spread.
    pub fn new(workers: usize, bytes: usize) -> Self {
        let (batches, sizes) = (vec![Batch::default(); workers], vec![0; workers]);
        Self { batches, sizes, batch_bytes: bytes / workers, is_full: false }
    }

    #[inline(always)]
    pub fn push(&mut self, state: &Packed) {
        let owner = state.owner(self.batches.len());
        let (batch, size) = (&mut self.batches[owner], &mut self.sizes[owner]);
        if state.tail.is_empty() {
            batch.short.push(state.head);
            *size += HEAD;
        } else {
            batch.long.push(Packed::new(state.head, &state.tail));
            *size += state.bytes();
        }
        self.is_full |= *size >= self.batch_bytes;
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn into_batches(self) -> Vec<Batch> {
        self.batches
    }
}
