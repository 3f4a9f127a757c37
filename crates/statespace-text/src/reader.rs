use std::{fs::File, io::Read, path::Path};

use crate::{Encoding, Error, Text, error::located};

const MIB: u64 = 1 << 20;

/// Bytes that are examined before the rest is read.
const HEAD: u64 = 8192;

const IF_WRONG: &str = "name the encoding if that is wrong";

/// Reads a file or stream into a [`Text`].
///
/// Without a named encoding, a byte-order mark decides. Without a mark, valid UTF-8 is UTF-8,
/// and UTF-16 and Latin-1 are guessed, each with a note. A file that is partly UTF-8 is an error
/// that names the line.
#[derive(Clone, Copy, Debug)]
pub struct Reader {
    max_bytes: u64,
    encoding: Option<Encoding>,
}

impl Default for Reader {
    fn default() -> Self {
        Self::new()
    }
}

impl Reader {
    /// A reader that detects the encoding and accepts up to 256 MiB.
    pub fn new() -> Self {
        Self { max_bytes: 256 * MIB, encoding: None }
    }

    /// Refuses input longer than this. A file's size is checked before it is read.
    #[must_use]
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Names the encoding; `None` detects it. A byte-order mark still wins, with a note if it
    /// disagrees.
    #[must_use]
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> Self {
        Self { encoding: encoding.into(), ..self }
    }

    /// Reads the file at `path`. Errors and notes name it.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Text, Error> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| Error::io(&name, &error))?;
        self.check_size(&name, file.metadata().map_or(0, |metadata| metadata.len()))?;
        self.read(&name, file)
    }

    /// Reads a stream to its end. Errors and notes call it `name`, which may be empty.
    pub fn read(&self, name: &str, source: impl Read) -> Result<Text, Error> {
        let failed = |error| Error::io(name, &error);
        let (mut source, mut bytes) = (source.take(self.max_bytes.saturating_add(1)), Vec::new());
        source.by_ref().take(HEAD).read_to_end(&mut bytes).map_err(failed)?;
        let (encoding, note) = self.examine(&bytes).map_err(|why| Error::new(name, None, why))?;
        source.read_to_end(&mut bytes).map_err(failed)?;
        self.check_size(name, bytes.len() as u64)?;

        let (string, is_malformed) = encoding.unwrap_or(Encoding::UTF_8).decode(&bytes);
        let mut text = Text::new(name, string.into_owned());
        text.notes.extend(note.map(|note| located(name, None, note)));
        if is_malformed {
            let line = line_with(&text, char::REPLACEMENT_CHARACTER);
            if let Some(encoding) = encoding.or(is_damaged_utf8(&text).then_some(Encoding::UTF_8)) {
                let cure = "correct the line or name the right encoding";
                return Err(text.error(line, format!("is not valid {encoding}; {cure}")));
            }
            text = Text::new(name, Encoding::LATIN_1.decode(&bytes).0.into());
            text.notes.push(text.note(line, format!("not UTF-8, so read as Latin-1; {IF_WRONG}")));
        }
        let Some(line) = line_with(&text, '\0') else { return Ok(text) };
        Err(text.error(line, "holds a NUL character, so this is not a text file"))
    }

    fn check_size(&self, name: &str, size: u64) -> Result<(), Error> {
        let limit = match self.max_bytes {
            limit if size <= limit => return Ok(()),
            limit if limit >= MIB && limit % MIB == 0 => format!("{} MiB", limit / MIB),
            limit => format!("{limit} bytes"),
        };
        Err(Error::new(name, None, format!("is larger than the limit of {limit}")))
    }

    /// The encoding if the first bytes settle it, and a note on that; or why they are not text.
    fn examine(&self, head: &[u8]) -> Result<(Option<Encoding>, Option<String>), &'static str> {
        foreign_format(head).map_or(Ok(()), Err)?;
        let stated = Encoding::from_mark(head).or(self.encoding);
        let encoding = stated.or_else(|| Encoding::guess_utf16(head));
        let text = encoding.unwrap_or(Encoding::LATIN_1).decode(head).0;
        // The head may end in the middle of a character.
        let is_garbled = stated.is_none() && text.trim_end_matches('\u{fffd}').contains('\u{fffd}');
        if is_garbled || is_binary(text.as_bytes()) {
            return Err("is a binary file, not text");
        }
        let note = encoding.and_then(|taken| match self.encoding.filter(|&named| named != taken) {
            Some(named) => {
                Some(format!("read as {taken}, not {named}, as its byte-order mark says"))
            }
            None => stated.is_none().then(|| format!("read as {taken}, a guess; {IF_WRONG}")),
        });
        Ok((encoding, note))
    }
}

/// Files that people mistake for text, told by their first bytes.
fn foreign_format(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [0x1f, 0x8b, ..] => "is a binary file (gzip), not text; unpack it first",
        [b'P', b'K', 3, 4, ..] => "is a binary file (zip, xlsx or docx), not text; save it as text",
        [b'%', b'P', b'D', b'F', b'-', ..] => "is a binary file (PDF), not text",
        [b'{', b'\\', b'r', b't', b'f', ..] => "is rich text (RTF); save it as plain text",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "is UTF-32; save it as UTF-8",
        _ => return None,
    })
}

/// Text has a stray control character at most; in random bytes they are one in ten.
fn is_binary(head: &[u8]) -> bool {
    let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    controls > 1 + head.len() / 100 || head.first() == Some(&0)
}

/// Latin-1 almost never forms a UTF-8 sequence by chance, so a fair share of them means that
/// reading the file as Latin-1 would garble it.
fn is_damaged_utf8(text: &Text) -> bool {
    let faults = text.as_str().matches(char::REPLACEMENT_CHARACTER).count();
    text.as_str().matches(|c: char| !c.is_ascii()).count() - faults >= faults.div_ceil(20)
}

/// The first line that has `character`.
fn line_with(text: &Text, character: char) -> Option<usize> {
    Some(1 + text.as_str()[..text.as_str().find(character)?].matches('\n').count())
}
