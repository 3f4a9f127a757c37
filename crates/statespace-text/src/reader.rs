use std::{fs::File, io::Read, path::Path};

use crate::{Bytes, Encoding, Error, Text};

const MIB: u64 = 1 << 20;

/// Reads a file or stream into a [`Text`].
///
/// Its encoding is the one that a byte-order mark gives, or else the one that is named, or else
/// UTF-8. Bytes that do not fit it are an error that names the line.
#[derive(Clone, Copy, Debug)]
pub struct Reader {
    max_bytes: u64,
    encoding: Encoding,
}

impl Default for Reader {
    fn default() -> Self {
        Self::new()
    }
}

impl Reader {
    /// A reader of UTF-8 that accepts up to 256 MiB.
    pub fn new() -> Self {
        Self { max_bytes: 256 * MIB, encoding: Encoding::UTF_8 }
    }

    /// Refuses input longer than this. A file's size is checked before it is read.
    #[must_use]
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Names the encoding; `None` is UTF-8. A byte-order mark still wins.
    #[must_use]
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> Self {
        Self { encoding: encoding.into().unwrap_or(Encoding::UTF_8), ..self }
    }

    /// Reads the file at `path`. Errors and notes name it.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Text, Error> {
        self.open_bytes(path)?.into_text()
    }

    /// Reads a stream to its end. Errors and notes call it `name`, which may be empty.
    pub fn read(&self, name: &str, source: impl Read) -> Result<Text, Error> {
        self.read_bytes(name, source)?.into_text()
    }

    /// As [`open`](Self::open), for a file that need not be text.
    pub fn open_bytes(&self, path: impl AsRef<Path>) -> Result<Bytes, Error> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| Error::io(&name, &error))?;
        self.check_size(&name, file.metadata().map_or(0, |metadata| metadata.len()))?;
        self.read_bytes(&name, file)
    }

    /// As [`read`](Self::read), for a stream that need not be text.
    pub fn read_bytes(&self, name: &str, source: impl Read) -> Result<Bytes, Error> {
        let (mut source, mut bytes) = (source.take(self.max_bytes.saturating_add(1)), Vec::new());
        source.read_to_end(&mut bytes).map_err(|error| Error::io(name, &error))?;
        self.check_size(name, bytes.len() as u64)?;
        Ok(Bytes { name: name.to_owned(), bytes, encoding: self.encoding })
    }

    fn check_size(&self, name: &str, size: u64) -> Result<(), Error> {
        let limit = match self.max_bytes {
            limit if size <= limit => return Ok(()),
            limit if limit >= MIB && limit % MIB == 0 => format!("{} MiB", limit / MIB),
            limit => format!("{limit} bytes"),
        };
        Err(Error::new(name, None, format!("is larger than the limit of {limit}")))
    }
}
