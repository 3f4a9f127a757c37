use std::fmt;

use crate::{Encoding, Error, Text};

/// The contents of a file that need not be text, from [`Reader::open_bytes`](crate::Reader::open_bytes).
#[derive(Clone, Debug)]
pub struct Bytes {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) encoding: Encoding,
}

impl Bytes {
    /// The bytes as they were read.
    pub fn as_slice(&self) -> &[u8] {
        &self.bytes
    }

    /// The text, in the encoding that a byte-order mark gives or else in the reader's. It fails,
    /// naming the line, on bytes that are not text in that encoding.
    pub fn into_text(self) -> Result<Text, Error> {
        let (string, encoding, is_malformed) = self.encoding.0.decode(&self.bytes);
        let text = Text::new(&self.name, string.into_owned());
        let (fault, cause) = match is_malformed {
            true => (char::REPLACEMENT_CHARACTER, format!("is not {}", Encoding(encoding))),
            false => ('\0', "holds a NUL character".into()),
        };
        let Some(at) = text.as_str().find(fault) else { return Ok(text) };
        let cause = format!(
            "{cause}; unless the file is binary, name its encoding, such as windows-1252 or \
             utf-16le, with the option `encoding`"
        );
        Err(text.error(1 + text.as_str()[..at].matches('\n').count(), cause))
    }

    /// An error about this file.
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::new(&self.name, None, cause)
    }
}
