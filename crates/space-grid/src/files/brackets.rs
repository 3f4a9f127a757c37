//! A matrix in brackets, as JSON and Python write it.

use statespace_text::{Error, Text};

use super::rows::{Row, is_blank};
use crate::error::MAX_SIDE;

/// Whether the text starts with a bracket, perhaps after `grid =` or `array(`.
pub fn is_matrix(text: &Text) -> bool {
    let first = text.lines().find(|(_, line)| !is_blank(line));
    let before = first.and_then(|(_, line)| line.split_once('[')).map(|(before, _)| before.trim());
    before.is_some_and(|before| before.is_empty() || before.ends_with(['=', '(']))
}

/// The innermost lists, of which there is at least one.
pub fn rows(text: &Text) -> Result<Vec<Row<'_>>, Error> {
    let all = text.as_str();
    let first = all.find('[').unwrap_or(0);
    let mut line = 1 + all[..first].matches('\n').count();
    let (mut rows, mut depth, mut row_start) = (Vec::new(), 0, None);
    // Each piece is a bracket and the text before it.
    for piece in all[first..].split_inclusive(['[', ']', '(', ')']) {
        let inside = piece.trim_end_matches(['[', ']', '(', ')']);
        let (opens, closes) = (piece.ends_with(['[', '(']), piece.ends_with([']', ')']));
        if let (Some(line), true) = (row_start.take(), closes) {
            rows.push(Row::listed((line, inside)));
        } else if let Some(at) = inside.find(|c: char| !c.is_whitespace() && !",;`".contains(c)) {
            let cause = "expected only rows in brackets here; a matrix is a list of lists";
            return Err(text.error(line + inside[..at].matches('\n').count(), cause));
        }
        line += inside.matches('\n').count();
        depth = (depth + usize::from(opens)).saturating_sub(usize::from(closes));
        row_start = opens.then_some(line);
        if depth > 2 || rows.len() > MAX_SIDE {
            return Err(
                text.error(line, format!("a matrix is one list of up to {MAX_SIDE} flat rows"))
            );
        }
    }
    if depth > 0 {
        Err(text.error(text.lines().count(), "a bracket is never closed"))
    } else {
        Ok(rows)
    }
}
