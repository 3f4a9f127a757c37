//! What every command shares: limits, threads and the form of the output.

use std::io::Write;
use std::num::NonZero;
use std::sync::OnceLock;
use std::time::Duration;

use clap::Args;
use search_core::Limits;
use serde::Serialize;

use crate::failure::{Failure, Result, Status};
use crate::output::{json, progress, terminal, text};
use crate::report::{Report, Route};
use crate::{interrupt, memory, units};

#[derive(Args)]
#[command(next_help_heading = "Output and limits")]
pub struct Settings {
    /// Print JSON: one object, or one a line for a file of queries
    #[arg(long, global = true)]
    pub json: bool,
    /// Stop after this long; it holds for each query of a file and each engine of --compare
    #[arg(long, global = true, value_name = "SECONDS", value_parser = units::parse_seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
    /// Stop rather than store more states than this
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub max_states: Option<usize>,
    /// Stop rather than use more memory than this, such as 200M or 2G [default: 3/4 of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::parse_size, allow_negative_numbers = true)]
    pub max_memory: Option<usize>,
    /// Use up to this many threads, and one for each core at the most [default: all cores, where the job is large enough to gain]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), allow_negative_numbers = true)]
    pub threads: Option<u16>,
}

/// The settings, and what they lead to. Each part is set up when it is first needed.
pub struct Context {
    pub settings: Settings,
    memory: OnceLock<usize>,
    threads: OnceLock<usize>,
}

impl Context {
    pub fn new(settings: Settings) -> Self {
        Self { settings, memory: OnceLock::new(), threads: OnceLock::new() }
    }

    /// The limits for one piece of work, which the progress line calls `task`.
    pub fn limits(&self, task: &'static str) -> Limits {
        let limits = Limits::none()
            .max_states(self.settings.max_states.unwrap_or(usize::MAX))
            .max_bytes(self.memory())
            .cancel_on(interrupt::flag());
        progress::follow(self.time_left(limits, Duration::ZERO), task)
    }

    /// The same limits, for work that follows `spent` under one timeout.
    pub fn time_left(&self, limits: Limits, spent: Duration) -> Limits {
        let left = self.settings.timeout.map(|timeout| timeout.saturating_sub(spent));
        left.into_iter().fold(limits, Limits::max_time)
    }

    pub fn memory(&self) -> usize {
        *self.memory.get_or_init(|| self.settings.max_memory.unwrap_or_else(memory::most_of_free))
    }

    /// Sets up rayon's pool, and returns its size. More threads than cores only lose time.
    pub fn start_threads(&self) -> usize {
        *self.threads.get_or_init(|| {
            let cores = cores();
            let threads = self.settings.threads.map_or(cores, |asked| cores.min(asked.into()));
            let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads);
            match (threads > 1).then(|| pool(threads).build_global()) {
                Some(Ok(())) => return threads,
                Some(Err(error)) => terminal::note(format!(
                    "using one thread, since {threads} cannot start: {error}"
                )),
                None => {}
            }
            // A thread in a pool of its own never touches the global one, which may be broken.
            std::mem::forget(pool(1).use_current_thread().build());
            1
        })
    }

    /// Fails under `--json`, for an `option` that prints something else.
    pub fn refuse_json(&self, option: &str) -> Result<()> {
        match self.settings.json {
            true => Err(Failure::bad_input(format!("{option} cannot be used with --json"))),
            false => Ok(()),
        }
    }

    /// Prints a result in the form that was asked for.
    pub fn print<J: Serialize>(
        &self,
        json: impl FnOnce() -> J,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if !self.settings.json {
            return terminal::print(&interrupt::during_output(text));
        }
        let object = interrupt::during_output(json);
        terminal::stream(|out| {
            serde_json::to_writer(&mut *out, &object)?;
            writeln!(out)
        })
    }

    pub fn show(&self, report: &Report) -> Result<Status> {
        self.show_with(report, text::steps)
    }

    /// Shows a report, with its path drawn for people by `draw`.
    pub fn show_with(
        &self,
        report: &Report,
        draw: impl FnOnce(&Route) -> String,
    ) -> Result<Status> {
        self.print(|| json::Report::new(report), || text::report(report, draw))?;
        Ok(report.status())
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}
