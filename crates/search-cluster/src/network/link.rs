//! A connection that timely can use without hanging or panicking when the peer is lost.
//!
//! timely's bytes travel in the messages of a channel. An empty one is a heartbeat, so silence means
//! that the peer is frozen or cut off. A loss is reported to the workers, and timely sees only whole
//! messages of its own, followed by its mark of a proper end.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use super::channel::{Channel, LONGEST_MESSAGE};
use super::cluster::Cluster;
use crate::halt::{Departure, FirstHalt, Halt};

/// A quarter of the shortest timeout.
const HEARTBEAT: Duration = Duration::from_millis(250);

/// The header with which timely ends a stream.
const END: MessageHeader =
    MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };

struct Connection {
    channel: Channel,
    rank: usize,
    address: String,
    timeout: Duration,
    last_heard: Mutex<Instant>,
    halt: Arc<FirstHalt>,
}

impl Connection {
    fn last_heard(&self) -> MutexGuard<'_, Instant> {
        self.last_heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report_loss(&self, error: &io::Error) {
        let reason = match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("was lost: it has been silent for {:?}", self.timeout)
            }
            ErrorKind::UnexpectedEof => "was lost: its connection closed".into(),
            _ => format!("was lost: {error}"),
        };
        self.halt.set(Halt::Peer(Departure::new(self.rank, reason)));
    }
}

/// A hold on a link that timely has taken.
pub struct LinkHandle(Weak<Connection>);

impl LinkHandle {
    pub fn is_open(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// Stops waiting for the peer, and names it if it has gone silent.
    pub fn cut(&self, note: &dyn Fn(&str)) {
        let Some(connection) = self.0.upgrade() else { return };
        connection.channel.shut_down(Shutdown::Both);
        let (Connection { rank, address, .. }, silence) =
            (&*connection, connection.last_heard().elapsed());
        if silence > 3 * HEARTBEAT {
            note(&format!("rank {rank} at {address} has been silent for {silence:.1?}"));
        }
    }
}

pub struct Link {
    connection: Arc<Connection>,
    received: Vec<u8>,
    /// How many of those bytes are whole messages, and how many timely has read.
    whole: usize,
    read: usize,
    has_ended: bool,
}

impl Link {
    /// Starts the heartbeat towards the process of `rank`. It ends with the link.
    pub fn new(
        channel: Channel,
        rank: usize,
        cluster: &Cluster,
        halt: Arc<FirstHalt>,
    ) -> io::Result<Self> {
        let (address, timeout) = (cluster.hosts[rank].clone(), cluster.timeout);
        let last_heard = Mutex::new(Instant::now());
        let connection = Arc::new(Connection { channel, rank, address, timeout, last_heard, halt });
        let weak = Arc::downgrade(&connection);
        thread::Builder::new().spawn(move || {
            while weak.upgrade().is_some_and(|connection| connection.channel.send(&[]).is_ok()) {
                thread::sleep(HEARTBEAT);
            }
        })?;
        Ok(Self::over(connection))
    }

    pub fn handle(&self) -> LinkHandle {
        LinkHandle(Arc::downgrade(&self.connection))
    }

    fn over(connection: Arc<Connection>) -> Self {
        Self { connection, received: Vec::new(), whole: 0, read: 0, has_ended: false }
    }

    /// Waits for at least one whole message.
    fn fill(&mut self) -> io::Result<()> {
        self.received.drain(..self.read);
        (self.whole, self.read) = (0, 0);
        while self.whole == 0 {
            self.received.extend(self.connection.channel.receive(self.connection.timeout)?);
            *self.connection.last_heard() = Instant::now();
            while let Some(header) = MessageHeader::try_read(&self.received[self.whole..]) {
                self.whole += header.required_bytes();
                self.has_ended |= header.length == 0;
            }
        }
        Ok(())
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read == self.whole
            && let Err(error) = self.fill()
        {
            if self.has_ended {
                return Ok(0);
            }
            self.connection.report_loss(&error);
            // This also frees a thread that is stuck writing to a frozen peer.
            self.connection.channel.shut_down(Shutdown::Both);
            self.received.clear();
            END.write_to(&mut self.received)?;
            (self.whole, self.has_ended) = (self.received.len(), true);
        }
        let count = (&self.received[self.read..self.whole]).read(buffer)?;
        self.read += count;
        Ok(count)
    }
}

impl Write for Link {
    /// It never fails: if the connection is broken, the reading side finds out too.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(LONGEST_MESSAGE)];
        _ = self.connection.channel.send(chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::over(Arc::clone(&self.connection)))
    }

    /// timely only asks for blocking, which a link always is.
    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.connection.channel.shut_down(how);
        Ok(())
    }
}
