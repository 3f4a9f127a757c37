//! Frequency lists, CSV and TSV.

use statespace_text::{Error, Text};

use super::{
    layout::{Layout, is_spaced_count},
    numbers::is_number,
    roles::{names_frequencies, names_words},
    sink::Sink,
    table::Separator,
};
use crate::collector::{Tally, shown};

pub(super) fn read(text: &Text, layout: &Layout, sink: &mut Sink<'_>) -> Result<(), Error> {
    describe(layout, sink);
    let first_line = layout.headings.last().map_or(0, |row| row.line + 1);
    let (mut unknown, mut guessed, mut long) = <(Tally, Tally, Tally)>::default();
    let mut sum = 0.0;
    layout.separator.for_each_row(text, |line, cells| {
        if line < first_line {
            return Ok(true);
        }
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let (word, mut count) = (cell(layout.words), layout.frequencies.map(cell));
        if word.contains('\n') {
            return Err(
                text.error(line, format!("{}: a quote is not closed on its line", shown(word)))
            );
        }
        if cells.iter().any(|cell| cell.contains('\n')) {
            long.add(word, Some(line));
        }
        let joined;
        if cells.iter().skip(layout.width).any(|cell| !cell.is_empty()) {
            let last = cells.iter().position(|cell| cell.starts_with('#')).unwrap_or(cells.len());
            if layout.width == 2 && layout.words == 0 && is_spaced_count(cells) {
                joined = cells[1..].concat();
                count = count.and(Some(&joined));
            } else if layout.separator == Separator::Spaces && last > layout.width {
                sink.skip(&cells.join(" "), line);
                return Ok(true);
            } else if layout.width == 2
                && layout.words == 0
                && cells[1..].iter().all(|c| is_number(c))
            {
                return Err(text.error(
                    line,
                    format!("{}: expected one number after the word", shown(&cells.join(","))),
                ));
            }
        }
        let frequency = count.and_then(|count| layout.notation.parse(count));
        if is_total(word, frequency, sum) {
            sink.note(Some(line), format!("skipped {} as the sum of the rows above", shown(word)));
            return Ok(true);
        }
        sum += frequency.unwrap_or(0.0);
        match count {
            Some(count) if layout.notation.is_guess(count) => guessed.add(count, Some(line)),
            Some(_) if frequency.is_none() => unknown.add(&cells.join(" "), Some(line)),
            _ => {}
        }
        sink.add(word, frequency, line).map(|()| true)
    })?;
    let notes = [
        unknown.note("found no frequency in", "row", "rows"),
        guessed.note("took the point for a thousands mark in", "number", "numbers"),
        long.note("a quoted cell spans lines in", "row", "rows"),
    ];
    notes.into_iter().flatten().for_each(|note| sink.note(None, note));
    Ok(())
}

/// Whether a row is the one that spreadsheets add below the data.
fn is_total(word: &str, frequency: Option<f64>, sum: f64) -> bool {
    matches!(word, "Total" | "TOTAL" | "Sum" | "SUM")
        && sum > 0.0
        && frequency.is_none_or(|total| (total - sum).abs() <= sum * 1e-6)
}

/// Says which columns were taken, unless the header left no doubt.
fn describe(layout: &Layout, sink: &mut Sink<'_>) {
    let header = layout.header.map(|at| &layout.headings[at]);
    for title in layout.headings.iter().filter(|row| header.is_none_or(|h| h.line != row.line)) {
        sink.skip_heading(title.cells.join(" ").trim(), title.line);
    }
    let name = |column| header.map_or("", |row| row.cell(column));
    let sure = layout.frequencies.is_some_and(|column| names_frequencies(name(column)));
    if sure && names_words(name(layout.words)) {
        return;
    }
    let label = |column: usize| match name(column) {
        "" => format!("column {}", column + 1),
        name => format!("column {}", shown(name)),
    };
    let counts = layout.frequencies.map(|column| format!(" and frequencies in {}", label(column)));
    let note = format!(
        "read as a table with words in {}{}; name the format if that is wrong",
        label(layout.words),
        counts.unwrap_or_default()
    );
    sink.note(header.map(|row| row.line), note);
}
