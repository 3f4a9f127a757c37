//! Which checks run, on what, and in which order.

use std::collections::HashSet;

use super::estimates::{Direction, HeuristicCheck};
use super::graph::{Graph, canonical, moves_from};
use super::plan::Plan;
use super::pruning::{self, NameAction};
use super::report::{Report, Rule};
use super::{equality, moves, optimising, packing, ranks, symmetry};
use crate::vocabulary::HASHER;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::name;
use crate::vocabulary::space::{Heuristic, Informed, Reversible, StateSpace};
use crate::vocabulary::visit::{for_each_predecessor, for_each_successor};

/// How many ends the space's own heuristics are tried on, where the checker chooses them.
const SAMPLES: usize = 4;

/// A check that needs a trait beyond `StateSpace`.
type Extra<'a, S> = fn(&Plan<'a, S>, &Graph<S>, &mut Report);

impl<'a, S: StateSpace> Plan<'a, S> {
    pub(super) fn run(
        &self,
        extras: &[Extra<'a, S>],
        name_action: NameAction<S::Action>,
    ) -> Result<Report, Report> {
        let mut report = Report::new();
        if let Some(setup_error) = self.setup_error() {
            report.add(Rule::Setup, "the checker", || setup_error.to_owned());
            return Err(report);
        }
        let graph = Graph::explore(self.space, &self.starts, self.max_states, &mut report);
        (report.states, report.is_whole) = (graph.states.len(), graph.is_whole);
        report.note_checked("`successors`, costs, `Hash`");
        moves::hashes(&graph, &mut report);
        ranks::distinct(self.space, &graph, (&[], ""), &mut report);
        ranks::round_trips(self.space, &graph, &mut report);
        ranks::stability(self.space, &graph, &mut report);
        if !report.breaks(Rule::HashMismatch) {
            moves::stability(self.space, &graph, &mut report);
        }
        if report.breaks(Rule::HashMismatch) || report.breaks(Rule::UnstableMoves) {
            report.note_unchecked(
                "the other rules, which need a correct `Hash` and moves that do not change",
            );
            return Err(report);
        }
        let actions_may_differ = equality::check(self, &graph, &mut report);
        if S::IS_SYMMETRIC {
            self.symmetry(&graph, &mut report);
        }
        if let Some(pack) = self.pack {
            packing::check(self, &graph, pack, &mut report);
        }
        pruning::check(self, &graph, actions_may_differ, name_action, &mut report);
        if self.space.is_undirected() {
            report.note_checked("`is_undirected`");
            moves::undirected(&graph, &mut report);
        }
        extras.iter().for_each(|check| check(self, &graph, &mut report));
        self.given_heuristics(&graph, &mut report);
        optimising::check(self, &graph, &self.goal_ids(&graph, &self.targets), &mut report);
        if report.violations().is_empty() { Ok(report) } else { Err(report) }
    }

    /// What would let a check pass without having looked.
    fn setup_error(&self) -> Option<&'static str> {
        if !self.starts.iter().any(|start| self.space.allows(start)) {
            Some("has no start that the space allows")
        } else if self.max_states == 0 {
            Some("has a budget of no states")
        } else if !self.tolerance.is_valid() || is_infinite(self.tolerance) {
            Some("has a tolerance that is negative, infinite or NaN")
        } else if !self.to_goal.is_empty() && self.targets.is_empty() && self.goals.is_empty() {
            Some("was given a heuristic and no goal; add `.target(state)` or `.goal(|state| ..)`")
        } else if (self.dominance.is_some() || self.most_gain.is_some())
            && self.targets.is_empty()
            && self.goals.is_empty()
        {
            Some(
                "was given dominance or a bound, and no goal; add `.target(state)` or `.goal(|state| ..)`",
            )
        } else {
            None
        }
    }

    fn symmetry(&self, graph: &Graph<S>, report: &mut Report) {
        symmetry::states(self, graph, report);
        for start in &self.starts {
            _ = for_each_successor(self.space, start, |action, _, _| {
                if self.space.drops_history(&action) {
                    report.note_unchecked("`history_after`, which `Symmetric` drops; give a depth-first engine the space itself");
                }
            });
        }
        let successors = |state: &S::State| match moves_from(self.space, state) {
            (moves, Ok(())) => Some(moves),
            _ => None,
        };
        symmetry::moves(self, graph, "to", successors, report);
        let forms = graph.states.iter().map(|state| canonical(self.space, state).into_owned());
        let outside = Vec::from_iter(forms.filter(|form| graph.id(form).is_none()));
        ranks::distinct(self.space, graph, (&outside, "the canonical form"), report);
    }

    pub(super) fn predecessors(&self, graph: &Graph<S>, report: &mut Report)
    where
        S: Reversible,
    {
        report.note_checked("`predecessors`");
        let outside = moves::predecessors(self.space, graph, self.rounding(graph), report);
        if !outside.is_empty() {
            ranks::distinct(self.space, graph, (&outside, "`predecessors`"), report);
        }
        if S::IS_SYMMETRIC {
            let predecessors = |state: &S::State| {
                let mut moves = Vec::new();
                let result =
                    for_each_predecessor(self.space, state, |from, cost| moves.push((from, cost)));
                result.is_ok().then_some(moves)
            };
            symmetry::moves(self, graph, "from", predecessors, report);
        }
    }

    pub(super) fn own_heuristics(&self, graph: &Graph<S>, report: &mut Report)
    where
        S: Informed,
    {
        let mut candidates = self.goal_ids(graph, &[]);
        if candidates.is_empty() && self.targets.is_empty() {
            candidates.extend(0..graph.states.len());
        }
        let chosen = sample(&candidates).map(|id| &graph.states[id]);
        for target in self.targets.iter().chain(chosen).filter(|target| self.space.allows(target)) {
            let heuristic = self.space.heuristic(target);
            let label = ("`heuristic`", format!("for the target {} ", name(target)));
            self.around(graph, std::slice::from_ref(target), report, |graph, report| {
                let ends = graph.id(target);
                self.check_heuristic(
                    graph,
                    &heuristic,
                    Direction::ToGoal,
                    ends.as_slice(),
                    label.clone(),
                    report,
                );
            });
        }
        for start in sample(&start_ids(graph)) {
            let heuristic = self.space.heuristic_from(&graph.states[start]);
            let label = ("`heuristic_from`", format!("for the start {} ", graph.name(start)));
            self.check_heuristic(graph, &heuristic, Direction::FromStart, &[start], label, report);
        }
    }

    fn given_heuristics(&self, graph: &Graph<S>, report: &mut Report) {
        for heuristic in &self.to_goal {
            self.around(graph, &self.targets, report, |graph, report| {
                let ends = self.goal_ids(graph, &self.targets);
                if ends.is_empty() && self.targets.is_empty() && !graph.is_whole {
                    report
                        .note_unchecked("overestimates, as no goal was seen; start nearer to one");
                }
                let label = ("the given heuristic", String::new());
                self.check_heuristic(graph, &**heuristic, Direction::ToGoal, &ends, label, report);
            });
        }
        for heuristic in &self.from_start {
            let label = ("the given `heuristic_from`", String::new());
            self.check_heuristic(
                graph,
                &**heuristic,
                Direction::FromStart,
                &self.class_ids(graph, &self.starts),
                label,
                report,
            );
        }
    }

    /// Runs `check` on the graph, and on the states near any targets that lie outside it:
    /// only a path to a target can prove that an estimate is too high.
    fn around(
        &self,
        graph: &Graph<S>,
        targets: &[S::State],
        report: &mut Report,
        check: impl Fn(&Graph<S>, &mut Report),
    ) {
        check(graph, report);
        let is_unseen =
            |target: &&S::State| graph.id(target).is_none() && self.space.allows(target);
        let unseen: Vec<_> = targets.iter().filter(is_unseen).cloned().collect();
        if !graph.is_whole && !unseen.is_empty() {
            let nearby = Graph::explore(self.space, &unseen, self.max_states, report);
            if start_ids(&nearby).iter().all(|&id| nearby.incoming[id].is_empty()) {
                report.note_unchecked(
                    "overestimates, as no path to a target was seen; start nearer to it",
                );
            }
            check(&nearby, report);
        }
    }

    fn check_heuristic(
        &self,
        graph: &Graph<S>,
        heuristic: &dyn Heuristic<S>,
        direction: Direction,
        ends: &[usize],
        (method, context): (&'static str, String),
        report: &mut Report,
    ) {
        report.note_checked(method);
        let rounding = self.rounding(graph);
        let check = HeuristicCheck { graph, heuristic, direction, ends, rounding, method, context };
        check.run(self.space, self.needs_consistency || heuristic.is_consistent(), report);
    }

    /// The states that satisfy a predicate or are among `targets`, nearest first.
    fn goal_ids(&self, graph: &Graph<S>, targets: &[S::State]) -> Vec<usize> {
        let is_goal = |&id: &usize| self.is_goal(&graph.states[id]);
        let mut ids: Vec<_> = (0..graph.states.len()).filter(is_goal).collect();
        ids.extend(self.class_ids(graph, targets));
        ids.sort_unstable();
        ids
    }

    /// The states that are among `ends`, or under symmetry in their classes.
    fn class_ids(&self, graph: &Graph<S>, ends: &[S::State]) -> Vec<usize> {
        let mut classes = HashSet::with_hasher(HASHER);
        classes.extend(ends.iter().map(|end| canonical(self.space, end)));
        let is_end = |&id: &usize| classes.contains(&canonical(self.space, &graph.states[id]));
        (0..graph.states.len()).filter(is_end).collect()
    }
}

fn start_ids<S: StateSpace>(graph: &Graph<S>) -> Vec<usize> {
    (0..graph.states.len()).take_while(|&id| graph.parents[id].is_none()).collect()
}

/// A few of `ids`, evenly spread, with the first and the last.
fn sample(ids: &[usize]) -> impl Iterator<Item = usize> {
    let count = ids.len().min(SAMPLES);
    (0..count).map(move |step| ids[step * (ids.len() - 1) / (count - 1).max(1)])
}
