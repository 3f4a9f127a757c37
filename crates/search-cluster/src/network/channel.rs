//! Messages that only those who know the secret can read or write, by the Noise protocol.
//!
//! Each side sends a greeting, and then its part of the key exchange. After that a message is its
//! length and its bytes, each encrypted and authenticated under the next nonce. So none can be
//! changed, left out, repeated or moved unnoticed.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use snow::{Builder, StatelessTransportState};

const PROTOCOL: &str = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";
const GREETING: [u8; 8] = *b"ssNOISE1";

/// The bytes that authenticate a message.
const TAG: usize = 16;

/// The bytes of one side's part in the key exchange.
const KEY_MESSAGE: usize = 32 + TAG;

/// The bytes of an encrypted length.
const HEADER: usize = 2 + TAG;

pub const LONGEST_MESSAGE: usize = u16::MAX as usize - TAG;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Caller,
    Listener,
}

pub struct Channel {
    stream: TcpStream,
    keys: StatelessTransportState,
    /// The next nonce in each direction. Its lock keeps a message in one piece.
    sending: Mutex<u64>,
    receiving: Mutex<u64>,
}

impl Channel {
    /// Agrees on keys within `patience`. `None` if the other side has another secret.
    pub fn open(
        mut stream: TcpStream,
        side: Side,
        secret: &[u8],
        patience: Duration,
    ) -> io::Result<Option<Self>> {
        let key = Sha256::digest(secret).into();
        let builder = Builder::new(PROTOCOL.parse().map_err(io::Error::other)?).psk(0, &key);
        let noise = builder.and_then(|builder| match side {
            Side::Caller => builder.build_initiator(),
            Side::Listener => builder.build_responder(),
        });
        let mut noise = noise.map_err(io::Error::other)?;

        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.write_all(&GREETING)?;
        let (deadline, mut greeting) = (Instant::now() + patience, [0; GREETING.len()]);
        read_by(deadline, &stream, &mut greeting)?;
        if greeting != GREETING {
            return Err(io::Error::other("it is another kind of program, or another version"));
        }
        while !noise.is_handshake_finished() {
            let mut message = [0; KEY_MESSAGE];
            if noise.is_my_turn() {
                noise.write_message(&[], &mut message).map_err(io::Error::other)?;
                stream.write_all(&message)?;
                continue;
            }
            read_by(deadline, &stream, &mut message)?;
            if noise.read_message(&message, &mut []).is_err() {
                // A caller fails on this answer too, and gets nothing to try guesses against.
                _ = stream.write_all(&[0; KEY_MESSAGE]);
                return Ok(None);
            }
        }
        let keys = noise.into_stateless_transport_mode().map_err(io::Error::other)?;
        Ok(Some(Self { stream, keys, sending: Mutex::new(0), receiving: Mutex::new(0) }))
    }

    /// Sends at most [`LONGEST_MESSAGE`] bytes.
    pub fn send(&self, message: &[u8]) -> io::Result<()> {
        let mut nonce = self.sending.lock().unwrap_or_else(PoisonError::into_inner);
        let mut sealed = vec![0; HEADER + message.len() + TAG];
        let (header, body) = sealed.split_at_mut(HEADER);
        for (clear, sealed) in
            [(&(message.len() as u16).to_le_bytes()[..], header), (message, body)]
        {
            self.keys.write_message(*nonce, clear, sealed).map_err(io::Error::other)?;
            *nonce += 1;
        }
        (&self.stream).write_all(&sealed)
    }

    /// The next message, if all of it comes within `patience`.
    pub fn receive(&self, patience: Duration) -> io::Result<Vec<u8>> {
        let mut nonce = self.receiving.lock().unwrap_or_else(PoisonError::into_inner);
        let deadline = Instant::now() + patience;
        let mut read = |length: usize| -> io::Result<Vec<u8>> {
            let (mut sealed, mut clear) = (vec![0; length + TAG], vec![0; length]);
            read_by(deadline, &self.stream, &mut sealed)?;
            let opened = self.keys.read_message(*nonce, &sealed, &mut clear);
            opened.map_err(|_| io::Error::other("its data was changed on the way"))?;
            *nonce += 1;
            Ok(clear)
        };
        let header = read(2)?;
        read(u16::from_le_bytes([header[0], header[1]]).into())
    }

    /// This also frees the threads that wait to read or write.
    pub fn shut_down(&self, how: Shutdown) {
        _ = self.stream.shutdown(how);
    }
}

/// Fills `buffer` by the `deadline`, however slowly the bytes come.
fn read_by(deadline: Instant, mut stream: &TcpStream, mut buffer: &mut [u8]) -> io::Result<()> {
    while !buffer.is_empty() {
        // A process that was itself paused must still take what has arrived.
        let left = deadline.saturating_duration_since(Instant::now());
        stream.set_read_timeout(Some(left.max(Duration::from_micros(1))))?;
        match stream.read(buffer) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => buffer = &mut buffer[count..],
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
