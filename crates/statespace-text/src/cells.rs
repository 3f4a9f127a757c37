//! Splitting a row with the parser of the `csv` crate, which lets cells borrow from the text.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// A TSV has no quoting, so a stray `"` in one is text.
pub(crate) fn parser(separator: u8) -> Reader {
    ReaderBuilder::new().delimiter(separator).quoting(separator != b'\t').build()
}

/// The cells of the row with which `text` starts, quotes included, and the row's length.
pub(crate) fn split<'a>(parser: &mut Reader, text: &'a str) -> (Vec<&'a str>, usize) {
    parser.reset();
    let (bytes, mut cells, mut start, mut end) = (text.as_bytes(), Vec::new(), 0, 0);
    loop {
        // People type a space before an opening quote, which CSV does not allow.
        if start == end {
            end += bytes[end..].iter().take_while(|&&byte| byte == b' ').count();
        }
        let (result, read, _) = parser.read_field(&bytes[end..], &mut [0; 64]);
        end += read;
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::Field { record_end: false } => cells.push(&text[start..end - 1]),
            _ => {
                cells.push(text[start..end].trim_end_matches('\n'));
                return (cells, end);
            }
        }
        start = end;
    }
}

/// Whether the cell opens a quote and does not end by closing it.
pub(crate) fn is_open(cell: &str) -> bool {
    let cell = cell.trim();
    cell.starts_with('"')
        && (cell.matches('"').count() % 2 == 1 || (cell.contains('\n') && !cell.ends_with('"')))
}
