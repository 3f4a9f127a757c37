//! `statespace census`.

use clap::{Args, Subcommand};
use search_core::{Census, StateSpace, census, par_census};
use space_tiles::{Board, Packing, Tiles};

use super::lock::LockOptions;
use super::tiles;
use crate::context::Context;
use crate::failure::{Result, Status};
use crate::output::terminal::{GOOD, paint};
use crate::output::{json::Object, text};
use crate::units::{count, counted};

const EXAMPLES: &str = "\
Examples:
  statespace census lock --wheels 6
  statespace census lock --dead 0201,0101 --json
  statespace census tiles --width 3 --height 3
  statespace census tiles --width 4 --height 4 --max-depth 20";

/// The length of the longest bar, in characters.
const BAR: u64 = 40;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    #[command(subcommand)]
    puzzle: Puzzle,
    /// Stop after the layer at this depth
    #[arg(long, global = true, value_name = "D", allow_negative_numbers = true)]
    max_depth: Option<usize>,
}

#[derive(Subcommand)]
enum Puzzle {
    /// The codes of a lock, by their distance from its start
    #[command(after_help = EXAMPLES)]
    Lock(LockOptions),
    /// The solvable boards of a sliding-tile puzzle, by their distance from the goal
    #[command(after_help = EXAMPLES)]
    Tiles {
        /// The cells in a row
        #[arg(long, value_name = "W")]
        width: usize,
        /// The rows
        #[arg(long, value_name = "H")]
        height: usize,
    },
}

pub fn run(options: Options, context: &Context) -> Result<Status> {
    let depth = options.max_depth.unwrap_or(usize::MAX);
    match options.puzzle {
        Puzzle::Lock(options) => {
            let (lock, start) = options.build(None)?;
            take(&lock, start, |&code| lock.spell(code), depth, context)
        }
        Puzzle::Tiles { width, height } => match Board::ordered(width, height)? {
            goal if goal.tiles().len() <= tiles::SMALL => take_tiles::<u64>(&goal, depth, context),
            goal => take_tiles::<u128>(&goal, depth, context),
        },
    }
}

fn take_tiles<P: Packing>(goal: &Board, max_depth: usize, context: &Context) -> Result<Status> {
    let space = Tiles::<P>::packed(goal)?;
    take(&space, space.goal(), |position| tiles::spell(&space.board(position)), max_depth, context)
}

fn take<S: StateSpace<State: Send + Sync> + Sync>(
    space: &S,
    start: S::State,
    spell: impl Fn(&S::State) -> String,
    max_depth: usize,
    context: &Context,
) -> Result<Status> {
    let limits = context.limits("census").max_depth(max_depth);
    let census = match context.start_threads() {
        1 => census(space, [start], limits)?,
        _ => par_census(space, [start], limits)?,
    };
    let (status, reason) = match census.stopped() {
        Some(reason) => (Status::Stopped, Some(reason.to_string())),
        None if census.layers().is_empty() => {
            (Status::Unreachable, Some("the start is a dead end".into()))
        }
        None => (Status::Found, None),
    };
    let mut deepest: Vec<_> = census.deepest().iter().map(spell).collect();
    deepest.sort_unstable();
    let json = || {
        Object::new()
            .field("outcome", status.name())
            .field("layers", census.layers())
            .field("total", census.total())
            .field("depth", census.depth())
            .field("deepest", &deepest)
            .optional("reason", reason.as_ref())
            .stats(census.stats())
    };
    let text = || {
        let ending = match &reason {
            Some(reason) if status == Status::Stopped => text::stopped(reason) + "\n",
            Some(reason) => text::unreachable(reason) + "\n",
            None => String::new(),
        };
        histogram(&census, &deepest) + &ending + &text::work("census", census.stats())
    };
    context.print(json, text)?;
    Ok(status)
}

fn histogram<T>(census: &Census<T>, deepest: &[String]) -> String {
    let Some((&widest, &last)) = census.layers().iter().max().zip(census.layers().last()) else {
        return String::new();
    };
    let mut rows = vec![["depth", "states", ""].map(String::from)];
    for (depth, &size) in census.layers().iter().enumerate() {
        let eighths = (size * BAR * 8).div_ceil(widest) as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        rows.push([depth.to_string(), count(size), bar]);
    }
    let shown = &deepest[..deepest.len().min(3)];
    let more = match last - shown.len() as u64 {
        0 => String::new(),
        more => format!(" and {} more", count(more)),
    };
    format!(
        "{}\n{} within {}\ndeepest: {}{more}\n",
        text::table(&rows, |column| column == 2),
        paint(GOOD, counted(census.total(), "state")),
        counted(census.depth(), "move"),
        shown.join(", ")
    )
}
