//! Many queries on many threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::time::Instant;

use crate::tuning::threads::BATCH_ALONE;

/// Answers each of `queries` with `solve`, on the current rayon pool. Results keep the input's order.
///
/// Each thread makes one engine with `new_engine`, and reuses it.
///
/// ```
/// use search_core::{Bfs, par_batch, space_from_fn};
///
/// let calculator = space_from_fn(|&n: &u64, out| {
///     out.push("+1", n + 1);
///     out.push("×2", n * 2);
/// });
/// let moves = par_batch(&[2, 8, 9], Bfs::new, |bfs, &target| {
///     bfs.path(&calculator, 1, target).ok().flatten().map(|path| path.moves())
/// });
/// assert_eq!(moves, [Some(1), Some(3), Some(4)]);
/// ```
pub fn par_batch<Q: Sync, E, R: Send>(
    queries: &[Q],
    new_engine: impl Fn() -> E + Sync,
    solve: impl Fn(&mut E, &Q) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::with_capacity(queries.len());
    let _: ControlFlow<()> = par_stream(queries, new_engine, solve, |result| {
        results.push(result);
        ControlFlow::Continue(())
    });
    results
}

/// As [`par_batch`], handing the results to `deliver` as they come: in the input's order, on the
/// calling thread. If `deliver` breaks, or any call panics, the rest of the queries are left.
pub fn par_stream<Q: Sync, E, R: Send, B>(
    queries: &[Q],
    new_engine: impl Fn() -> E + Sync,
    solve: impl Fn(&mut E, &Q) -> R + Sync,
    mut deliver: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (began, mut engine, mut delivered) = (Instant::now(), new_engine(), 0);
    while delivered < queries.len()
        && (began.elapsed() < BATCH_ALONE || delivered + 1 == queries.len())
    {
        deliver(solve(&mut engine, &queries[delivered]))?;
        delivered += 1;
    }
    if delivered == queries.len() {
        return ControlFlow::Continue(());
    }

    let next = AtomicUsize::new(delivered);
    // Quick queries are claimed in ever longer runs, so that threads seldom touch the counter.
    let work = |engine: &mut E, run: &mut usize| {
        let (began, first) = (Instant::now(), next.fetch_add(*run, Relaxed));
        let claimed = queries
            .get(first..queries.len().min(first + *run))
            .filter(|claimed| !claimed.is_empty())?;
        let results: Vec<_> = claimed.iter().map(|query| solve(engine, query)).collect();
        *run = if began.elapsed() < BATCH_ALONE / 8 { (*run * 2).min(64) } else { 1 };
        Some((first, results))
    };
    let stop = || StopOnPanic { next: &next, end: queries.len() };
    let (sender, receiver) = channel();
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            let (sender, work, new_engine) = (sender.clone(), &work, &new_engine);
            scope.spawn(move |_| {
                let _stop = stop();
                let (mut engine, mut run) = (new_engine(), 1);
                while work(&mut engine, &mut run)
                    .is_some_and(|results| sender.send(results).is_ok())
                {}
            });
        }
        drop(sender);
        // Leaving drops the receiver, which is what stops the other threads.
        let (receiver, mut waiting, mut run) = (receiver, BTreeMap::new(), 1);
        while delivered < queries.len() {
            // Only a panic, which the scope passes on, loses a run.
            let Some((first, results)) =
                work(&mut engine, &mut run).or_else(|| receiver.recv().ok())
            else {
                break;
            };
            waiting.insert(first, results);
            waiting.extend(receiver.try_iter());
            while let Some(results) = waiting.remove(&delivered) {
                delivered += results.len();
                results.into_iter().try_for_each(&mut deliver)?;
            }
        }
        ControlFlow::Continue(())
    })
}

/// Claims all the remaining queries if its thread panics.
struct StopOnPanic<'a> {
    next: &'a AtomicUsize,
    end: usize,
}

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.next.fetch_max(self.end, Relaxed);
        }
    }
}
