//! Files and lists from the command line.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use statespace_text::{Bytes, Encoding, Reader, Text};

use crate::failure::{Failure, Result};
use crate::output::terminal;

/// The text of a file, or of standard input for `-`.
pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Text> {
    read_bytes(path, encoding)?.into_text().map_err(with_flags)
}

/// As [`read`], for a file that need not be text.
pub fn read_bytes(path: &Path, encoding: Option<Encoding>) -> Result<Bytes> {
    static TAKEN: AtomicBool = AtomicBool::new(false);
    let reader = Reader::new().encoding(encoding);
    if path != Path::new("-") {
        return Ok(reader.open_bytes(path)?);
    }
    if TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Failure::bad_input("only one file can be -, the standard input"));
    }
    if io::stdin().is_terminal() {
        terminal::note("reading standard input; Ctrl-D ends it");
    }
    Ok(reader.read_bytes("standard input", io::stdin().lock())?)
}

/// A reader's refusal, with flags where it names the library's options.
pub fn with_flags(error: impl Into<Failure>) -> Failure {
    let mut message = error.into().into_message();
    for option in
        ["encoding", "walls", "costs", "marks", "separators", "no_separators", "no_size_line"]
    {
        let flag = format!("--{}", option.replace('_', "-"));
        message = message.replace(&format!("the option `{option}`"), &flag);
    }
    Failure::bad_input(message.replace("format `", "`--format ").replace("column `", "`--column "))
}

/// The items of options such as `--dead A,B --dead "C, D"`.
pub fn items(lists: &[String]) -> impl Iterator<Item = &str> {
    let items = lists.iter().flat_map(|list| list.split(|c: char| c == ',' || c.is_whitespace()));
    items.filter(|item| !item.is_empty())
}
