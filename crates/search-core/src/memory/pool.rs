//! Memory kept between queries.
//!
//! An engine is not generic over the state, which need not even be `'static`, so it keeps its
//! buffers as untyped blocks.
#![allow(unsafe_code)]

use std::alloc::{Layout, dealloc};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use smallvec::SmallVec;

use crate::tuning::KEPT_SHARE;

/// The allocation of an empty vector.
#[derive(Debug, Default)]
pub struct Block(Option<(NonNull<u8>, Layout)>);

// SAFETY: a block owns its allocation and holds no values.
unsafe impl Send for Block {}
// SAFETY: nothing can be read or written through a shared block.
unsafe impl Sync for Block {}

impl Block {
    #[inline]
    pub fn from_vec<T>(mut items: Vec<T>) -> Self {
        items.clear();
        let Some(layout) =
            Layout::array::<T>(items.capacity()).ok().filter(|layout| layout.size() > 0)
        else {
            return Self(None);
        };
        let start = NonNull::new(ManuallyDrop::new(items).as_mut_ptr().cast());
        Self(start.map(|start| (start, layout)))
    }

    /// An empty vector that owns the block, if it suits `T`. Otherwise the block stays.
    #[inline]
    pub fn take_vec<T>(&mut self) -> Vec<T> {
        let suits = |layout: Layout| {
            layout.align() == align_of::<T>() && layout.size().is_multiple_of(size_of::<T>())
        };
        match self.0.take_if(|&mut (_, layout)| suits(layout)) {
            // SAFETY: a vector made this allocation. It has the alignment of `T` and the size of
            // exactly this many of them (which is not 0, so `T` has a size), and the block has
            // given it up.
            Some((start, layout)) => unsafe {
                Vec::from_raw_parts(start.as_ptr().cast(), 0, layout.size() / size_of::<T>())
            },
            None => Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.map_or(0, |(_, layout)| layout.size())
    }
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        if let Some((start, layout)) = self.0 {
            // SAFETY: a vector allocated this with this layout, and the block is its only owner.
            unsafe { dealloc(start.as_ptr(), layout) };
        }
    }
}

/// Something whose buffers can outlive a query.
pub trait Reusable: Default {
    /// Shows each buffer to `exchange`, always in the same order.
    fn buffers(&mut self, exchange: &mut Exchange<'_>);
}

impl Reusable for () {
    fn buffers(&mut self, _: &mut Exchange<'_>) {}
}

/// An engine's blocks, one for each of its buffers.
#[derive(Debug, Default)]
pub struct BufferPool(SmallVec<[Block; 4]>);

/// A clone of an engine has its settings and none of its memory.
impl Clone for BufferPool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl BufferPool {
    /// Gives fresh `scratch` the kept blocks, and says how many bytes those are. Blocks are freed
    /// instead if they would take a noticeable part of `byte_limit`.
    #[inline]
    pub fn lend(&mut self, scratch: &mut impl Reusable, byte_limit: usize) -> usize {
        let mut exchange = Exchange { blocks: &mut self.0, next: 0, lent: 0 };
        if !exchange.blocks.is_empty() {
            if exchange.blocks.iter().map(Block::bytes).sum::<usize>() <= byte_limit / KEPT_SHARE {
                scratch.buffers(&mut exchange);
            }
            exchange.blocks.clear();
        }
        exchange.lent
    }

    #[inline]
    pub fn keep(&mut self, scratch: &mut impl Reusable) {
        scratch.buffers(&mut Exchange { blocks: &mut self.0, next: 0, lent: 0 });
    }
}

/// Moves blocks from a full pool into buffers, or from buffers into an empty pool.
pub struct Exchange<'a> {
    blocks: &'a mut SmallVec<[Block; 4]>,
    next: usize,
    lent: usize,
}

impl Exchange<'_> {
    #[inline]
    pub fn vec<T>(&mut self, buffer: &mut Vec<T>) {
        match self.blocks.get_mut(self.next) {
            Some(block) => {
                *buffer = block.take_vec();
                self.lent += buffer.capacity() * size_of::<T>();
            }
            None => self.keep(Block::from_vec(std::mem::take(buffer))),
        }
        self.next += 1;
    }

    #[inline]
    pub fn block(&mut self, buffer: &mut Block) {
        match self.blocks.get_mut(self.next) {
            Some(block) => {
                std::mem::swap(block, buffer);
                self.lent += buffer.bytes();
            }
            None => self.keep(std::mem::take(buffer)),
        }
        self.next += 1;
    }

    /// Frees the block instead if there is no memory to list it.
    #[inline]
    fn keep(&mut self, block: Block) {
        if self.blocks.len() < self.blocks.capacity() || self.blocks.try_reserve_exact(20).is_ok() {
            self.blocks.push(block);
        }
    }
}
