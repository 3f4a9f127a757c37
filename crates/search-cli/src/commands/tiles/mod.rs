//! `statespace tiles`.

mod print;
mod suboptimal;

use std::path::PathBuf;

use clap::Args;
use search_core::AStar;
use space_tiles::{Board, BoardFile, Error, Event, GoalOrder, Packing, Tiles};
use statespace_text::{Encoding, Text};

pub use self::print::spell;
use self::print::{Solution, moves, report, slides};
use self::suboptimal::Suboptimal;
use crate::batch::{Batch, Row};
use crate::context::Context;
use crate::engine::{Attempt, Engine};
use crate::failure::{Failure, Result, Status};
use crate::input;
use crate::output::{progress, terminal};
use crate::report::Report;
use crate::solver::{Choice, Plan, Solver};

const EXAMPLES: &str = "\
Examples:
  statespace tiles \"1 2 3 4 0 6 7 5 8\"
  statespace tiles 4,1,2/5,_,3 --compare
  statespace tiles \"7 2 4 5 0 6 8 3 1\" --goal \"0 1 2 3 4 5 6 7 8\" --weight 1.5
  statespace tiles --board puzzle.txt --goal snail
  statespace tiles --board five-by-five.txt --engine beam --timeout 10
  statespace tiles --boards boards.txt --json

Hard boards get pattern tables, which are built once and kept in statespace in your cache folder.";

/// The most cells whose tiles pack into a `u64`.
pub const SMALL: usize = 16;

/// From so many cells, a shuffled board's shortest path is out of reach.
const HUGE: usize = 24;

const ADVICE: &str = "the shortest path on a board of this size can take days to find; \
    for a good one in seconds, add --engine beam --timeout 10";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "statespace tiles [OPTIONS] <BOARD>\n       statespace tiles [OPTIONS] --board <FILE>\n       statespace tiles [OPTIONS] --boards <FILE>"
)]
pub struct Options {
    /// The tiles in reading order, with 0 or _ for the blank; / or brackets may separate the rows
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    board: Vec<String>,
    /// Solve the one board that a file lays out in rows
    #[arg(long = "board", value_name = "FILE", group = "file")]
    board_file: Option<PathBuf>,
    /// Solve a file of boards, one a line, with one result a line
    #[arg(long, value_name = "FILE", group = "file")]
    boards: Option<PathBuf>,
    /// The encoding of that file, such as windows-1252 or utf-16le [default: utf-8]
    #[arg(long, value_name = "NAME", requires = "file")]
    encoding: Option<Encoding>,
    /// The cells in a row [default: as the rows of the board or the goal show, or else a square]
    #[arg(long, value_name = "W")]
    width: Option<usize>,
    /// The board to reach, or blank-first, or snail for a spiral [default: blank-last]
    #[arg(long, value_name = "BOARD")]
    goal: Option<String>,
    /// Accept a path up to X times the shortest, for speed; on 5×5 boards --engine beam does better
    #[arg(long, value_name = "X", value_parser = parse_weight, default_value_t = 1.0, allow_negative_numbers = true)]
    weight: f64,
    #[command(flatten)]
    choice: Choice,
}

fn parse_weight(text: &str) -> Result<f64, &'static str> {
    let weight = text.parse().ok().filter(|weight: &f64| weight.is_finite() && *weight >= 1.0);
    weight.ok_or("expected a number of at least 1")
}

pub fn run(options: Options, context: &Context) -> Result<Status> {
    let Options { weight, choice, width, .. } = options;
    choice.check()?;
    let best = if weight == 1.0 { Engine::Idastar } else { Engine::Astar };
    if let Some(engine) = choice.engine.filter(|&engine| weight != 1.0 && engine != Engine::Astar) {
        let engine = engine.name();
        return Err(Failure::bad_input(format!("--weight applies to astar, not to {engine}")));
    }
    let file = options.board_file.as_ref().or(options.boards.as_ref());
    let file = file.map(|file| input::read(file, options.encoding)).transpose()?;
    let parse = |width| match &file {
        Some(file) => Board::from_text(file, width).map_err(Failure::from),
        None => Ok((Board::parse(&options.board.join(" "), width)?, Vec::new())),
    };
    let (order, goal) = match options.goal.as_deref() {
        None | Some("blank-last") => (GoalOrder::BlankLast, None),
        Some("blank-first") => (GoalOrder::BlankFirst, None),
        Some("snail") => (GoalOrder::Snail, None),
        Some(goal) => (GoalOrder::default(), Some(goal)),
    };
    // Either board may be the one that shows the width.
    let own_width = || width.or(parse(None).ok().map(|(board, _)| board.width()));
    let goal =
        goal.map(|goal| Board::parse(goal, width).or_else(|_| Board::parse(goal, own_width())));
    let goal = goal.transpose().map_err(|error| Failure::bad_input(format!("--goal: {error}")))?;
    let likely_width = width.or(goal.map(|goal| goal.width()));

    let library = space_tiles::Solver::new().weight(weight).goal_order(order).on_event(tell);
    let library = goal.into_iter().fold(library, space_tiles::Solver::goal);
    let is_default = !choice.compare && choice.engine.is_none_or(|engine| engine == best);
    let suboptimal = Suboptimal::new(context, options.boards.is_some());
    let boards = Boards { goal, order, weight, best, library, is_default, suboptimal };
    let needs_advice = |board: &Board| {
        let is_unasked = choice.engine.is_none() && !choice.compare && weight == 1.0;
        is_unasked && board.tiles().len() >= HUGE && board.can_reach(&boards.goal_for(board))
    };
    let plan = Plan::new(context, choice, best);
    if let Some(file) = file.as_ref().filter(|_| options.boards.is_some()) {
        let rows = rows(file, likely_width)?;
        rows.iter().flat_map(|row| &row.query).any(needs_advice).then(|| terminal::note(ADVICE));
        return boards.batch(&rows, &plan, context);
    }
    let (board, notes) = parse(likely_width).or_else(|error| parse(width).map_err(|_| error))?;
    terminal::notes(&notes);
    needs_advice(&board).then(|| terminal::note(ADVICE));
    let report = boards.answer(&mut plan.solver(), &board)?;
    if choice.compare {
        terminal::note("to compare like with like, the only heuristic here is Manhattan distance");
    }
    context.show_with(&report, |route| format!("{board:#}\n{}", slides(route)))
}

fn rows(text: &Text, width: Option<usize>) -> Result<Vec<Row<Board>>> {
    let file = BoardFile::parse(text, width);
    let is_bad = !file.as_ref().is_ok_and(|file| file.rows().iter().all(Result::is_ok));
    if is_bad && Board::from_text(text, width).is_ok() {
        terminal::note("--boards reads a board from each line; for one board in rows, use --board");
    }
    let file = file?;
    terminal::notes(file.notes());
    let rows = file.rows().iter().zip(file.lines()).map(|(board, &line)| match board {
        Ok(board) => Row { line, labels: vec![("board", spell(board))], query: Ok(*board) },
        Err(error) => Row::unreadable(Some(line), error),
    });
    Ok(rows.collect())
}

fn tell(event: &Event) {
    progress::stage(None);
    match event {
        Event::Building { expansions, .. } => {
            progress::stage(Some((event.to_string(), *expansions)))
        }
        Event::Ready => {}
        _ => terminal::note(event),
    }
}

struct Boards<'a> {
    goal: Option<Board>,
    order: GoalOrder,
    weight: f64,
    best: Engine,
    /// It runs the best engine, and gets tables for it.
    library: space_tiles::Solver,
    is_default: bool,
    suboptimal: Suboptimal<'a>,
}

impl Boards<'_> {
    fn goal_for(&self, board: &Board) -> Board {
        self.goal.unwrap_or_else(|| self.order.goal_for(board))
    }

    fn answer(&self, solver: &mut Solver<'_>, board: &Board) -> Result<Report> {
        solver.solve(|attempt| {
            if attempt.engine.is_suboptimal() {
                return self.suboptimal.answer(
                    &self.library,
                    attempt,
                    board,
                    &self.goal_for(board),
                );
            }
            Ok(report(&match self.is_default {
                true if attempt.parallel => self.library.par_solve(board, attempt.limits)?,
                true => self.library.solve(board, attempt.limits)?,
                false if board.tiles().len() <= SMALL => self.search::<u64>(attempt, board)?,
                false => self.search::<u128>(attempt, board)?,
            }))
        })
    }

    fn search<P: Packing>(&self, attempt: Attempt<'_>, board: &Board) -> Result<Solution> {
        let tiles = Tiles::<P>::packed(&self.goal_for(board))?;
        if self.weight != 1.0 {
            attempt.engines.astar = AStar::new().weight(self.weight);
        }
        let outcome = attempt.search_optimal(&tiles, tiles.position(board)?, tiles.goal())?;
        Ok(outcome.map(|position| tiles.board(&position), |slide| slide))
    }

    fn batch(&self, rows: &[Row<Board>], plan: &Plan<'_>, context: &Context) -> Result<Status> {
        let outline = |report: &Report| {
            report.route().filter(|route| route.moves() > 0).map(|route| moves(route).join(", "))
        };
        let batch = Batch::new(context, rows, outline);
        if !self.is_default {
            return batch.solve(plan, |solver, board| self.answer(solver, board));
        }
        // Tables are shared by all threads; only A* needs much memory for each board.
        context.start_threads();
        let sharers = if self.best == Engine::Astar { batch.threads() } else { 1 };
        let limits = context.limits(self.best.name()).max_bytes(context.memory() / sharers);
        let named = |outcome| Report { engine: Some(self.best), ..report(&outcome) };
        batch.run(|boards, deliver| {
            let boards: Vec<_> = boards.iter().map(|&&board| board).collect();
            let deliver =
                |outcome: Result<_, Error>| deliver(outcome.map(named).map_err(Failure::from));
            self.library.par_solve_all(&boards, limits, deliver)
        })
    }
}
