//! Turns text into nested lists of words, and says where an error lies.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use search_core::Limits;

use crate::Error;
use crate::meter::Meter;

/// The deepest that parentheses may nest. It bounds every recursion over formulas.
const MAX_NESTING: usize = 200;
const MAX_FILE_BYTES: usize = 1 << 30;

/// The text of a domain, a problem or a plan, and the name that errors give it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    /// In lower case, since PDDL ignores case.
    text: String,
}

impl Source {
    /// Text that is already in memory.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.trim_start_matches('\u{feff}').to_lowercase() }
    }

    /// Reads a file of up to 1 GiB, under the limits on time and memory.
    pub fn open(path: impl AsRef<Path>, limits: Limits) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        match File::open(path) {
            Ok(file) => Self::read(&name, file, limits),
            Err(cause) => Err(Error::Read { file: name, cause }),
        }
    }

    /// As [`open`](Self::open), for any stream of UTF-8, or of UTF-16 with a byte-order mark.
    pub fn read(name: &str, mut stream: impl Read, limits: Limits) -> Result<Self, Error> {
        let failed = |cause| Error::Read { file: name.to_owned(), cause };
        let (mut bytes, mut meter) = (Vec::new(), Meter::new(limits));
        while let count @ 1.. =
            stream.by_ref().take(1 << 20).read_to_end(&mut bytes).map_err(failed)?
        {
            meter.hold(2 * count)?;
            if bytes.len() > MAX_FILE_BYTES {
                return Err(failed(io::Error::other("the file is larger than the limit of 1 GiB")));
            }
        }
        // Comments may hold any bytes. In a name, the replacement character is refused later.
        Ok(Self::new(name, &encoding_rs::UTF_8.decode(&bytes).0))
    }

    /// The whole text as one list.
    pub(crate) fn parse(&self, meter: &mut Meter) -> Result<Node<'_>, Error> {
        meter.hold(self.text.len())?;
        let node = |offset, form| Node { source: self, offset, form };
        // The items of all open lists, and for each list its offset and where its items begin.
        let mut items = Vec::new();
        let mut open = Vec::new();
        let mut offset = 0;
        while let Some(first) = self.text[offset..].chars().next() {
            let rest = &self.text[offset..];
            let mut length = first.len_utf8();
            match first {
                ';' => length = rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '(' if open.len() == MAX_NESTING => {
                    let message =
                        format!("parentheses nest deeper than the limit of {MAX_NESTING}");
                    return Err(self.error(offset, message));
                }
                '(' => open.push((offset, items.len())),
                ')' => {
                    let unopened = || self.error(offset, "this `)` closes nothing");
                    let (start, first_item) = open.pop().ok_or_else(unopened)?;
                    let list = items.drain(first_item..).collect();
                    items.push(node(start, Form::List(list)));
                    meter.hold(2 * size_of::<Node>())?;
                }
                _ if is_blank(first) => {}
                _ if is_unreadable(first) => {
                    let message =
                        "expected text, but found a control character or bytes that are not UTF-8";
                    return Err(self.error(offset, message));
                }
                _ => {
                    let ends =
                        |c| matches!(c, '(' | ')' | ';' | '?') || is_blank(c) || is_unreadable(c);
                    length += rest[length..].find(ends).unwrap_or(rest.len() - length);
                    items.push(node(offset, Form::Word(&rest[..length])));
                    meter.hold(2 * size_of::<Node>())?;
                }
            }
            offset += length;
        }
        match open.pop() {
            Some((start, _)) => Err(self.error(start, "expected a `)` to close this `(`")),
            None => Ok(node(0, Form::List(items.into()))),
        }
    }

    fn line(&self, offset: usize) -> usize {
        let before = &self.text[..offset];
        1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
    }

    fn error(&self, offset: usize, message: impl Display) -> Error {
        let (before, line) = (&self.text[..offset], self.line(offset));
        let column = 1 + before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
        Error::Syntax { file: self.name.clone(), line, column, message: message.to_string() }
    }
}

/// White space, a stray byte-order mark, or the Ctrl-Z with which DOS ends a file.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn is_unreadable(c: char) -> bool {
    c.is_control() || c == char::REPLACEMENT_CHARACTER
}

/// A word, or a list in parentheses.
pub struct Node<'a> {
    source: &'a Source,
    offset: usize,
    form: Form<'a>,
}

enum Form<'a> {
    Word(&'a str),
    List(Box<[Node<'a>]>),
}

impl<'a> Node<'a> {
    pub fn as_word(&self) -> Option<&'a str> {
        match self.form {
            Form::Word(word) => Some(word),
            Form::List(_) => None,
        }
    }

    /// The items of a list; a word has none.
    pub fn items(&self) -> &[Self] {
        match &self.form {
            Form::Word(_) => &[],
            Form::List(items) => items,
        }
    }

    /// The word with which a list starts.
    pub fn head(&self) -> Option<&'a str> {
        self.items().first()?.as_word()
    }

    /// The items of a list after the first.
    pub fn tail(&self) -> &[Self] {
        self.items().get(1..).unwrap_or_default()
    }

    /// A word that is neither a variable nor a keyword. A comma, or a word processor's dash in place
    /// of `-`, would otherwise pass for a part of a name.
    pub fn name(&self, what: &str) -> Result<&'a str, Error> {
        let is_stray = |c| matches!(c, ',' | '\u{2010}'..='\u{201f}' | '\u{2212}');
        let word =
            self.as_word().filter(|word| !word.starts_with(['?', ':']) && !word.contains(is_stray));
        word.ok_or_else(|| self.expected(what))
    }

    pub fn list(&self, what: &str) -> Result<&[Self], Error> {
        match &self.form {
            Form::Word(_) => Err(self.expected(what)),
            Form::List(items) => Ok(items),
        }
    }

    /// The first item of a list, which must be a word.
    pub fn first(&self, what: &str) -> Result<&Self, Error> {
        self.head().map(|_| &self.items()[0]).ok_or_else(|| self.expected(what))
    }

    /// Exactly `N` items after the first. `shape` shows how the list should look.
    pub fn operands<const N: usize>(&self, shape: &str) -> Result<&[Self; N], Error> {
        self.tail().try_into().map_err(|_| match self.tail().get(N) {
            Some(extra) => extra.expected(&format!("the `)` that ends `{shape}`")),
            None => self.error(format!("expected `{shape}`, but a part is missing")),
        })
    }

    pub fn line(&self) -> usize {
        self.source.line(self.offset)
    }

    pub fn error(&self, message: impl Display) -> Error {
        self.source.error(self.offset, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match (&self.form, self.head()) {
            (Form::Word(word), _) => shortened(word),
            (Form::List(_), Some(head)) => format!("({} ..)", shortened(head)),
            (Form::List(items), None) => if items.is_empty() { "()" } else { "((..) ..)" }.into(),
        };
        self.error(format!("expected {what}, but found `{found}`"))
    }

    /// Refuses a part of PDDL that lies outside classical planning.
    pub fn unsupported(&self, feature: &str) -> Error {
        self.error(format!("{feature} are not supported: this planner reads classical PDDL"))
    }

    /// The error for a word that is none of the `known` names of its `kind`.
    pub fn unknown<'k>(&self, kind: &str, known: impl IntoIterator<Item = &'k str>) -> Error {
        match self.as_word() {
            Some(word) => self.error(unknown(kind, word, known)),
            None => self.expected(&format!("the name of the {kind}")),
        }
    }
}

/// Says that `word` is none of the `known` names of its `kind`, and suggests the nearest.
pub fn unknown<'k>(kind: &str, word: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    let word = shortened(word);
    let distances = known.into_iter().map(|name| (strsim::osa_distance(&word, name), name));
    match distances.min() {
        Some((distance, name)) if distance <= word.len().div_ceil(2) => {
            format!("unknown {kind} `{word}`; did you mean `{name}`?")
        }
        _ => format!("unknown {kind} `{word}`"),
    }
}

fn shortened(word: &str) -> String {
    match word.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.to_owned(),
    }
}
