//! `statespace census`.

use clap::{Args, Subcommand};
use search_core::{Census, StateSpace, StopReason, census, par_census};
use serde::Serialize;
use serde::de::DeserializeOwned;
use space_lock::Lock;
use space_tiles::{Board, Packing, Position, Tiles};

use super::lock::LockOptions;
use super::tiles;
use super::work_dir::DiskOptions;
use crate::context::Context;
use crate::failure::{Failure, Result, Status};
use crate::output::terminal::{self, GOOD, paint};
use crate::output::{json, text};
use crate::units::{count, counted};

const EXAMPLES: &str = "\
Examples:
  statespace census lock --wheels 6
  statespace census lock --dead 0201,0101 --json
  statespace census tiles --width 3 --height 3
  statespace census tiles --width 4 --height 4 --max-depth 20
  statespace census tiles --width 4 --height 4 --max-depth 26 --work-dir work --max-memory 64M";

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
    #[command(flatten)]
    disk: DiskOptions,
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
    match options.puzzle {
        Puzzle::Lock(ref settings) => {
            let (lock, start) = settings.build(None)?;
            let name = || lock_name(&lock, &settings.symbols);
            take(&lock, start, name, |&code| lock.spell(code), &options, context)
        }
        Puzzle::Tiles { width, height } => match Board::ordered(width, height)? {
            goal if goal.tiles().len() <= tiles::SMALL => {
                take_tiles::<u64>(&goal, &options, context)
            }
            goal => take_tiles::<u128>(&goal, &options, context),
        },
    }
}

/// Folders on disk are marked with this name, so its wording cannot change.
fn lock_name(lock: &Lock, symbols: &str) -> String {
    let dead: Vec<_> = lock.dead_ends().into_iter().map(|code| lock.spell(code)).collect();
    format!("lock, wheels {}, symbols {symbols}, dead ends [{}]", lock.wheels(), dead.join(" "))
}

fn take_tiles<P: Packing>(goal: &Board, options: &Options, context: &Context) -> Result<Status>
where
    Position<P>: Serialize + DeserializeOwned,
{
    let space = Tiles::<P>::packed(goal)?;
    let name = || format!("tiles {}x{}", goal.width(), goal.height());
    let spell = |position: &_| tiles::spell(&space.board(position));
    take(&space, space.goal(), name, spell, options, context)
}

fn take<
    S: StateSpace<State: Serialize + DeserializeOwned + Send + Sync, Cost: Send + Sync> + Sync,
>(
    space: &S,
    start: S::State,
    name: impl FnOnce() -> String,
    spell: impl Fn(&S::State) -> String,
    options: &Options,
    context: &Context,
) -> Result<Status> {
    let job = options.disk.job(name, context)?;
    let limits = context.limits("census").max_depth(options.max_depth.unwrap_or(usize::MAX));
    let on_disk = || limits.clone().max_bytes(options.disk.memory_for_workers(context));
    let census = match &job {
        Some(job) => match job.census(space, [start], on_disk()).map_err(Failure::from) {
            // Every process says which peer it lost, and only a JSON result repeats that.
            Err(Failure::Stopped { reason, stats }) => {
                terminal::error(&reason);
                return match context.settings.json && options.disk.prints_result() {
                    true => Err(Failure::Stopped { reason, stats }),
                    false => Ok(Status::Stopped),
                };
            }
            counted => counted?,
        },
        None if context.start_threads() == 1 => census(space, [start], limits)?,
        None => par_census(space, [start], limits)?,
    };
    match (census.stopped(), &job) {
        (Some(StopReason::Bytes | StopReason::OutOfMemory | StopReason::OutOfIds), None) => {
            terminal::note("with --work-dir DIR the layers go on disk, and need little memory")
        }
        (Some(StopReason::Bytes), Some(_)) => terminal::note(
            "a census on disk needs 512K for each thread, and more with --hosts or over 80 threads; raise --max-memory, or lower --threads in a new folder",
        ),
        _ => {}
    }
    let (status, reason) = match census.stopped() {
        Some(reason) => (Status::Stopped, Some(reason.to_string())),
        None if census.layers().is_empty() => {
            (Status::Unreachable, Some("the start is a dead end".into()))
        }
        None => (Status::Found, None),
    };
    if !options.disk.prints_result() {
        reason.iter().for_each(terminal::note);
        return Ok(status);
    }
    let mut deepest: Vec<_> = census.deepest().iter().map(spell).collect();
    deepest.sort_unstable();
    let json = || CensusJson {
        outcome: status.name(),
        layers: census.layers(),
        total: census.total(),
        depth: census.depth(),
        deepest: &deepest,
        reason: reason.as_deref(),
        stats: json::Stats::new(census.stats()),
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

#[derive(serde::Serialize)]
struct CensusJson<'a> {
    outcome: &'static str,
    layers: &'a [u64],
    total: u64,
    depth: usize,
    deepest: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    stats: json::Stats,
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
