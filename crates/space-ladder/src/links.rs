//! Which words are one move apart.

use search_core::Error;

use crate::{index_budget::IndexBudget, lexicon::Lexicon, rows::Rows};

/// The largest group that is stored as edges. Edges are quickest to walk but quadratic in the
/// size of a group; with this bound they stay proportional to the letters in the list.
const MAX_FLAT_GROUP: usize = 40;

/// Keeps the edges of one length within 256 MiB and their offsets within `u32`.
const MAX_FLAT_EDGES: usize = 1 << 26;

/// The changes of one letter among the words of one length.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// For each word, its neighbours in small groups.
    pub(crate) adjacent: Rows,
    /// The members of each group that is too large for that.
    pub(crate) large_groups: Rows,
    /// For each word, the large groups that it is in.
    pub(crate) large_groups_of: Rows,
}

impl Changes {
    pub(crate) fn new(lexicon: &Lexicon, budget: &mut IndexBudget) -> Result<Self, Error> {
        let (mut small, mut large_groups) = (Rows::new(), Rows::new());
        let mut edges = 0;
        lexicon.for_each_group(budget, |group| {
            if group.len() <= MAX_FLAT_GROUP && edges < MAX_FLAT_EDGES {
                edges += group.len() * (group.len() - 1);
                small.push(group);
            } else {
                large_groups.push(group);
            }
        })?;
        let pairs = small
            .iter()
            .flat_map(|group| group.iter().flat_map(move |&a| group.iter().map(move |&b| (a, b))));
        Ok(Self {
            adjacent: Rows::from_pairs(lexicon.len(), pairs.filter(|(a, b)| a != b), budget)?,
            large_groups_of: Rows::from_pairs(lexicon.len(), large_groups.memberships(), budget)?,
            large_groups,
        })
    }

    /// The word's neighbours, a slice at a time.
    pub(crate) fn runs(&self, word: u32) -> impl Iterator<Item = &[u32]> {
        let in_large_groups = self.large_groups_of.row(word).iter().flat_map(move |&group| {
            let members = self.large_groups.row(group);
            let own = members.partition_point(|&member| member < word);
            [&members[..own], &members[own + 1..]]
        });
        std::iter::once(self.adjacent.row(word)).chain(in_large_groups)
    }

    pub(crate) fn degree(&self, word: u32) -> usize {
        let in_large_groups =
            self.large_groups_of.row(word).iter().map(|&c| self.large_groups.row(c).len() - 1);
        self.adjacent.row(word).len() + in_large_groups.sum::<usize>()
    }

    pub(crate) fn edge_count(&self) -> u64 {
        (0..self.adjacent.len() as u32).map(|word| self.degree(word) as u64).sum::<u64>() / 2
    }
}

/// The moves between the words of one length and those with a letter less.
#[derive(Clone, Debug)]
pub(crate) struct Drops {
    /// For each longer word, the shorter words.
    pub(crate) down: Rows,
    /// For each shorter word, the longer words.
    pub(crate) up: Rows,
}

impl Drops {
    pub(crate) fn new(
        longer: &Lexicon,
        shorter: &Lexicon,
        budget: &mut IndexBudget,
    ) -> Result<Self, Error> {
        let mut down = Rows::new();
        let mut row = Vec::new();
        for word in 0..longer.len() as u32 {
            row.clear();
            row.extend(shorter.within(longer.letters(word)));
            budget.step()?;
            budget.allocate(size_of_val(&*row) + size_of::<u32>(), 0)?;
            down.push(&row);
        }
        Ok(Self { up: Rows::from_pairs(shorter.len(), down.memberships(), budget)?, down })
    }
}
