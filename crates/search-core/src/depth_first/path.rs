//! The path of a depth-first search, with a constant-time test for being on it.

use crate::memory::account::{Memory, extend_path};
use crate::memory::defaults::impl_default;
use crate::memory::owned::Owned;
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::hash::hash_of;
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::stats::StopReason;

/// A linear-probing table maps a state to its depth. Nothing is ever erased from it: a slot is
/// live only while the step at that depth still names the slot. Steps leave in the reverse order
/// of arrival, so the slots that a live step probed past are live too.
#[derive(Debug)]
pub struct CurrentPath<T, M> {
    /// One for each depth ever reached. The first `len` are the path.
    steps: Vec<Step<T, M>>,
    owned: Owned,
    len: usize,
    slots: Vec<u32>,
    /// The marked path is the first `shared` steps, then `left` in reverse. Marking is thus free.
    shared: usize,
    left: Vec<T>,
}

#[derive(Debug)]
pub struct Step<T, M> {
    pub state: T,
    pub g: M,
    slot: u32,
}

impl_default!([T, M] CurrentPath<T, M> { steps owned len slots shared left });

impl<T, M> Reusable for CurrentPath<T, M> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.steps);
        exchange.vec(&mut self.slots);
        exchange.vec(&mut self.left);
    }
}

impl<T, M> CurrentPath<T, M> {
    /// The longest that the path has been.
    pub fn longest(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub fn state(&self, depth: usize) -> &T {
        &self.steps[depth].state
    }

    pub fn steps(&self) -> &[Step<T, M>] {
        &self.steps[..self.len]
    }

    pub fn states(&self) -> impl Iterator<Item = &T> {
        self.steps().iter().map(|step| &step.state)
    }

    pub fn to_vec(&self) -> Result<Vec<T>, StopReason>
    where
        T: Clone,
    {
        extend_path(Vec::new(), self.states().cloned().map(Ok))
    }

    /// Remembers the present path.
    pub fn mark(&mut self) {
        self.shared = self.len;
        self.left.clear();
    }

    pub fn marked(&self) -> impl Iterator<Item = &T> {
        self.steps[..self.shared].iter().map(|step| &step.state).chain(self.left.iter().rev())
    }
}

impl<T: State, M: Cost> CurrentPath<T, M> {
    pub fn has_at(&self, depth: u32, state: &T) -> bool {
        self.steps().get(depth as usize).is_some_and(|step| step.state == *state)
    }

    pub fn last_g(&self) -> Option<M> {
        self.steps().last().map(|step| step.g)
    }

    /// Backs up to `len` states, keeping what the marked path had beyond them.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if len < self.shared {
            self.set_aside_marked(len);
        }
        self.len = len;
    }

    /// Whether a step at `depth` needs neither a longer path nor a copy of a marked step.
    #[inline]
    pub fn is_ready_for(&self, depth: usize) -> bool {
        self.shared.max(1) <= depth && depth < self.steps.len()
    }

    /// As `truncate`, for a depth that the path is ready for.
    #[inline]
    pub fn back_up(&mut self, len: usize) {
        self.len = len;
    }

    #[cold]
    fn set_aside_marked(&mut self, len: usize) {
        self.left.extend(self.steps[len..self.shared].iter().rev().map(|step| step.state.clone()));
        self.shared = len;
    }

    /// Makes room for one more step, which `filler` holds for now.
    pub fn lengthen(&mut self, filler: &T, memory: &mut Memory) -> Result<(), StopReason> {
        let longest = self.steps.len() + 1;
        if longest >= 1 << 30 {
            return Err(StopReason::OutOfIds);
        }
        let more = longest - self.left.len();
        memory.reserve(&mut self.left, more)?;
        // A short path gets a very sparse table, since each collision is a mispredicted branch.
        let size = (longest * 64).clamp(256, 4096).max(longest * 4).next_power_of_two();
        if size > self.slots.len() {
            memory.resize(&mut self.slots, size)?;
            self.slots.clear();
            self.slots.resize(size, u32::MAX);
            for (depth, Step { state, slot: held, .. }) in
                self.steps[..self.len].iter_mut().enumerate()
            {
                let mut slot = hash_of(&*state) as usize % size;
                while self.slots[slot] != u32::MAX {
                    slot = (slot + 1) % size;
                }
                (self.slots[slot], *held) = (depth as u32, slot as u32);
            }
        }
        self.owned.add(filler, memory)?;
        memory.push(&mut self.steps, Step { state: filler.clone(), g: M::ZERO, slot: u32::MAX })
    }

    /// The free slot for `state`, or its g if it is on the path. Without `CYCLES` nothing is looked
    /// up. The path must have been lengthened once.
    #[inline]
    pub fn vacancy<const CYCLES: bool>(&self, state: &T) -> Result<u32, M> {
        if !CYCLES {
            return Ok(0);
        }
        let mask = self.slots.len() - 1;
        let mut slot = hash_of(state) as usize & mask;
        let Some(last) = self.len.checked_sub(1) else { return Ok(slot as u32) };
        loop {
            // Clamping needs no branch, and is right: the last step may only name its own slot.
            let Step { state: holder, g, slot: held } =
                &self.steps[(self.slots[slot] as usize).min(last)];
            if *held as usize != slot {
                return Ok(slot as u32);
            }
            if holder == state {
                return Err(*g);
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Adds a step for which there is room, in the `slot` that `vacancy` gave.
    #[inline]
    pub fn push<const CYCLES: bool>(&mut self, state: T, g: M, slot: u32) {
        let step = &mut self.steps[self.len];
        (step.state, step.g) = (state, g);
        if CYCLES {
            step.slot = slot;
            self.slots[slot as usize] = self.len as u32;
        }
        self.len += 1;
    }
}
