//! The form of every file: a signature, a version, and frames under checksums.
//!
//! A frame is its length, a checksum, its bytes and another checksum. Each checksum is the CRC-32 of
//! all the lengths and bytes so far, starting from a seed that the reader must know. So a frame
//! that is moved, or a file that belongs elsewhere, fails like a changed bit.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::quota::Quota;
use crate::halt::{Halt, Result};
use crate::identity::encode;

const SIGNATURE: [u8; 8] = *b"ssLAYERS";
const VERSION: u32 = 1;

pub struct FrameWriter<'a> {
    path: PathBuf,
    file: BufWriter<File>,
    length: u64,
    checksum: Hasher,
    quota: &'a Quota,
}

impl<'a> FrameWriter<'a> {
    pub fn create(path: &Path, seed: u32, buffer: usize, quota: &'a Quota) -> Result<Self> {
        let file = File::create(path).map_err(|error| Halt::io(path, error))?;
        let file = BufWriter::with_capacity(buffer, file);
        let checksum = Hasher::new_with_initial(seed);
        let mut writer = Self { path: path.into(), file, length: 0, checksum, quota };
        writer.put(&SIGNATURE)?;
        writer.put(&VERSION.to_le_bytes())?;
        Ok(writer)
    }

    pub fn write(&mut self, frame: &[u8]) -> Result<()> {
        let length = u32::try_from(frame.len());
        let length = length.map_err(|_| Halt::io(&self.path, ErrorKind::FileTooLarge.into()))?;
        for part in [&length.to_le_bytes(), frame] {
            self.checksum.update(part);
            self.put(part)?;
            self.put(&self.checksum.clone().finalize().to_le_bytes())?;
        }
        Ok(())
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len() as u64;
        self.quota.take(bytes.len(), self.length)?;
        self.file.write_all(bytes).map_err(|error| Halt::io(&self.path, error))
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.flush().map_err(|error| Halt::io(&self.path, error))
    }
}

pub struct FrameReader {
    file: BufReader<Reopened>,
    checksum: Hasher,
    frame: Vec<u8>,
}

impl FrameReader {
    pub fn open(path: &Path, seed: u32, buffer: usize) -> Result<Self> {
        let file = BufReader::with_capacity(buffer, Reopened { path: path.into(), offset: 0 });
        let mut reader = Self { file, checksum: Hasher::new_with_initial(seed), frame: Vec::new() };
        if reader.array()? != SIGNATURE {
            return Err(reader.damaged("its signature is wrong"));
        }
        match u32::from_le_bytes(reader.array()?) {
            VERSION => Ok(reader),
            version => Err(reader.damaged(&format!(
                "it says that its format is version {version}, and this program reads {VERSION}"
            ))),
        }
    }

    pub fn read(&mut self) -> Result<&[u8]> {
        let length = self.array()?;
        self.checksum.update(&length);
        self.verify()?;
        self.frame.resize(u32::from_le_bytes(length) as usize, 0);
        self.file.read_exact(&mut self.frame).map_err(|error| self.failure(error))?;
        self.checksum.update(&self.frame);
        self.verify()?;
        Ok(&self.frame)
    }

    fn verify(&mut self) -> Result<()> {
        match u32::from_le_bytes(self.array()?) == self.checksum.clone().finalize() {
            true => Ok(()),
            false => Err(self.damaged("a checksum is wrong")),
        }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.file.read_exact(&mut bytes).map_err(|error| self.failure(error))?;
        Ok(bytes)
    }

    fn failure(&self, error: io::Error) -> Halt {
        match error.kind() {
            ErrorKind::UnexpectedEof => self.damaged("it is cut short"),
            ErrorKind::NotFound => self.damaged("it is missing"),
            _ => Halt::io(&self.file.get_ref().path, error),
        }
    }

    pub fn damaged(&self, reason: &str) -> Halt {
        Halt::damaged(&self.file.get_ref().path, reason)
    }
}

/// A file that is open only during a read, so that many threads can each merge many files within
/// the system's limit on open ones.
struct Reopened {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}

/// Replaces the file at `path` by one that holds `record`. A crash leaves the old or the new.
pub fn save(path: &Path, seed: u32, record: &impl Serialize, quota: &Quota) -> Result<()> {
    let draft = path.with_extension("new");
    let mut writer = FrameWriter::create(&draft, seed, 1024, quota)?;
    writer.write(&encode(record))?;
    writer.finish()?;
    sync_file(&draft)?;
    quota.rename(&draft, path)?;
    sync_name(path)
}

/// The record that [`save`] wrote, or `None` if there is no file.
pub fn load<T: DeserializeOwned>(path: &Path, seed: u32) -> Result<Option<T>> {
    if !path.try_exists().map_err(|error| Halt::io(path, error))? {
        return Ok(None);
    }
    let mut reader = FrameReader::open(path, seed, 1024)?;
    let record = postcard::from_bytes(reader.read()?);
    record.map(Some).map_err(|_| reader.damaged("its record cannot be read"))
}

/// Whether the file at `path` begins as ours do, as far as it goes.
pub fn has_signature(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(SIGNATURE.len() as u64).read_to_end(&mut start);
    path.symlink_metadata().is_ok_and(|file| file.is_file())
        && File::open(path).and_then(read).is_ok()
        && SIGNATURE.starts_with(&start)
}

/// Waits until the bytes of a file are on the disk.
pub fn sync_file(path: &Path) -> Result<()> {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.sync_all()).map_err(|error| Halt::io(path, error))
}

/// Waits until the name of a file is on the disk. Only Unix lets a folder be synced.
pub fn sync_name(path: &Path) -> Result<()> {
    let Some(folder) = path.parent().filter(|_| cfg!(unix)) else { return Ok(()) };
    File::open(folder).and_then(|file| file.sync_all()).map_err(|error| Halt::io(folder, error))
}
