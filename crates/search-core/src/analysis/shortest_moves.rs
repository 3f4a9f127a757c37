//! Finding the moves that lie on shortest paths.

use super::components::Edge;
use crate::best_first::evaluator::Weighted;
use crate::best_first::relax::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::account::Host;
use crate::registry::node::Id;
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, Sum, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::for_each_successor;

impl<S: StateSpace, E: Heuristic<S>, G: Goal<S::State>, H> Expander<'_, S, Weighted<E>, G, H> {
    /// The cheapest goals, and the moves that lie on a cheapest way to any closed node.
    pub fn shortest_moves(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<(Vec<Id>, Vec<Edge>), Interrupt> {
        search.pruning.tracks_sums = S::Cost::ROUNDS;
        let goals = self.cheapest_goals(search, monitor)?;
        let moves = if goals.is_empty() { Vec::new() } else { self.tight_moves(search, monitor)? };
        Ok((goals, moves))
    }

    /// Every goal at the least cost. The search goes on past the first until nothing can tie with it.
    fn cheapest_goals(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<Vec<Id>, Interrupt> {
        let mut goals = Vec::new();
        let Some(first) = self.next_goal(search, &mut FirstMoves::default(), monitor)? else {
            self.verdict(search, Ok(None), monitor)?;
            return Ok(goals);
        };
        let cost = search.g(first.id);
        let f = cost.checked_add(first.estimate).unwrap_or(cost);
        if search.pruning.ceiling.is_some_and(|ceiling| ceiling.clearly_exceeds(f)) {
            search.pruning.hidden = None;
        }
        search.pruning.ceiling = least(search.pruning.ceiling, f);
        search.pruning.is_on = true;
        monitor.memory.push(&mut goals, first.id)?;
        while let Some(goal) = self.next_goal(search, &mut FirstMoves::default(), monitor)? {
            monitor.memory.push(&mut goals, goal.id)?;
        }
        if search.pruning.hidden == Some(StopReason::Depth) {
            return Err(StopReason::Depth.into());
        }
        goals.retain(|&goal| !search.sum(goal).exceeds(search.sum(first.id)));
        goals.sort_unstable();
        goals.dedup();
        Ok(goals)
    }

    /// The moves between closed nodes that are as cheap as the best way to their end.
    fn tight_moves(
        &self,
        search: &BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<Vec<Edge>, Interrupt> {
        let index = self.space.state_index();
        let mut moves = Vec::new();
        for (node, from) in search.registry.nodes.iter().zip(0..) {
            if !node.is_closed() || search.is_dead_end(from) || self.problem.is_goal(&node.state) {
                continue;
            }
            let mut note = |next: &S::State, cost| -> Result<(), Interrupt> {
                monitor.handle(1)?;
                if let Some(to) = search.registry.find(index.as_ref(), next)?
                    && search.registry.nodes[to as usize].is_closed()
                    && to != from
                    && is_tight(search.sum(from), cost, search.sum(to))
                {
                    monitor.memory.push(&mut moves, (from, to))?;
                }
                Ok(())
            };
            let mut noted = Ok(());
            for_each_successor(self.space, &node.state, |_, next, cost| {
                if noted.is_ok() {
                    noted = note(&next, cost);
                }
            })?;
            noted?;
        }
        Ok(moves)
    }
}

/// Whether a move of `cost` from a node at `from` is as cheap as the best way to a node at `to`.
/// One that costs something and gets no farther is a detour, however small beside the whole path.
pub fn is_tight<C: Cost>(from: Sum<C>, cost: C, to: Sum<C>) -> bool {
    cost.add_to(from)
        .is_some_and(|g| !g.exceeds(to) && (to.value > from.value || g.value <= from.value))
}
