//! How two processes prove that they know the secret, and compare their versions and jobs.
//!
//! Each sends a greeting and a random challenge. The caller then sends its introduction, signed by
//! HMAC-SHA-256 together with its greeting and both challenges. Only if that holds does the listener
//! answer in kind, so a stranger who calls learns nothing to try guesses against.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::identity::{Digest, Identity, encode};

/// They differ so that a message cannot be sent back as its own answer.
const CALLER: [u8; 8] = *b"ssCALLER";
const LISTENER: [u8; 8] = *b"ssLISTEN";

/// The crate's version, and the number of the protocol within it.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

/// The time for a whole handshake, however slowly its bytes come.
const PATIENCE: Duration = Duration::from_secs(10);

/// The listener's verdicts on a caller's proof.
const ACCEPTED: u8 = 0;
const WRONG_SECRET: u8 = 1;
const BUSY: u8 = 2;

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
    stream: &TcpStream,
    secret: &[u8],
    own: &Introduction,
    rank: usize,
) -> Result<(), Failure> {
    let mut handshake = Handshake::greet(stream, secret, CALLER, LISTENER)?;
    handshake.introduce(own, rank)?;
    match handshake.array()? {
        [ACCEPTED] => {}
        [WRONG_SECRET] => return Err(wrong_secret()),
        _ => return Err(Failure::Other("it is still in an earlier run".into())),
    }
    let theirs = handshake.hear()?.ok_or_else(wrong_secret)?;
    match compare(own, &theirs)? {
        (found, _) if found == rank => Ok(()),
        (found, _) => {
            Err(Failure::Mismatch(format!("it has rank {found}, so the lists of hosts differ")))
        }
    }
}

/// The listener's side. It returns the caller's rank.
pub fn answer(
    stream: &TcpStream,
    secret: &[u8],
    own: &Introduction,
    is_busy: impl Fn() -> bool,
) -> Result<usize, Failure> {
    let mut handshake = Handshake::greet(stream, secret, LISTENER, CALLER)?;
    let Some(theirs) = handshake.hear()? else {
        handshake.stream.write_all(&[WRONG_SECRET])?;
        return Err(wrong_secret());
    };
    let compared = compare(own, &theirs);
    if compared.is_ok() && is_busy() {
        handshake.stream.write_all(&[BUSY])?;
        return Err(Failure::Other("the job has all its processes".into()));
    }
    handshake.stream.write_all(&[ACCEPTED])?;
    handshake.introduce(own, own.rank)?;
    match compared? {
        (rank, called) if called == own.rank && (called + 1..own.job.processes).contains(&rank) => {
            Ok(rank)
        }
        (_, called) => {
            Err(Failure::Mismatch(format!("it called rank {called}, so the lists of hosts differ")))
        }
    }
}

fn wrong_secret() -> Failure {
    Failure::Mismatch("it has another secret".into())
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

struct Handshake<'a> {
    stream: &'a TcpStream,
    secret: &'a [u8],
    deadline: Instant,
    /// Each side's greeting and challenge.
    ours: Vec<u8>,
    theirs: Vec<u8>,
}

impl<'a> Handshake<'a> {
    fn greet(
        mut stream: &'a TcpStream,
        secret: &'a [u8],
        ours: [u8; 8],
        theirs: [u8; 8],
    ) -> Result<Self, Failure> {
        let mut challenge = [0; 32];
        getrandom::fill(&mut challenge).map_err(|error| Failure::Other(error.to_string()))?;
        let ours = [&ours[..], &challenge].concat();
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.write_all(&ours)?;
        let deadline = Instant::now() + PATIENCE;
        let mut handshake = Self { stream, secret, deadline, ours, theirs: theirs.into() };
        if handshake.array()? != theirs {
            return Err(Failure::Other("it is another kind of program".into()));
        }
        let challenge: [u8; 32] = handshake.array()?;
        handshake.theirs.extend(challenge);
        Ok(handshake)
    }

    fn introduce(&mut self, own: &Introduction, listener: usize) -> io::Result<()> {
        let message = encode(&(VERSION, own, listener));
        let signature = self.sign([&self.ours, &self.theirs, &message]).finalize().into_bytes();
        self.stream
            .write_all(&[&(message.len() as u16).to_le_bytes(), &message[..], &signature].concat())
    }

    /// The other side's introduction, unless its signature is wrong.
    fn hear(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut message = vec![0; u16::from_le_bytes(self.array()?).into()];
        self.read_exact(&mut message)?;
        let signature: Digest = self.array()?;
        let verdict = self.sign([&self.theirs, &self.ours, &message]).verify_slice(&signature);
        Ok(verdict.is_ok().then_some(message))
    }

    fn sign(&self, parts: [&[u8]; 3]) -> Hmac<Sha256> {
        let mac = Hmac::new_from_slice(self.secret).expect("HMAC takes a key of any length");
        parts.into_iter().fold(mac, Mac::chain_update)
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Handshake<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
