//! How two processes compare their versions and jobs, once each knows that the other has the secret.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::channel::{Channel, Side};
use crate::identity::{Digest, Identity, encode};

/// The crate's version, and the number of the protocol within it.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");

/// The time for each step of an introduction.
const PATIENCE: Duration = Duration::from_secs(10);

/// What a listener says in place of its introduction, if it already has all its peers.
const BUSY: &[u8] = &[];

#[derive(Clone, Serialize, Deserialize)]
pub struct Introduction {
    pub job: Identity,
    pub goal: Digest,
    pub rank: usize,
}

pub enum Failure {
    /// The other side has another secret, version or job, so calling again is of no use.
    Mismatch(String),
    Other(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Other(match error.kind() {
            ErrorKind::UnexpectedEof => "it hung up".into(),
            ErrorKind::WouldBlock | ErrorKind::TimedOut => "it did not answer in time".into(),
            _ => error.to_string(),
        })
    }
}

/// The caller's side, towards the process that should have `rank`.
pub fn call(
    stream: TcpStream,
    secret: &[u8],
    own: &Introduction,
    rank: usize,
) -> Result<Channel, Failure> {
    let channel = open(stream, Side::Caller, secret)?;
    channel.send(&encode(&(VERSION, own, rank)))?;
    let theirs = channel.receive(PATIENCE)?;
    if theirs == BUSY {
        return Err(Failure::Other("it is still in an earlier run".into()));
    }
    match compare(own, &theirs)? {
        (found, _) if found == rank => Ok(channel),
        (found, _) => {
            Err(Failure::Mismatch(format!("it has rank {found}, so the lists of hosts differ")))
        }
    }
}

/// The listener's side. It also returns the caller's rank.
pub fn answer(
    stream: &TcpStream,
    secret: &[u8],
    own: &Introduction,
    is_busy: impl Fn() -> bool,
) -> Result<(usize, Channel), Failure> {
    let channel = open(stream.try_clone()?, Side::Listener, secret)?;
    let compared = compare(own, &channel.receive(PATIENCE)?);
    if compared.is_ok() && is_busy() {
        channel.send(BUSY)?;
        return Err(Failure::Other("the job has all its processes".into()));
    }
    channel.send(&encode(&(VERSION, own, own.rank)))?;
    match compared? {
        (rank, called) if called == own.rank && (called + 1..own.job.processes).contains(&rank) => {
            Ok((rank, channel))
        }
        (_, called) => {
            Err(Failure::Mismatch(format!("it called rank {called}, so the lists of hosts differ")))
        }
    }
}

fn open(stream: TcpStream, side: Side, secret: &[u8]) -> Result<Channel, Failure> {
    let channel = Channel::open(stream, side, secret, PATIENCE)?;
    channel.ok_or_else(|| Failure::Mismatch("it has another secret".into()))
}

/// The other side's rank and the rank that it takes the listener for, if it has the same job.
fn compare(own: &Introduction, theirs: &[u8]) -> Result<(usize, usize), Failure> {
    let unreadable = |_| Failure::Mismatch("it has another version".into());
    let (version, rest) = postcard::take_from_bytes::<&str>(theirs).map_err(unreadable)?;
    if version != VERSION {
        return Err(Failure::Mismatch(format!(
            "it has version {version:?}, and this is {VERSION:?}"
        )));
    }
    let (theirs, listener): (Introduction, usize) =
        postcard::from_bytes(rest).map_err(unreadable)?;
    match own.job.difference(&theirs.job) {
        Some(difference) => Err(Failure::Mismatch(difference)),
        None if own.goal != theirs.goal => Err(Failure::Mismatch("it has another goal".into())),
        None => Ok((theirs.rank, listener)),
    }
}
