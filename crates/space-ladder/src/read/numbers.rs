//! Frequencies as different countries write them.

use std::borrow::Cow;

/// Marks that only ever group digits.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\'', '’', '_'];

/// Whether a column's `1,234` and `1.234` are fractions or thousands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Notation {
    decimal_point: bool,
    decimal_comma: bool,
}

impl Notation {
    /// A mark is decimal if some value has it where a thousands mark cannot be.
    pub(super) fn of<'a>(column: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_decimal = |mark| {
            column.clone().filter(|cell| is_number(cell)).any(|cell| {
                cell.rfind(['.', ',']).is_some_and(|at| cell[at..].starts_with(mark))
                    && !is_grouped(cell, mark)
            })
        };
        Self { decimal_point: is_decimal('.'), decimal_comma: is_decimal(',') }
    }

    /// Whether the value's point was taken for a thousands mark without proof.
    pub(super) fn is_guess(self, cell: &str) -> bool {
        let marked = self.decimal_point || self.decimal_comma;
        !marked && cell.matches('.').count() == 1 && is_grouped(cell, '.')
    }

    /// The value, if it is a finite number that is not negative.
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        if let Ok(count) = cell.parse::<u64>() {
            return Some(count as f64);
        }
        let mut digits = cell.trim_end_matches('%').replace(GROUPERS, "");
        let groups = |mark, decimal: bool, other| {
            let before_other = digits.split_once(other).map(|(whole, _)| is_grouped(whole, mark));
            before_other.unwrap_or(!decimal && is_grouped(&digits, mark))
        };
        if groups(',', self.decimal_comma, '.') {
            digits.retain(|c| c != ',');
        } else if groups('.', self.decimal_point, ',') {
            digits.retain(|c| c != '.');
        }
        digits.replace(',', ".").parse().ok().filter(|value| (0.0..f64::INFINITY).contains(value))
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    Notation::default().parse(cell.trim_start_matches('-')).is_some()
}

/// Whether the mark splits the digits into thousands.
fn is_grouped(cell: &str, mark: char) -> bool {
    cell.split_once(mark).is_some_and(|(first, rest)| {
        let leads = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
        leads && rest.split(mark).all(is_group)
    })
}

/// Whether the row is like `the 1 234 567`.
pub(super) fn is_spaced_count(cells: &[Cow<'_, str>]) -> bool {
    let [_, first, rest @ ..] = cells else { return false };
    first.len() <= 3 && is_digits(first) && rest.iter().all(|group| is_group(group))
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}

pub(super) fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
