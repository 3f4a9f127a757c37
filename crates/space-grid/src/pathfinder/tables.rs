//! A grid with its labels, jumps and landmarks, and the choice of when to repair and when to rebuild.

use std::sync::Arc;

use crate::cell::Cell;
use crate::components::Components;
use crate::error::Error;
use crate::grid::Grid;
use crate::jump_points::table::JumpTable;
use crate::landmarks::Landmarks;
use crate::stamps::Stamps;
use crate::terrain::Terrain;

/// Repairing the jumps around one edit costs at least as much as building those of this many cells.
const CELLS_PER_EDIT: usize = 64;

/// The landmarks of this many cells take a gibibyte.
const MOST_CELLS_WITH_LANDMARKS: usize = 1 << 24;

/// A table is `None` until it is needed, and once edits have made it cheaper to build than to repair.
/// Clones share each part until they change it.
#[derive(Clone)]
pub struct Tables {
    grid: Arc<Grid>,
    /// Where edits have changed moves or their costs.
    stamps: Arc<Stamps>,
    components: Option<Arc<Components>>,
    /// The cells visited to update the components since they were last read.
    relabelled: usize,
    jumps: Option<Arc<JumpTable>>,
    /// The edits that the jumps do not reflect yet.
    edited: Vec<Cell>,
    /// Whether jump points were too dense to pay when they were last counted.
    is_dense: bool,
    edits_since_count: usize,
    always_jumps: bool,
    landmarks: Option<Arc<Landmarks>>,
    is_prepared: bool,
}

impl Tables {
    /// Builds the labels and the jumps at once, so that clones share them.
    pub fn new(grid: Grid, always_jumps: bool) -> Self {
        let is_dense = grid.has_dense_jump_points();
        let jumps = grid.supports_jump_points() && (always_jumps || !is_dense);
        Self {
            stamps: Arc::new(Stamps::new(&grid)),
            components: Some(Arc::new(Components::new(&grid))),
            jumps: jumps.then(|| Arc::new(JumpTable::new(&grid))),
            grid: Arc::new(grid),
            relabelled: 0,
            edited: Vec::new(),
            is_dense,
            edits_since_count: 0,
            always_jumps,
            landmarks: None,
            is_prepared: false,
        }
    }

    /// Brings every table up to date, and places the landmarks anew.
    pub fn prepare(&mut self) {
        if std::mem::replace(&mut self.is_prepared, true) {
            return;
        }
        self.landmarks = None;
        self.components();
        if self.favours_jumps() {
            self.repair_jumps();
        } else if self.grid.cell_count() <= MOST_CELLS_WITH_LANDMARKS {
            let (grid, components) = self.components();
            self.landmarks = Landmarks::place(grid, &components.largest(grid)).map(Arc::new);
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    pub fn set(&mut self, cell: Cell, terrain: Terrain) -> Result<(), Error> {
        let old = self.grid.inside("cell", cell)?;
        if old == terrain {
            return Ok(());
        }
        Arc::make_mut(&mut self.grid).set(cell, terrain)?;
        self.is_prepared = false;
        let stamps = Arc::make_mut(&mut self.stamps);
        stamps.renew();
        stamps.mark_around(&self.grid, cell);
        if let Some(landmarks) = &mut self.landmarks
            && !landmarks.hold_around(&self.grid, cell)
        {
            Arc::make_mut(landmarks).cheapen(cell);
        }
        if !old.joins(terrain) {
            self.follow_moves(cell);
        }
        Ok(())
    }

    /// Follows an edit in the tables that depend on the moves alone, not on their costs.
    fn follow_moves(&mut self, cell: Cell) {
        let cells = self.grid.cell_count();
        self.edits_since_count += 1;
        self.components.take_if(|labels| self.relabelled > cells || labels.has_too_many_labels());
        if let Some(components) = &mut self.components {
            self.relabelled += Arc::make_mut(components).update(&self.grid, cell);
        }
        self.jumps.take_if(|_| self.edited.len() > cells / CELLS_PER_EDIT);
        match self.jumps {
            Some(_) => self.edited.push(cell),
            None => self.edited.clear(),
        }
    }

    /// Whether jump points apply and pay. They are counted again only after many edits.
    pub fn favours_jumps(&mut self) -> bool {
        // With landmarks at hand, no query should wait for jumps to be built.
        let would_stall = self.landmarks.is_some() && self.jumps.is_none();
        if would_stall || !self.grid.supports_jump_points() {
            return false;
        }
        if self.edits_since_count > self.grid.cell_count() / CELLS_PER_EDIT {
            (self.is_dense, self.edits_since_count) = (self.grid.has_dense_jump_points(), 0);
        }
        self.always_jumps || !self.is_dense
    }

    /// The grid and its components, up to date.
    pub fn components(&mut self) -> (&Grid, &Components) {
        self.relabelled = 0;
        (&self.grid, self.components.get_or_insert_with(|| Arc::new(Components::new(&self.grid))))
    }

    /// Brings the jumps up to date. The grid must support jump points.
    pub fn repair_jumps(&mut self) {
        let jumps = self.jumps.get_or_insert_with(|| Arc::new(JumpTable::new(&self.grid)));
        if !self.edited.is_empty() {
            Arc::make_mut(jumps).repair(&self.grid, &self.edited);
            self.edited.clear();
        }
    }

    /// The jumps, as [`repair_jumps`](Self::repair_jumps) left them.
    pub fn jumps(&self) -> &JumpTable {
        self.jumps.as_ref().expect("the jumps are repaired before they are read")
    }

    /// Goes on with the repair of the landmarks, if they need one, for about `steps` cells.
    pub fn repair_landmarks(&mut self, steps: u64) {
        if let Some(landmarks) = &mut self.landmarks
            && !landmarks.is_sound()
        {
            Arc::make_mut(landmarks).repair(&self.grid, steps);
        }
    }

    /// The landmarks, unless there are none or their repair is unfinished.
    pub fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.as_deref().filter(|landmarks| landmarks.is_sound())
    }
}
