//! Splitting a row into cells, with the `csv` crate.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use crate::record::clean;

/// A row's cells, trimmed and unquoted.
pub(crate) struct Cells<'a> {
    pub(crate) cells: Vec<Cow<'a, str>>,
    /// Whether the last one runs into the line end, as it does if its quote is not closed.
    pub(crate) is_open: bool,
}

/// Splits one row at a time, since the lines between rows may be comments.
pub(crate) struct Splitter {
    separator: char,
    /// Building one takes far longer than reading a row, so it waits for the first quote.
    reader: Option<Reader<Cursor<String>>>,
}

impl Splitter {
    pub(crate) fn new(separator: u8) -> Self {
        Self { separator: separator.into(), reader: None }
    }

    /// A space stands for any run of white space. Like a tab, it has no quoting.
    pub(crate) fn split<'a>(&mut self, row: &'a str) -> Cells<'a> {
        let borrow = |cell| Cow::Borrowed(clean(cell));
        let cells = match self.separator {
            ' ' => row.split_whitespace().map(borrow).collect(),
            by if by == '\t' || !row.contains('"') => row.split(by).map(borrow).collect(),
            _ => return self.split_quoted(row),
        };
        Cells { cells, is_open: false }
    }

    fn split_quoted(&mut self, row: &str) -> Cells<'static> {
        let separator = self.separator;
        let reader = self.reader.get_or_insert_with(|| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(separator as u8).has_headers(false).flexible(true);
            builder.from_reader(Cursor::default())
        });
        // People type a space before an opening quote, which CSV does not allow.
        let parts = row.split('"').enumerate();
        let parts = parts.map(|(at, part)| match part.trim_end() {
            tight if at % 2 == 0 && (tight.ends_with(separator) || tight.is_empty()) => tight,
            _ => part,
        });
        *reader.get_mut() = Cursor::new(parts.collect::<Vec<_>>().join("\"") + "\n");
        let mut record = StringRecord::new();
        let rewound = reader.seek_raw(SeekFrom::Start(0), Position::new());
        rewound.and_then(|()| reader.read_record(&mut record)).expect("any text is flexible CSV");
        Cells {
            cells: record.iter().map(|cell| clean(cell).to_owned().into()).collect(),
            is_open: record.iter().next_back().is_some_and(|cell| cell.ends_with('\n')),
        }
    }

    /// The row with which `text` starts, if it ends with a line and its quotes are in order.
    pub(crate) fn long_row<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut length = 0;
        for (at, part) in text.split('"').enumerate() {
            if at % 2 == 0 {
                let next = part.trim_start_matches(' ').chars().next();
                if at > 0 && next.is_some_and(|next| next != self.separator && next != '\n') {
                    return None;
                }
                let is_last = length + part.len() == text.len();
                if let Some(end) = part.find('\n').or(is_last.then_some(part.len())) {
                    return Some(&text[..length + end]);
                }
            }
            length += part.len() + 1;
        }
        None
    }
}
