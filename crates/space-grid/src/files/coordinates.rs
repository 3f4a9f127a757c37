//! Reading a cell from text such as `3,4`.

use std::str::FromStr;

use crate::cell::Cell;
use crate::error::Error;

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bare = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).trim();
        let halves = bare.split_once(',').or_else(|| bare.split_once(' '));
        halves
            .and_then(|(x, y)| Some(Self::new(x.trim().parse().ok()?, y.trim().parse().ok()?)))
            .ok_or_else(|| Error::BadCell { text: text.chars().take(60).collect() })
    }
}
