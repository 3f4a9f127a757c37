//! The rules for an index.

use std::collections::HashMap;

use super::graph::{Graph, moves_from};
use super::moves::blame_hash;
use super::report::{Report, Rule};
use crate::vocabulary::error::name;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;

const CULPRIT: &str = "the index";

/// Checks the ranks of the graph's states, and of the predecessors `outside` it, which a backward
/// search ranks too.
pub fn distinct<S: StateSpace>(
    space: &S,
    graph: &Graph<S>,
    outside: &[S::State],
    report: &mut Report,
) {
    let Some(index) = space.state_index() else { return };
    let count = index.count();
    let mut owners = HashMap::new();
    for (id, state) in graph.states.iter().chain(outside).enumerate() {
        let is_inside = id < graph.states.len();
        let way =
            || if is_inside { graph.way_to(id) } else { "\n  given by `predecessors`".into() };
        let rank = index.rank(state);
        let owner = *owners.entry(rank).or_insert(state);
        if rank >= count {
            report.add(Rule::RankOutOfRange, CULPRIT, || {
                format!(
                    "gives {} rank {rank}, which is not below its count of {count}{}",
                    name(state),
                    way()
                )
            });
        } else if owner != state {
            report.add(Rule::RankCollision, CULPRIT, || {
                format!("gives rank {rank} to both {} and {}{}", name(owner), name(state), way())
            });
        } else if is_inside && !std::ptr::eq(owner, state) {
            blame_hash(graph, id, owner, report);
        }
    }
}

/// An index that leads back from the first state's rank must do so from every rank.
pub fn round_trips<S: StateSpace>(space: &S, graph: &Graph<S>, report: &mut Report) {
    let Some(index) = space.state_index() else { return };
    let mut goes_both_ways = false;
    for (id, state) in graph.states.iter().enumerate() {
        let rank = index.rank(state);
        if rank >= index.count() {
            continue;
        }
        let back = index.unrank(rank);
        goes_both_ways |= id == 0 && back.is_some();
        if back.as_ref().map_or(goes_both_ways, |back| back != state) {
            return report.add(Rule::RankRoundTrip, CULPRIT, || {
                let back = back.map_or("nothing".to_owned(), |back| name(&back));
                let (state, way) = (name(state), graph.way_to(id));
                format!("gives {state} rank {rank}, but `unrank({rank})` gives {back}{way}")
            });
        }
    }
}

/// A second index must rank each state as the first does, by whichever move it was made.
pub fn stability<S: StateSpace>(space: &S, graph: &Graph<S>, report: &mut Report) {
    let (first, second) = (space.state_index(), space.state_index());
    let counts =
        (first.as_ref().map(|index| index.count()), second.as_ref().map(|index| index.count()));
    if counts.0 != counts.1 {
        return report.add(Rule::UnstableIndex, CULPRIT, || {
            format!(
                "has a count of {:?} in one call of `state_index` and {:?} in the next",
                counts.0, counts.1
            )
        });
    }
    let Some((first, second)) = first.zip(second) else { return };
    report.cover("index");
    for (twin, _) in graph.states.iter().flat_map(|state| moves_from(space, state).0) {
        let Some(id) = graph.id(&twin) else { continue };
        let (rank, other) = (first.rank(&graph.states[id]), second.rank(&twin));
        if rank != other {
            return report.add(Rule::UnstableIndex, CULPRIT, || {
                let (state, twin, way) = (graph.name(id), name(&twin), graph.way_to(id));
                format!("gives {state} rank {rank}, and the equal state {twin} rank {other}{way}")
            });
        }
    }
}
