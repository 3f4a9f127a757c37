//! Solving one board: first without tables, then with them.
//!
//! IDA* meets the shortest paths in the same order under any heuristic, so its answer does not
//! depend on when the tables come.

use search_core::Error::Stopped;
use search_core::{AStar, Budget, Heuristic, IdaStar, Outcome, OutcomeOf, Query, StopReason};

use crate::board::Board;
use crate::cache::TableCache;
use crate::error::Error;
use crate::event::Event;
use crate::lazy_tables::LazyTables;
use crate::linear_conflict::LinearConflict;
use crate::position::{Packing, Position};
use crate::slide::Slide;
use crate::space::Tiles;
use crate::threads::Threads;

/// A board that needs fewer expansions never waits for tables.
const EASY: u64 = 2_000;

pub struct Attempt<'a> {
    pub lazy_tables: &'a LazyTables,
    pub cache: &'a TableCache,
    pub weight: f64,
    pub threads: Threads,
    pub budget: Budget,
}

impl Attempt<'_> {
    pub fn solve<P: Packing>(mut self, board: &Board) -> Result<Outcome<Board, Slide, u32>, Error> {
        let tiles = Tiles::<P>::packed(&self.lazy_tables.goal)?;
        let start = tiles.position(board)?;
        let outcome = match self.try_without_tables(&tiles, start)? {
            Some(outcome) => outcome,
            None => self.finish(&tiles, start)?,
        };
        Ok(outcome.map(|position| tiles.board(&position), |slide| slide))
    }

    fn query<P: Packing>(&self, start: Position<P>) -> Query<Position<P>, u32> {
        Query::new(start, Position::of(&self.lazy_tables.goal)).limits(self.budget.remaining())
    }

    /// `None` if it is time for the tables.
    fn try_without_tables<P: Packing>(
        &mut self,
        tiles: &Tiles<P>,
        start: Position<P>,
    ) -> Result<Option<OutcomeOf<Tiles<P>>>, Error> {
        let lazy_tables = self.lazy_tables;
        if self.weight == 1.0 && lazy_tables.has_tables() {
            return Ok(None);
        }
        let query = self.query(start).heuristic_object(LinearConflict::new(&lazy_tables.goal));
        let (outcome, stats) = if self.weight == 1.0 {
            let mut search = IdaStar::new().parent_only().start(query);
            (search.step(tiles, lazy_tables.expansions_left().max(EASY))?, search.stats())
        } else {
            // This path does depend on the heuristic, so each board gets the same budget.
            let mut search = AStar::new().weight(self.weight).start(query);
            (search.step(tiles, lazy_tables.build_cost / 16)?, search.stats())
        };
        lazy_tables.record(stats.expanded);
        self.budget.charge(&stats);
        Ok(outcome)
    }

    fn finish<P: Packing>(
        &mut self,
        tiles: &Tiles<P>,
        start: Position<P>,
    ) -> Result<OutcomeOf<Tiles<P>>, Error> {
        let lazy_tables = self.lazy_tables;
        match lazy_tables.tables(self.cache, self.budget.remaining(), self.threads) {
            Ok(tables) if self.budget.hold(0, tables.bytes()).is_ok() => {
                return self.search(tiles, start, tables.clone(), tables.bytes());
            }
            // The same limit ends the search below, which gives the outcome.
            Err(Stopped { reason: StopReason::Time | StopReason::Cancelled, .. }) => {}
            Ok(_) | Err(Stopped { .. }) => {
                lazy_tables.postpone();
                self.cache.notify(Event::NoRoom);
            }
            Err(error) => return Err(error.into()),
        }
        self.search(tiles, start, LinearConflict::new(&lazy_tables.goal), 0)
    }

    /// The last search, with the statistics of the whole attempt.
    fn search<P: Packing>(
        &mut self,
        tiles: &Tiles<P>,
        start: Position<P>,
        heuristic: impl Heuristic<Tiles<P>> + Sync,
        table_bytes: usize,
    ) -> Result<OutcomeOf<Tiles<P>>, Error> {
        let query = self.query(start).heuristic_object(heuristic);
        let mut outcome = match self.weight {
            1.0 => self.threads.ida_star(tiles, query),
            weight => AStar::new().weight(weight).search(tiles, query),
        }?;
        let (Outcome::Found { stats, .. }
        | Outcome::Unreachable { stats, .. }
        | Outcome::Stopped { stats, .. }) = &mut outcome;
        stats.peak_bytes += table_bytes;
        self.budget.charge(stats);
        *stats = self.budget.stats();
        Ok(outcome)
    }
}
