//! What a cell is made of.

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Terrain {
    /// It cannot be entered.
    Wall,
    /// Land that costs this much to enter: 1 for a road, say, 3 for grass and 8 for a swamp.
    Ground(u8),
    /// The `S` of a Moving AI map. **It is not slow:** it costs 1, as [`OPEN`](Self::OPEN) does,
    /// and differs only in pictures. For a swamp that units avoid, use `Ground` of a high cost.
    Swamp,
    /// It costs 1, and joins only water: each side of a shore is a wall to the other.
    Water,
}

impl Terrain {
    /// Ground of cost 1.
    pub const OPEN: Self = Self::Ground(1);

    /// The cost to enter. It has no meaning for a wall.
    #[inline]
    pub(crate) fn cost(self) -> u8 {
        if let Self::Ground(cost) = self { cost } else { 1 }
    }

    /// Whether a move may go between the two. This is the rule of HOG2, which made the Moving AI
    /// benchmarks' costs.
    #[inline]
    pub(crate) fn joins(self, other: Self) -> bool {
        self != Self::Wall && other != Self::Wall && (self == Self::Water) == (other == Self::Water)
    }
}

/// How many cells of each kind a grid has, updated as cells change.
#[derive(Clone)]
pub struct TerrainCounts {
    by_cost: Box<[u32; 256]>,
    passable: u32,
}

impl TerrainCounts {
    pub fn new() -> Self {
        Self { by_cost: Box::new([0; 256]), passable: 0 }
    }

    #[inline]
    pub fn add(&mut self, terrain: Terrain, change: i32) {
        let apply = |count: &mut u32| *count = count.wrapping_add_signed(change);
        if terrain != Terrain::Wall {
            apply(&mut self.by_cost[usize::from(terrain.cost())]);
            apply(&mut self.passable);
        }
    }

    /// The least cost to enter any cell.
    pub fn lowest_cost(&self) -> u8 {
        (0..=u8::MAX).find(|&cost| self.by_cost[usize::from(cost)] > 0).unwrap_or(1)
    }

    /// The greatest cost to enter any cell.
    pub fn highest_cost(&self) -> u8 {
        (0..=u8::MAX).rfind(|&cost| self.by_cost[usize::from(cost)] > 0).unwrap_or(1)
    }

    #[inline]
    pub fn is_weighted(&self) -> bool {
        self.by_cost[1] != self.passable
    }

    /// The cost to enter a cell, if it is the same for all.
    pub fn uniform_cost(&self) -> Option<u8> {
        Some(self.lowest_cost()).filter(|&cost| self.by_cost[usize::from(cost)] == self.passable)
    }
}
