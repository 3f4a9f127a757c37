//! Which checks run, on what, and in which order.

use super::estimates::{Direction, Trial};
use super::graph::Graph;
use super::report::{Report, Rule};
use super::rounding::Rounding;
use super::{moves, ranks};
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::name;
use crate::vocabulary::space::{Heuristic, Informed, Reversible, StateSpace};

/// How many ends the space's own heuristics are tried on, where the checker chooses them.
const SAMPLES: usize = 4;

type Predicate<'a, T> = Box<dyn Fn(&T) -> bool + 'a>;

/// A check that needs a trait beyond `StateSpace`.
type Extra<'a, S> = fn(&Plan<'a, S>, &Graph<S>, &mut Report);

pub struct Plan<'a, S: StateSpace> {
    space: &'a S,
    starts: Vec<S::State>,
    pub(super) targets: Vec<S::State>,
    pub(super) goals: Vec<Predicate<'a, S::State>>,
    pub(super) to_goal: Vec<Box<dyn Heuristic<S> + 'a>>,
    pub(super) from_start: Vec<Box<dyn Heuristic<S> + 'a>>,
    pub(super) max_states: usize,
    pub(super) tolerance: S::Cost,
    pub(super) needs_consistency: bool,
}

impl<'a, S: StateSpace> Plan<'a, S> {
    pub(super) fn new(space: &'a S, starts: Vec<S::State>) -> Self {
        Self {
            space,
            starts,
            targets: Vec::new(),
            goals: Vec::new(),
            to_goal: Vec::new(),
            from_start: Vec::new(),
            max_states: 20_000,
            tolerance: S::Cost::ZERO,
            needs_consistency: true,
        }
    }

    pub(super) fn run(&self, extras: &[Extra<'a, S>]) -> Result<Report, Report> {
        let mut report = Report::new();
        if let Some(flaw) = self.flaw() {
            report.add(Rule::Setup, "the checker", || flaw.to_owned());
            return Err(report);
        }
        let graph = Graph::explore(self.space, &self.starts, self.max_states, &mut report);
        (report.states, report.is_whole) = (graph.states.len(), graph.is_whole);
        report.cover("`successors`, costs, `Hash`");
        moves::hashes(&graph, &mut report);
        ranks::distinct(self.space, &graph, &[], &mut report);
        ranks::round_trips(self.space, &graph, &mut report);
        ranks::stability(self.space, &graph, &mut report);
        if !report.breaks(Rule::HashMismatch) {
            moves::stability(self.space, &graph, &mut report);
        }
        if report.breaks(Rule::HashMismatch) || report.breaks(Rule::UnstableMoves) {
            report.leave_out("the other rules, which rest on a sound `Hash` and steady moves");
            return Err(report);
        }
        if self.space.is_undirected() {
            report.cover("`is_undirected`");
            moves::undirected(&graph, &mut report);
        }
        extras.iter().for_each(|check| check(self, &graph, &mut report));
        self.given_heuristics(&graph, &mut report);
        if report.violations().is_empty() { Ok(report) } else { Err(report) }
    }

    /// What would let a check pass without having looked.
    fn flaw(&self) -> Option<&'static str> {
        if !self.starts.iter().any(|start| self.space.allows(start)) {
            Some("has no start that the space allows")
        } else if self.max_states == 0 {
            Some("has a budget of no states")
        } else if !self.tolerance.is_valid() || is_infinite(self.tolerance) {
            Some("has a tolerance that is negative, infinite or NaN")
        } else if !self.to_goal.is_empty() && self.targets.is_empty() && self.goals.is_empty() {
            Some("was given a heuristic and no goal; add `.target(state)` or `.goal(|state| ..)`")
        } else {
            None
        }
    }

    pub(super) fn predecessors(&self, graph: &Graph<S>, report: &mut Report)
    where
        S: Reversible,
    {
        report.cover("`predecessors`");
        let outside = moves::predecessors(self.space, graph, self.rounding(graph), report);
        if !outside.is_empty() {
            ranks::distinct(self.space, graph, &outside, report);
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
                self.try_out(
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
            self.try_out(graph, &heuristic, Direction::FromStart, &[start], label, report);
        }
    }

    fn given_heuristics(&self, graph: &Graph<S>, report: &mut Report) {
        for heuristic in &self.to_goal {
            self.around(graph, &self.targets, report, |graph, report| {
                let ends = self.goal_ids(graph, &self.targets);
                if ends.is_empty() && self.targets.is_empty() && !graph.is_whole {
                    report.leave_out("overestimates, as no goal was seen; start nearer to one");
                }
                let label = ("the given heuristic", String::new());
                self.try_out(graph, &**heuristic, Direction::ToGoal, &ends, label, report);
            });
        }
        for heuristic in &self.from_start {
            let label = ("the given `heuristic_from`", String::new());
            self.try_out(
                graph,
                &**heuristic,
                Direction::FromStart,
                &start_ids(graph),
                label,
                report,
            );
        }
    }

    /// Runs `check` on the graph, and on the surroundings of any targets that lie past its edge:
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
            let surroundings = Graph::explore(self.space, &unseen, self.max_states, report);
            if start_ids(&surroundings).iter().all(|&id| surroundings.incoming[id].is_empty()) {
                report.leave_out(
                    "overestimates, as no path to a target was seen; start nearer to it",
                );
            }
            check(&surroundings, report);
        }
    }

    fn try_out(
        &self,
        graph: &Graph<S>,
        heuristic: &dyn Heuristic<S>,
        direction: Direction,
        ends: &[usize],
        (culprit, context): (&'static str, String),
        report: &mut Report,
    ) {
        report.cover(culprit);
        let rounding = self.rounding(graph);
        let trial = Trial { graph, heuristic, direction, ends, rounding, culprit, context };
        trial.run(self.space, self.needs_consistency, report);
    }

    /// The states that satisfy a predicate or are among `targets`, nearest first.
    fn goal_ids(&self, graph: &Graph<S>, targets: &[S::State]) -> Vec<usize> {
        let is_goal = |&id: &usize| self.goals.iter().any(|is_goal| is_goal(&graph.states[id]));
        let mut ids: Vec<_> = (0..graph.states.len()).filter(is_goal).collect();
        ids.extend(targets.iter().filter_map(|target| graph.id(target)));
        ids.sort_unstable();
        ids
    }

    fn rounding(&self, graph: &Graph<S>) -> Rounding<S::Cost> {
        Rounding::new(self.tolerance, graph.outgoing.iter().flatten().map(|&(_, cost)| cost))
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
