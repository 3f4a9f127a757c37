//! The words of one length as a space that takes linear time to walk whole.

use search_core::{Budget, Distances, Moves, StateIndex, StateSpace, StopReason, index_by};

use crate::{Error, links::Changes};

/// A crowd is a node of its own, numbered after the words, that costs one move to enter and none
/// to leave. Distances stay the same, and a crowd of n words has 2n edges instead of n².
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hops<'a>(pub(crate) &'a Changes);

impl Hops<'_> {
    pub(crate) fn words(self) -> u32 {
        self.0.near.len() as u32
    }

    pub(crate) fn nodes(self) -> usize {
        self.0.near.len() + self.0.crowds.len()
    }

    /// The distances from a word, as far as `radius`.
    pub(crate) fn distances(
        self,
        word: u32,
        radius: u32,
        budget: &mut Budget,
    ) -> Result<Distances<Self>, Error> {
        let distances = Distances::from_starts_within(self, [word], radius, budget.remaining())?;
        budget.charge(distances.stats());
        match distances.stopped() {
            None | Some(StopReason::Cost) => Ok(distances),
            Some(reason) => Err(Error::Stopped { reason, stats: budget.stats() }),
        }
    }

    /// The words in a table, with their distances.
    pub(crate) fn reached(self, distances: &Distances<Self>) -> impl Iterator<Item = (u32, u32)> {
        distances
            .iter()
            .map(|(&node, moves)| (node, moves))
            .filter(move |&(node, _)| node < self.words())
    }
}

impl StateSpace for Hops<'_> {
    type State = u32;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, &node: &u32, out: &mut impl Moves<Self>) {
        let Changes { near, crowds, crowds_of } = self.0;
        match node.checked_sub(self.words()) {
            Some(crowd) => {
                crowds.row(crowd).iter().for_each(|&word| out.push_weighted((), word, 0))
            }
            None => {
                near.row(node).iter().for_each(|&word| out.push((), word));
                crowds_of.row(node).iter().for_each(|&crowd| out.push((), self.words() + crowd));
            }
        }
    }

    fn state_index(&self) -> Option<impl StateIndex<u32>> {
        Some(index_by(self.nodes(), |&node: &u32| node as usize))
    }
}
