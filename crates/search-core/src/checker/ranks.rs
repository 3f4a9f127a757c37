//! The rules for an index.

use std::collections::HashMap;

use super::graph::Graph;
use super::moves::report_hash;
use super::report::{Report, Rule};
use crate::vocabulary::error::name;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;

const METHOD: &str = "the index";

/// Checks the ranks of the graph's states, and of the states `outside` it that engines rank too,
/// which come from `origin`.
pub fn distinct<S: StateSpace>(
    space: &S,
    graph: &Graph<S>,
    (outside, origin): (&[S::State], &str),
    report: &mut Report,
) {
    let Some(index) = space.state_index() else { return };
    let count = index.count();
    let mut by_rank = HashMap::new();
    for (id, state) in graph.states.iter().chain(outside).enumerate() {
        let is_inside = id < graph.states.len();
        let path =
            || if is_inside { graph.reached_by(id) } else { format!("\n  given by {origin}") };
        let rank = index.rank(state);
        let earlier = *by_rank.entry(rank).or_insert(state);
        if rank >= count {
            report.add(Rule::RankOutOfRange, METHOD, || {
                format!(
                    "gives {} rank {rank}, which is not below its count of {count}{}",
                    name(state),
                    path()
                )
            });
        } else if earlier != state {
            report.add(Rule::RankCollision, METHOD, || {
                format!("gives rank {rank} to both {} and {}{}", name(earlier), name(state), path())
            });
        } else if is_inside && !std::ptr::eq(earlier, state) {
            report_hash(graph, id, earlier, report);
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
            return report.add(Rule::RankRoundTrip, METHOD, || {
                let back = back.map_or("nothing".to_owned(), |back| name(&back));
                let (state, path) = (name(state), graph.reached_by(id));
                format!("gives {state} rank {rank}, but `unrank({rank})` gives {back}{path}")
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
        return report.add(Rule::UnstableIndex, METHOD, || {
            format!(
                "has a count of {:?} in one call of `state_index` and {:?} in the next",
                counts.0, counts.1
            )
        });
    }
    let Some((first, second)) = first.zip(second) else { return };
    report.note_checked("index");
    for equal in graph.successors(space) {
        let Some(id) = graph.id(&equal) else { continue };
        let (rank, other) = (first.rank(&graph.states[id]), second.rank(&equal));
        if rank != other {
            return report.add(Rule::UnstableIndex, METHOD, || {
                let (state, equal, path) = (graph.name(id), name(&equal), graph.reached_by(id));
                format!("gives {state} rank {rank}, and the equal state {equal} rank {other}{path}")
            });
        }
    }
}
