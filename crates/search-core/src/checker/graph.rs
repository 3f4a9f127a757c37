//! The part of a space that a check sees. It shares no table with the engines and uses no index,
//! so that it stays sound where the space is not.

use std::borrow::Cow;
use std::collections::HashMap;
use std::iter::successors;

use super::report::{Report, Rule};
use crate::vocabulary::HASHER;
use crate::vocabulary::error::{Error, name};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{for_each_successor, representative};

pub const MOVES_PER_STATE: usize = 64;

/// For each state, the other end and the cost of each of its moves.
pub type Edges<C> = Vec<Vec<(usize, C)>>;

pub type MoveList<S> = Vec<(<S as StateSpace>::State, <S as StateSpace>::Cost)>;

/// Some states, numbered nearest first, and every move between two of them.
pub struct Graph<S: StateSpace> {
    pub states: Vec<S::State>,
    pub parents: Vec<Option<usize>>,
    pub outgoing: Edges<S::Cost>,
    pub incoming: Edges<S::Cost>,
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
            graph.insert(root.clone(), None, max_states);
        }
        let mut moves_left = max_states.saturating_mul(MOVES_PER_STATE);
        while graph.outgoing.len() < graph.states.len() && moves_left > 0 {
            let id = graph.outgoing.len();
            let (moves, result) = moves_from(space, &graph.states[id]);
            graph.failed.push(result.is_err());
            if let Err(error) = result {
                graph.is_whole = false;
                graph.report_error("`successors`", id, &error, report);
            }
            let mut edges = Vec::new();
            for (next, cost) in moves {
                if space.allows(&next) {
                    edges.extend(graph.insert(next, Some(id), max_states).map(|next| (next, cost)));
                } else {
                    graph.report_banned("`successors`", id, &next, report);
                }
            }
            moves_left = moves_left.saturating_sub(edges.len());
            graph.outgoing.push(edges);
        }
        graph.finish();
        graph
    }

    fn insert(&mut self, state: S::State, parent: Option<usize>, max: usize) -> Option<usize> {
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

    /// Forgets the states that were never expanded, and lists the moves into each.
    fn finish(&mut self) {
        let count = self.outgoing.len();
        self.is_whole &= count == self.states.len();
        self.states.truncate(count);
        self.ids.retain(|_, id| *id < count);
        self.incoming = vec![Vec::new(); count];
        for (from, edges) in self.outgoing.iter_mut().enumerate() {
            edges.retain(|&(to, _)| to < count);
            edges.iter().for_each(|&(to, cost)| self.incoming[to].push((from, cost)));
        }
    }

    pub fn id(&self, state: &S::State) -> Option<usize> {
        self.ids.get(state).copied()
    }

    /// The state that each move from the graph gives, which may be one of several equal ones.
    pub fn successors(&self, space: &S) -> impl Iterator<Item = S::State> {
        self.states.iter().flat_map(|state| moves_from(space, state).0).map(|(next, _)| next)
    }

    pub fn name(&self, id: usize) -> String {
        name(&self.states[id])
    }

    /// `id`, its parent, and so on to a root.
    pub fn ancestry(&self, id: usize) -> impl Iterator<Item = usize> {
        successors(Some(id), |&id| self.parents[id])
    }

    /// These states as a path, with the middle of a long one left out.
    pub fn path(&self, ids: &[usize]) -> String {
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
    pub fn reached_by(&self, id: usize) -> String {
        let mut ids: Vec<_> = self.ancestry(id).collect();
        ids.reverse();
        if ids.len() == 1 { String::new() } else { format!("\n  reached by {}", self.path(&ids)) }
    }

    /// Reports the error that `method` gave when asked about `id`.
    pub fn report_error(
        &self,
        method: &'static str,
        id: usize,
        error: &Error,
        report: &mut Report,
    ) {
        let is_cost = matches!(error, Error::InvalidCost { .. });
        report.add(if is_cost { Rule::InvalidCost } else { Rule::SpaceFailed }, method, || {
            format!("gives an error for {}: {error}{}", self.name(id), self.reached_by(id))
        });
    }

    pub fn report_banned(
        &self,
        method: &'static str,
        id: usize,
        banned: &S::State,
        report: &mut Report,
    ) {
        report.add(Rule::BannedState, method, || {
            let (state, banned, path) = (self.name(id), name(banned), self.reached_by(id));
            format!("of {state} gives {banned}, which `allows` bans; leave it out{path}")
        });
    }
}

/// The state that engines store for `state`: itself, unless the space is symmetric.
pub fn canonical<'a, S: StateSpace>(space: &S, state: &'a S::State) -> Cow<'a, S::State> {
    representative(space, Cow::Borrowed(state))
}

/// The valid moves from `state`, and the error if there was one.
pub fn moves_from<S: StateSpace>(space: &S, state: &S::State) -> (MoveList<S>, Result<(), Error>) {
    let mut moves = Vec::new();
    let result = for_each_successor(space, state, |_, next, cost| moves.push((next, cost)));
    (moves, result)
}
