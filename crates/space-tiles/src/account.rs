//! When tables pay.
//!
//! Nobody knows beforehand whether a board is hard. So a solver searches without tables until that
//! has cost a fair part of what they would, and only then gets them.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use search_core::{Error, Limits};

use crate::additive::AdditiveTables;
use crate::board::Board;
use crate::partition::{Partition, Pattern};
use crate::store::Store;
use crate::threads::Threads;

/// The price of even the smallest tables, in expansions.
const LEAST_PRICE: u64 = 20_000;

/// The tables for one goal, or the work done for want of them.
pub struct Account {
    pub goal: Board,
    /// About a tenth of the time that a build takes, in expansions.
    pub price: u64,
    /// The expansions after which tables pay: fewer than the price if they only need loading.
    patience: u64,
    spent: AtomicU64,
    tables: OnceLock<AdditiveTables>,
}

impl Account {
    pub fn new(goal: &Board, store: &Store) -> Self {
        let patterns = Partition::new(goal).patterns;
        let work = |pattern: &Pattern| pattern.placements() / 4;
        let work_left = |pattern| work(pattern) / if store.has(pattern) { 16 } else { 1 };
        Self {
            goal: *goal,
            price: LEAST_PRICE + patterns.iter().map(work).sum::<u64>(),
            patience: LEAST_PRICE + patterns.iter().map(work_left).sum::<u64>(),
            spent: AtomicU64::new(0),
            tables: OnceLock::new(),
        }
    }

    pub fn has_tables(&self) -> bool {
        self.tables.get().is_some()
    }

    /// The expansions that are left before tables pay.
    pub fn patience_left(&self) -> u64 {
        if self.has_tables() { 0 } else { self.patience.saturating_sub(self.spent.load(Relaxed)) }
    }

    pub fn spend(&self, expansions: u64) {
        self.spent.fetch_add(expansions, Relaxed);
    }

    /// Puts off the next try at getting tables.
    pub fn start_over(&self) {
        self.spent.store(0, Relaxed);
    }

    pub fn tables(
        &self,
        store: &Store,
        limits: Limits,
        threads: Threads,
    ) -> Result<&AdditiveTables, Error> {
        if let Some(tables) = self.tables.get() {
            return Ok(tables);
        }
        // No lock is held meanwhile: a thread that waited on one could not keep to its limits.
        let tables = store.tables(&self.goal, limits, threads)?;
        Ok(self.tables.get_or_init(|| tables))
    }
}
