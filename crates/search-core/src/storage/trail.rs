//! The path of a depth-first search, with a constant-time test for being on it.

use std::hash::Hash;

use super::memory::{Memory, extend_path};
use super::pool::{Exchange, Scratch};
use crate::vocabulary::HASHER;
use crate::vocabulary::stats::StopReason;

/// A linear-probing table maps a state to its depth. Nothing is ever erased from it: a slot is
/// live only while the step at that depth still names the slot. Steps leave in the reverse order
/// of arrival, so the slots that a live step probed past are live too.
#[derive(Debug)]
pub struct Trail<T> {
    steps: Vec<(T, u32)>,
    slots: Vec<u32>,
    /// The marked path is the first `shared` steps, then `left` in reverse. Marking is thus free.
    shared: usize,
    left: Vec<T>,
}

impl<T> Default for Trail<T> {
    fn default() -> Self {
        Self { steps: Vec::new(), slots: Vec::new(), shared: 0, left: Vec::new() }
    }
}

impl<T> Scratch for Trail<T> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.steps);
        exchange.vec(&mut self.slots);
        exchange.vec(&mut self.left);
    }
}

impl<T> Trail<T> {
    #[inline(always)]
    pub fn state(&self, depth: usize) -> &T {
        &self.steps[depth].0
    }

    pub fn states(&self) -> impl Iterator<Item = &T> {
        self.steps.iter().map(|(state, _)| state)
    }

    pub fn path(&self) -> Result<Vec<T>, StopReason>
    where
        T: Clone,
    {
        extend_path(Vec::new(), self.states())
    }

    /// Remembers the present path.
    pub fn mark(&mut self) {
        self.shared = self.steps.len();
        self.left.clear();
    }

    pub fn marked(&self) -> impl Iterator<Item = &T> {
        self.states().take(self.shared).chain(self.left.iter().rev())
    }

    /// Backs up to `len` states.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        if len < self.shared {
            self.leave_marked(len);
        }
        self.steps.truncate(len);
    }

    #[cold]
    #[inline(never)]
    fn leave_marked(&mut self, len: usize) {
        self.steps.truncate(self.shared);
        self.left.extend(self.steps.drain(len..).rev().map(|(state, _)| state));
        self.shared = len;
    }
}

impl<T: Eq + Hash> Trail<T> {
    /// The free slot for `state`, or `None` if it is on the path. Without `CYCLES` nothing is
    /// looked up or entered.
    #[inline(always)]
    pub fn vacancy<const CYCLES: bool>(&self, state: &T) -> Option<u32> {
        if !CYCLES {
            return Some(0);
        }
        let mask = self.slots.len() - 1;
        let mut slot = HASHER.hash_one(state) as usize & mask;
        let Some(last) = self.steps.len().checked_sub(1) else { return Some(slot as u32) };
        loop {
            // Clamping needs no branch, and is right: the last step may only name its own slot.
            let (holder, held) = &self.steps[(self.slots[slot] as usize).min(last)];
            if *held as usize != slot {
                return Some(slot as u32);
            }
            if holder == state {
                return None;
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Steps to `state`, whose vacancy is `slot`. Room must be reserved.
    #[inline(always)]
    pub fn push<const CYCLES: bool>(&mut self, state: T, slot: u32) {
        if CYCLES {
            self.slots[slot as usize] = self.steps.len() as u32;
        }
        self.steps.push((state, slot));
    }

    /// Makes room for a path of `len` states.
    pub fn reserve(&mut self, len: usize, memory: &mut Memory) -> Result<(), StopReason> {
        if len >= 1 << 30 {
            return Err(StopReason::OutOfIds);
        }
        let more = (len.saturating_sub(self.steps.len()), len.saturating_sub(self.left.len()));
        memory.reserve(&mut self.steps, more.0)?;
        memory.reserve(&mut self.left, more.1)?;
        // A short path gets a very sparse table, since each collision is a mispredicted branch.
        let size = (len * 64).clamp(256, 4096).max(len * 4).next_power_of_two();
        if size > self.slots.len() {
            memory.resize(&mut self.slots, size)?;
            self.slots.clear();
            self.slots.resize(size, u32::MAX);
            for (depth, (state, held)) in self.steps.iter_mut().enumerate() {
                let mut slot = HASHER.hash_one(&*state) as usize % size;
                while self.slots[slot] != u32::MAX {
                    slot = (slot + 1) % size;
                }
                (self.slots[slot], *held) = (depth as u32, slot as u32);
            }
        }
        Ok(())
    }
}
