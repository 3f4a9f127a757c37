//! The folder of one process: locked while in use, and marked with its job.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::frames::{load, save, sync_name};
use super::quota::Quota;
use crate::error::Error;
use crate::halt::{Halt, Result};
use crate::identity::{Identity, encode};

const JOB: &str = "job";
const LOCK: &str = "lock";

/// What a folder can hold before it has a job: our own first files, and the file system's.
const HARMLESS: [&str; 4] = [LOCK, "job.new", "lost+found", ".DS_Store"];

pub struct Folder {
    pub path: PathBuf,
    pub quota: Quota,
    /// The checksum of the job, from which those of its files start.
    pub seed: u32,
    /// The job and the rank to mark it with, if it is new.
    unmarked: Option<(Identity, usize)>,
    /// The system lets go of the lock when the process ends, however it ends.
    _lock: File,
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
        // Once before the lock's file is made in what may be a stranger's folder, and once under it.
        is_marked(path, job, rank)?;
        let lock =
            File::options().append(true).create(true).open(path.join(LOCK)).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse(path, "another process is using it".into()),
            TryLockError::Error(error) => failed(error),
        })?;
        let unmarked = (!is_marked(path, job, rank)?).then(|| (job.clone(), rank));
        let (quota, seed) = (Quota::new(max_disk), crc32fast::hash(&encode(job)));
        quota.count(&path.join(JOB));
        Ok(Self { path: path.clone(), quota, seed, unmarked, _lock: lock })
    }

    /// Marks a new folder as this job's. That waits for the peers, so that a process which they
    /// refuse can be put right and use the same folder.
    pub fn mark(&self) -> Result<()> {
        let Some(mark) = &self.unmarked else { return Ok(()) };
        save(&self.path.join(JOB), 0, mark, &self.quota)?;
        sync_name(&self.path)
    }
}

/// True if the folder is this job's and false if it is free. Otherwise it is refused.
fn is_marked(path: &Path, job: &Identity, rank: usize) -> Result<bool> {
    let Some((theirs, their_rank)) = load::<(Identity, usize)>(&path.join(JOB), 0)? else {
        let is_foreign = |name: &String| !HARMLESS.contains(&name.as_str());
        return match names(path)?.into_iter().find(is_foreign) {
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
