//! The rules for states and moves.

use std::collections::{BTreeMap, HashSet};

use super::graph::{Graph, MoveList, moves_from};
use super::report::{Report, Rule};
use super::rounding::Rounding;
use crate::vocabulary::HASHER;
use crate::vocabulary::cost::least;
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
        if let Some(twin) = candidates.find(|&other| graph.states[other] == *state) {
            return blame_hash(graph, id, &graph.states[twin], report);
        }
        let copy = state.clone();
        if HASHER.hash_one(state) != HASHER.hash_one(&copy) {
            return blame_hash(graph, id, &copy, report);
        }
    }
}

pub fn blame_hash<S: StateSpace>(
    graph: &Graph<S>,
    id: usize,
    twin: &S::State,
    report: &mut Report,
) {
    report.add(Rule::HashMismatch, "`Hash`", || {
        let (twin, state, way) = (name(twin), graph.name(id), graph.way_to(id));
        format!(
            "differs for {twin} and {state}, which are equal; hash only what `Eq` compares{way}"
        )
    });
}

/// Asks for each state's moves twice more: the answers must match each other and the first one.
pub fn stability<S: StateSpace>(space: &S, graph: &Graph<S>, report: &mut Report) {
    for (id, state) in graph.states.iter().enumerate().filter(|&(id, _)| !graph.failed[id]) {
        let [(mut second, result), (third, last)] = [(); 2].map(|()| moves_from(space, state));
        if let Err(error) = result.and(last) {
            graph.blame("`successors`", id, &error, report);
            continue;
        }
        let odd = odd_move::<S>(&second, &third).or_else(|| {
            let first =
                graph.outgoing[id].iter().map(|&(to, cost)| (graph.states[to].clone(), cost));
            second.retain(|(next, _)| graph.id(next).is_some());
            odd_move::<S>(&first.collect(), &second)
        });
        let Some((next, cost)) = odd else { continue };
        // A move that is there each time, to a state that the table cannot find, is `Hash`'s fault.
        let is_lost = graph.id(&next).is_none()
            || third.iter().any(|(other, _)| {
                *other == next && HASHER.hash_one(other) != HASHER.hash_one(&next)
            });
        match graph.outgoing[id].iter().find(|&&(to, _)| is_lost && graph.states[to] == next) {
            Some(&(to, _)) => blame_hash(graph, to, &next, report),
            None => report.add(Rule::UnstableMoves, "`successors`", || {
                let (state, next, cost, way) =
                    (name(state), name(&next), name(&cost), graph.way_to(id));
                format!(
                    "of {state} gives a move to {next} at cost {cost} in one call and not in \
                     another; the moves must depend on the state alone{way}"
                )
            }),
        }
        return;
    }
}

/// A move that only one of the lists has.
fn odd_move<S: StateSpace>(a: &MoveList<S>, b: &MoveList<S>) -> Option<(S::State, S::Cost)> {
    if a == b {
        return None;
    }
    let only_in_a = a.iter().find(|one| !b.contains(one));
    only_in_a.or_else(|| b.iter().find(|one| !a.contains(one))).cloned()
}

pub fn undirected<S: StateSpace>(graph: &Graph<S>, report: &mut Report) {
    for (id, links) in graph.outgoing.iter().enumerate() {
        let returning: HashSet<_> = graph.incoming[id].iter().map(|&(from, _)| from).collect();
        if let Some(&(to, _)) =
            links.iter().find(|(to, _)| !graph.failed[*to] && !returning.contains(to))
        {
            return report.add(Rule::OneWayMove, "`is_undirected`", || {
                let (from, to, way) = (graph.name(id), graph.name(to), graph.way_to(id));
                format!("is true, but there is a move from {from} to {to} and none back{way}")
            });
        }
    }
}

/// Compares the cheapest move into each state from each other one, as the two methods give it.
/// Dearer parallel moves and moves from a state to itself are on no best path, so they may differ.
///
/// Returns the predecessors that lie outside the graph, up to its own size.
pub fn predecessors<S: Reversible>(
    space: &S,
    graph: &Graph<S>,
    rounding: Rounding<S::Cost>,
    report: &mut Report,
) -> Vec<S::State> {
    const CULPRIT: &str = "`predecessors`";
    let mut outside = Vec::new();
    for (id, state) in graph.states.iter().enumerate() {
        let mut claims = Vec::new();
        if let Err(error) =
            for_each_predecessor(space, state, |from, cost| claims.push((from, cost)))
        {
            graph.blame(CULPRIT, id, &error, report);
            continue;
        }
        // For each other end, the real cost and the claimed one. Outsiders are numbered last.
        let mut costs = BTreeMap::<usize, (Option<S::Cost>, Option<S::Cost>)>::new();
        for &(from, cost) in &graph.incoming[id] {
            let real = &mut costs.entry(from).or_default().0;
            *real = least(*real, cost);
        }
        let mut outsiders = Vec::new();
        for (from, cost) in claims {
            if !space.allows(&from) {
                graph.blame_banned(CULPRIT, id, &from, report);
                continue;
            }
            let key = graph.id(&from).unwrap_or_else(|| {
                let place = outsiders.iter().position(|known| *known == from);
                graph.states.len()
                    + place.unwrap_or_else(|| {
                        outsiders.push(from);
                        outsiders.len() - 1
                    })
            });
            let claimed = &mut costs.entry(key).or_default().1;
            *claimed = least(*claimed, cost);
        }
        for (key, (mut real, claimed)) in costs.into_iter().filter(|&(key, _)| key != id) {
            let from =
                graph.states.get(key).unwrap_or_else(|| &outsiders[key - graph.states.len()]);
            if real.is_none() {
                // The starts need not lead to a predecessor, so the space itself is asked.
                let (moves, Ok(())) = moves_from(space, from) else { continue };
                real = moves
                    .iter()
                    .filter(|(to, _)| to == state)
                    .map(|&(_, cost)| cost)
                    .fold(None, least);
            }
            let (rule, complaint) = match (real, claimed) {
                (Some(_), None) => (Rule::MissingPredecessor, "misses"),
                (None, _) => (Rule::InventedPredecessor, "invents"),
                (Some(real), Some(claimed)) if rounding.differ(real, claimed) => {
                    (Rule::MispricedPredecessor, "misprices")
                }
                _ => continue,
            };
            report.add(rule, CULPRIT, || {
                let [real, claimed] = [real, claimed].map(|cost| {
                    cost.map_or("no such move".to_owned(), |cost| format!("cost {}", name(&cost)))
                });
                let (from, to, way) = (name(from), name(state), graph.way_to(id));
                format!(
                    "of {to} {complaint} the move from {from}: it gives {claimed}, and \
                     `successors` of {from} gives {real}{way}"
                )
            });
        }
        outside.extend(outsiders.into_iter().take(graph.states.len() - outside.len()));
    }
    outside
}
