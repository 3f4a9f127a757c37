//! The moves that reached a best-first search's first nodes.
//!
//! Replay expands a path a second time, which would double the work of a plan of three steps. So
//! where states own memory, and moves are therefore costly, a tiny search keeps its actions.

use crate::registry::node::Id;
use crate::tuning::KEPT_MOVES;
use crate::vocabulary::space::StateSpace;

/// Each move by the node that it made. It lasts for one slice, and is on no account.
pub struct FirstMoves<S: StateSpace>(Vec<Option<S::Action>>);

impl<S: StateSpace> Default for FirstMoves<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S: StateSpace> FirstMoves<S> {
    /// Notes a move that opened the node `id`. If the node is not new, its state may not be the very
    /// one that this move gave.
    #[inline]
    pub fn keep(&mut self, id: Id, is_new: bool, action: S::Action) {
        if (id as usize) < KEPT_MOVES {
            self.0.resize_with(self.0.len().max(id as usize + 1), || None);
            self.0[id as usize] = is_new.then_some(action);
        }
    }

    /// The actions that lead to `ids`, the last first, if all were kept.
    pub fn actions(&mut self, ids: impl Iterator<Item = Id>) -> Option<Vec<S::Action>> {
        let mut actions: Vec<_> =
            ids.map(|id| self.0.get_mut(id as usize)?.take()).collect::<Option<_>>()?;
        actions.reverse();
        Some(actions)
    }
}
