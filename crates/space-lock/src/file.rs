//! Dead-end files.

use statespace_text::{Record, Text};
use unicode_segmentation::UnicodeSegmentation;

use crate::{Error, Lock};

impl Lock {
    /// Adds the dead ends in a file, and returns notes on what it skipped.
    ///
    /// Codes are separated by line ends, spaces, commas, semicolons or bars, and may be quoted, as
    /// in a JSON array. Under a header of several columns, only the column named `code`, `dead`,
    /// `dead end` or `combination` is read. It fails on the first code that does not fit the
    /// lock, naming its line, and then adds none.
    ///
    /// ```
    /// let mut lock = space_lock::Lock::classic();
    /// lock.read_dead_ends(&"code,found by\n0201,trial\n0101,error\n".into())?;
    /// assert!(lock.is_dead_end(lock.code("0101")?));
    ///
    /// let error = lock.read_dead_ends(&"0102\n201\n".into()).unwrap_err();
    /// assert!(error.to_string().starts_with("line 2: \"201\""));
    /// # Ok::<(), space_lock::Error>(())
    /// ```
    pub fn read_dead_ends(&mut self, text: &Text) -> Result<Vec<String>, Error> {
        // Where `#` is a symbol, only a mark that stands alone, and is no code, starts a comment.
        let is_value = |value: &str| match value {
            "#" | "//" => self.parse(value).is_ok(),
            _ => ["#", "/"]
                .iter()
                .any(|it| value.starts_with(it) && self.ring.position(it).is_some()),
        };
        let table = text.table_with(is_value, |record| self.is_heading(record));
        let header =
            table.headings().last().filter(|header| header.text().contains(['\t', ';', '|', ',']));
        let column =
            header.and_then(|header| header.cells().iter().position(|cell| is_column_name(cell)));
        let mut codes = Vec::new();
        for row in table.rows() {
            let values: Vec<_> = match column {
                Some(column) => vec![row.cells().get(column).cloned().unwrap_or_default()],
                None => row.values().map(Into::into).collect(),
            };
            for value in values {
                codes.push(self.parse(&value).map_err(|cause| row.error(&value, cause))?);
            }
        }
        let mut notes = table.notes().to_vec();
        if codes.is_empty() {
            if let Some(line) = table.headings().iter().find(|line| !names_codes(line)) {
                return Err(line.error(line.text(), "is not a code, and none follows").into());
            }
            notes.push(text.note(None, "holds no dead ends"));
        }
        codes.into_iter().for_each(|code| self.add_dead_end(code));
        Ok(notes)
    }

    /// Whether a line is too unlike a list of codes to be a mistyped one.
    fn is_heading(&self, record: &Record<'_>) -> bool {
        let own =
            |value: &str| value.graphemes(true).filter(|s| self.ring.has_in_any_case(s)).count();
        let length = |value: &str| value.graphemes(true).count();
        let is_code = |value: &str| length(value) == self.wheels() && own(value) == self.wheels();
        let mostly_foreign =
            2 * record.values().map(own).sum::<usize>() < record.values().map(length).sum();
        // On a letter lock a column's name can be a code, but then not all of its neighbours are.
        let is_name = |value: &str| is_column_name(value) || !is_code(value);
        (names_codes(record) && record.values().all(is_name) && !record.values().all(is_code))
            || (mostly_foreign && !record.values().any(is_code))
    }
}

fn is_column_name(cell: &str) -> bool {
    let name = cell.to_lowercase().replace([' ', '_', '-', ':'], "");
    matches!(name.trim_end_matches('s'), "code" | "dead" | "deadend" | "combination")
}

fn names_codes(record: &Record<'_>) -> bool {
    is_column_name(record.text()) || record.cells().iter().any(|cell| is_column_name(cell))
}
