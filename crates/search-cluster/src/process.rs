//! One process's part in a job: it starts the workers, and watches the limits while they run.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use search_core::{Budget, Stats};
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};

use crate::bfs::{self, Ending, Shared};
use crate::exchange::Exchange;
use crate::halt::{FirstHalt, Halt, Result};
use crate::network::link::{Link, LinkHandle};

/// How often the clock and the cancel flag are read.
const TICK: Duration = Duration::from_millis(5);

/// How long a process that has halted waits for its peers to take their leave.
const GRACE: Duration = Duration::from_secs(1);

/// Runs the workers of the process of `rank`, which has a link to each other process.
/// The cause of a [`Halt::Known`] is in `halt`.
pub fn run(
    shared: &Shared,
    rank: usize,
    links: Vec<Option<Link>>,
    halt: &FirstHalt,
    budget: &mut Budget,
    note: &dyn Fn(&str),
) -> Result<Ending> {
    let cannot_start =
        |error| Halt::setup(format!("cannot start {} threads: {error}", shared.threads));
    thread::scope(|scope| {
        // timely panics if one of its workers never comes, so all threads exist before it starts.
        let (running, all_ended) = mpsc::channel::<()>();
        let (mut starters, mut workers) = (Vec::new(), Vec::new());
        for _ in 0..shared.threads {
            let ((starter, start), running) = (mpsc::channel(), running.clone());
            let worker = move || {
                let _running = running;
                start.recv().map_or(Ok(None), |builder| work(builder, shared, rank, halt))
            };
            workers.push(thread::Builder::new().spawn_scoped(scope, worker).map_err(cannot_start)?);
            starters.push(starter);
        }
        drop(running);

        let handles: Vec<_> = links.iter().flatten().map(Link::handle).collect();
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(shared.threads, hooks.refill.clone(), None);
        let (builders, network_threads) =
            initialize_networking_from_sockets(local, links, rank, shared.threads, hooks)
                .map_err(cannot_start)?;
        for (starter, builder) in starters.iter().zip(builders) {
            _ = starter.send(builder);
        }

        let mut charged = Stats::default();
        // A panic in the caller's callbacks must end the workers too.
        let watched = panic::catch_unwind(AssertUnwindSafe(|| {
            while all_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                charge(shared, budget, &mut charged, note);
                budget.poll().unwrap_or_else(|stop| halt.set(stop.into()));
            }
            await_peers(&handles, halt, budget, note);
        }));
        if watched.is_err() {
            halt.set(Halt::Known);
        }
        let endings: thread::Result<Vec<_>> =
            workers.into_iter().map(|worker| worker.join().flatten()).collect();
        handles.iter().for_each(|link| link.cut(&|_| {}));
        drop(network_threads);
        let endings = watched.and(endings).unwrap_or_else(|panic| panic::resume_unwind(panic));
        charge(shared, budget, &mut charged, note);
        endings.into_iter().next().flatten().ok_or(Halt::Known)
    })
}

/// Waits until each peer has said its last, or is lost. The limits hold for that too.
fn await_peers(links: &[LinkHandle], halt: &FirstHalt, budget: &mut Budget, note: &dyn Fn(&str)) {
    let mut halted = None;
    while links.iter().any(LinkHandle::is_open) {
        if halted.is_none() && (halt.check().is_err() || budget.poll().is_err()) {
            halted = Some(Instant::now());
        }
        if halted.is_some_and(|halted| halted.elapsed() > GRACE) {
            return links.iter().for_each(|link| link.cut(note));
        }
        thread::sleep(TICK);
    }
}

/// One worker's life. A panic in the space is caught, so that timely can close its links in order.
fn work(
    builder: TcpBuilder,
    shared: &Shared,
    rank: usize,
    halt: &FirstHalt,
) -> thread::Result<Option<Ending>> {
    let mut exchange = Exchange::new(Allocator::Tcp(builder.build()), halt);
    let (cause, ended) =
        match panic::catch_unwind(AssertUnwindSafe(|| bfs::run(shared, &mut exchange))) {
            Ok(Ok(ending)) => return Ok(Some(ending)),
            Ok(Err(cause)) => (cause, Ok(None)),
            Err(panic) => (Halt::Known, Err(panic)),
        };
    halt.set(cause);
    exchange.leave(halt.departure(rank));
    ended
}

/// Brings the budget, which has been `charged` so far, up to date with the workers' tally.
fn charge(shared: &Shared, budget: &mut Budget, charged: &mut Stats, note: &dyn Fn(&str)) {
    let (mut stats, depth, resumed) = {
        let mut tally = shared.tally();
        (tally.stats, tally.layers.len(), tally.resumed.take())
    };
    if let Some(depth) = resumed {
        note(&format!("resuming: the layers to depth {depth} are finished"));
    }
    let before = std::mem::replace(charged, stats);
    stats.expanded -= before.expanded;
    stats.generated -= before.generated;
    budget.charge(&stats);
    // Only for the reports: the workers hold the limit on depth themselves.
    _ = budget.descend(depth);
}
