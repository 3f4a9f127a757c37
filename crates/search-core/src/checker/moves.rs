//! The rules for states and moves.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::graph::{Graph, MoveList, moves_from};
use super::report::{Report, Rule};
use super::rounding::Rounding;
use crate::vocabulary::HASHER;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::name;
use crate::vocabulary::space::{Reversible, StateSpace};
use crate::vocabulary::visit::for_each_predecessor;

const ALL_PAIRS: usize = 2048;
const NEAR: usize = 32;

/// Equal states that hash differently enter the graph twice, and only `==` can pair them up again.
pub fn hashes<S: StateSpace>(graph: &Graph<S>, report: &mut Report) {
    for (id, state) in graph.states.iter().enumerate() {
        let earlier = if id < ALL_PAIRS { 0..id } else { id - NEAR..id };
        let mut candidates = earlier.chain(graph.ancestry(id).skip(1).take(NEAR));
        if let Some(equal) = candidates.find(|&other| graph.states[other] == *state) {
            return report_hash(graph, id, &graph.states[equal], report);
        }
        let copy = state.clone();
        if HASHER.hash_one(state) != HASHER.hash_one(&copy) {
            return report_hash(graph, id, &copy, report);
        }
    }
}

pub fn report_hash<S: StateSpace>(
    graph: &Graph<S>,
    id: usize,
    equal: &S::State,
    report: &mut Report,
) {
    report.add(Rule::HashMismatch, "`Hash`", || {
        let (equal, state, path) = (name(equal), graph.name(id), graph.reached_by(id));
        format!(
            "differs for {equal} and {state}, which are equal; hash only what `Eq` compares{path}"
        )
    });
}

/// Asks for each state's moves twice more: the answers must match each other and the first one.
pub fn stability<S: StateSpace>(space: &S, graph: &Graph<S>, report: &mut Report) {
    for (id, state) in graph.states.iter().enumerate().filter(|&(id, _)| !graph.failed[id]) {
        let [(mut second, result), (third, last)] = [(); 2].map(|()| moves_from(space, state));
        if let Err(error) = result.and(last) {
            graph.report_error("`successors`", id, &error, report);
            continue;
        }
        let differing = differing_move::<S>(&second, &third).or_else(|| {
            let first =
                graph.outgoing[id].iter().map(|&(to, cost)| (graph.states[to].clone(), cost));
            second.retain(|(next, _)| graph.id(next).is_some());
            differing_move::<S>(&first.collect(), &second)
        });
        let Some((next, cost)) = differing else { continue };
        // A move that is there each time, to a state that the table cannot find, is `Hash`'s fault.
        let is_missing = graph.id(&next).is_none()
            || third.iter().any(|(other, _)| {
                *other == next && HASHER.hash_one(other) != HASHER.hash_one(&next)
            });
        match graph.outgoing[id].iter().find(|&&(to, _)| is_missing && graph.states[to] == next) {
            Some(&(to, _)) => report_hash(graph, to, &next, report),
            None => report.add(Rule::UnstableMoves, "`successors`", || {
                let (state, next, cost, path) =
                    (name(state), name(&next), name(&cost), graph.reached_by(id));
                format!(
                    "of {state} gives a move to {next} at cost {cost} in one call and not in \
                     another; the moves must depend on the state alone{path}"
                )
            }),
        }
        return;
    }
}

/// A move that only one of the lists has.
fn differing_move<S: StateSpace>(a: &MoveList<S>, b: &MoveList<S>) -> Option<(S::State, S::Cost)> {
    if a == b {
        return None;
    }
    let only_in_a = a.iter().find(|one| !b.contains(one));
    only_in_a.or_else(|| b.iter().find(|one| !a.contains(one))).cloned()
}

/// A state for which two lists of moves differ in their least cost, with that cost in each.
#[allow(clippy::type_complexity)]
pub fn first_difference<'a, S: StateSpace>(
    a: &'a MoveList<S>,
    b: &'a MoveList<S>,
    rounding: Rounding<S::Cost>,
) -> Option<(&'a S::State, [Option<S::Cost>; 2])> {
    if a == b {
        return None;
    }
    let mut costs = HashMap::with_hasher(HASHER);
    for (side, moves) in [a, b].into_iter().enumerate() {
        for (next, cost) in moves {
            let known = &mut costs.entry(next).or_insert([None; 2])[side];
            *known = least(*known, *cost);
        }
    }
    let mut all = a.iter().chain(b).filter_map(|(next, _)| Some((next, *costs.get(next)?)));
    all.find(|(_, [a, b])| a.zip(*b).is_none_or(|(a, b)| rounding.differ(a, b)))
}

/// The cost of a move, or that there is none, as messages say it.
pub fn show_cost(cost: Option<impl Cost>) -> String {
    cost.map_or("no such move".to_owned(), |cost| format!("cost {}", name(&cost)))
}

pub fn undirected<S: StateSpace>(graph: &Graph<S>, report: &mut Report) {
    for (id, edges) in graph.outgoing.iter().enumerate() {
        let returning: HashSet<_> = graph.incoming[id].iter().map(|&(from, _)| from).collect();
        if let Some(&(to, _)) =
            edges.iter().find(|(to, _)| !graph.failed[*to] && !returning.contains(to))
        {
            return report.add(Rule::OneWayMove, "`is_undirected`", || {
                let (from, to, path) = (graph.name(id), graph.name(to), graph.reached_by(id));
                format!("is true, but there is a move from {from} to {to} and none back{path}")
            });
        }
    }
}

/// Compares the cheapest move into each state from each other one, as the two methods give it.
/// Parallel moves that cost more and moves from a state to itself are on no best path, so they may differ.
///
/// Returns the predecessors that lie outside the graph, up to its own size.
pub fn predecessors<S: Reversible>(
    space: &S,
    graph: &Graph<S>,
    rounding: Rounding<S::Cost>,
    report: &mut Report,
) -> Vec<S::State> {
    const METHOD: &str = "`predecessors`";
    let mut outside = Vec::new();
    for (id, state) in graph.states.iter().enumerate() {
        let mut claims = Vec::new();
        if let Err(error) =
            for_each_predecessor(space, state, |from, cost| claims.push((from, cost)))
        {
            graph.report_error(METHOD, id, &error, report);
            continue;
        }
        // For each other end, the real cost and the claimed one. States outside the graph are numbered last.
        let mut costs = BTreeMap::<usize, (Option<S::Cost>, Option<S::Cost>)>::new();
        for &(from, cost) in &graph.incoming[id] {
            let real = &mut costs.entry(from).or_default().0;
            *real = least(*real, cost);
        }
        let mut unseen = Vec::new();
        for (from, cost) in claims {
            if !space.allows(&from) {
                graph.report_banned(METHOD, id, &from, report);
                continue;
            }
            let key = graph.id(&from).unwrap_or_else(|| {
                let place = unseen.iter().position(|known| *known == from);
                graph.states.len()
                    + place.unwrap_or_else(|| {
                        unseen.push(from);
                        unseen.len() - 1
                    })
            });
            let claimed = &mut costs.entry(key).or_default().1;
            *claimed = least(*claimed, cost);
        }
        for (key, (mut real, claimed)) in costs.into_iter().filter(|&(key, _)| key != id) {
            let from = graph.states.get(key).unwrap_or_else(|| &unseen[key - graph.states.len()]);
            if real.is_none() {
                // The starts need not lead to a predecessor, so the space itself is asked.
                let (moves, Ok(())) = moves_from(space, from) else { continue };
                real = moves
                    .iter()
                    .filter(|(to, _)| to == state)
                    .map(|&(_, cost)| cost)
                    .fold(None, least);
            }
            let (rule, verb) = match (real, claimed) {
                (Some(_), None) => (Rule::MissingPredecessor, "misses"),
                (None, _) => (Rule::InventedPredecessor, "invents"),
                (Some(real), Some(claimed)) if rounding.differ(real, claimed) => {
                    (Rule::MispricedPredecessor, "misprices")
                }
                _ => continue,
            };
            report.add(rule, METHOD, || {
                let [real, claimed] = [real, claimed].map(show_cost);
                let (from, to, path) = (name(from), name(state), graph.reached_by(id));
                format!(
                    "of {to} {verb} the move from {from}: it gives {claimed}, and \
                     `successors` of {from} gives {real}{path}"
                )
            });
        }
        outside.extend(unseen.into_iter().take(graph.states.len() - outside.len()));
    }
    outside
}
