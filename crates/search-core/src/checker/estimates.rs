//! The rules for a heuristic.

use std::collections::BinaryHeap;
use std::iter::successors;

use super::graph::{Edges, Graph, canonical};
use super::queue::Queued;
use super::report::{Report, Rule};
use super::rounding::Rounding;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::name;
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::visit::for_each_successor;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    ToGoal,
    FromStart,
}

/// One heuristic, tested on one graph.
pub struct HeuristicCheck<'a, S: StateSpace> {
    pub graph: &'a Graph<S>,
    pub heuristic: &'a dyn Heuristic<S>,
    pub direction: Direction,
    /// The states from which it measures: goals or starts.
    pub ends: &'a [usize],
    pub rounding: Rounding<S::Cost>,
    /// What messages call the heuristic, and what they add about its end.
    pub method: &'static str,
    pub context: String,
}

impl<S: StateSpace> HeuristicCheck<'_, S> {
    pub fn run(&self, space: &S, needs_consistency: bool, report: &mut Report) {
        let states = self.graph.states.iter().map(|state| canonical(space, state));
        // A heuristic that stops early under a bound must not call that a dead end.
        let bounded =
            EstimateContext { last_move: None, bound: Some((S::Cost::ZERO, S::Cost::ZERO)) };
        let estimates: Vec<_> = states
            .map(|state| self.heuristic.estimate_with(&state, bounded).and(self.estimate(&state)))
            .collect();
        let live = || (0..).zip(&estimates).filter_map(|(id, &estimate)| Some((id, estimate?)));
        if let Some((id, estimate)) = live().find(|(_, estimate)| !estimate.is_valid()) {
            self.report(Rule::InvalidEstimate, id, estimate, report, || {
                format!("; an estimate must not be negative or NaN{}", self.graph.reached_by(id))
            });
        }
        let mut at_ends = self.ends.iter().filter_map(|&id| Some((id, estimates[id]?)));
        if let Some((id, estimate)) =
            at_ends.find(|&(_, estimate)| self.rounding.exceeds(estimate, S::Cost::ZERO))
        {
            self.report(Rule::NonzeroAtGoal, id, estimate, report, || {
                format!(", which is the {}; it must give zero there", self.end())
            });
        }
        self.admissibility(&estimates, report);
        if needs_consistency {
            self.consistency(&estimates, report);
        }
        // Engines use the incremental update only on the way to a goal, and not under symmetry.
        if self.direction == Direction::ToGoal && !S::IS_SYMMETRIC {
            self.updates(space, &estimates, report);
        }
    }

    /// The estimate as engines ask for it; `None` for a dead end.
    fn estimate(&self, state: &S::State) -> Option<S::Cost> {
        self.heuristic.estimate_with(state, EstimateContext::NONE)
    }

    fn end(&self) -> &'static str {
        if self.direction == Direction::ToGoal { "goal" } else { "start" }
    }

    /// The moves that lead toward the ends, and those that lead away.
    fn edges(&self) -> (&Edges<S::Cost>, &Edges<S::Cost>) {
        let Graph { outgoing, incoming, .. } = self.graph;
        if self.direction == Direction::ToGoal {
            (outgoing, incoming)
        } else {
            (incoming, outgoing)
        }
    }

    /// `ids`, which lead toward an end, in the order of their moves.
    fn path(&self, mut ids: Vec<usize>) -> String {
        if self.direction == Direction::FromStart {
            ids.reverse();
        }
        self.graph.path(&ids)
    }

    /// Dijkstra's algorithm from the ends. A path inside a part of the space is still a path, so
    /// an estimate above its cost is too high, whatever lies outside.
    fn admissibility(&self, estimates: &[Option<S::Cost>], report: &mut Report) {
        let zero = S::Cost::ZERO;
        // `allowed` is the cost, raised at each step to an estimate that was within rounding of it.
        // A long float sum drifts, and that is no fault of the heuristic.
        let mut queue: BinaryHeap<_> =
            self.ends.iter().map(|&id| Queued { cost: zero, id, data: (zero, None) }).collect();
        let mut closed: Vec<Option<Option<usize>>> = vec![None; estimates.len()];
        let mut queued: Vec<Option<S::Cost>> = vec![None; estimates.len()];
        while let Some(Queued { cost, id, data: (mut allowed, via) }) = queue.pop() {
            if closed[id].is_some() {
                continue;
            }
            closed[id] = Some(via);
            let path = || self.path(successors(Some(id), |&id| closed[id].flatten()).collect());
            match estimates[id] {
                None => report.add(Rule::FalseDeadEnd, self.method, || {
                    let why = match via {
                        Some(_) => format!("there is the path {}", path()),
                        None => format!("it is the {}", self.end()),
                    };
                    format!("{}calls {} a dead end, but {why}", self.context, self.graph.name(id))
                }),
                Some(estimate) if !self.rounding.strict().exceeds(estimate, allowed) => {
                    allowed = if estimate > allowed { estimate } else { allowed };
                }
                Some(estimate) if via.is_some() && self.rounding.exceeds(estimate, cost) => {
                    self.report(Rule::Overestimate, id, estimate, report, || {
                        let (path, cost) = (path(), name(&cost));
                        format!(", but the path {path} costs {cost}; it must never overestimate")
                    });
                }
                Some(_) => {}
            }
            for &(next, step) in &self.edges().1[id] {
                if let Some((cost, allowed)) = cost.checked_add(step).zip(allowed.checked_add(step))
                    && queued[next].is_none_or(|known| cost < known)
                {
                    queued[next] = Some(cost);
                    queue.push(Queued { cost, id: next, data: (allowed, Some(id)) });
                }
            }
        }
    }

    fn consistency(&self, estimates: &[Option<S::Cost>], report: &mut Report) {
        for (id, edges) in self.edges().0.iter().enumerate() {
            for &(nearer, cost) in edges {
                if let Some((estimate, next)) = estimates[id].zip(estimates[nearer])
                    && next.is_valid()
                    && next
                        .checked_add(cost)
                        .is_some_and(|bound| self.rounding.exceeds(estimate, bound))
                {
                    return self.report(Rule::InconsistentHeuristic, id, estimate, report, || {
                        format!(
                            " and {} for {}, but the move {} costs only {}; this is often a sign \
                             of an overestimate. If there is none, and the heuristic does not \
                             declare itself consistent, `allow_inconsistent` turns this rule off{}",
                            name(&next),
                            self.graph.name(nearer),
                            self.path(vec![id, nearer]),
                            name(&cost),
                            self.graph.reached_by(id),
                        )
                    });
                }
            }
        }
    }

    fn updates(&self, space: &S, estimates: &[Option<S::Cost>], report: &mut Report) {
        for (id, (parent, &before)) in self.graph.states.iter().zip(estimates).enumerate() {
            // No engine expands such a state.
            let Some(before) = before.filter(|&h| h.is_valid() && !is_infinite(h)) else {
                continue;
            };
            let rounding = self.rounding.beside(before);
            // An error was reported when the graph was explored.
            let _ = for_each_successor(space, parent, |action, child, _| {
                let updated =
                    self.heuristic.estimate_with(&child, after_move::<S>(parent, before, &action));
                let fresh = self.estimate(&child);
                let differ = match updated.zip(fresh) {
                    Some((updated, fresh)) => {
                        fresh.is_valid() && (!updated.is_valid() || rounding.differ(updated, fresh))
                    }
                    None => updated.is_some() != fresh.is_some(),
                };
                if differ {
                    let show = |estimate: Option<_>| {
                        estimate.map_or("a dead end".to_owned(), |h| name(&h))
                    };
                    report.add(Rule::WrongUpdate, self.method, || {
                        format!(
                            "{}gives {} for {} through `estimate`, but {} through `update` from {}{}",
                            self.context,
                            show(fresh),
                            name(&child),
                            show(updated),
                            name(parent),
                            self.graph.reached_by(id),
                        )
                    });
                }
            });
        }
    }

    fn report(
        &self,
        rule: Rule,
        id: usize,
        estimate: S::Cost,
        report: &mut Report,
        why: impl FnOnce() -> String,
    ) {
        report.add(rule, self.method, || {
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
