//! The moves that reached a search's first nodes.
//!
//! Replay expands a path a second time, which would double the work of a plan of three steps. So
//! where states own memory, and moves are therefore costly, a tiny search keeps its actions.

use std::mem::needs_drop;

use crate::registry::layout::Layout;
use crate::registry::node::Id;
use crate::search::engine::PathOf;
use crate::search::monitor::Monitor;
use crate::tuning::KEPT_MOVES;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::path::Path;
use crate::vocabulary::space::StateSpace;

/// Each move with the node that it reached. It lasts for one slice, and is on no account.
pub struct FirstMoves<S: StateSpace> {
    moves: Vec<Option<(S::Action, S::Cost)>>,
    is_on: bool,
}

impl<S: StateSpace> FirstMoves<S> {
    /// A stored state is the very one that the space gave, unless it is packed or a representative.
    /// Replay is also what holds a path to limits on cost and depth, and ranked loops keep no moves.
    #[inline]
    pub fn new<L: Layout>(space: &S, max_cost: Option<S::Cost>, monitor: &Monitor) -> Self {
        let is_limited = max_cost.is_some() || monitor.limits.depth != usize::MAX;
        let is_hashed = space.state_index().is_none();
        Self {
            is_on: is_hashed && !L::IS_PACKED && !is_limited && monitor.expanded == 0,
            ..Self::off()
        }
    }

    #[inline]
    pub fn off() -> Self {
        Self { moves: Vec::new(), is_on: false }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        needs_drop::<S::State>() && !S::IS_SYMMETRIC && self.is_on
    }

    /// Keeps the move that made the new node `id`.
    #[inline]
    pub fn keep(&mut self, id: Id, action: S::Action, cost: S::Cost) {
        self.is_on &= (id as usize) < KEPT_MOVES;
        if self.is_on {
            self.moves.resize_with(id as usize, || None);
            self.moves.push(Some((action, cost)));
        }
    }

    /// Notes that another move to the node `id` may be better than the one kept.
    #[inline]
    pub fn forget(&mut self, id: Id) {
        self.moves.get_mut(id as usize).map(Option::take);
    }

    /// The path through `states`, whose nodes are `ids` in reverse, if all its moves were kept.
    pub fn path(
        &mut self,
        states: Vec<S::State>,
        ids: impl Iterator<Item = Id>,
    ) -> Result<PathOf<S>, Vec<S::State>> {
        let mut moves = Vec::new();
        if self.is_on() {
            let kept = |id: Id| self.moves.get_mut(id as usize)?.take();
            moves.extend(ids.take(states.len() - 1).map_while(kept));
        }
        let cost =
            moves.iter().rev().try_fold(S::Cost::ZERO, |sum, &(_, cost)| sum.checked_add(cost));
        match cost.filter(|_| self.is_on() && moves.len() + 1 == states.len()) {
            Some(cost) => {
                let actions = moves.into_iter().rev().map(|(action, _)| action).collect();
                Ok(Path { states, actions, cost })
            }
            None => Err(states),
        }
    }
}
