//! States as `postcard` bytes.
//!
//! Each id has a slot of one size, set by the first state, so a lookup finds the bytes with one
//! cache miss. A longer state lies in a second buffer, and its slot says where.
//!
//! The bytes end with the state's own hash, since they may not match its `Eq`. A skipped field gives
//! two states one encoding, but their hashes keep them apart, and unpacking shows the loss. A
//! `HashSet` gives one state many encodings, but they have one hash, and are compared unpacked.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::ops::Range;

use postcard::Error::{CollectStrError, SerializeBufferFull};
use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::memory::account::Memory;
use crate::memory::hints::prefetch;
use crate::memory::pool::{Exchange, Reusable};
use crate::memory::segmented::Segmented;
use crate::registry::hash::hash_of;
use crate::registry::layout::{Codec, Layout};
use crate::tuning::CHECKED_PACKINGS;
use crate::vocabulary::State;
use crate::vocabulary::error::{Error, Fault, Interrupt, name};
use crate::vocabulary::stats::StopReason;

/// A slot begins with a byte: how many of the others the state leaves unused, or `LONG`.
const LONG: u8 = u8::MAX;
/// The slot of a long state goes on with its position and its length, in five bytes each.
const NUMBER: usize = 5;

type Digest = [u8; 4];

/// The layout in which states are bytes.
#[derive(Debug)]
pub enum Bytes {}

#[derive(Debug, Default)]
pub struct Arena {
    slots: Segmented<u8>,
    slot_size: usize,
    long: Segmented<u8>,
    /// The pending states, which fill it up to `pending_end`.
    pending: Vec<u8>,
    pending_end: usize,
    packings: u64,
}

impl Reusable for Arena {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.slots.buffers(exchange);
        self.long.buffers(exchange);
        exchange.vec(&mut self.pending);
    }
}

impl Arena {
    #[inline]
    fn bytes(&self, id: usize) -> &[u8] {
        let slot = &self.slots.run_from(id * self.slot_size)[..self.slot_size];
        match slot[0] {
            LONG => {
                &self.long.run_from(read_number(&slot[1..]))[..read_number(&slot[1 + NUMBER..])]
            }
            unused => &slot[1..self.slot_size - usize::from(unused)],
        }
    }

    #[inline]
    fn store(
        &mut self,
        id: usize,
        at: Range<usize>,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let bytes = &self.pending[at];
        if self.slot_size == 0 {
            // States often vary a little in length, as numbers do in `postcard`.
            self.slot_size = 1 + (bytes.len() + bytes.len() / 16 + 1).max(2 * NUMBER);
        }
        let unused = (self.slot_size - 1).checked_sub(bytes.len());
        let unused = unused.and_then(|unused| u8::try_from(unused).ok()).unwrap_or(LONG);
        let position = self.long.len();
        if unused == LONG {
            self.long.push_run(bytes.len(), 0, memory)?.copy_from_slice(bytes);
        }
        // A slot is left over if the node that it was for could not be stored.
        if self.slots.len() > id * self.slot_size {
            return Err(StopReason::Bytes);
        }
        let slot = self.slots.push_run(self.slot_size, unused, memory)?;
        if unused == LONG {
            write_number(&mut slot[1..], position);
            write_number(&mut slot[1 + NUMBER..], bytes.len());
        } else {
            slot[1..=bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }
}

/// Writes into a buffer. Most numbers and letters are one byte, for which `postcard`'s own writer
/// would call `memcpy`.
struct Writer<'a> {
    buffer: &'a mut [u8],
    written: usize,
    /// `postcard` hides the cause if a state writes itself as text.
    is_full: &'a mut bool,
}

impl Writer<'_> {
    #[inline]
    fn next(&mut self, count: usize) -> postcard::Result<&mut [u8]> {
        let start = self.written;
        self.written += count;
        self.buffer.get_mut(start..self.written).ok_or_else(|| {
            *self.is_full = true;
            SerializeBufferFull
        })
    }
}

impl Flavor for Writer<'_> {
    type Output = usize;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.next(1)?[0] = byte;
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        if let [byte] = *bytes {
            return self.try_push(byte);
        }
        self.next(bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<usize> {
        Ok(self.written)
    }
}

fn read_number(bytes: &[u8]) -> usize {
    let mut word = [0; 8];
    word[..NUMBER].copy_from_slice(&bytes[..NUMBER]);
    u64::from_le_bytes(word) as usize
}

fn write_number(bytes: &mut [u8], number: usize) {
    bytes[..NUMBER].copy_from_slice(&(number as u64).to_le_bytes()[..NUMBER]);
}

impl Layout for Bytes {
    const IS_PACKED: bool = true;
    type InNode<T> = ();
    type Arena = Arena;
    type Pending<T> = Range<usize>;
    type Form<T> = [u8];

    #[inline]
    fn stored<'a, T>(arena: &'a Arena, id: usize, (): &'a ()) -> &'a [u8] {
        arena.bytes(id)
    }

    #[inline]
    fn pending<'a, T>(arena: &'a Arena, at: &'a Range<usize>) -> &'a [u8] {
        &arena.pending[at.clone()]
    }

    #[inline]
    fn as_state<T>(_: &[u8]) -> Option<&T> {
        None
    }

    #[inline]
    fn as_state_mut<T>((): &mut ()) -> Option<&mut T> {
        None
    }

    #[inline]
    fn in_node<T>(_: T) -> Option<()> {
        None
    }

    #[inline]
    fn store<T>(
        arena: &mut Arena,
        id: usize,
        at: Range<usize>,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        arena.store(id, at, memory)
    }

    #[inline]
    fn forget_pending(arena: &mut Arena) {
        arena.pending_end = 0;
    }

    #[inline]
    fn prefetch(arena: &Arena, id: usize) {
        let start = id.wrapping_mul(arena.slot_size);
        prefetch(&arena.slots.first, start);
        prefetch(&arena.slots.first, start.wrapping_add(arena.slot_size).wrapping_sub(1));
    }

    fn clear(arena: &mut Arena, memory: &mut Memory) {
        arena.slots.clear(memory);
        arena.long.clear(memory);
    }
}

impl<T: State + Serialize + DeserializeOwned> Codec<T> for Bytes {
    #[inline]
    fn pack(arena: &mut Arena, state: &T, memory: &mut Memory) -> Result<Range<usize>, Interrupt> {
        let (start, digest) = (arena.pending_end, digest_of(state));
        arena.pending_end += loop {
            let mut is_full = false;
            let writer =
                Writer { buffer: &mut arena.pending[start..], written: 0, is_full: &mut is_full };
            match postcard::serialize_with_flavor(&(state, digest), writer) {
                Ok(written) => break written,
                Err(SerializeBufferFull | CollectStrError) if is_full => {
                    lengthen(&mut arena.pending, memory)?
                }
                Err(error) => return Err(broken(state, error).into()),
            }
        };
        arena.packings += 1;
        if arena.packings <= CHECKED_PACKINGS.0 || arena.packings.is_multiple_of(CHECKED_PACKINGS.1)
        {
            check_round_trip(state)?;
        }
        Ok(start..arena.pending_end)
    }

    #[inline]
    fn make_pending(bytes: Range<usize>, state: Cow<'_, T>) -> (Range<usize>, Option<Cow<'_, T>>) {
        (bytes, Some(state))
    }

    #[inline]
    fn form<'a>(arena: &'a Arena, bytes: Range<usize>, _: &'a T) -> &'a [u8] {
        &arena.pending[bytes]
    }

    #[inline]
    fn unpack(bytes: &[u8], spare: Option<T>) -> Result<T, Fault> {
        let mut reader = postcard::Deserializer::from_bytes(bytes);
        let state = match spare {
            Some(mut state) => T::deserialize_in_place(&mut reader, &mut state).map(|()| state),
            None => T::deserialize(&mut reader),
        };
        match state {
            Ok(state) if bytes.ends_with(&digest_of(&state)) => Ok(state),
            Ok(state) => Err(broken(&state, "it had another hash before it was packed")),
            Err(error) => Err(broken(&format_args!("with the bytes {bytes:?}"), error)),
        }
    }

    #[inline]
    fn hash(bytes: &[u8]) -> u64 {
        hash_of(&bytes.last_chunk().copied().map_or(0, u32::from_le_bytes))
    }

    #[inline]
    fn are_equal(a: &[u8], b: &[u8]) -> bool {
        a.last_chunk() as Option<&Digest> == b.last_chunk() && (a == b || unpack_equal::<T>(a, b))
    }
}

#[inline]
fn digest_of(state: &impl State) -> Digest {
    (hash_of(state) as u32).to_le_bytes()
}

#[cold]
fn unpack_equal<T: State + Serialize + DeserializeOwned>(a: &[u8], b: &[u8]) -> bool {
    let unpack = |bytes| <Bytes as Codec<T>>::unpack(bytes, None).ok();
    unpack(a).is_some_and(|a| Some(a) == unpack(b))
}

#[cold]
fn lengthen(buffer: &mut Vec<u8>, memory: &mut Memory) -> Result<(), StopReason> {
    memory.reserve(buffer, buffer.len().max(256))?;
    buffer.resize(buffer.capacity(), 0);
    Ok(())
}

/// The bytes of `state`, if they unpack to an equal state that packs to the same bytes.
#[cold]
pub fn check_round_trip<T>(state: &T) -> Result<Vec<u8>, Fault>
where
    T: Eq + Debug + Serialize + DeserializeOwned,
{
    let pack = |each: &T| postcard::to_allocvec(each).map_err(|error| broken(state, error));
    let bytes = pack(state)?;
    let unpacked: T = postcard::from_bytes(&bytes).map_err(|error| broken(state, error))?;
    if unpacked != *state {
        return Err(broken(state, format_args!("it comes back as {}", name(&unpacked))));
    }
    if pack(&unpacked)? != bytes {
        return Err(broken(state, "an equal state has other bytes"));
    }
    Ok(bytes)
}

#[cold]
fn broken(state: &dyn Debug, cause: impl Display) -> Fault {
    Box::new(Error::BrokenPacking { state: name(state), cause: cause.to_string() })
}
