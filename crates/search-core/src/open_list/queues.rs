//! Many first-in, first-out queues in one arena of blocks.

use crate::memory::account::Memory;
use crate::memory::hints::prefetch;
use crate::memory::pool::{Exchange, Reusable};
use crate::memory::segmented::Segmented;
use crate::tuning::BLOCK;
use crate::vocabulary::stats::StopReason;

/// A chain of blocks, all full but the last. Its ends mean nothing while it is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Queue {
    head: u32,
    tail: u32,
    len: usize,
}

impl Queue {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

#[derive(Debug)]
struct Block<E> {
    items: [E; BLOCK],
    next: u32,
}

#[derive(Debug)]
pub struct Queues<E> {
    blocks: Segmented<Block<E>>,
    /// One more than the first free block, which names the next in the same way; 0 if none.
    free: u32,
}

impl<E> Default for Queues<E> {
    fn default() -> Self {
        Self { blocks: Segmented::default(), free: 0 }
    }
}

impl<E> Reusable for Queues<E> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.blocks.buffers(exchange);
    }
}

impl<E: Copy> Queues<E> {
    /// The place for one more item at the back of `queue`. New blocks are filled with `blank`.
    #[inline(always)]
    pub fn push(
        &mut self,
        queue: &mut Queue,
        blank: &E,
        memory: &mut Memory,
    ) -> Result<&mut E, StopReason> {
        let at = queue.len % BLOCK;
        if at == 0 {
            self.add_block(queue, blank, memory)?;
        }
        queue.len += 1;
        Ok(&mut self.blocks[queue.tail as usize].items[at])
    }

    /// The first items of `queue`: one block of them.
    #[inline]
    pub fn front(&self, queue: &Queue) -> &[E] {
        let block = &self.blocks[queue.head as usize];
        prefetch(&self.blocks.first, block.next as usize);
        &block.items[..queue.len.min(BLOCK)]
    }

    /// The whole block that `front` is the start of.
    #[inline]
    pub fn front_block(&self, queue: &Queue) -> &[E; BLOCK] {
        &self.blocks[queue.head as usize].items
    }

    /// The last items of `queue`, which must not be empty.
    pub fn back(&self, queue: &Queue) -> &[E] {
        &self.blocks[queue.tail as usize].items[..=(queue.len - 1) % BLOCK]
    }

    pub fn iter(&self, queue: &Queue) -> impl Iterator<Item = &E> {
        let block = |at: u32| self.blocks.get(at as usize);
        let blocks = std::iter::successors(block(queue.head), move |before| block(before.next));
        blocks.flat_map(|block| &block.items).take(queue.len)
    }

    /// Moves the first block of `source` to the back of `queue`, if it need not be copied.
    #[inline]
    pub fn move_front(&mut self, source: &mut Queue, queue: &mut Queue) -> bool {
        if !queue.len.is_multiple_of(BLOCK) {
            return false;
        }
        let (block, count) = (source.head, source.len.min(BLOCK));
        (source.head, source.len) = (self.blocks[block as usize].next, source.len - count);
        self.link(queue, block);
        queue.len += count;
        true
    }

    /// Drops the items that `front` gives.
    #[inline]
    pub fn pop_front(&mut self, queue: &mut Queue) {
        let next = std::mem::replace(&mut self.blocks[queue.head as usize].next, self.free);
        self.free = std::mem::replace(&mut queue.head, next) + 1;
        queue.len = queue.len.saturating_sub(BLOCK);
    }

    pub fn clear(&mut self, memory: &mut Memory) {
        self.blocks.clear(memory);
        self.free = 0;
    }

    #[inline(never)]
    fn add_block(
        &mut self,
        queue: &mut Queue,
        blank: &E,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let block = match self.free.checked_sub(1) {
            Some(block) => {
                self.free = self.blocks[block as usize].next;
                block
            }
            None => self.allocate(blank, memory)?,
        };
        self.link(queue, block);
        Ok(())
    }

    #[inline]
    fn link(&mut self, queue: &mut Queue, block: u32) {
        if queue.is_empty() {
            queue.head = block;
        } else {
            self.blocks[queue.tail as usize].next = block;
        }
        queue.tail = block;
    }

    fn allocate(&mut self, blank: &E, memory: &mut Memory) -> Result<u32, StopReason> {
        let count = u32::try_from(self.blocks.len() + 1).map_err(|_| StopReason::OutOfIds)?;
        self.blocks.push(Block { items: [*blank; BLOCK], next: 0 }, memory)?;
        Ok(count - 1)
    }
}
