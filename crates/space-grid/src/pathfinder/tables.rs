//! A grid with its labels and jumps, and the choice of when to repair them and when to rebuild.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::cell::Cell;
use crate::components::Components;
use crate::error::Error;
use crate::grid::Grid;
use crate::jump_points::table::JumpTable;
use crate::terrain::Terrain;

/// Repairing the jumps around one edit costs at least as much as building those of this many cells.
const CELLS_PER_EDIT: usize = 64;

/// A table is `None` until it is needed, and once edits have made it cheaper to build than to repair.
/// Clones share each part until they change it.
#[derive(Clone)]
pub struct Tables {
    grid: Arc<Grid>,
    version: u64,
    components: Option<Arc<Components>>,
    /// The cells visited to update the components since they were last read.
    relabelled: usize,
    jumps: Option<Arc<JumpTable>>,
    /// The edits that the jumps do not reflect yet.
    edited: Vec<Cell>,
    /// Whether jump points were too dense to pay, and the edits since they were counted.
    density: (bool, usize),
    always_jumps: bool,
}

impl Tables {
    /// Builds the tables at once, so that clones share them.
    pub fn new(grid: Grid, always_jumps: bool) -> Self {
        let is_dense = grid.has_dense_jump_points();
        let jumps = grid.supports_jump_points() && (always_jumps || !is_dense);
        Self {
            components: Some(Arc::new(Components::new(&grid))),
            jumps: jumps.then(|| Arc::new(JumpTable::new(&grid))),
            grid: Arc::new(grid),
            version: new_version(),
            relabelled: 0,
            edited: Vec::new(),
            density: (is_dense, 0),
            always_jumps,
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// A number that changes with each edit. Only unedited clones have the same one.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn set(&mut self, cell: Cell, terrain: Terrain) -> Result<(), Error> {
        let old = self.grid.inside("cell", cell)?;
        if old == terrain {
            return Ok(());
        }
        Arc::make_mut(&mut self.grid).set(cell, terrain)?;
        self.version = new_version();
        if let (Terrain::Ground(_), Terrain::Ground(_)) = (old, terrain) {
            // Both tables depend on the moves alone, not on their costs.
            return Ok(());
        }
        let cells = self.grid.cell_count();
        self.density.1 += 1;
        self.components.take_if(|labels| self.relabelled > cells || labels.has_too_many_labels());
        if let Some(components) = &mut self.components {
            self.relabelled += Arc::make_mut(components).update(&self.grid, cell);
        }
        self.jumps.take_if(|_| self.edited.len() > cells / CELLS_PER_EDIT);
        match self.jumps {
            Some(_) => self.edited.push(cell),
            None => self.edited.clear(),
        }
        Ok(())
    }

    /// Whether jump points apply and pay. They are counted again only after many edits.
    pub fn favours_jumps(&mut self) -> bool {
        if self.density.1 > self.grid.cell_count() / CELLS_PER_EDIT {
            self.density = (self.grid.has_dense_jump_points(), 0);
        }
        self.grid.supports_jump_points() && (self.always_jumps || !self.density.0)
    }

    /// The grid and its components, up to date.
    pub fn components(&mut self) -> (&Grid, &Components) {
        self.relabelled = 0;
        (&self.grid, self.components.get_or_insert_with(|| Arc::new(Components::new(&self.grid))))
    }

    /// Whether both cells are open and in one component.
    pub fn shares_component(&mut self, a: Cell, b: Cell) -> bool {
        let (grid, components) = self.components();
        components.of(grid, a).is_some_and(|label| components.of(grid, b) == Some(label))
    }

    /// The grid and its jumps, up to date. The grid must support jump points.
    pub fn jumps(&mut self) -> (&Grid, &JumpTable) {
        let jumps = self.jumps.get_or_insert_with(|| Arc::new(JumpTable::new(&self.grid)));
        if !self.edited.is_empty() {
            Arc::make_mut(jumps).repair(&self.grid, &self.edited);
            self.edited.clear();
        }
        (&self.grid, jumps)
    }
}

fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
