//! The rule for `history_after`: from every state to every other, a best path survives.
//!
//! From each start, Dijkstra's algorithm finds the best paths. A depth-first search then follows
//! them as far as the pruning lets it, and must reach every state.

use std::collections::{BinaryHeap, HashSet};
use std::iter::successors;

use super::graph::{Graph, MOVES_PER_STATE};
use super::plan::Plan;
use super::queue::Queued;
use super::report::{Report, Rule};
use super::rounding::Rounding;
use crate::vocabulary::HASHER;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::for_each_successor;

const METHOD: &str = "`history_after`";

/// An action as messages show it, if its type is `Debug`.
pub type NameAction<A> = fn(&A) -> Option<String>;

struct Move<S: StateSpace> {
    action: S::Action,
    /// `None` if it leaves the graph.
    to: Option<usize>,
    cost: S::Cost,
}

/// A state, and the position of one of its moves.
type MoveId = (usize, usize);

struct PruningCheck<'a, S: StateSpace> {
    space: &'a S,
    graph: &'a Graph<S>,
    moves: Vec<Vec<Move<S>>>,
    steps_left: usize,
}

struct OutOfSteps;

/// The best paths from one start, to the states whose best paths all lie in the graph.
struct BestPaths<D> {
    /// Those states, nearest first.
    order: Vec<usize>,
    distances: Vec<Option<D>>,
    last_moves: Vec<Option<MoveId>>,
}

pub fn check<S: StateSpace>(
    plan: &Plan<'_, S>,
    graph: &Graph<S>,
    actions_may_differ: bool,
    name_action: NameAction<S::Action>,
    report: &mut Report,
) {
    let space = plan.space;
    let moves = Vec::from_iter(graph.states.iter().map(|state| {
        let mut moves = Vec::new();
        // An error was reported when the graph was explored.
        let _ = for_each_successor(space, state, |action, next, cost| {
            moves.push(Move::<S> { action, to: graph.id(&next), cost });
        });
        moves
    }));
    if moves.iter().flatten().all(|each| space.history_after(0, &each.action) == Some(0)) {
        return;
    } else if actions_may_differ {
        return report.note_unchecked("`history_after`, as equal states list different moves");
    }
    report.note_checked(METHOD);
    let steps_left = plan.max_states.saturating_mul(4 * MOVES_PER_STATE);
    let mut check = PruningCheck { space, graph, moves, steps_left };
    let (exact, rounding) = (Rounding::new(0, [1].into_iter()), plan.rounding(graph));
    for start in 0..graph.states.len() {
        let lost = match check.lost_path(start, |_| 1_usize, exact) {
            Ok(None) => (check.lost_path(start, |cost| cost, rounding), "the least cost"),
            by_moves => (by_moves, "the fewest moves"),
        };
        match lost {
            (Ok(None), _) => {}
            (Ok(Some(path)), measure) => {
                let message = || check.describe(&path, measure, name_action);
                return report.add(Rule::PrunedBestPath, METHOD, message);
            }
            (Err(OutOfSteps), _) if start == 0 => {
                return report
                    .note_unchecked("`history_after` to the end, as too many paths survive");
            }
            (Err(OutOfSteps), _) => {
                return report.note_unchecked("`history_after` with the farther states as starts");
            }
        }
    }
}

impl<S: StateSpace> PruningCheck<'_, S> {
    /// A best path from `start` to the nearest state that no best path survives to.
    fn lost_path<D: Cost>(
        &mut self,
        start: usize,
        length: impl Fn(S::Cost) -> D,
        rounding: Rounding<D>,
    ) -> Result<Option<Vec<MoveId>>, OutOfSteps> {
        let best = self.best_paths(start, &length, rounding);
        let is_reached = self.survivors(start, &best, &length, rounding)?;
        Ok(best.order.iter().find(|&&id| !is_reached[id]).map(|&id| {
            let backward = successors(best.last_moves[id], |&(from, _)| best.last_moves[from]);
            Vec::from_iter(backward).into_iter().rev().collect()
        }))
    }

    fn best_paths<D: Cost>(
        &mut self,
        start: usize,
        length: impl Fn(S::Cost) -> D,
        rounding: Rounding<D>,
    ) -> BestPaths<D> {
        let count = self.moves.len();
        let (mut order, mut distances, mut last_moves) =
            (Vec::new(), vec![None; count], vec![None; count]);
        let mut queue = BinaryHeap::from([Queued { cost: D::ZERO, id: start, data: () }]);
        distances[start] = Some(D::ZERO);
        // The least cost of a path that leaves the graph.
        let mut outside = None;
        while let Some(Queued { cost, id, .. }) = queue.pop() {
            if distances[id] < Some(cost) {
                continue;
            }
            order.push(id);
            if self.graph.failed[id] {
                outside = least(outside, cost);
            }
            self.steps_left = self.steps_left.saturating_sub(self.moves[id].len());
            for (at, each) in self.moves[id].iter().enumerate() {
                match (each.to, cost.checked_add(length(each.cost))) {
                    (None, Some(cost)) => outside = least(outside, cost),
                    (Some(to), Some(cost)) if distances[to].is_none_or(|known| cost < known) => {
                        (distances[to], last_moves[to]) = (Some(cost), Some((id, at)));
                        queue.push(Queued { cost, id: to, data: () });
                    }
                    _ => {}
                }
            }
        }
        for distance in &mut distances {
            distance.take_if(|&mut cost| {
                outside.is_some_and(|outside| !rounding.exceeds(outside, cost))
            });
        }
        order.retain(|&id| distances[id].is_some());
        BestPaths { order, distances, last_moves }
    }

    /// Whether a best path that repeats no state survives to each state.
    fn survivors<D: Cost>(
        &mut self,
        start: usize,
        best: &BestPaths<D>,
        length: impl Fn(S::Cost) -> D,
        rounding: Rounding<D>,
    ) -> Result<Vec<bool>, OutOfSteps> {
        let mut is_on_path = vec![false; self.moves.len()];
        is_on_path[start] = true;
        let (mut is_reached, mut unreached) =
            (is_on_path.clone(), best.order.len().saturating_sub(1));
        let mut seen = HashSet::with_hasher(HASHER);
        let mut path = vec![(start, 0, self.moves[start].iter())];
        while let Some((from, history, untried)) = path.last_mut().filter(|_| unreached > 0) {
            self.steps_left = self.steps_left.checked_sub(1).ok_or(OutOfSteps)?;
            let Some(each) = untried.next() else {
                is_on_path[*from] = false;
                path.pop();
                continue;
            };
            if let Some(to) = each.to.filter(|&to| !is_on_path[to])
                && let Some((before, after)) = best.distances[*from].zip(best.distances[to])
                && before.checked_add(length(each.cost)).is_some_and(|cost| !rounding.exceeds(cost, after))
                && let Some(history) = self.space.history_after(*history, &each.action)
                // Only after a free move can the way on depend on the states behind.
                && (!rounding.exceeds(after, before) || seen.insert((to, history)))
            {
                unreached -= usize::from(!std::mem::replace(&mut is_reached[to], true));
                is_on_path[to] = true;
                path.push((to, history, self.moves[to].iter()));
            }
        }
        Ok(is_reached)
    }

    /// Names the move at which `path` is pruned, and the one before it.
    fn describe(
        &self,
        path: &[MoveId],
        measure: &str,
        name_action: NameAction<S::Action>,
    ) -> String {
        let step = |(from, at): MoveId| &self.moves[from][at];
        let name = |id: MoveId| {
            let states = self.graph.path(&Vec::from_iter([id.0].into_iter().chain(step(id).to)));
            match name_action(&step(id).action) {
                Some(action) => format!("{action} ({states})"),
                None => format!("the move {states}"),
            }
        };
        let mut history = Some(0);
        let pruned = path.iter().position(|&id| {
            history =
                history.and_then(|history| self.space.history_after(history, &step(id).action));
            history.is_none()
        });
        let pruned = pruned.unwrap_or(path.len() - 1);
        let place = match pruned.checked_sub(1) {
            Some(before) => format!("after {}", name(path[before])),
            None => "as a first move".to_owned(),
        };
        let ends = path.iter().filter_map(|&id| step(id).to);
        let states = Vec::from_iter([path[0].0].into_iter().chain(ends));
        format!(
            "prunes {} {place}, but the path {} has {measure}, and no other as good survives{}",
            name(path[pruned]),
            self.graph.path(&states),
            self.graph.reached_by(states[0]),
        )
    }
}
