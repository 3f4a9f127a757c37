//! What ends a worker early, and how the others learn of it.
//!
//! The files are safe against a crash at any moment, so workers need not agree on when to halt.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use search_core::StopReason;
use serde::{Deserialize, Serialize};

use crate::error::Error;

pub type Result<T, E = Halt> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Halt {
    Stop(StopReason),
    Fail(Box<Error>),
    /// Another process halted, or was lost.
    Peer(Departure),
    /// The cause is already in this process's [`FirstHalt`].
    Known,
}

impl Halt {
    /// A full disk is a stop, since the job can go on once there is room.
    pub fn io(path: &Path, source: io::Error) -> Self {
        match source.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Self::Stop(StopReason::Disk)
            }
            _ => Error::Io { path: path.into(), source }.into(),
        }
    }

    pub fn damaged(path: &Path, reason: &str) -> Self {
        Error::Damaged { path: path.into(), reason: reason.into() }.into()
    }

    pub fn setup(reason: String) -> Self {
        Error::Setup { reason }.into()
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error {
            Error::Search(search_core::Error::Stopped { reason, .. }) => Self::Stop(reason),
            error => Self::Fail(Box::new(error)),
        }
    }
}

impl From<search_core::Error> for Halt {
    fn from(error: search_core::Error) -> Self {
        Error::Search(error).into()
    }
}

/// The stops that one process can meet alone. Messages name them by their place here.
const LOCAL_STOPS: [StopReason; 5] = [
    StopReason::Time,
    StopReason::Cancelled,
    StopReason::Disk,
    StopReason::Bytes,
    StopReason::OutOfMemory,
];

/// Why the process of `rank` left the job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Departure {
    pub rank: usize,
    /// The rest of a sentence that starts with the process's name.
    pub reason: String,
    stop: Option<usize>,
}

impl Departure {
    pub fn new(rank: usize, reason: String) -> Self {
        Self { rank, reason, stop: None }
    }

    /// The limit that the process met, if that is why it left.
    pub fn stop(&self) -> Option<StopReason> {
        LOCAL_STOPS.get(self.stop?).copied()
    }
}

/// The first halt of any thread of this process. Later ones are only its effects.
#[derive(Debug, Default)]
pub struct FirstHalt {
    halt: Mutex<Option<Halt>>,
    /// Every worker looks often, and should not wait for the lock.
    is_set: AtomicBool,
}

impl FirstHalt {
    fn lock(&self) -> MutexGuard<'_, Option<Halt>> {
        self.halt.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set(&self, halt: Halt) {
        self.lock().get_or_insert(halt);
        self.is_set.store(true, Ordering::Release);
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set.load(Ordering::Acquire) { Err(Halt::Known) } else { Ok(()) }
    }

    /// The first halt, or `last` if there was none before it.
    pub fn take_or(&self, last: Halt) -> Halt {
        self.lock().take().unwrap_or(last)
    }

    /// What the process of `rank` tells the others. News of a third is passed on unchanged, so
    /// that every message names the process that left first.
    pub fn departure(&self, rank: usize) -> Departure {
        match &*self.lock() {
            Some(Halt::Peer(departure)) => departure.clone(),
            Some(Halt::Stop(reason)) => Departure {
                stop: LOCAL_STOPS.iter().position(|stop| stop == reason),
                ..Departure::new(rank, format!("stopped: {reason}"))
            },
            Some(Halt::Fail(error)) => Departure::new(rank, format!("failed: {error}")),
            Some(Halt::Known) | None => Departure::new(rank, "panicked".into()),
        }
    }
}
