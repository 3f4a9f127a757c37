//! The rules for a heuristic.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::iter::successors;

use super::graph::{Graph, Links};
use super::report::{Report, Rule};
use super::rounding::Rounding;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::name;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::visit::for_each_successor;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    ToGoal,
    FromStart,
}

/// One heuristic, held against one graph.
pub struct Trial<'a, S: StateSpace> {
    pub graph: &'a Graph<S>,
    pub heuristic: &'a dyn Heuristic<S>,
    pub direction: Direction,
    /// The states from which it measures: goals or starts.
    pub ends: &'a [usize],
    pub rounding: Rounding<S::Cost>,
    /// What messages call the heuristic, and what they add about its end.
    pub culprit: &'static str,
    pub context: String,
}

impl<S: StateSpace> Trial<'_, S> {
    pub fn run(&self, space: &S, needs_consistency: bool, report: &mut Report) {
        let estimates: Vec<_> =
            self.graph.states.iter().map(|state| self.heuristic.estimate(state)).collect();
        if let Some(id) = estimates.iter().position(|estimate| !estimate.is_valid()) {
            self.blame(Rule::InvalidEstimate, id, estimates[id], report, || {
                format!("; an estimate must not be negative or NaN{}", self.graph.way_to(id))
            });
        }
        if let Some(&id) =
            self.ends.iter().find(|&&id| self.rounding.exceeds(estimates[id], S::Cost::ZERO))
        {
            let end = if self.direction == Direction::ToGoal { "goal" } else { "start" };
            self.blame(Rule::NonzeroAtGoal, id, estimates[id], report, || {
                format!(", which is the {end}; it must give zero there")
            });
        }
        self.admissibility(&estimates, report);
        if needs_consistency {
            self.consistency(&estimates, report);
        }
        // Engines use the incremental update only on the way to a goal.
        if self.direction == Direction::ToGoal {
            self.updates(space, &estimates, report);
        }
    }

    /// The moves that lead toward the ends, and those that lead away.
    fn links(&self) -> (&Links<S::Cost>, &Links<S::Cost>) {
        let Graph { outgoing, incoming, .. } = self.graph;
        if self.direction == Direction::ToGoal {
            (outgoing, incoming)
        } else {
            (incoming, outgoing)
        }
    }

    /// `ids`, which lead toward an end, in the order of their moves.
    fn route(&self, mut ids: Vec<usize>) -> String {
        if self.direction == Direction::FromStart {
            ids.reverse();
        }
        self.graph.route(&ids)
    }

    /// Dijkstra's algorithm from the ends. A path inside a part of the space is still a path, so
    /// an estimate above its cost is too high, whatever lies outside.
    fn admissibility(&self, estimates: &[S::Cost], report: &mut Report) {
        let zero = S::Cost::ZERO;
        let mut queue: BinaryHeap<_> = self
            .ends
            .iter()
            .map(|&id| Reached { cost: zero, ceiling: zero, id, via: None })
            .collect();
        let mut settled: Vec<Option<Option<usize>>> = vec![None; estimates.len()];
        let mut queued: Vec<Option<S::Cost>> = vec![None; estimates.len()];
        while let Some(Reached { cost, mut ceiling, id, via }) = queue.pop() {
            if settled[id].is_some() {
                continue;
            }
            settled[id] = Some(via);
            let estimate = estimates[id];
            if !self.rounding.strict().exceeds(estimate, ceiling) {
                ceiling = if estimate > ceiling { estimate } else { ceiling };
            } else if via.is_some() && self.rounding.exceeds(estimate, cost) {
                return self.blame(Rule::Overestimate, id, estimate, report, || {
                    let route =
                        self.route(successors(Some(id), |&id| settled[id].flatten()).collect());
                    format!(
                        ", but the path {route} costs {}; it must never overestimate",
                        name(&cost)
                    )
                });
            }
            for &(next, price) in &self.links().1[id] {
                if let Some((cost, ceiling)) =
                    cost.checked_add(price).zip(ceiling.checked_add(price))
                    && queued[next].is_none_or(|known| cost < known)
                {
                    queued[next] = Some(cost);
                    queue.push(Reached { cost, ceiling, id: next, via: Some(id) });
                }
            }
        }
    }

    fn consistency(&self, estimates: &[S::Cost], report: &mut Report) {
        for (id, links) in self.links().0.iter().enumerate() {
            for &(nearer, cost) in links.iter().filter(|&&(nearer, _)| estimates[nearer].is_valid())
            {
                let bound = estimates[nearer].checked_add(cost);
                if bound.is_some_and(|bound| self.rounding.exceeds(estimates[id], bound)) {
                    return self.blame(Rule::InconsistentHeuristic, id, estimates[id], report, || {
                        format!(
                            " and {} for {}, but the move {} costs only {}; `BidirectionalAStar` \
                             needs consistency, and `allow_inconsistent` turns this rule off{}",
                            name(&estimates[nearer]),
                            self.graph.name(nearer),
                            self.route(vec![id, nearer]),
                            name(&cost),
                            self.graph.way_to(id),
                        )
                    });
                }
            }
        }
    }

    fn updates(&self, space: &S, estimates: &[S::Cost], report: &mut Report) {
        for (id, (parent, &before)) in self.graph.states.iter().zip(estimates).enumerate() {
            // No engine expands such a state.
            if !before.is_valid() || is_infinite(before) {
                continue;
            }
            let rounding = self.rounding.beside(before);
            // An error was reported when the graph was explored.
            let _ = for_each_successor(space, parent, |action, child, _| {
                let updated = self.heuristic.update(parent, before, &action, &child);
                let fresh = self.heuristic.estimate(&child);
                if fresh.is_valid() && (!updated.is_valid() || rounding.differ(updated, fresh)) {
                    report.add(Rule::WrongUpdate, self.culprit, || {
                        format!(
                            "{}gives {} for {} through `estimate`, but {} through `update` from {}{}",
                            self.context,
                            name(&fresh),
                            name(&child),
                            name(&updated),
                            name(parent),
                            self.graph.way_to(id),
                        )
                    });
                }
            });
        }
    }

    fn blame(
        &self,
        rule: Rule,
        id: usize,
        estimate: S::Cost,
        report: &mut Report,
        why: impl FnOnce() -> String,
    ) {
        report.add(rule, self.culprit, || {
            format!(
                "{}gives {} for {}{}",
                self.context,
                name(&estimate),
                self.graph.name(id),
                why()
            )
        });
    }
}

/// An entry of the queue, which gives the cheapest first.
struct Reached<C> {
    cost: C,
    /// The cost, raised at each step to an estimate that was within rounding of it. A long float
    /// sum drifts, and this keeps the drift from being blamed on the heuristic.
    ceiling: C,
    id: usize,
    via: Option<usize>,
}

impl<C: Cost> Ord for Reached<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.partial_cmp(&self.cost).unwrap_or(Ordering::Equal).then(other.id.cmp(&self.id))
    }
}

impl<C: Cost> PartialOrd for Reached<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost> PartialEq for Reached<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost> Eq for Reached<C> {}
