//! The table, and its use as a heuristic.

use std::fmt;
use std::sync::Arc;

/// A pattern database: each abstract state's distance to the goal, in one byte.
///
/// An abstraction forgets part of a state, such as all but a few pieces. If each real move is also
/// an abstract move of no higher cost, or none at all, the abstract distance never overestimates.
/// Combine tables with [`MaxOf`](crate::MaxOf), or with [`SumOf`](crate::SumOf) if no move costs
/// anything in two of them. Clones share the entries.
///
/// An entry of 255 stands for that distance or more, or for no way to the goal at all. With the
/// `files` feature, `load_or_build` keeps a table from one run to the next.
///
/// Hanoi with four pegs, where one table serves the lower discs and the upper ones:
///
/// ```
/// use search_core::generics::FnMoves;
/// use search_core::{AStar, Limits, PatternTable, Query, SumOf, space_from_fn};
///
/// /// A state has two bits for each disc's peg, the smallest disc first.
/// fn moves(discs: usize, state: usize, out: &mut FnMoves<usize, (), u32>) {
///     let mut covered = [false; 4];
///     for shift in (0..discs).map(|disc| 2 * disc) {
///         let from = state >> shift & 3;
///         if !std::mem::replace(&mut covered[from], true) {
///             (0..4).filter(|&to| !covered[to]).for_each(|to| out.push((), state ^ (from ^ to) << shift));
///         }
///     }
/// }
///
/// let four = space_from_fn(|&state, out| moves(4, state, out)).undirected().with_index(256, |&state| state);
/// let table = PatternTable::build(&four, [0], Limits::none())?;
/// let both = SumOf(table.heuristic(|state: &usize| state % 256), table.heuristic(|state: &usize| state / 256));
///
/// let eight = space_from_fn(|&state, out| moves(8, state, out));
/// let outcome = AStar::new().search(&eight, Query::new(0xffff, 0).heuristic_object(both))?;
/// assert_eq!(outcome.path().map(|path| path.moves()), Some(33));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct PatternTable {
    /// A vector, since moving into a shared slice would copy it out of its huge pages.
    entries: Arc<Vec<u8>>,
}

impl PatternTable {
    /// A table of distances that were found in some other way. None may overestimate.
    ///
    /// ```
    /// use search_core::PatternTable;
    ///
    /// let ring = PatternTable::from_entries((0..10).map(|n: u8| n.min(10 - n)).collect());
    /// let estimate = ring.heuristic(|&n: &usize| n % 10);
    /// assert_eq!([27, 30].iter().map(estimate).collect::<Vec<u32>>(), [3, 0]);
    /// ```
    pub fn from_entries(entries: Vec<u8>) -> Self {
        Self { entries: Arc::new(entries) }
    }

    /// The heuristic that looks a state up at `entry(state)`, the number of its abstraction.
    /// A number past the table gives 0.
    pub fn heuristic<T, C: From<u8>, E: Fn(&T) -> usize + Clone>(
        &self,
        entry: E,
    ) -> impl Fn(&T) -> C + Clone + use<T, C, E> {
        let table = self.clone();
        move |state| C::from(table.entries.get(entry(state)).copied().unwrap_or(0))
    }

    /// The distances, by entry.
    #[inline]
    pub fn entries(&self) -> &[u8] {
        &self.entries
    }
}

impl fmt::Debug for PatternTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternTable").field("entries", &self.entries.len()).finish()
    }
}
