//! How the processes find each other: each calls those of lower rank, and listens for the rest.
//!
//! Every call and every answer has a thread of its own, so that none can hold up another.

use std::collections::VecDeque;
use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use search_core::Budget;

use super::channel::Channel;
use super::cluster::Cluster;
use super::introduction::{self, Failure, Introduction};
use super::link::Link;
use crate::error::Error;
use crate::halt::{Departure, FirstHalt, Halt, Result};
use crate::identity::{Digest, Identity};

pub type Notes = Arc<dyn Fn(&str) + Send + Sync>;

/// The pause between two looks for a caller, and between two calls to a peer that is not yet there.
const PAUSE: Duration = Duration::from_millis(20);

/// The pause before calling again where something answered, but not as a peer would.
const LONG_PAUSE: Duration = Duration::from_secs(1);

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// The most callers that are answered at once. A further one displaces the slowest.
const MOST_CALLERS: usize = 128;

enum Event {
    Met(usize, Channel),
    /// A call to this rank failed.
    Failed(usize, Failure),
}

struct Meeting {
    cluster: Cluster,
    own: Introduction,
    note: Notes,
    events: mpsc::Sender<Event>,
    is_over: AtomicBool,
    is_closed: AtomicBool,
}

/// Keeps this process's address, and turns callers away, until it is dropped.
pub struct Listener {
    meeting: Arc<Meeting>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.meeting.is_over.store(true, Relaxed);
        self.meeting.is_closed.store(true, Relaxed);
        // The address must be free before the next job wants it.
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}

/// A link to each other process, by rank. The links report a lost peer to `halt`.
pub fn meet(
    cluster: &Cluster,
    job: Identity,
    goal: Digest,
    halt: &Arc<FirstHalt>,
    note: &Notes,
    budget: &mut Budget,
) -> Result<(Vec<Option<Link>>, Listener)> {
    let Cluster { hosts, rank: own_rank, timeout, .. } = cluster;
    let (sender, events) = mpsc::channel();
    let listener = start(Arc::new(Meeting {
        cluster: cluster.clone(),
        own: Introduction { job, goal, rank: *own_rank },
        note: Arc::clone(note),
        events: sender,
        is_over: AtomicBool::new(false),
        is_closed: AtomicBool::new(false),
    }))
    .map_err(|error| {
        Halt::setup(format!("rank {own_rank} cannot listen on {}: {error}", hosts[*own_rank]))
    })?;

    let deadline = Instant::now() + *timeout;
    let mut links: Vec<_> = hosts.iter().map(|_| None).collect();
    let mut last_failures = vec![String::new(); hosts.len()];
    while let Some(missing) =
        (0..hosts.len()).find(|&rank| rank != *own_rank && links[rank].is_none())
    {
        budget.poll().inspect_err(|_| {
            let (address, failure) = (&hosts[missing], &last_failures[missing]);
            note(&format!("rank {missing} at {address} has not come{failure}"));
        })?;
        if Instant::now() >= deadline {
            let reason = format!("did not come within {timeout:?}{}", last_failures[missing]);
            return Err(Halt::Peer(Departure::new(missing, reason)));
        }
        match events.recv_timeout(PAUSE) {
            // A second call from one rank means that it was started again, so the later one counts.
            Ok(Event::Met(rank, channel)) => {
                let link = Link::new(channel, rank, cluster, Arc::clone(halt));
                let failed = |error| {
                    Halt::setup(format!("cannot use the connection to rank {rank}: {error}"))
                };
                links[rank] = Some(link.map_err(failed)?);
            }
            Ok(Event::Failed(rank, Failure::Mismatch(reason))) => {
                return Err(Error::Refused { rank, address: hosts[rank].clone(), reason }.into());
            }
            Ok(Event::Failed(rank, Failure::Other(reason))) => {
                last_failures[rank] = format!(": {reason}")
            }
            Err(_) => {}
        }
    }
    listener.meeting.is_over.store(true, Relaxed);
    Ok((links, listener))
}

fn start(meeting: Arc<Meeting>) -> io::Result<Listener> {
    let socket = TcpListener::bind(&meeting.cluster.hosts[meeting.own.rank])?;
    socket.set_nonblocking(true)?;
    let thread = Some(meeting.spawn(move |meeting| meeting.listen(&socket))?);
    let listener = Listener { meeting, thread };
    for rank in 0..listener.meeting.own.rank {
        listener.meeting.spawn(move |meeting| meeting.call(rank))?;
    }
    Ok(listener)
}

impl Meeting {
    fn spawn(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>) + Send + 'static,
    ) -> io::Result<JoinHandle<()>> {
        let meeting = Arc::clone(self);
        thread::Builder::new().spawn(move || work(&meeting))
    }

    fn listen(self: &Arc<Self>, socket: &TcpListener) {
        let mut callers = VecDeque::<Weak<TcpStream>>::new();
        while !self.is_closed.load(Relaxed) {
            let Ok((stream, address)) = socket.accept() else {
                thread::park_timeout(PAUSE);
                continue;
            };
            callers.retain(|caller| caller.strong_count() > 0);
            if callers.len() == MOST_CALLERS
                && let Some(slowest) = callers.pop_front().and_then(|caller| caller.upgrade())
            {
                _ = slowest.shutdown(Shutdown::Both);
            }
            let stream = Arc::new(stream);
            callers.push_back(Arc::downgrade(&stream));
            // Without a thread the connection closes, and a peer calls again.
            _ = self.spawn(move |meeting| meeting.answer(&stream, address));
        }
        for caller in callers.iter().filter_map(Weak::upgrade) {
            _ = caller.shutdown(Shutdown::Both);
        }
    }

    fn answer(&self, stream: &TcpStream, address: SocketAddr) {
        let is_busy = || self.is_over.load(Relaxed);
        match introduction::answer(stream, &self.cluster.secret, &self.own, is_busy) {
            Ok((rank, channel)) => _ = self.events.send(Event::Met(rank, channel)),
            Err(Failure::Mismatch(reason) | Failure::Other(reason)) => {
                (self.note)(&format!("dropped a connection from {address}: {reason}"));
            }
        }
    }

    fn call(&self, rank: usize) {
        let address = &self.cluster.hosts[rank];
        while !self.is_over.load(Relaxed) {
            let (failure, pause) = match connect(address) {
                Err(error) => (error.into(), PAUSE),
                Ok(stream) => {
                    match introduction::call(stream, &self.cluster.secret, &self.own, rank) {
                        Ok(channel) => {
                            _ = self.events.send(Event::Met(rank, channel));
                            return;
                        }
                        Err(Failure::Other(reason)) => {
                            (self.note)(&format!("dropped the connection to {address}: {reason}"));
                            (Failure::Other(reason), LONG_PAUSE)
                        }
                        Err(mismatch) => (mismatch, LONG_PAUSE),
                    }
                }
            };
            _ = self.events.send(Event::Failed(rank, failure));
            thread::sleep(pause);
        }
    }
}

/// Connects to the first of a name's addresses that answers.
fn connect(address: &str) -> io::Result<TcpStream> {
    let mut connected = Err(io::ErrorKind::NotFound.into());
    for address in address.to_socket_addrs()? {
        connected = connected.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    }
    connected
}
