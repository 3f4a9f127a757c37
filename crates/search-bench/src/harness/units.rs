//! Numbers as people read them.

use std::fmt::Display;
use std::time::Duration;

use thousands::Separable;

/// Bytes in powers of 1024: `1.5 MiB`.
pub fn size(bytes: usize) -> String {
    bytesize::ByteSize(bytes as u64).to_string()
}

/// Milliseconds, or seconds from one up, so that a column of times can be compared at a glance.
pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.000_01 => format!("{:.5} ms", seconds * 1000.0),
        seconds if seconds < 0.01 => format!("{:.3} ms", seconds * 1000.0),
        seconds if seconds < 1.0 => format!("{:.1} ms", seconds * 1000.0),
        seconds => format!("{seconds:.2} s"),
    }
}

/// A whole number with thousands separators: `1,234,567`.
pub fn count(number: impl Display) -> String {
    number.separate_with_commas()
}

/// A cost to five decimals, less its trailing zeros.
pub fn cost(cost: f64) -> String {
    format!("{cost:.5}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
