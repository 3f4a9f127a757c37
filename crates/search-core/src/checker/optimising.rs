//! The rules for dominance and for a bound on the gain.

use std::collections::{BTreeMap, VecDeque};
use std::iter::successors;

use super::graph::{Graph, canonical, moves_from};
use super::plan::{DominanceRule, Plan};
use super::report::{Report, Rule};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::name;
use crate::vocabulary::objective::Objective;
use crate::vocabulary::space::StateSpace;

/// A state's best way to a goal within the graph.
#[derive(Clone, Copy)]
struct Way<C> {
    value: C,
    next: Option<usize>,
    moves: usize,
}

struct Ways<'a, S: StateSpace> {
    graph: &'a Graph<S>,
    objective: Objective,
    best: Vec<Option<Way<S::Cost>>>,
}

pub fn check<S: StateSpace>(
    plan: &Plan<'_, S>,
    graph: &Graph<S>,
    goals: &[usize],
    report: &mut Report,
) {
    if plan.dominance.is_none() && plan.most_gain.is_none() {
        return;
    }
    let objective =
        if plan.most_gain.is_some() { Objective::Maximize } else { Objective::Minimize };
    let Some(ways) = Ways::find(graph, objective, goals, report) else { return };
    if let Some(bound) = &plan.most_gain {
        report.note_checked("the bound on the gain");
        let rounding = plan.rounding(graph);
        for (id, way) in ways.best.iter().enumerate().rev() {
            let bound = bound.estimate(&canonical(plan.space, &graph.states[id]));
            if !bound.is_valid() || way.is_some_and(|way| rounding.exceeds(way.value, bound)) {
                let rule =
                    if bound.is_valid() { Rule::Underestimate } else { Rule::InvalidEstimate };
                report.add(rule, "the bound", || {
                    format!(
                        "gives {} for {}, which {}",
                        name(&bound),
                        graph.name(id),
                        ways.describe(id)
                    )
                });
            }
        }
    }
    if let Some(rule) = &plan.dominance {
        dominance(plan, rule, &ways, report);
    }
}

fn dominance<S: StateSpace>(
    plan: &Plan<'_, S>,
    rule: &DominanceRule<'_, S::State>,
    ways: &Ways<'_, S>,
    report: &mut Report,
) {
    let (graph, rounding, is_seen_whole) =
        (ways.graph, plan.rounding(ways.graph), seen_whole(plan.space, ways.graph));
    report.note_checked("dominance");
    if is_seen_whole.contains(&false) {
        report.note_unchecked("dominance among states that lead beyond those seen; use a smaller problem, or `max_states`");
    }
    let states = Vec::from_iter(graph.states.iter().map(|state| canonical(plan.space, state)));
    let mut fronts = BTreeMap::<_, Vec<_>>::new();
    for (id, state) in states.iter().enumerate() {
        let front = fronts.entry((rule.hash_key)(state)).or_default();
        for (a, b) in front
            .iter()
            .flat_map(|&other| [(id, other), (other, id)])
            .filter(|&(a, _)| is_seen_whole[a])
        {
            let is_worse = ways.best[b].is_some_and(|b| {
                ways.best[a].is_none_or(|a| {
                    rounding.differ(a.value, b.value) && ways.objective.is_better(b.value, a.value)
                })
            });
            if is_worse && (rule.is_as_good)(&states[a], &states[b]) {
                return report.add(Rule::FalseDominance, "dominance", || {
                    let (first, second) = (ways.describe(a), ways.describe(b));
                    format!(
                        "calls {} as good as {}, but the first {first}, and the second {second}{}",
                        graph.name(a),
                        graph.name(b),
                        graph.reached_by(b)
                    )
                });
            }
        }
        front.push(id);
    }
}

/// Whether all that each state leads to is in the graph.
fn seen_whole<S: StateSpace>(space: &S, graph: &Graph<S>) -> Vec<bool> {
    let is_cut = |id: usize| {
        graph.failed[id] || moves_from(space, &graph.states[id]).0.len() > graph.outgoing[id].len()
    };
    let (mut is_whole, mut cut) = (
        vec![true; graph.states.len()],
        Vec::from_iter((0..graph.states.len()).filter(|&id| !graph.is_whole && is_cut(id))),
    );
    while let Some(id) = cut.pop() {
        if std::mem::replace(&mut is_whole[id], false) {
            cut.extend(graph.incoming[id].iter().map(|&(from, _)| from));
        }
    }
    is_whole
}

impl<'a, S: StateSpace> Ways<'a, S> {
    /// Bellman and Ford's algorithm, backward from the goals. `None` if a cycle gains.
    fn find(
        graph: &'a Graph<S>,
        objective: Objective,
        goals: &[usize],
        report: &mut Report,
    ) -> Option<Self> {
        let (mut best, mut is_queued) =
            (vec![None; graph.states.len()], vec![false; graph.states.len()]);
        let mut queue = VecDeque::from_iter(goals.iter().copied());
        goals.iter().for_each(|&goal| {
            best[goal] = Some(Way { value: S::Cost::ZERO, next: None, moves: 0 })
        });
        while let Some(to) = queue.pop_front() {
            let Way { value, moves, .. } = best[to]?;
            is_queued[to] = false;
            if moves >= best.len() {
                let on_cycle =
                    successors(Some(to), |&id| best[id]?.next).take(best.len()).last()?;
                report.add(Rule::GainingCycle, "a cycle", || {
                    format!(
                        "through {} gains something each time round{}",
                        graph.name(on_cycle),
                        graph.reached_by(on_cycle)
                    )
                });
                return None;
            }
            for &(from, cost) in &graph.incoming[to] {
                if let Some(value) = value.checked_add(cost).filter(|&value| {
                    best[from].is_none_or(|known| objective.is_better(value, known.value))
                }) {
                    best[from] = Some(Way { value, next: Some(to), moves: moves + 1 });
                    queue.extend((!std::mem::replace(&mut is_queued[from], true)).then_some(from));
                }
            }
        }
        Some(Self { graph, objective, best })
    }

    fn describe(&self, id: usize) -> String {
        let Some(way) = self.best[id] else { return "cannot finish".to_owned() };
        let path = self.graph.path(&Vec::from_iter(
            successors(Some(id), |&id| self.best[id]?.next).take(self.best.len()),
        ));
        let verb = if self.objective == Objective::Minimize { "finishes for" } else { "gains" };
        format!("{verb} {} by {path}", name(&way.value))
    }
}
