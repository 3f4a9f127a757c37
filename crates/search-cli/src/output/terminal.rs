//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::progress;
use crate::failure::{Failure, Result};
use crate::interrupt;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();

static CLOSED: AtomicBool = AtomicBool::new(false);

/// `text` in `style`, if standard output takes colours.
pub fn paint(style: Style, text: impl Display) -> String {
    static COLOURED: LazyLock<bool> = LazyLock::new(|| {
        AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi
    });
    if *COLOURED { format!("{style}{text}{style:#}") } else { text.to_string() }
}

pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

/// Writes to standard output. A reader that has gone away is no failure.
pub fn stream(write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    let write = move || write(&mut out).and_then(|()| out.flush());
    match interrupt::during_output(|| progress::hidden(write)) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            CLOSED.store(true, Ordering::Relaxed)
        }
        Err(error) => return Err(Failure::bad_input(format!("cannot write the output: {error}"))),
        Ok(()) => {}
    }
    Ok(())
}

/// Whether nobody reads standard output any more.
pub fn is_closed() -> bool {
    CLOSED.load(Ordering::Relaxed)
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub fn aside(line: impl Display) {
    let line = format!("{line}\n");
    let write = || anstream::stderr().write_all(line.as_bytes());
    _ = interrupt::during_output(|| progress::hidden(write));
}

/// Users' text, with nothing in it that a terminal would obey.
pub fn printable(text: impl Display) -> String {
    text.to_string().replace(char::is_control, "?")
}

pub fn note(message: impl Display) {
    aside(format_args!("{STRONG}note:{STRONG:#} {}", printable(message)));
}

pub fn notes(messages: &[String]) {
    messages.iter().for_each(note);
}

pub fn error(message: impl Display) {
    aside(format_args!("{BAD}error:{BAD:#} {}", printable(message)));
}
