//! The line that a terminal shows during long work.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use search_core::{Limits, Progress};

use crate::units;

const INTERVAL: Duration = Duration::from_millis(200);

/// Returns to the start of the line and erases it, with any `^C` that the terminal put there.
const ERASE: &str = "\r\x1b[K";

static IS_WANTED: LazyLock<bool> = LazyLock::new(|| {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
});

struct Line {
    is_shown: bool,
    drawn: Instant,
    /// How far a batch has come.
    rows: String,
    /// Work that stands in for the task's own, and the most expansions that it takes.
    stage: Option<(String, u64)>,
}

fn line() -> MutexGuard<'static, Line> {
    static LINE: LazyLock<Mutex<Line>> = LazyLock::new(|| {
        Mutex::new(Line {
            is_shown: false,
            drawn: Instant::now(),
            rows: String::new(),
            stage: None,
        })
    });
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Line {
    fn draw(&mut self, work: &str) {
        // A line that wraps cannot be erased, so it leaves room for a `^C`.
        let columns =
            terminal_size::terminal_size_of(io::stderr()).map_or(80, |(width, _)| width.0);
        let text = format!("{}{work}", self.rows);
        let text: String = text.chars().take(columns.saturating_sub(3).into()).collect();
        _ = io::stderr().write_all(format!("{ERASE}{text}").as_bytes());
        (self.is_shown, self.drawn) = (true, Instant::now());
    }
}

/// The same limits, reporting to the progress line if there is one.
pub fn follow(limits: Limits, task: &'static str) -> Limits {
    if !*IS_WANTED {
        return limits;
    }
    limits.on_progress(INTERVAL, move |progress| {
        let mut line = line();
        let work = match &line.stage {
            Some((stage, all)) => {
                format!("{stage}: {}%", (100 * progress.stats.expanded / all.max(&1)).min(100))
            }
            None => describe(task, progress),
        };
        line.draw(&work);
    })
}

pub fn stage(stage: Option<(String, u64)>) {
    line().stage = stage;
}

fn describe(task: &str, &Progress { stats, depth, bound, .. }: &Progress) -> String {
    let reach = match (bound, depth) {
        (Some(bound), _) => format!("cost {}, ", units::cost(bound)),
        (None, Some(depth)) => format!("depth {depth}, "),
        (None, None) => String::new(),
    };
    let (expanded, memory) = (units::count(stats.expanded), units::size(stats.peak_bytes));
    format!("{task}: {reach}{expanded} expanded, {memory}, {:.1} s", stats.time.as_secs_f64())
}

pub fn count_rows(done: usize, all: usize) {
    if *IS_WANTED {
        let mut line = line();
        line.rows = format!("[{}/{}] ", units::count(done), units::count(all));
        if line.drawn.elapsed() >= INTERVAL {
            line.draw("rows answered");
        }
    }
}

/// Takes the line away while `write` prints.
pub fn hidden<T>(write: impl FnOnce() -> T) -> T {
    let mut line = line();
    if std::mem::take(&mut line.is_shown) {
        _ = io::stderr().write_all(ERASE.as_bytes());
    }
    write()
}

/// Whether the line stays up while results are printed: a batch's results are going elsewhere.
pub fn stays() -> bool {
    !line().rows.is_empty() && !io::stdout().is_terminal()
}
