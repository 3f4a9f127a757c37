//! Solving one board: first without tables, then with them.
//!
//! IDA* meets the shortest paths in the same order under any heuristic, so its answer does not
//! depend on when the tables come.

use search_core::Error::Stopped;
use search_core::{AStar, Budget, Heuristic, IdaStar, Outcome, OutcomeOf, Query, StopReason};

use crate::account::Account;
use crate::board::Board;
use crate::error::Error;
use crate::event::Event;
use crate::linear_conflict::LinearConflict;
use crate::position::{Packing, Position};
use crate::slide::Slide;
use crate::space::Tiles;
use crate::store::Store;
use crate::threads::Threads;

/// A board that needs fewer expansions never waits for tables.
const EASY: u64 = 2_000;

pub struct Attempt<'a> {
    pub account: &'a Account,
    pub store: &'a Store,
    pub weight: f64,
    pub threads: Threads,
    pub budget: Budget,
}

impl Attempt<'_> {
    pub fn solve<P: Packing>(mut self, board: &Board) -> Result<Outcome<Board, Slide, u32>, Error> {
        let tiles = Tiles::<P>::packed(&self.account.goal)?;
        let start = tiles.position(board)?;
        let outcome = match self.try_without_tables(&tiles, start)? {
            Some(outcome) => outcome,
            None => self.finish(&tiles, start)?,
        };
        Ok(outcome.map(|position| tiles.board(&position), |slide| slide))
    }

    fn query<P: Packing>(&self, start: Position<P>) -> Query<Position<P>, u32> {
        Query::new(start, Position::of(&self.account.goal)).limits(self.budget.remaining())
    }

    /// `None` if it is time for the tables.
    fn try_without_tables<P: Packing>(
        &mut self,
        tiles: &Tiles<P>,
        start: Position<P>,
    ) -> Result<Option<OutcomeOf<Tiles<P>>>, Error> {
        let account = self.account;
        if self.weight == 1.0 && account.has_tables() {
            return Ok(None);
        }
        let query = self.query(start).heuristic_object(LinearConflict::new(&account.goal));
        let (outcome, stats) = if self.weight == 1.0 {
            let mut search = IdaStar::new().parent_only().start(query);
            (search.step(tiles, account.patience_left().max(EASY))?, search.stats())
        } else {
            // This path does depend on the heuristic, so each board gets the same try.
            let mut search = AStar::new().weight(self.weight).start(query);
            (search.step(tiles, account.price / 16)?, search.stats())
        };
        account.spend(stats.expanded);
        self.budget.charge(&stats);
        Ok(outcome)
    }

    fn finish<P: Packing>(
        &mut self,
        tiles: &Tiles<P>,
        start: Position<P>,
    ) -> Result<OutcomeOf<Tiles<P>>, Error> {
        let account = self.account;
        match account.tables(self.store, self.budget.remaining(), self.threads) {
            Ok(tables) if self.budget.hold(0, tables.bytes()).is_ok() => {
                return self.search(tiles, start, tables.clone(), tables.bytes());
            }
            // The same limit ends the search below, which gives the outcome.
            Err(Stopped { reason: StopReason::Time | StopReason::Cancelled, .. }) => {}
            Ok(_) | Err(Stopped { .. }) => {
                account.start_over();
                self.store.tell(Event::NoRoom);
            }
            Err(error) => return Err(error.into()),
        }
        self.search(tiles, start, LinearConflict::new(&account.goal), 0)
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
            1.0 => self.threads.deepen(tiles, query),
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
