//! The space: positions, and the pushes that are worth trying.

use search_core::{Moves, StateSpace};

use super::level::{Cell, Cells, Level};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub boxes: Cells,
    pub player: Cell,
}

/// A move is a walk and then one push.
pub struct Pushes<'a> {
    pub level: &'a Level,
    pub live: Cells,
}

impl Pushes<'_> {
    /// The cells that the player can walk to.
    pub fn region(&self, &Position { boxes, player }: &Position) -> Cells {
        let (mut region, mut open, mut count) = (Cells::default(), [player; 256], 1);
        region.insert(player);
        while count > 0 {
            count -= 1;
            let cell = open[count];
            for next in (0..4).filter_map(|direction| self.level.beside(cell, direction)) {
                if !boxes.has(next) && !region.has(next) {
                    region.insert(next);
                    (open[count], count) = (next, count + 1);
                }
            }
        }
        region
    }

    /// The cells behind and ahead of a box, unless a wall or a dead square rules the push out.
    fn ends(&self, from: Cell, direction: usize) -> Option<(Cell, Cell)> {
        let ahead = self.level.beside(from, direction).filter(|&ahead| self.live.has(ahead));
        self.level.beside(from, direction ^ 1).zip(ahead)
    }

    /// The area around `seed` that the player is shut out of, with its boxes, and whether it is a
    /// PI-corral: unfinished, and opened only by inward pushes that are possible now. One of those
    /// must come some time and loses nothing by coming first, so no other push need be tried.
    fn corral(&self, boxes: Cells, region: Cells, seed: Cell) -> (Cells, bool) {
        let (mut corral, mut open, mut is_finished) = (Cells::default(), Cells::default(), true);
        open.insert(seed);
        while let Some(cell) = open.pop() {
            corral.insert(cell);
            is_finished &= boxes.has(cell) == self.level.goals.has(cell);
            for direction in 0..4 {
                let next = match self.ends(cell, direction) {
                    _ if !boxes.has(cell) => self.level.beside(cell, direction),
                    Some((behind, _)) if !region.has(behind) => Some(behind),
                    Some((_, ahead)) if region.has(ahead) => return (corral, false),
                    ends => ends.map(|(_, ahead)| ahead),
                };
                next.into_iter().filter(|&it| !corral.has(it)).for_each(|it| open.insert(it));
            }
        }
        (corral, !is_finished)
    }

    /// The boxes that are worth pushing: those of the smallest PI-corral, or else all.
    fn worth_pushing(&self, boxes: Cells, region: Cells) -> Cells {
        let (mut fewest, mut seen) = (boxes, region.or(boxes));
        for seed in (0..self.level.cells()).map(|cell| cell as Cell) {
            if !seen.has(seed) {
                let (corral, is_pi) = self.corral(boxes, region, seed);
                seen = seen.or(corral);
                if is_pi && corral.and(boxes).len() < fewest.len() {
                    fewest = corral.and(boxes);
                }
            }
        }
        fewest
    }
}

impl StateSpace for Pushes<'_> {
    type State = Position;
    /// A box's cell and a direction.
    type Action = (Cell, usize);
    type Cost = u32;

    fn successors(&self, position: &Position, out: &mut impl Moves<Self>) {
        let region = self.region(position);
        for from in self.worth_pushing(position.boxes, region).iter() {
            for direction in 0..4 {
                if let Some((behind, to)) = self.ends(from, direction)
                    && region.has(behind)
                    && !position.boxes.has(to)
                {
                    let mut boxes = position.boxes;
                    boxes.remove(from);
                    boxes.insert(to);
                    out.push((from, direction), Position { boxes, player: from });
                }
            }
        }
    }
}
