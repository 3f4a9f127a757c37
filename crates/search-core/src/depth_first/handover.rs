//! Moving a part of a deepening search to another thread, and its findings back.

use std::fmt::Debug;
use std::hash::Hash;

use crate::depth_first::bound::Pending;
use crate::depth_first::search::Deepening;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;

impl<T: Clone + Eq + Hash + Debug, M: Cost> Deepening<T, M> {
    pub(crate) fn within(bound: Option<M>) -> Self {
        let mut search = Self::default();
        search.bound = bound;
        search
    }

    /// Makes `prefix` the path and `next` the only state that waits.
    pub(crate) fn resume_at(
        &mut self,
        prefix: &[T],
        next: Pending<T, M>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.retrace(prefix.iter(), monitor)?;
        self.pending.clear();
        Ok(monitor.memory.push(&mut self.pending, next)?)
    }

    /// Takes over what another search of this iteration left out, and its partial path if better.
    pub(crate) fn absorb(&mut self, other: Self, monitor: &mut Monitor) -> Result<(), Interrupt> {
        let beyond = &mut self.beyond;
        beyond.next_bound = other.beyond.next_bound.into_iter().fold(beyond.next_bound, least);
        beyond.is_too_deep |= other.beyond.is_too_deep;
        beyond.overflow = beyond.overflow.take().or(other.beyond.overflow);
        if other.lowest.is_some_and(|lowest| self.lowest.is_none_or(|known| lowest < known)) {
            self.retrace(other.path.marked(), monitor)?;
            self.path.mark();
            self.lowest = other.lowest;
        }
        Ok(())
    }

    fn retrace<'a>(
        &mut self,
        path: impl Iterator<Item = &'a T>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt>
    where
        T: 'a,
    {
        self.path.truncate(0);
        for (depth, state) in path.enumerate() {
            if depth == self.path.longest() {
                monitor.store()?;
                self.path.lengthen(state, &mut monitor.memory)?;
            }
            // A state is on the path twice only if cycles are not looked for.
            match self.path.vacancy::<true>(state) {
                Some(slot) => self.path.push::<true>(state.clone(), slot),
                None => self.path.push::<false>(state.clone(), 0),
            }
        }
        Ok(())
    }
}
