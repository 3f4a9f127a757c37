//! Tables on disk.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::table::PatternTable;
use crate::memory::account::Memory;
use crate::vocabulary::error::{Error, name};

const MAGIC: &[u8; 8] = b"\x89PATTERN";
const VERSION: u32 = 1;
const HEADER: usize = 36;

/// Why a [`PatternTable`] could not be saved at `path`, or loaded from it.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum TableFileError {
    /// The system reported `error`; a missing file has the kind `NotFound`.
    #[non_exhaustive]
    Io { path: PathBuf, error: io::Error },
    /// The file is not a pattern table.
    #[non_exhaustive]
    Foreign { path: PathBuf },
    /// The file has a `version` of the format that this library cannot read.
    #[non_exhaustive]
    Version { path: PathBuf, version: u32 },
    /// The file ends before the table does.
    #[non_exhaustive]
    Truncated { path: PathBuf },
    /// The file does not match its checksums, or goes on after the table.
    #[non_exhaustive]
    Damaged { path: PathBuf },
    /// The file holds a sound table with the label `found`, not the `expected` one.
    #[non_exhaustive]
    Label { path: PathBuf, found: String, expected: String },
    /// The file holds a table of another space, or of other targets.
    #[non_exhaustive]
    Stale { path: PathBuf },
    /// The table could not be tested or built, for the reason in `error`, such as a limit.
    #[non_exhaustive]
    Build { path: PathBuf, error: Error },
}

impl PatternTable {
    /// Writes the table to `path`, in a folder that exists. Readers see the old file or the whole
    /// new one, never a part.
    ///
    /// [`load`](Self::load) asks for the same `label`. The format, with little-endian numbers:
    ///
    /// | bytes | holds |
    /// |---|---|
    /// | 8 | `0x89` and `PATTERN` |
    /// | 4 | the version, 1 |
    /// | 8 | the label's length in bytes |
    /// | 8 | the number of entries |
    /// | 4 | the CRC-32 of the label and the entries |
    /// | 4 | the CRC-32 of the 32 bytes above |
    /// | the rest | the label in UTF-8, then the entries |
    pub fn save(&self, path: impl AsRef<Path>, label: &str) -> Result<(), TableFileError> {
        let path = path.as_ref();
        self.write(path, label).map_err(|error| TableFileError::Io { path: path.into(), error })
    }

    fn write(&self, path: &Path, label: &str) -> io::Result<()> {
        let mut header = MAGIC.to_vec();
        header.extend(VERSION.to_le_bytes());
        header.extend((label.len() as u64).to_le_bytes());
        header.extend((self.entries().len() as u64).to_le_bytes());
        header.extend(checksum(label.as_bytes(), self.entries()).to_le_bytes());
        header.extend(crc32fast::hash(&header).to_le_bytes());

        // A writer locks its temporary file before the first byte, so one that has bytes and no
        // lock was left by a process that was killed.
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let prefix = ".unfinished-pattern-table-";
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())
                && entry.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
                && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
            {
                _ = std::fs::remove_file(entry.path());
            }
        }

        // Made as any new file is, so that it gets the usual permissions.
        let mut file = tempfile::Builder::new()
            .prefix(prefix)
            .make_in(folder, |path| File::create_new(path))?;
        // Where locks are not supported, nothing is removed above.
        _ = file.as_file().lock();
        for part in [&header, label.as_bytes(), self.entries()] {
            file.write_all(part)?;
        }
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    /// Reads the table that [`save`](Self::save) wrote with this `label`. Any other file is an
    /// error that says what is wrong with it.
    ///
    /// This is for a table that comes without a space, as those of
    /// [`from_entries`](Self::from_entries) do. For any other, use
    /// [`load_or_build`](Self::load_or_build), which tests it against its space.
    pub fn load(path: impl AsRef<Path>, label: &str) -> Result<Self, TableFileError> {
        Self::read(path.as_ref(), Some(label))
    }

    /// Without a `label`, it takes any.
    pub(super) fn read(path: &Path, label: Option<&str>) -> Result<Self, TableFileError> {
        let path = || path.to_owned();
        let failed = |error| TableFileError::Io { path: path(), error };
        let file = File::open(path()).map_err(failed)?;
        let header = read(&file, HEADER as u64).map_err(failed)?;
        if header.iter().zip(MAGIC).any(|(found, expected)| found != expected) {
            return Err(TableFileError::Foreign { path: path() });
        }
        if header.len() < HEADER {
            return Err(TableFileError::Truncated { path: path() });
        }
        let number = |at: usize, bytes| {
            header[at..][..bytes].iter().rev().fold(0, |high, &low| high << 8 | u64::from(low))
        };
        let (version, label_bytes, count) = (number(8, 4) as u32, number(12, 8), number(20, 8));
        if number(32, 4) != crc32fast::hash(&header[..32]).into() {
            return Err(TableFileError::Damaged { path: path() });
        }
        if version != VERSION {
            return Err(TableFileError::Version { path: path(), version });
        }
        let promised = label_bytes.saturating_add(count).saturating_add(HEADER as u64);
        let size = file.metadata().map_err(failed)?.len();
        if size < promised {
            return Err(TableFileError::Truncated { path: path() });
        }
        let found = read(&file, label_bytes).map_err(failed)?;
        let entries = read(&file, count).map_err(failed)?;
        if size > promised || number(28, 4) != checksum(&found, &entries).into() {
            return Err(TableFileError::Damaged { path: path() });
        }
        if let Some(label) = label
            && found != label.as_bytes()
        {
            let found = String::from_utf8_lossy(&found).into_owned();
            return Err(TableFileError::Label { path: path(), found, expected: label.to_owned() });
        }
        Ok(Self::from_entries(entries))
    }
}

fn checksum(label: &[u8], entries: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(label);
    hasher.update(entries);
    hasher.finalize()
}

/// The next `count` bytes, or as many as there are.
fn read(file: &File, count: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, capacity) = (Vec::new(), usize::try_from(count).unwrap_or(usize::MAX));
    Memory::new(0, usize::MAX).resize(&mut bytes, capacity).or(Err(io::ErrorKind::OutOfMemory))?;
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl fmt::Display for TableFileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, cause) = match self {
            Self::Io { path, error } => (path, error.to_string()),
            Self::Foreign { path } => (path, "is not a pattern table".to_owned()),
            Self::Version { path, version } => {
                (path, format!("has version {version} of the table format, not {VERSION}"))
            }
            Self::Truncated { path } => (path, "is cut short".to_owned()),
            Self::Damaged { path } => (path, "is damaged: it fails its checksum".to_owned()),
            Self::Label { path, found, expected } => {
                (path, format!("holds the table {}, not {}", name(found), name(expected)))
            }
            Self::Stale { path } => (path, "holds a table of other moves or targets".to_owned()),
            Self::Build { path, error } => (path, error.to_string()),
        };
        write!(f, "{}: {cause}", path.display())
    }
}

impl std::error::Error for TableFileError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io { error, .. } => Some(error),
            Self::Build { error, .. } => Some(error),
            _ => None,
        }
    }
}
