use std::{fmt, io};

/// Characters of a value that a message shows.
const SHOWN: usize = 60;

/// Why a file was refused. The message names the file and, where they are known, the line and
/// the value. Its wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    line: Option<usize>,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    pub(crate) fn new(name: &str, line: Option<usize>, cause: impl fmt::Display) -> Self {
        Self { message: located(name, line, cause), line, io_kind: None }
    }

    pub(crate) fn io(name: &str, error: &io::Error) -> Self {
        let cause = format_args!("cannot be read: {error}");
        Self { io_kind: Some(error.kind()), ..Self::new(name, None, cause) }
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What the system reported, if the file could not be read at all.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A message with its place in front, where no character of the name can command a terminal.
pub(crate) fn located(name: &str, line: Option<usize>, message: impl fmt::Display) -> String {
    let name = name.replace(char::is_control, "?");
    match (name.as_str(), line) {
        ("", None) => message.to_string(),
        ("", Some(line)) => format!("line {line}: {message}"),
        (_, None) => format!("{name}: {message}"),
        (_, Some(line)) => format!("{name}, line {line}: {message}"),
    }
}

/// A value in quotes, shortened, with nothing in it that a terminal would obey.
pub(crate) fn quoted(value: &str) -> String {
    match value.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}
