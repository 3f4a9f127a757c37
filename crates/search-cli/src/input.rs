//! Files and lists from the command line.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use statespace_text::{Encoding, Reader, Text};

use crate::failure::{Failure, Result};
use crate::output::terminal;

/// The text of a file, or of standard input for `-`.
pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Text> {
    static TAKEN: AtomicBool = AtomicBool::new(false);
    let reader = Reader::new().encoding(encoding);
    if path != Path::new("-") {
        return Ok(reader.open(path)?);
    }
    if TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Failure::bad_input("only one file can be -, the standard input"));
    }
    if io::stdin().is_terminal() {
        terminal::note("reading standard input; Ctrl-D ends it");
    }
    Ok(reader.read("standard input", io::stdin().lock())?)
}

/// The items of options such as `--dead A,B --dead "C, D"`.
pub fn items(lists: &[String]) -> impl Iterator<Item = &str> {
    let items = lists.iter().flat_map(|list| list.split(|c: char| c == ',' || c.is_whitespace()));
    items.filter(|item| !item.is_empty())
}
