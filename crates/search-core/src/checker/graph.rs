//! The part of a space that a check sees. It shares no table with the engines and uses no index,
//! so that it stays sound where the space is not.

use std::collections::HashMap;
use std::iter::successors;

use super::report::{Report, Rule};
use crate::vocabulary::HASHER;
use crate::vocabulary::error::{Error, name};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::for_each_successor;

const MOVES_PER_STATE: usize = 64;

/// For each state, the other end and the cost of each of its moves.
pub type Links<C> = Vec<Vec<(usize, C)>>;

pub type MoveList<S> = Vec<(<S as StateSpace>::State, <S as StateSpace>::Cost)>;

/// Some states, numbered nearest first, and every move between two of them.
pub struct Graph<S: StateSpace> {
    pub states: Vec<S::State>,
    pub parents: Vec<Option<usize>>,
    pub outgoing: Links<S::Cost>,
    pub incoming: Links<S::Cost>,
    /// Where `successors` gave an error, so that moves may be missing.
    pub failed: Vec<bool>,
    pub is_whole: bool,
    ids: HashMap<S::State, usize, ahash::RandomState>,
}

impl<S: StateSpace> Graph<S> {
    pub fn explore(space: &S, roots: &[S::State], max_states: usize, report: &mut Report) -> Self {
        let (states, parents, outgoing, incoming, failed) = Default::default();
        let ids = HashMap::with_hasher(HASHER);
        let mut graph = Self { states, parents, outgoing, incoming, failed, is_whole: true, ids };
        for root in roots.iter().filter(|root| space.allows(root)) {
            graph.admit(root.clone(), None, max_states);
        }
        let mut moves_left = max_states.saturating_mul(MOVES_PER_STATE);
        while graph.outgoing.len() < graph.states.len() && moves_left > 0 {
            let id = graph.outgoing.len();
            let (moves, result) = moves_from(space, &graph.states[id]);
            graph.failed.push(result.is_err());
            if let Err(error) = result {
                graph.is_whole = false;
                graph.blame("`successors`", id, &error, report);
            }
            let mut links = Vec::new();
            for (next, cost) in moves {
                if space.allows(&next) {
                    links.extend(graph.admit(next, Some(id), max_states).map(|next| (next, cost)));
                } else {
                    graph.blame_banned("`successors`", id, &next, report);
                }
            }
            moves_left = moves_left.saturating_sub(links.len());
            graph.outgoing.push(links);
        }
        graph.close();
        graph
    }

    fn admit(&mut self, state: S::State, parent: Option<usize>, max: usize) -> Option<usize> {
        if let Some(id) = self.id(&state) {
            return Some(id);
        }
        let id = self.states.len();
        if id == max {
            self.is_whole = false;
            return None;
        }
        self.ids.insert(state.clone(), id);
        self.states.push(state);
        self.parents.push(parent);
        Some(id)
    }

    /// Forgets the states that were never expanded, and turns the moves round.
    fn close(&mut self) {
        let count = self.outgoing.len();
        self.is_whole &= count == self.states.len();
        self.states.truncate(count);
        self.ids.retain(|_, id| *id < count);
        self.incoming = vec![Vec::new(); count];
        for (from, links) in self.outgoing.iter_mut().enumerate() {
            links.retain(|&(to, _)| to < count);
            links.iter().for_each(|&(to, cost)| self.incoming[to].push((from, cost)));
        }
    }

    pub fn id(&self, state: &S::State) -> Option<usize> {
        self.ids.get(state).copied()
    }

    pub fn name(&self, id: usize) -> String {
        name(&self.states[id])
    }

    /// `id`, its parent, and so on to a root.
    pub fn ancestry(&self, id: usize) -> impl Iterator<Item = usize> {
        successors(Some(id), |&id| self.parents[id])
    }

    /// These states as a path, with the middle of a long one left out.
    pub fn route(&self, ids: &[usize]) -> String {
        let names =
            |ids: &[usize]| ids.iter().map(|&id| self.name(id)).collect::<Vec<_>>().join(" → ");
        match ids.len() {
            0..=7 => names(ids),
            len => {
                format!("{} → ({} more) → {}", names(&ids[..3]), len - 6, names(&ids[len - 3..]))
            }
        }
    }

    /// A closing line that says how to get to `id`; nothing for a root.
    pub fn way_to(&self, id: usize) -> String {
        let mut ids: Vec<_> = self.ancestry(id).collect();
        ids.reverse();
        if ids.len() == 1 { String::new() } else { format!("\n  reached by {}", self.route(&ids)) }
    }

    /// Reports the error that `culprit` gave when asked about `id`.
    pub fn blame(&self, culprit: &'static str, id: usize, error: &Error, report: &mut Report) {
        let is_cost = matches!(error, Error::InvalidCost { .. });
        report.add(if is_cost { Rule::InvalidCost } else { Rule::SpaceFailed }, culprit, || {
            format!("gives an error for {}: {error}{}", self.name(id), self.way_to(id))
        });
    }

    pub fn blame_banned(
        &self,
        culprit: &'static str,
        id: usize,
        banned: &S::State,
        report: &mut Report,
    ) {
        report.add(Rule::BannedState, culprit, || {
            let (state, banned, way) = (self.name(id), name(banned), self.way_to(id));
            format!("of {state} gives {banned}, which `allows` bans; leave it out{way}")
        });
    }
}

/// The valid moves from `state`, and the error if there was one.
pub fn moves_from<S: StateSpace>(space: &S, state: &S::State) -> (MoveList<S>, Result<(), Error>) {
    let mut moves = Vec::new();
    let result = for_each_successor(space, state, |_, next, cost| moves.push((next, cost)));
    (moves, result)
}
