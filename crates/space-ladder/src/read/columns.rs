//! Frequency lists, CSV and TSV.

use statespace_text::Error;

use super::layout::{Layout, Row, cell};
use super::numbers::{is_number, is_spaced_count};
use super::options::Format;
use super::roles::{names_frequencies, names_words};
use super::sink::Sink;
use crate::collector::{Tally, shown};

pub(super) fn read(format: Format, sink: &mut Sink<'_>) {
    let (text, column) = (sink.text, sink.options.column.as_deref());
    let cause = match Layout::insist(sink.head, column) {
        Some(layout) if format == Format::Csv || layout.frequencies.is_some() => {
            sink.found_column = true;
            return read_rows(&layout, sink).unwrap_or_else(|error| sink.fail(error));
        }
        Some(_) => "expected a word and its count, but found no counts".into(),
        None if column.is_some() => return,
        None => format!("read as {format}, it has no column of words"),
    };
    sink.fail(text.error(text.records().next().map(|record| record.line()), cause));
}

fn read_rows(layout: &Layout, sink: &mut Sink<'_>) -> Result<(), Error> {
    let text = sink.text;
    let mut rows = text.rows(layout.separator);
    describe(layout, rows.by_ref().take(layout.headings).flatten().collect(), sink);

    let (mut unknown, mut guessed, mut long, mut sum) = <(Tally, Tally, Tally, f64)>::default();
    for row in rows {
        let (line, cells) = row?;
        let refuse =
            |value: &str, cause| Err(text.error(line, format!("{}: {cause}", shown(value))));
        let (word, mut count) =
            (cell(&cells, layout.words), layout.frequencies.map(|at| cell(&cells, at)));
        if word.contains('\n') {
            return refuse(word, "a quote is not closed on its line");
        } else if cells.iter().any(|cell| cell.contains('\n')) {
            long.add(word, Some(line));
        }
        let (joined, is_word_and_count);
        if cells.iter().skip(layout.width).any(|cell| !cell.is_empty()) {
            (joined, is_word_and_count) =
                (cells[1..].concat(), (layout.width, layout.words) == (2, 0));
            let last = cells.iter().position(|cell| cell.starts_with('#')).unwrap_or(cells.len());
            if is_word_and_count && is_spaced_count(&cells) {
                count = count.and(Some(&joined));
            } else if layout.separator == b' ' && last > layout.width {
                sink.collector.skip(&cells.join(" "), Some(line));
                continue;
            } else if is_word_and_count && cells[1..].iter().all(|cell| is_number(cell)) {
                return refuse(&cells.join(","), "expected one number after the word");
            }
        }
        let frequency = count.and_then(|count| layout.notation.parse(count));
        // Spreadsheets add such a row below the data.
        let is_sum = sum > 0.0 && frequency.is_none_or(|total| (total - sum).abs() <= sum * 1e-6);
        if is_sum && matches!(word, "Total" | "TOTAL" | "Sum" | "SUM") {
            sink.note(Some(line), format!("skipped {} as the sum of the rows above", shown(word)));
            continue;
        }
        sum += frequency.unwrap_or(0.0);
        match count {
            Some(count) if layout.notation.is_guess(count) => guessed.add(count, Some(line)),
            Some(_) if frequency.is_none() => unknown.add(&cells.join(" "), Some(line)),
            _ => {}
        }
        sink.add(word, frequency, Some(line));
    }
    let notes = [
        unknown.note("found no frequency in", "row", "rows"),
        guessed.note("took the point for a thousands mark in", "number", "numbers"),
        long.note("a quoted cell spans lines in", "row", "rows"),
    ];
    notes.into_iter().flatten().for_each(|note| sink.note(None, note));
    Ok(())
}

/// Says which columns were taken, and refuses a table in which several may hold the words.
fn describe(layout: &Layout, mut headings: Vec<(usize, Row<'_>)>, sink: &mut Sink<'_>) {
    let (line, header) = headings.pop_if(|(_, cells)| cells.len() == layout.width).unzip();
    headings.iter().for_each(|(line, title)| sink.skip_heading(title.join(" ").trim(), *line));
    let name = |column| cell(header.as_deref().unwrap_or_default(), column);
    let label = |at| if name(at).is_empty() { (at + 1).to_string() } else { shown(name(at)) };
    // A file that is said to be a table has its words first, unless more is said.
    if layout.candidates.len() > 1 && !(sink.options.format.is_some() && layout.words == 0) {
        sink.fail_among("columns", layout.candidates.iter().copied().map(label));
    } else if !names_words(name(layout.words))
        || !layout.frequencies.is_some_and(|at| names_frequencies(name(at)))
    {
        let counts =
            layout.frequencies.map(|at| format!(" and frequencies in column {}", label(at)));
        let (words, counts) = (label(layout.words), counts.unwrap_or_default());
        sink.note(line, format!("read as a table with words in column {words}{counts}"));
    }
}
