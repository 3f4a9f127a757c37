//! The folder of one process: locked while in use, and marked with its job.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::frames::{has_signature, load, save, sync_name};
use super::quota::Quota;
use crate::error::Error;
use crate::halt::{Halt, Result};
use crate::identity::{Identity, encode};

const JOB: &str = "job";
const LOCK: &str = "lock";
const DRAFT: &str = "job.new";

/// What the system itself may put in an empty folder.
const HARMLESS: [&str; 2] = ["lost+found", ".DS_Store"];

pub struct Folder {
    pub path: PathBuf,
    pub quota: Quota,
    /// The checksum of the job, from which those of its files start.
    pub seed: u32,
    /// The job and the rank to mark it with, if it is new.
    unmarked: Option<(Identity, usize)>,
    /// The system lets go of the lock when the process ends, however it ends.
    lock: File,
}

impl Folder {
    /// Locks the folder, if it is new, empty or this job's.
    pub fn open(path: &Path, job: &Identity, rank: usize, max_disk: u64) -> Result<Self> {
        let failed = |error| Halt::io(path, error);
        let path = &std::path::absolute(path).map_err(failed)?;
        if path.is_file() {
            return Err(refuse(path, "it is a file".into()));
        }
        fs::create_dir_all(path).map_err(failed)?;
        // No lock is made in a stranger's folder. But a run that started a moment ago may be filling
        // this one, and its lock is the first thing that it makes.
        if let Err(refusal) = is_marked(path, job, rank)
            && !has_lock(path)
        {
            return Err(refusal);
        }
        let lock =
            File::options().append(true).create(true).open(path.join(LOCK)).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse(path, "another process is using it".into()),
            TryLockError::Error(error) => failed(error),
        })?;
        let unmarked = (!is_marked(path, job, rank)?).then(|| (job.clone(), rank));
        let (quota, seed) = (Quota::new(max_disk), crc32fast::hash(&encode(job)));
        quota.count(&path.join(JOB));
        Ok(Self { path: path.clone(), quota, seed, unmarked, lock })
    }

    /// Marks a new folder as this job's. That waits for the peers, so that a process which they
    /// refuse can be put right and use the same folder.
    pub fn mark(&self) -> Result<()> {
        let Some(mark) = &self.unmarked else { return Ok(()) };
        save(&self.path.join(JOB), 0, mark, &self.quota)?;
        sync_name(&self.path)
    }
}

impl Drop for Folder {
    /// Closing the file is not enough while a child process that is being started shares it.
    fn drop(&mut self) {
        _ = self.lock.unlock();
    }
}

fn has_lock(path: &Path) -> bool {
    path.join(LOCK).symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}

/// Whether a folder that has no job may hold the file `name`.
fn is_harmless(path: &Path, name: &str) -> bool {
    match name {
        LOCK => has_lock(path),
        DRAFT => has_lock(path) && has_signature(&path.join(DRAFT)),
        _ => HARMLESS.contains(&name),
    }
}

/// True if the folder is this job's and false if it is free. Otherwise it is refused.
fn is_marked(path: &Path, job: &Identity, rank: usize) -> Result<bool> {
    let file = path.join(JOB);
    let is_ours = has_lock(path) || has_signature(&file);
    let mark = if is_ours { load::<(Identity, usize)>(&file, 0)? } else { None };
    let Some((theirs, their_rank)) = mark else {
        return match names(path)?.into_iter().find(|name| !is_harmless(path, name)) {
            Some(name) => {
                Err(refuse(path, format!("it holds {name:?} and no job; name a new or empty one")))
            }
            None => Ok(false),
        };
    };
    match job.difference(&theirs) {
        Some(difference) => Err(refuse(path, difference)),
        None if their_rank == rank => Ok(true),
        None => {
            Err(refuse(path, format!("it belongs to rank {their_rank}, and this is rank {rank}")))
        }
    }
}

fn refuse(path: &Path, reason: String) -> Halt {
    Error::Folder { path: path.into(), reason }.into()
}

/// The names of the files in a folder.
pub fn names(path: &Path) -> Result<Vec<String>> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let names = fs::read_dir(path).and_then(|all| all.map(|entry| entry.map(name)).collect());
    names.map_err(|error| Halt::io(path, error))
}
