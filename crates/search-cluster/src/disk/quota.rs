//! The bytes in a job's folder, held to a limit.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use search_core::StopReason;

use crate::halt::{Halt, Result};

#[derive(Debug)]
pub struct Quota {
    used: AtomicU64,
    limit: u64,
    /// The system kills a process that writes a longer file.
    longest_file: u64,
}

impl Quota {
    pub fn new(limit: u64) -> Self {
        Self { used: AtomicU64::new(0), limit, longest_file: longest_file() }
    }

    /// Counts a file that is already there.
    pub fn count(&self, path: &Path) {
        self.used.fetch_add(size(path), Relaxed);
    }

    /// Counts `bytes` that are about to be written, and will bring their file to `length`.
    pub fn take(&self, bytes: usize, length: u64) -> Result<()> {
        if length > self.longest_file {
            return Err(Halt::Stop(StopReason::Disk));
        }
        let add = |used: u64| Some(used + bytes as u64).filter(|&sum| sum <= self.limit);
        let taken = self.used.fetch_update(Relaxed, Relaxed, add);
        taken.map(drop).map_err(|_| Halt::Stop(StopReason::Disk))
    }

    /// Deletes a file, if it is there.
    pub fn remove(&self, path: &Path) -> Result<()> {
        let bytes = size(path);
        match fs::remove_file(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(Halt::io(path, error)),
            _ => self.release(bytes),
        }
        Ok(())
    }

    /// Renames a file, in one step even if it replaces another.
    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        let replaced = size(to);
        fs::rename(from, to).map_err(|error| Halt::io(to, error))?;
        self.release(replaced);
        Ok(())
    }

    fn release(&self, bytes: u64) {
        _ = self.used.fetch_update(Relaxed, Relaxed, |used| Some(used.saturating_sub(bytes)));
    }
}

#[cfg(unix)]
fn longest_file() -> u64 {
    use nix::sys::resource::{Resource, getrlimit};
    #[allow(clippy::unnecessary_cast, reason = "the type differs between systems")]
    getrlimit(Resource::RLIMIT_FSIZE).map_or(u64::MAX, |(soft, _)| soft as u64)
}

#[cfg(not(unix))]
fn longest_file() -> u64 {
    u64::MAX
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}
