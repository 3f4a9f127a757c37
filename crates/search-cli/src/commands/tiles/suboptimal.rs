//! Greedy search, beams and anytime A* on a board, with pattern tables where they can be had.

use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use search_core::{Budget, ByRef, Heuristic, Limits, Query, StopReason};
use space_tiles::{AdditiveTables, BeamScore, Board, Error, LinearConflict, Position, Tiles};

use super::print::report;
use crate::context::Context;
use crate::engine::{Attempt, Engine};
use crate::failure::Result;
use crate::interrupt;
use crate::output::{progress, terminal};
use crate::report::{Ending, Report};

/// A board that is proved in so many expansions never waits for tables. A harder one usually has a
/// path by then, in case the wait is cut short.
const EXPANSIONS_WITHOUT_TABLES: u64 = 50_000;

/// Any board fits this packing.
type Space = Tiles<u128>;

pub struct Suboptimal<'a> {
    context: &'a Context,
    /// Whether the tables serve a file of boards, so that no board's time applies to them.
    is_shared: bool,
    /// Keeps threads from building the same tables.
    turn: Mutex<()>,
    noted: Once,
}

impl<'a> Suboptimal<'a> {
    pub fn new(context: &'a Context, is_shared: bool) -> Self {
        Self { context, is_shared, turn: Mutex::new(()), noted: Once::new() }
    }

    pub fn answer(
        &self,
        library: &space_tiles::Solver,
        mut attempt: Attempt<'_>,
        board: &Board,
        goal: &Board,
    ) -> Result<Report> {
        let (conflicts, limits) = (LinearConflict::new(goal), attempt.limits.clone());
        let brief = limits.clone().max_expansions(EXPANSIONS_WITHOUT_TABLES);
        let mut first = search(&mut attempt, board, goal, &conflicts, brief)?;
        let is_late = self.context.settings.timeout.is_some_and(|time| first.stats.time >= time);
        if is_late || interrupt::is_set() || first.is_proved() {
            return Ok(first);
        }

        let began = Instant::now();
        let tables = self.tables(library, goal, limits.clone(), first.stats.time)?;
        first.stats.time += if self.is_shared { Duration::ZERO } else { began.elapsed() };
        let mut budget = Budget::new(self.context.time_left(limits, first.stats.time));
        let second = match tables.filter(|tables| budget.hold(0, tables.bytes()).is_ok()) {
            Some(tables) => {
                let mut report = search(&mut attempt, board, goal, &tables, budget.remaining())?;
                report.stats.peak_bytes += tables.bytes();
                report
            }
            None => search(&mut attempt, board, goal, &conflicts, budget.remaining())?,
        };
        Ok(better(first, second))
    }

    /// `None` if a limit is met. One board gives them half of its time, to keep the rest for a path.
    fn tables(
        &self,
        library: &space_tiles::Solver,
        goal: &Board,
        limits: Limits,
        spent: Duration,
    ) -> Result<Option<AdditiveTables>> {
        let timeout = self.context.settings.timeout.filter(|_| !self.is_shared);
        let limits = limits.max_time(timeout.map_or(Duration::MAX, |time| (time - spent) / 2));
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        // A worker that waits for the pool may take up another row, and then wait for its own turn.
        let tables = match !self.is_shared && self.context.start_threads() > 1 {
            true => library.par_tables_for_goal(goal, limits),
            false => library.tables_for_goal(goal, limits),
        };
        progress::stage(None);
        let Err(Error::Search(search_core::Error::Stopped { reason, .. })) = tables else {
            return Ok(Some(tables?));
        };
        self.noted.call_once(|| match reason {
            StopReason::Cancelled => {}
            StopReason::Time => terminal::note(
                "no time to build the pattern tables, which give shorter paths; one run with a longer --timeout builds and keeps them",
            ),
            _ => terminal::note(space_tiles::Event::NoRoom),
        });
        Ok(None)
    }
}

/// The heuristic is `dyn` so that each engine is compiled once.
fn search(
    attempt: &mut Attempt<'_>,
    board: &Board,
    goal: &Board,
    heuristic: &dyn Heuristic<Space>,
    limits: Limits,
) -> Result<Report> {
    let (tiles, score) = (Space::packed(goal)?, BeamScore::new(goal));
    let query = Query::new(tiles.position(board)?, tiles.goal()).limits(limits);
    let query = query.heuristic_object(ByRef(heuristic));
    let score = |position: &Position<u128>, _| score.of(position, heuristic.estimate(position));
    let outcome = match attempt.engine {
        Engine::Beam => attempt.engines.beam.search(&tiles, query.score(score)),
        Engine::Anytime => attempt.engines.anytime.search(&tiles, query),
        _ => attempt.engines.greedy.search(&tiles, query),
    }?;
    Ok(report(&outcome.map(|position| tiles.board(&position), |slide| slide)))
}

/// The shorter path of two searches, with the higher lower bound and the work of both.
fn better(first: Report, second: Report) -> Report {
    let moves = |report: &Report| report.route().map_or(usize::MAX, |route| route.moves());
    let lower_bound = first.lower_bound.into_iter().chain(second.lower_bound).reduce(f64::max);
    let (mut best, other) =
        if moves(&first) < moves(&second) { (first, second) } else { (second, first) };
    best.charge(&other.stats);
    if let Ending::Found { route, optimal } = &mut best.ending {
        *optimal |= lower_bound == Some(route.cost);
    }
    Report { lower_bound, ..best }
}
