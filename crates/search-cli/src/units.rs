//! Reading and writing sizes, times and counts.

use std::fmt::Display;
use std::time::Duration;

use search_core::Stats;

const UNITS: [&str; 5] = ["B", "KiB", "MiB", "GiB", "TiB"];

/// Reads `4096`, `200M`, `1.5GB` or `2 GiB`. Every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    let upper = text.trim().to_ascii_uppercase();
    let number = upper.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let is_unit = |unit: &&str| {
        let letter = unit[..1].replace('B', "");
        [unit.to_ascii_uppercase(), format!("{letter}B"), letter]
            .contains(&upper[number.len()..].into())
    };
    match (number.trim().parse::<f64>(), UNITS.iter().position(is_unit)) {
        (Ok(number), Some(power)) if number >= 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as usize)
        }
        _ => Err("expected a size such as 500K, 200M or 2G"),
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a number of seconds, such as 10 or 0.5"),
    }
}

pub fn size(bytes: usize) -> String {
    match (bytes.max(1).ilog(1024) as usize).min(UNITS.len() - 1) {
        0 => format!("{bytes} B"),
        power => format!("{:.1} {}", bytes as f64 / 1024f64.powi(power as i32), UNITS[power]),
    }
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.001 => format!("{:.3} ms", seconds * 1000.0),
        seconds if seconds < 1.0 => format!("{:.1} ms", seconds * 1000.0),
        seconds => format!("{seconds:.2} s"),
    }
}

/// A whole number with its thousands set off: `1,234,567`.
pub fn count(number: impl Display) -> String {
    let mut text = number.to_string();
    for at in (1..=text.len()).rev().step_by(3).skip(1) {
        text.insert(at, ',');
    }
    text
}

/// A count and what it counts: `1 move`, `1,200 moves`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = count(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A cost to five decimals, less its trailing zeros.
pub fn cost(cost: f64) -> String {
    format!("{cost:.5}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn stats(stats: &Stats) -> String {
    format!(
        "{} expanded, {} generated, {} stored, {}, {}",
        count(stats.expanded),
        count(stats.generated),
        count(stats.stored),
        size(stats.peak_bytes),
        time(stats.time)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for (text, bytes) in
            [("0", 0), ("12b", 12), ("200M", 200 << 20), ("1.5 GiB", 3 << 29), ("2kb", 2048)]
        {
            assert_eq!(parse_size(text), Ok(bytes));
        }
        for text in ["", "M", "-1", "nan", "2X", "2MM", "1,5G", "２G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
        assert_eq!([0, 1023, 1536].map(size), ["0 B", "1023 B", "1.5 KiB"]);
    }

    #[test]
    fn counts_and_costs() {
        assert_eq!(
            [0, 999, 1000, 123456, 1234567].map(count),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
        assert_eq!([0.0, 100.0, 2f64.sqrt()].map(cost), ["0", "100", "1.41421"]);
    }
}
