//! Reading and writing sizes, times and counts.

use std::fmt::Display;
use std::time::Duration;

pub use search_bench::harness::units::{cost, count, size, time};
use search_core::Stats;

/// Reads `4096`, `200M`, `1.5GB` or `2 GiB`. Every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    match parse_size::Config::new().with_binary().parse_size(text.trim()) {
        Ok(bytes) => Ok(bytes.try_into().unwrap_or(usize::MAX)),
        Err(parse_size::Error::PosOverflow) => Ok(usize::MAX),
        Err(_) => Err("expected a size such as 500K, 200M or 2G"),
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|&it: &f64| it >= 0.0);
    let seconds = seconds.ok_or("expected a number of seconds, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// A count and what it counts: `1 move`, `1,200 moves`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = count(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub fn stats(stats: &Stats) -> String {
    let (expanded, generated, stored) =
        (count(stats.expanded), count(stats.generated), count(stats.stored));
    let (size, time) = (size(stats.peak_bytes), time(stats.time));
    format!("{expanded} expanded, {generated} generated, {stored} stored, {size}, {time}")
}
