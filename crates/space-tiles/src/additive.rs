//! The heuristic that adds pattern tables.

use std::fmt;
use std::sync::Arc;

use search_core::{Heuristic, PatternTable};

use crate::board::Board;
use crate::partition::{ENTRY_BITS, MAX_TABLES, Partition};
use crate::position::{Packing, Position};
use crate::slide::Slide;
use crate::space::Tiles;

/// The sum of disjoint pattern tables, or that of the board's reflection if it is larger.
/// [`Solver::tables_for_goal`](crate::Solver::tables_for_goal) makes it, and clones share the tables.
///
/// It never overestimates and is at least the Manhattan distance. It is not consistent, so it suits
/// `AStar` and `IdaStar` but not `BidirectionalAStar`. The tables take 34 MB for 4×4 and 39 MB for
/// 5×5.
///
/// ```
/// use search_core::{AStar, Limits, Query};
/// use space_tiles::{Board, Solver, Tiles};
///
/// let goal: Board = "012/345/678".parse()?;
/// let tiles = Tiles::new(&goal)?;
/// let tables = Solver::new().tables_for_goal(&goal, Limits::none())?;
/// let query = Query::new(tiles.position(&"724/506/831".parse()?)?, tiles.goal());
/// let outcome = AStar::new().search(&tiles, query.heuristic_object(tables))?;
/// assert_eq!(outcome.path().map(|path| path.moves()), Some(26));
/// # Ok::<(), space_tiles::Error>(())
/// ```
#[derive(Clone)]
pub struct AdditiveTables {
    tables: [Option<PatternTable>; MAX_TABLES],
    narrow: Arc<Digits<u64, 8, 256>>,
    wide: Arc<Digits<u128, 25, 32>>,
}

/// What each value of each group of cells adds to the numbers of all entries, in both views.
/// The numbers lie side by side in one word, so that one addition serves them all.
struct Digits<P, const GROUPS: usize, const VALUES: usize>([[[P; 2]; VALUES]; GROUPS]);

impl AdditiveTables {
    pub(crate) fn new(goal: &Board, partition: &Partition, tables: &[PatternTable]) -> Self {
        let term = |view: usize, cell: usize, tile: usize| {
            let view = &partition.views[view];
            let home = view[goal.tiles().iter().position(|&other| usize::from(other) == tile)?];
            partition.patterns.iter().enumerate().find_map(|(table, pattern)| {
                let member = pattern.homes.iter().position(|&other| usize::from(other) == home)?;
                let digit = view.get(cell)? * pattern.place_value(member);
                Some((digit as u128) << (table * ENTRY_BITS))
            })
        };
        let wide = Digits::new(|view, cell, tile| term(view, cell, tile).unwrap_or(0));
        let narrow = Digits::new(|view, pair, tiles| {
            (wide.0[2 * pair][tiles % 16][view] + wide.0[2 * pair + 1][tiles / 16][view]) as u64
        });
        let tables = std::array::from_fn(|table| tables.get(table).cloned());
        Self { tables, narrow, wide }
    }

    /// The memory that the tables take.
    pub fn bytes(&self) -> usize {
        self.tables.iter().flatten().map(|table| table.entries().len()).sum()
    }

    #[inline(always)]
    fn look_up<P: Packing>(&self, numbers: [P; 2]) -> u32 {
        let mut sums = [0, 0];
        let tables = self.tables.iter().take((8 * size_of::<P>()).div_ceil(ENTRY_BITS));
        for (at, table) in tables.enumerate() {
            let Some(table) = table else { break };
            for (sum, numbers) in sums.iter_mut().zip(numbers) {
                let entry = (numbers >> (at * ENTRY_BITS)).low() as usize % (1 << ENTRY_BITS);
                *sum += u32::from(table.entries().get(entry).copied().unwrap_or(0));
            }
        }
        sums[0].max(sums[1])
    }
}

impl<P: Packing, const GROUPS: usize, const VALUES: usize> Digits<P, GROUPS, VALUES> {
    fn new(term: impl Fn(usize, usize, usize) -> P) -> Arc<Self> {
        use std::array::from_fn;
        Arc::new(Self(from_fn(|group| from_fn(|value| from_fn(|view| term(view, group, value))))))
    }

    #[inline(always)]
    fn numbers<Q: Packing>(&self, position: &Position<Q>) -> [P; 2] {
        let mut sums = [P::default(); 2];
        for (group, terms) in self.0.iter().enumerate() {
            let value = (position.0 >> (group * VALUES.ilog2() as usize)).low() as usize % VALUES;
            sums = [sums[0].plus(terms[value][0]), sums[1].plus(terms[value][1])];
        }
        sums
    }
}

impl<P: Packing> Heuristic<Tiles<P>> for AdditiveTables {
    #[inline(always)]
    fn estimate(&self, position: &Position<P>) -> u32 {
        match P::CELL_BITS {
            4 => self.look_up(self.narrow.numbers(position)),
            _ => self.look_up(self.wide.numbers(position)),
        }
    }

    #[inline(always)]
    fn update(&self, _: &Position<P>, _: u32, _: &Slide, child: &Position<P>) -> u32 {
        self.estimate(child)
    }
}

impl fmt::Debug for AdditiveTables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AdditiveTables").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}
