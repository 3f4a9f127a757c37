//! Finding the moves that lie on shortest paths.

use crate::best_first::evaluator::Weighted;
use crate::best_first::expansion::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::account::Host;
use crate::registry::node::Id;
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::{Error, Interrupt, name};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::score::NoScore;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::for_each_successor;

/// The nodes on shortest paths, each before those it leads to, and the moves between them as
/// sorted pairs of positions in that order.
#[derive(Default)]
pub struct ShortestMoves {
    pub order: Vec<Id>,
    pub moves: Vec<(u32, u32)>,
    pub starts: Vec<u32>,
}

/// Marks a node that leads to no goal.
const OFF_PATH: u32 = u32::MAX;

impl<S: StateSpace, E: Heuristic<S>, G: Goal<S::State>, H>
    Expander<'_, S, Weighted<E>, G, H, NoScore>
{
    pub fn shortest_moves(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<ShortestMoves, Interrupt> {
        let goals = self.cheapest_goals(search, monitor)?;
        if goals.is_empty() {
            return Ok(ShortestMoves::default());
        }
        let mut moves = self.tight_moves(search, monitor)?;
        let into = |moves: &[(Id, Id)], to: Id| {
            let first = moves.partition_point(|&(_, end)| end < to);
            first..first + moves[first..].iter().take_while(|&&(_, end)| end == to).count()
        };
        moves.sort_unstable_by_key(|&(from, to)| (to, from));
        moves.dedup();

        // Walking back from the goals finds the nodes on paths, and counts their onward moves.
        let mut onward = monitor.memory.filled(search.registry.nodes.len(), OFF_PATH)?;
        goals.iter().for_each(|&goal| onward[goal as usize] = 0);
        let (mut order, mut done) = (goals, 0);
        let goal_count = order.len();
        while let Some(&to) = order.get(done) {
            monitor.handle(1)?;
            for &(from, _) in &moves[into(&moves, to)] {
                if onward[from as usize] == OFF_PATH {
                    onward[from as usize] = 0;
                    monitor.memory.push(&mut order, from)?;
                }
                onward[from as usize] += 1;
            }
            done += 1;
        }
        moves.retain(|&(_, to)| onward[to as usize] != OFF_PATH);

        // Walking back again, a node takes its place once all its onward moves have been seen.
        let on_paths = order.len();
        order.truncate(goal_count);
        done = 0;
        while let Some(&to) = order.get(done) {
            monitor.handle(1)?;
            for &(from, _) in &moves[into(&moves, to)] {
                onward[from as usize] -= 1;
                order.extend((onward[from as usize] == 0).then_some(from));
            }
            done += 1;
        }
        if order.len() < on_paths {
            let on_cycle = node_on_cycle(&moves, onward);
            return Err(
                Error::ZeroCostCycle { state: name(search.registry.state(on_cycle)) }.into()
            );
        }

        order.reverse();
        let mut position = onward;
        order.iter().zip(0..).for_each(|(&id, at)| position[id as usize] = at);
        moves.iter_mut().for_each(|(from, to)| {
            (*from, *to) = (position[*from as usize], position[*to as usize])
        });
        monitor.memory.free(position);
        moves.sort_unstable();
        let is_start =
            |&at: &u32| search.registry.nodes[order[at as usize] as usize].parent().is_none();
        let starts = (0..order.len() as u32).filter(is_start).collect();
        Ok(ShortestMoves { order, moves, starts })
    }

    /// Every goal at the least cost. The search goes on past the first until nothing can tie with it.
    fn cheapest_goals(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<Vec<Id>, Interrupt> {
        let mut goals = Vec::new();
        let Some(first) = self.next_goal(search, monitor)? else {
            self.verdict(search, None, monitor)?;
            return Ok(goals);
        };
        let cost = search.g(first.id);
        if self.problem.max_cost.is_some_and(|max| cost.clearly_exceeds(max)) {
            return Err(StopReason::Cost.into());
        }
        let f = cost.checked_add(first.estimate).unwrap_or(cost);
        if search.ceiling.is_some_and(|ceiling| ceiling.clearly_exceeds(f)) {
            search.hidden = None;
        }
        search.ceiling = least(search.ceiling, f);
        monitor.memory.push(&mut goals, first.id)?;
        while let Some(goal) = self.next_goal(search, monitor)? {
            monitor.memory.push(&mut goals, goal.id)?;
        }
        if search.hidden == Some(StopReason::Depth) {
            return Err(StopReason::Depth.into());
        }
        goals.retain(|&goal| !search.g(goal).clearly_exceeds(cost));
        goals.sort_unstable();
        goals.dedup();
        Ok(goals)
    }

    /// The moves between closed nodes that are as cheap as the best way to their end.
    fn tight_moves(
        &self,
        search: &BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<Vec<(Id, Id)>, Interrupt> {
        let index = self.space.state_index();
        let mut moves = Vec::new();
        for (node, from) in search.registry.nodes.iter().zip(0..) {
            if !node.is_closed() || self.problem.is_goal(&node.state) {
                continue;
            }
            let mut note = |next: &S::State, cost| -> Result<(), Interrupt> {
                monitor.handle(1)?;
                if let Some(to) = search.registry.find(index.as_ref(), next)?
                    && search.registry.nodes[to as usize].is_closed()
                    && node.data.checked_add(cost).is_some_and(|g| !g.clearly_exceeds(search.g(to)))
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

/// Each node left unplaced has a move to another, so following such moves ends on a cycle.
fn node_on_cycle(moves: &[(Id, Id)], mut onward: Vec<u32>) -> Id {
    let is_unplaced = |id: Id| !matches!(onward[id as usize], 0 | OFF_PATH);
    let stuck: Vec<_> =
        moves.iter().filter(|&&(from, to)| is_unplaced(from) && is_unplaced(to)).collect();
    stuck.iter().for_each(|&&(from, to)| onward[from as usize] = to);
    stuck.iter().fold(stuck[0].0, |id, _| onward[id as usize])
}
