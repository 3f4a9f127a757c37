//! Measuring time, on platforms with a clock and without.

use std::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown", feature = "browser-clock")))]
use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "browser-clock"))]
use web_time::Instant;

/// Bare WebAssembly has no clock, and the standard library panics when asked for one.
pub const HAS_CLOCK: bool =
    cfg!(any(not(all(target_family = "wasm", target_os = "unknown")), feature = "browser-clock"));

/// The time spent running. Without a clock it stays at zero.
#[derive(Debug, Default)]
pub struct Stopwatch {
    began: Option<Instant>,
    earlier: Duration,
}

impl Stopwatch {
    pub fn start(&mut self) {
        if HAS_CLOCK {
            self.began.get_or_insert_with(Instant::now);
        }
    }

    pub fn stop(&mut self) {
        (self.earlier, self.began) = (self.time(), None);
    }

    pub fn time(&self) -> Duration {
        self.began.map_or(self.earlier, |began| self.earlier + began.elapsed())
    }
}
