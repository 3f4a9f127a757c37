//! The line that a terminal shows during long work.

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use search_core::{Limits, Progress};

use crate::units::{self, count};

const INTERVAL: Duration = Duration::from_millis(200);

static LINE: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{prefix}{wide_msg}").expect("the template is valid");
    ProgressBar::no_length().with_style(style)
});

/// Work that stands in for the task's own, and the most expansions that it takes.
static STAGE: Mutex<Option<(String, u64)>> = Mutex::new(None);

/// The same limits, reporting to the progress line if there is one.
pub fn follow(limits: Limits, task: &'static str) -> Limits {
    let show = move |&Progress { stats, depth, bound, best, .. }: &Progress| {
        let reach = bound.map(|bound| format!("cost {}, ", units::cost(bound)));
        let reach = reach.or(depth.map(|depth| format!("depth {depth}, "))).unwrap_or_default();
        let best = best.map(|best| format!("best {}, ", units::cost(best))).unwrap_or_default();
        LINE.set_message(match &*STAGE.lock().expect("no holder panics") {
            Some((stage, all)) => {
                format!("{stage}: {}%", (100 * stats.expanded / all.max(&1)).min(100))
            }
            None => format!("{task}: {best}{reach}{}", units::stats(&stats)),
        });
    };
    if LINE.is_hidden() { limits } else { limits.on_progress(INTERVAL, show) }
}

pub fn stage(stage: Option<(String, u64)>) {
    *STAGE.lock().expect("no holder panics") = stage;
}

pub fn count_rows(done: usize, all: usize) {
    if !LINE.is_hidden() && LINE.elapsed() >= INTERVAL {
        LINE.set_prefix(format!("[{}/{} rows] ", count(done), count(all)));
    }
}

/// Takes the line away while `write` prints.
pub fn hidden<T>(write: impl FnOnce() -> T) -> T {
    if LINE.message().is_empty() && LINE.prefix().is_empty() {
        write()
    } else {
        LINE.suspend(write)
    }
}

pub fn finish() {
    LINE.finish_and_clear();
}
