use std::{fs::File, io::Read, path::Path};

use crate::{Encoding, Error, Text, error::located};

const MIB: u64 = 1 << 20;

/// Bytes that are examined before the rest is read.
const HEAD: u64 = 8192;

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
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        self.check_size(&name, size)?;
        self.read_sized(&name, file, size)
    }

    /// Reads a stream to its end. Errors and notes call it `name`, which may be empty.
    pub fn read(&self, name: &str, source: impl Read) -> Result<Text, Error> {
        self.read_sized(name, source, 0)
    }

    fn read_sized(&self, name: &str, source: impl Read, size: u64) -> Result<Text, Error> {
        let failed = |error| Error::io(name, &error);
        let mut source = source.take(self.max_bytes.saturating_add(1));
        let mut bytes = Vec::new();
        source.by_ref().take(HEAD).read_to_end(&mut bytes).map_err(failed)?;

        let mut notes = Vec::new();
        let encoding = self.examine_head(name, &mut bytes, &mut notes)?;
        let rest = usize::try_from(size).unwrap_or(0).saturating_sub(bytes.len());
        bytes.try_reserve_exact(rest).map_err(|error| failed(error.into()))?;
        source.read_to_end(&mut bytes).map_err(failed)?;
        self.check_size(name, self.max_bytes.saturating_add(1) - source.limit())?;

        let string = decode(name, bytes, encoding, &mut notes)?;
        if let Some(at) = memchr::memchr(0, string.as_bytes()) {
            let cause = "holds a NUL character, so this is not a text file";
            return Err(Error::new(name, Some(last_line(&string.as_bytes()[..at])), cause));
        }
        Ok(Text::new(name, string, notes))
    }

    fn check_size(&self, name: &str, size: u64) -> Result<(), Error> {
        let limit = match self.max_bytes {
            limit if size <= limit => return Ok(()),
            limit if limit >= MIB && limit % MIB == 0 => format!("{} MiB", limit / MIB),
            limit => format!("{limit} bytes"),
        };
        Err(Error::new(name, None, format!("is larger than the limit of {limit}")))
    }

    /// Drops a byte-order mark, refuses binary data, and gives the encoding if it is settled.
    fn examine_head(
        &self,
        name: &str,
        head: &mut Vec<u8>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Encoding>, Error> {
        if let Some(cause) = foreign_format(head) {
            return Err(Error::new(name, None, cause));
        }
        let mut encoding = self.encoding;
        let mut guessed = false;
        if let Some((marked, length)) = Encoding::from_mark(head) {
            head.drain(..length);
            if let Some(named) = encoding.replace(marked).filter(|&named| named != marked) {
                let note = format!("read as {marked}, not {named}, as its byte-order mark says");
                notes.push(located(name, None, note));
            }
        } else if encoding.is_none() && head.contains(&0) {
            encoding = Encoding::guess_utf16(head);
            guessed = true;
        }

        let binary = match encoding.filter(|encoding| encoding.is_utf16()) {
            Some(utf16) => utf16.decode(head, false).map_or(guessed, |s| is_binary(s.as_bytes())),
            None => is_binary(head),
        };
        if binary {
            return Err(Error::new(name, None, "is a binary file, not text"));
        }
        if let Some(guess) = encoding.filter(|_| guessed) {
            let note = format!("read as {guess}, a guess; name the encoding if that is wrong");
            notes.push(located(name, None, note));
        }
        Ok(encoding)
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

fn decode(
    name: &str,
    bytes: Vec<u8>,
    encoding: Option<Encoding>,
    notes: &mut Vec<String>,
) -> Result<String, Error> {
    let malformed = |before: &[u8], encoding: Encoding| {
        let cause = format!("is not valid {encoding}; correct the line or name the right encoding");
        Error::new(name, Some(last_line(before)), cause)
    };
    let convert = |bytes: &[u8], encoding: Encoding| {
        encoding.decode(bytes, true).map_err(|before| malformed(before.as_bytes(), encoding))
    };
    if let Some(encoding) = encoding.filter(|&encoding| encoding != Encoding::UTF_8) {
        return convert(&bytes, encoding);
    }
    String::from_utf8(bytes).or_else(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        if encoding.is_some() || is_damaged_utf8(error.as_bytes()) {
            return Err(malformed(before, Encoding::UTF_8));
        }
        let note = "not UTF-8, so the file was read as Latin-1; name the encoding if that is wrong";
        notes.push(located(name, Some(last_line(before)), note));
        convert(error.as_bytes(), Encoding::LATIN_1)
    })
}

/// Latin-1 almost never forms a UTF-8 sequence by chance, so a fair share of them means that
/// reading the file as Latin-1 would garble it.
fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let (mut sequences, mut faults) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sequences += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        faults += usize::from(!chunk.invalid().is_empty());
    }
    sequences >= faults.div_ceil(20)
}

/// The number of the line on which `before` ends.
fn last_line(before: &[u8]) -> usize {
    let pairs = memchr::memmem::find_iter(before, b"\r\n").count();
    1 + memchr::memchr2_iter(b'\n', b'\r', before).count() - pairs
}
