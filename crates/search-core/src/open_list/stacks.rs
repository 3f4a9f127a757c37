//! Many stacks in one arena of blocks.

use crate::memory::account::Memory;
use crate::memory::defaults::impl_default;
use crate::memory::hints::prefetch;
use crate::memory::pool::{Exchange, Reusable};
use crate::memory::segmented::Segmented;
use crate::tuning::BLOCK;
use crate::vocabulary::stats::StopReason;

/// A chain of blocks, all full but the top one.
#[derive(Clone, Copy, Default)]
pub struct Stack {
    top: u32,
    pub len: u32,
}

/// The link shares a cache line with the first items.
#[repr(C)]
struct Block<E> {
    below: u32,
    items: [E; BLOCK],
}

pub struct Stacks<E> {
    blocks: Segmented<Block<E>>,
    /// The unused blocks. Its length counts blocks.
    free: Stack,
}

impl_default!([E] Stacks<E> { blocks free });

impl<E> Reusable for Stacks<E> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.blocks.buffers(exchange);
    }
}

impl<E: Copy> Stacks<E> {
    /// The place for one more item on `stack`. New blocks are filled with `blank`.
    #[inline(always)]
    pub fn push(
        &mut self,
        stack: &mut Stack,
        blank: impl FnOnce() -> E,
        memory: &mut Memory,
    ) -> Result<&mut E, StopReason> {
        let at = stack.len as usize % BLOCK;
        if at == 0 {
            if self.free.len == 0 {
                self.add_block(blank, memory)?;
            }
            let below = std::mem::replace(&mut stack.top, self.free.top);
            self.free.top = std::mem::replace(&mut self.blocks[stack.top as usize].below, below);
            self.free.len -= 1;
        }
        stack.len += 1;
        Ok(&mut self.blocks[stack.top as usize].items[at])
    }

    /// Takes the items of the top block of `stack`, which must not be empty.
    #[inline]
    pub fn pop_block(&mut self, stack: &mut Stack) -> &[E] {
        let (top, count) = (stack.top, (stack.len as usize - 1) % BLOCK + 1);
        let below = std::mem::replace(&mut self.blocks[top as usize].below, self.free.top);
        self.free = Stack { top, len: self.free.len + 1 };
        *stack = Stack { top: below, len: stack.len - count as u32 };
        prefetch(&self.blocks.first, below as usize);
        &self.blocks[top as usize].items[..count]
    }

    #[cfg(feature = "parallel")]
    pub fn iter(&self, Stack { top, len }: Stack) -> impl Iterator<Item = &E> {
        let blocks = std::iter::successors(self.blocks.get(top as usize), |block| {
            self.blocks.get(block.below as usize)
        });
        let unused = (len as usize).next_multiple_of(BLOCK) - len as usize;
        blocks.flat_map(|block| block.items.iter().rev()).skip(unused).take(len as usize)
    }

    pub fn clear(&mut self, memory: &mut Memory) {
        self.blocks.clear(memory);
        self.free = Stack::default();
    }

    #[inline(never)]
    fn add_block(
        &mut self,
        blank: impl FnOnce() -> E,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        // Then no stack's length can overflow.
        u32::try_from((self.blocks.len() + 1) * BLOCK).map_err(|_| StopReason::OutOfIds)?;
        self.blocks.push(Block { below: 0, items: [blank(); BLOCK] }, memory)?;
        self.free = Stack { top: self.blocks.len() as u32 - 1, len: 1 };
        Ok(())
    }
}
