//! What a cell is made of.

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Terrain {
    /// It cannot be entered.
    Wall,
    /// It can be entered from any side, at this cost.
    Ground(u8),
    /// It costs 1, and can be entered from ground or swamp.
    Swamp,
    /// It costs 1, and can be entered only from water. It can be left for ground, except on a
    /// grid read from a Moving AI map, where water joins only water.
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

    #[inline]
    pub(crate) fn leads_to(self, next: Self, shore: Shore) -> bool {
        match (self, next) {
            (Self::Wall, _) | (_, Self::Wall) => false,
            (from, Self::Ground(_)) => from != Self::Water || shore == Shore::OneWay,
            (from, Self::Swamp) => from != Self::Water,
            (from, Self::Water) => from == Self::Water,
        }
    }
}

/// What a move may do where water meets land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shore {
    /// It may leave the water for ground.
    OneWay,
    /// It may not cross. This is the rule of HOG2, which made the Moving AI benchmarks' costs.
    Closed,
}

/// How many cells of each kind a grid has, updated as cells change.
#[derive(Clone)]
pub struct TerrainCounts {
    by_cost: Box<[u32; 256]>,
    passable: u32,
    water: u32,
}

impl TerrainCounts {
    pub fn new() -> Self {
        Self { by_cost: Box::new([0; 256]), passable: 0, water: 0 }
    }

    #[inline]
    pub fn add(&mut self, terrain: Terrain, change: i32) {
        let apply = |count: &mut u32| *count = count.wrapping_add_signed(change);
        if terrain != Terrain::Wall {
            apply(&mut self.by_cost[usize::from(terrain.cost())]);
            apply(&mut self.passable);
        }
        if terrain == Terrain::Water {
            apply(&mut self.water);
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

    #[inline]
    pub fn has_water(&self) -> bool {
        self.water > 0
    }
}
