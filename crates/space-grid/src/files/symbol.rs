//! What a file writes for one cell.

use std::fmt;

/// In a drawing, a character. In a list, a character or a whole number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Character(char),
    Number(i64),
}

impl Symbol {
    /// Reads a field of a list. Programs may put it in quotes, or write 1 as `1.0` or `true`.
    pub fn parse(field: &str) -> Option<Self> {
        let unquoted = ['"', '\''].iter().find_map(|&it| field.strip_prefix(it)?.strip_suffix(it));
        let field = unquoted.unwrap_or(field);
        if let Ok(character) = field.parse::<char>() {
            return Some(
                character
                    .to_digit(10)
                    .map_or(Self::Character(character), |digit| Self::Number(digit.into())),
            );
        }
        let number: f64 = match field {
            "true" | "True" | "TRUE" => 1.0,
            "false" | "False" | "FALSE" => 0.0,
            _ => field.replace(',', ".").replace('−', "-").parse().ok()?,
        };
        (number.fract() == 0.0).then_some(Self::Number(number as i64))
    }

    /// The one character that writes it, if one does.
    pub fn character(self) -> Option<char> {
        match self {
            Self::Character(character) => Some(character),
            Self::Number(number) => char::from_digit(number.try_into().ok()?, 10),
        }
    }

    pub fn number(self) -> Option<i64> {
        match self {
            Self::Character(character) => character.to_digit(10).map(i64::from),
            Self::Number(number) => Some(number),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(character) => write!(f, "{character:?}"),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}
