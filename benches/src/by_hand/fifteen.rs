//! IDA* with Manhattan distance on the 15-puzzle, toward `0 1 … 15`.
//!
//! A board is four bits a cell. The search is compiled once for each cell of the blank, so that
//! every shift and table is a constant. A move raises f by 0 or 2, so it only counts the raises.

pub const GOAL: u64 = 0xfedc_ba98_7654_3210;
const NOWHERE: usize = 16;

const fn distance(a: usize, b: usize) -> usize {
    (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)
}

/// The cell above, left of, right of or below the blank, which is Korf's order, and a bit for each
/// tile that a slide from there takes away from home.
const fn entrance(blank: usize, direction: usize) -> (usize, u16) {
    let from = blank.wrapping_add_signed([-4, -1, 1, 4][direction]);
    if from >= 16 || distance(from, blank) != 1 {
        return (NOWHERE, 0);
    }
    let (mut strays, mut tile) = (0, 1);
    while tile < 16 {
        strays |= ((distance(tile, blank) > distance(tile, from)) as u16) << tile;
        tile += 1;
    }
    (from, strays)
}

pub fn pack(tiles: &[u8; 16]) -> u64 {
    tiles.iter().rev().fold(0, |board, &tile| board << 4 | u64::from(tile))
}

fn blank_of(board: u64) -> usize {
    (0..16).find(|cell| board >> (4 * cell) & 15 == 0).expect("a board has a blank")
}

pub fn is_move(&before: &u64, &after: &u64) -> bool {
    let (to, from) = (blank_of(before), blank_of(after));
    let tile = before >> (4 * from) & 15;
    distance(from, to) == 1 && before ^ after == tile << (4 * from) | tile << (4 * to)
}

/// The path from a solvable board, and the expansions if `COUNTS`.
pub fn solve<const COUNTS: bool>(board: u64) -> (Option<Vec<u64>>, u64) {
    let mut search = Search::<COUNTS> { path: Vec::new(), expanded: 0 };
    let mut raises = 0;
    while !search.enter(blank_of(board), board, raises, NOWHERE) {
        raises += 1;
    }
    search.path.reverse();
    (Some(search.path), search.expanded)
}

struct Search<const COUNTS: bool> {
    /// From the goal back.
    path: Vec<u64>,
    expanded: u64,
}

impl<const COUNTS: bool> Search<COUNTS> {
    #[inline(always)]
    fn enter(&mut self, blank: usize, board: u64, raises: u32, previous: usize) -> bool {
        macro_rules! by_cell {
            ($($cell:literal)*) => {
                match blank {
                    $($cell => self.expand::<$cell>(board, raises, previous),)*
                    _ => false,
                }
            };
        }
        by_cell!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    }

    fn expand<const BLANK: usize>(&mut self, board: u64, raises: u32, previous: usize) -> bool {
        self.expanded += u64::from(COUNTS);
        let is_solved = BLANK == 0 && board == GOAL
            || self.slide::<BLANK, 0>(board, raises, previous)
            || self.slide::<BLANK, 1>(board, raises, previous)
            || self.slide::<BLANK, 2>(board, raises, previous)
            || self.slide::<BLANK, 3>(board, raises, previous);
        if is_solved {
            self.path.push(board);
        }
        is_solved
    }

    #[inline(always)]
    fn slide<const BLANK: usize, const DIRECTION: usize>(
        &mut self,
        board: u64,
        raises: u32,
        previous: usize,
    ) -> bool {
        let (from, strays) = const { entrance(BLANK, DIRECTION) };
        if from == NOWHERE || from == previous {
            return false;
        }
        let tile = board >> (4 * from) & 15;
        raises.checked_sub(u32::from(strays) >> tile & 1).is_some_and(|raises| {
            self.enter(from, board ^ tile << (4 * from) ^ tile << (4 * BLANK), raises, BLANK)
        })
    }
}
