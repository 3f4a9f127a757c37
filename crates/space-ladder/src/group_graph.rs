//! The words of one length as a graph whose size is linear in their letters.

use search_core::{Budget, Distances, Moves, StateIndex, StateSpace, StopReason, index_by};

use crate::{Error, links::Changes};

/// A large group is a node, numbered after the words, that costs one move to enter and none
/// to leave. Distances stay the same, and a group of n words has 2n edges instead of n².
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupGraph<'a>(pub(crate) &'a Changes);

impl GroupGraph<'_> {
    pub(crate) fn words(self) -> u32 {
        self.0.adjacent.len() as u32
    }

    pub(crate) fn nodes(self) -> usize {
        self.0.adjacent.len() + self.0.large_groups.len()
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

impl StateSpace for GroupGraph<'_> {
    type State = u32;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, &node: &u32, out: &mut impl Moves<Self>) {
        let Changes { adjacent, large_groups, large_groups_of } = self.0;
        match node.checked_sub(self.words()) {
            Some(group) => {
                large_groups.row(group).iter().for_each(|&word| out.push_weighted((), word, 0))
            }
            None => {
                adjacent.row(node).iter().for_each(|&word| out.push((), word));
                large_groups_of
                    .row(node)
                    .iter()
                    .for_each(|&group| out.push((), self.words() + group));
            }
        }
    }

    fn state_index(&self) -> Option<impl StateIndex<u32>> {
        Some(index_by(self.nodes(), |&node: &u32| node as usize))
    }
}
