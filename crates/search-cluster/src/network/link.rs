//! A connection that timely can use without hanging or panicking when the peer is lost.
//!
//! timely's bytes travel in chunks, each after its length. An empty chunk is a heartbeat, so silence
//! means that the peer is frozen or cut off. A loss is reported to the workers, and timely sees only
//! whole messages followed by its own mark of a proper end.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use crate::halt::{Departure, FirstHalt, Halt};

/// A quarter of the shortest timeout.
const HEARTBEAT: Duration = Duration::from_millis(250);

const LONGEST_CHUNK: usize = 1 << 20;

/// The header with which timely ends a stream.
const END: MessageHeader =
    MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };

struct Connection {
    stream: TcpStream,
    /// Keeps heartbeats out of the middle of a chunk.
    writing: Mutex<()>,
    rank: usize,
    timeout: Duration,
    halt: Arc<FirstHalt>,
}

impl Connection {
    fn send(&self, chunk: &[u8]) -> io::Result<()> {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let length = (chunk.len() as u32).to_le_bytes();
        (&self.stream).write_all(&[&length, chunk].concat())
    }

    /// Adds the next chunk to `bytes`.
    fn receive(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let mut length = [0; 4];
        (&self.stream).read_exact(&mut length)?;
        let length = u64::from(u32::from_le_bytes(length));
        if length > LONGEST_CHUNK as u64 {
            return Err(ErrorKind::InvalidData.into());
        }
        match (&self.stream).take(length).read_to_end(bytes)? as u64 == length {
            true => Ok(()),
            false => Err(ErrorKind::UnexpectedEof.into()),
        }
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
        stream: TcpStream,
        rank: usize,
        timeout: Duration,
        halt: Arc<FirstHalt>,
    ) -> io::Result<Self> {
        stream.set_read_timeout(Some(timeout))?;
        let connection =
            Arc::new(Connection { stream, writing: Mutex::new(()), rank, timeout, halt });
        let weak = Arc::downgrade(&connection);
        thread::Builder::new().spawn(move || {
            while weak.upgrade().is_some_and(|connection| connection.send(&[]).is_ok()) {
                thread::sleep(HEARTBEAT);
            }
        })?;
        Ok(Self::over(connection))
    }

    fn over(connection: Arc<Connection>) -> Self {
        Self { connection, received: Vec::new(), whole: 0, read: 0, has_ended: false }
    }

    /// Waits for at least one whole message.
    fn fill(&mut self) -> io::Result<()> {
        self.received.drain(..self.read);
        (self.whole, self.read) = (0, 0);
        while self.whole == 0 {
            self.connection.receive(&mut self.received)?;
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
            _ = self.connection.stream.shutdown(Shutdown::Both);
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
        let chunk = &bytes[..bytes.len().min(LONGEST_CHUNK)];
        _ = self.connection.send(chunk);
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
        _ = self.connection.stream.shutdown(how);
        Ok(())
    }
}
