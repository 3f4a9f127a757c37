//! `statespace lock`.

use std::path::PathBuf;

use clap::Args;
use space_lock::{Code, Lock};
use statespace_text::Encoding;
use unicode_segmentation::UnicodeSegmentation;

use crate::context::Context;
use crate::engine::Engine;
use crate::failure::{Failure, Result, Status};
use crate::input;
use crate::output::terminal;
use crate::report::{Report, Route};
use crate::solver::{Choice, Plan};

const EXAMPLES: &str = "\
Examples:
  statespace lock 0202 --dead 0201,0101,0102,1212,2002
  statespace lock 975310864297 --start 111111111111
  statespace lock FACE --symbols ABCDEF --dead-file dead.txt --compare";

/// Up to this many codes, a heuristic costs more time than it saves.
const SMALL: u64 = 10_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// The code that opens the lock
    target: String,
    #[command(flatten)]
    lock: LockOptions,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Args)]
pub struct LockOptions {
    /// The code to start from [default: the first symbol on every wheel]
    #[arg(long, value_name = "CODE")]
    start: Option<String>,
    /// Codes that may not be entered
    #[arg(long, value_name = "A,B,...")]
    dead: Vec<String>,
    /// A file of such codes: a list, CSV or a JSON array
    #[arg(long, value_name = "FILE")]
    dead_file: Vec<PathBuf>,
    /// The encoding of that file, such as windows-1252 or utf-16le [default: utf-8]
    #[arg(long, value_name = "NAME", requires = "dead_file")]
    encoding: Option<Encoding>,
    /// The symbols on each wheel, in order
    #[arg(long, value_name = "ABC...", default_value = "0123456789")]
    pub symbols: String,
    /// The number of wheels [default: as many as the target or the start has symbols, or 4]
    #[arg(long, value_name = "N")]
    wheels: Option<usize>,
}

impl LockOptions {
    /// The lock and its start.
    pub fn build(&self, target: Option<&str>) -> Result<(Lock, Code)> {
        let model = target.or(self.start.as_deref()).filter(|_| self.wheels.is_none());
        let wheels = self.wheels.or(model.map(|code| code.graphemes(true).count())).unwrap_or(4);
        // Where two codes differ in length, either may be the mistyped one.
        let explain = |place: &str, error: space_lock::Error| match model {
            Some(model) if error.to_string().contains("wheel") => Failure::bad_input(format!(
                "{place}{error} (the length of {model:?} sets the number of wheels)"
            )),
            _ => Failure::bad_input(format!("{place}{error}")),
        };
        let mut lock = Lock::new(wheels, &self.symbols).map_err(|error| explain("", error))?;
        target.map(|code| lock.code(code)).transpose()?;
        let start = self.start.as_deref().map_or(Ok(lock.start()), |code| lock.code(code));
        let start = start.map_err(|error| explain("--start ", error))?;
        let dead = input::items(&self.dead);
        lock = lock.with_dead_ends(dead).map_err(|error| explain("--dead ", error))?;
        for file in &self.dead_file {
            let notes = lock.read_dead_ends(&input::read(file, self.encoding)?);
            terminal::notes(&notes.map_err(|error| explain("", error))?);
        }
        Ok((lock, start))
    }
}

pub fn run(options: Options, context: &Context) -> Result<Status> {
    options.choice.check()?;
    let (lock, start) = options.lock.build(Some(&options.target))?;
    let target = lock.code(&options.target)?;
    let (from, to) = (lock.spell(start), lock.spell(target));
    let why_not = || match (lock.is_dead_end(start), lock.is_dead_end(target)) {
        (true, _) => format!("the start {from} is a dead end"),
        (_, true) => format!("the target {to} is a dead end"),
        _ => format!("dead ends block every way from {from} to {to}"),
    };
    let best =
        if lock.code_count() <= SMALL { Engine::Bidirectional } else { Engine::BidirectionalAstar };
    let route = |path: &_| Route::new(path, |&code| lock.spell(code));
    context.show(&Plan::new(context, options.choice, best).solver().solve(|attempt| {
        Ok(Report::from_outcome(&attempt.search(&lock, start, target)?, route, why_not))
    })?)
}
