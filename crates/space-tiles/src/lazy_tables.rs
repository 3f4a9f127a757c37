//! Deciding when pattern tables are worth building or loading.
//!
//! Nobody knows beforehand whether a board is hard. So a solver searches without tables until that
//! has cost a fair part of what they would, and only then gets them.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use search_core::{Error, Limits};

use crate::additive::AdditiveTables;
use crate::board::Board;
use crate::cache::TableCache;
use crate::partition::{Partition, Pattern};
use crate::threads::Threads;

/// The cost of building even the smallest tables, in expansions.
const LEAST_BUILD_COST: u64 = 20_000;

/// The tables for one goal, or the search done so far without them.
pub struct LazyTables {
    pub goal: Board,
    /// About a tenth of the time that a build takes, in expansions.
    pub build_cost: u64,
    /// The expansions after which to get the tables: fewer than `build_cost` if they are cached.
    threshold: u64,
    expanded: AtomicU64,
    tables: OnceLock<AdditiveTables>,
}

impl LazyTables {
    pub fn new(goal: &Board, cache: &TableCache) -> Self {
        let patterns = Partition::new(goal).patterns;
        let work = |pattern: &Pattern| pattern.placements() / 4;
        let work_left = |pattern| work(pattern) / if cache.has(pattern) { 16 } else { 1 };
        Self {
            goal: *goal,
            build_cost: LEAST_BUILD_COST + patterns.iter().map(work).sum::<u64>(),
            threshold: LEAST_BUILD_COST + patterns.iter().map(work_left).sum::<u64>(),
            expanded: AtomicU64::new(0),
            tables: OnceLock::new(),
        }
    }

    pub fn has_tables(&self) -> bool {
        self.tables.get().is_some()
    }

    /// The expansions that are left before it is time to get the tables.
    pub fn expansions_left(&self) -> u64 {
        if self.has_tables() {
            0
        } else {
            self.threshold.saturating_sub(self.expanded.load(Relaxed))
        }
    }

    pub fn record(&self, expansions: u64) {
        self.expanded.fetch_add(expansions, Relaxed);
    }

    /// Postpones the next attempt to get tables.
    pub fn postpone(&self) {
        self.expanded.store(0, Relaxed);
    }

    pub fn tables(
        &self,
        cache: &TableCache,
        limits: Limits,
        threads: Threads,
    ) -> Result<&AdditiveTables, Error> {
        if let Some(tables) = self.tables.get() {
            return Ok(tables);
        }
        // No lock is held meanwhile: a thread that waited on one could not keep to its limits.
        let tables = cache.tables(&self.goal, limits, threads)?;
        Ok(self.tables.get_or_init(|| tables))
    }
}
