//! Levels, read from the usual XSB text.

use std::collections::HashMap;
use std::error::Error;

use statespace_text::Text;

/// The floor's cells are numbered from the player's start.
pub type Cell = u8;

/// A set of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells([u64; 4]);

impl Cells {
    pub fn has(&self, cell: Cell) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 == 1
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[usize::from(cell / 64)] |= 1 << (cell % 64);
    }

    pub fn remove(&mut self, cell: Cell) {
        self.0[usize::from(cell / 64)] &= !(1 << (cell % 64));
    }

    /// Takes out the lowest cell.
    pub fn pop(&mut self) -> Option<Cell> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        let cell = 64 * word as Cell + self.0[word].trailing_zeros() as Cell;
        self.remove(cell);
        Some(cell)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || self.pop())
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

/// In this order, `direction ^ 1` is the opposite direction.
const STEPS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub struct Level {
    /// For each cell, the floor to its left, to its right, above it and below it.
    neighbours: Vec<[Option<Cell>; 4]>,
    pub boxes: Cells,
    pub goals: Cells,
}

impl Level {
    pub fn cells(&self) -> usize {
        self.neighbours.len()
    }

    pub fn beside(&self, cell: Cell, direction: usize) -> Option<Cell> {
        self.neighbours[usize::from(cell)][direction]
    }

    /// Each run of lines that start with a wall is a level. Other lines are titles or comments.
    pub fn read_all(text: &Text) -> Result<Vec<Self>, Box<dyn Error>> {
        let is_row = |line: &str| {
            line.trim_start_matches([' ', '\t', '-', '_']).starts_with(['#', '*'])
                && (line.trim_end().ends_with('#') || !line.contains(char::is_alphabetic))
        };
        let lines: Vec<_> = text.lines().collect();
        let runs = lines.split(|(_, line)| !is_row(line)).filter(|rows| !rows.is_empty());
        let levels = runs.map(|rows| {
            Self::read(rows).map_err(|cause| format!("the level at line {} {cause}", rows[0].0))
        });
        match levels.collect::<Result<Vec<_>, _>>()? {
            levels if levels.is_empty() => Err("no level found: expected rows of #$.*@+".into()),
            levels => Ok(levels),
        }
    }

    fn read(rows: &[(usize, &str)]) -> Result<Self, String> {
        let mut symbols = HashMap::new();
        for (y, (_, row)) in (0..).zip(rows) {
            for (x, symbol) in (0..).zip(row.trim_end().chars()) {
                if !"#$.*@+ -_".contains(symbol) {
                    return Err(format!("has the unknown symbol {symbol:?}"));
                }
                symbols.insert((x, y), symbol);
            }
        }
        let places = |kinds: &'static str| symbols.iter().filter(|(_, it)| kinds.contains(**it));
        let mut floor: Vec<(isize, isize)> = places("@+").map(|(&place, _)| place).collect();
        if floor.len() != 1 {
            return Err(format!("has {} players", floor.len()));
        }

        let (mut neighbours, mut boxes, mut goals) = <(Vec<_>, Cells, Cells)>::default();
        while let Some(&(x, y)) = floor.get(neighbours.len()) {
            let mut beside = [None; 4];
            for (beside, place) in beside.iter_mut().zip(STEPS.map(|(dx, dy)| (x + dx, y + dy))) {
                if *symbols.get(&place).ok_or("has a gap in its outer wall")? != '#' {
                    let cell = floor.iter().position(|&it| it == place).unwrap_or(floor.len());
                    floor.extend((cell == floor.len()).then_some(place));
                    *beside = Some(Cell::try_from(cell).or(Err("has over 256 cells of floor"))?);
                }
            }
            for (set, kinds) in [(&mut boxes, "$*"), (&mut goals, ".*+")] {
                if kinds.contains(symbols[&(x, y)]) {
                    set.insert(neighbours.len() as Cell);
                }
            }
            neighbours.push(beside);
        }
        // A box on a goal outside the walls is decoration.
        if places("$.").any(|(place, _)| !floor.contains(place)) {
            return Err("has a box or a goal that is walled off".into());
        }
        match (boxes.len(), goals.len()) {
            (boxes, goals) if boxes != goals => Err(format!("has {boxes} boxes for {goals} goals")),
            _ => Ok(Self { neighbours, boxes, goals }),
        }
    }
}
