//! The rules of sliding tiles.

use std::fmt;

use search_core::{Moves, Reversible, StateIndex, StateSpace};

use crate::board::Board;
use crate::error::Error;
use crate::index::Numbering;
use crate::position::{Packing, Position, SLOTS};
use crate::slide::{Direction, Slide};

/// The boards that can reach one goal, as a space. Every move costs one.
///
/// It does not [allow](StateSpace::allows) the other half of all boards, so every engine calls
/// them unreachable at once. It has predecessors, the [`Manhattan`](crate::Manhattan)
/// heuristic in both directions and, up to 16 cells, a two-way index with no holes.
///
/// ```
/// use search_core::{Bfs, IdaStar};
/// use space_tiles::{Board, Tiles};
///
/// let tiles = Tiles::new(&Board::ordered(3, 2)?)?;
/// let start = tiles.position(&"4 1 2 / 5 0 3".parse()?)?;
/// let path = IdaStar::new().parent_only().path(&tiles, start, tiles.goal())?.unwrap();
/// assert_eq!(path.actions()[0].to_string(), "tile 5 right");
///
/// let swapped = tiles.position(&"2 1 3 / 4 5 0".parse()?)?;
/// assert_eq!(Bfs::new().path(&tiles, swapped, tiles.goal())?, None);
/// # Ok::<(), space_tiles::Error>(())
/// ```
#[derive(Clone)]
pub struct Tiles<P = u64> {
    pub(crate) goal: Board,
    numbering: Option<Numbering>,
    /// For each cell of the blank, the moves into it.
    moves: [[MoveEntry<P>; 4]; SLOTS],
    counts: [u8; SLOTS],
}

#[derive(Clone, Copy)]
struct MoveEntry<P> {
    move_delta: P,
    from_bit: u8,
    slide: Slide,
}

impl<P: Packing> MoveEntry<P> {
    #[inline(always)]
    fn push(&self, position: Position<P>, out: &mut impl Moves<Tiles<P>>) {
        let tile = position.tile_at_bit(self.from_bit.into());
        out.push(self.slide.by(tile), Position(position.0.plus(self.move_delta.times(tile))));
    }
}

impl Tiles {
    /// The space around `goal`. It fails if that has more than 16 cells: see [`packed`](Self::packed).
    pub fn new(goal: &Board) -> Result<Self, Error> {
        Self::packed(goal)
    }
}

impl<P: Packing> Tiles<P> {
    /// The space around `goal`, with states packed into `P`. `Tiles::<u128>::packed` takes any board.
    pub fn packed(goal: &Board) -> Result<Self, Error> {
        if goal.cells() > P::CELLS {
            return Err(Error::NarrowPacking { cells: goal.cells() });
        }
        let slide = Slide::between(0, 0, Direction::Up);
        let unused = MoveEntry { move_delta: P::default(), from_bit: 0, slide };
        let (mut moves, mut counts) = ([[unused; 4]; SLOTS], [0; SLOTS]);
        for direction in Direction::ALL {
            for from in 0..goal.cells() {
                let Some(to) = goal.beside(from, direction.offset()) else { continue };
                moves[to][usize::from(counts[to])] = MoveEntry {
                    move_delta: P::move_delta(from, to),
                    from_bit: (from * P::CELL_BITS) as u8,
                    slide: Slide::between(from, to, direction),
                };
                counts[to] += 1;
            }
        }
        let numbering = Numbering::new(goal).filter(|_| P::CELL_BITS == 4);
        Ok(Self { goal: *goal, numbering, moves, counts })
    }

    /// The goal, as a state.
    pub fn goal(&self) -> Position<P> {
        Position::of(&self.goal)
    }

    /// `board` as a state. It fails if the board's size is not the goal's.
    pub fn position(&self, board: &Board) -> Result<Position<P>, Error> {
        if board.size() != self.goal.size() {
            return Err(Error::SizesDiffer { board: board.size(), goal: self.goal.size() });
        }
        Ok(Position::of(board))
    }

    /// The board of a state of this space.
    pub fn board(&self, position: &Position<P>) -> Board {
        self.goal.with_tiles(|cell| position.tile(cell))
    }
}

impl<P: Packing> StateSpace for Tiles<P> {
    type State = Position<P>;
    type Action = Slide;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, position: &Position<P>, out: &mut impl Moves<Self>) {
        let (position, blank) = (*position, position.blank() % SLOTS);
        let (moves, count) = (&self.moves[blank], self.counts[blank]);
        // Unrolled, so that each move's branches are predicted apart from the others'.
        moves[0].push(position, out);
        moves[1].push(position, out);
        if count > 2 {
            moves[2].push(position, out);
        }
        if count > 3 {
            moves[3].push(position, out);
        }
    }

    fn allows(&self, position: &Position<P>) -> bool {
        position.cells() == self.goal.cells() && self.board(position).can_reach(&self.goal)
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<Position<P>>> {
        self.numbering.map(Numbering::index)
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

impl<P: Packing> Reversible for Tiles<P> {
    #[inline(always)]
    fn predecessors(&self, position: &Position<P>, out: &mut impl Moves<Self>) {
        self.successors(position, out);
    }
}

impl<P> fmt::Debug for Tiles<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiles").field("goal", &self.goal).finish_non_exhaustive()
    }
}
