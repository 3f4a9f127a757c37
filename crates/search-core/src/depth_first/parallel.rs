//! IDA* on many threads.
//!
//! An iteration is cut into subtrees, in the order in which one thread would meet them. Threads
//! take them in that order, and the first subtree with a goal decides, so the path is the same.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::depth_first::bound::Pending;
use crate::depth_first::ida_star::{IdaStar, Iteration, deepen};
use crate::depth_first::search::Deepening;
use crate::search::engine::{OutcomeOf, run_whole};
use crate::search::monitor::{Monitor, Slice};
use crate::tuning::threads::{DEEPEST_SUBTREE, IDA_ROUND};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::query::{Problem, Query};
use crate::vocabulary::space::StateSpace;

impl IdaStar {
    /// As [`search`](Self::search), on the current rayon pool once iterations are large enough to gain.
    ///
    /// It finds the same path. The limit on expansions may be passed by one for each thread, and
    /// that on states holds for each thread's own path.
    pub fn par_search<S, G, H>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        H: Guide<S> + Sync,
    {
        run_whole(self, space, query, |engine, search, problem, monitor| {
            let (job, mut last_size) = (Job { engine, space, problem }, 0);
            let heuristic = problem.guide.toward(space, problem.targets.as_slice());
            deepen(search, (space, &heuristic), problem, monitor, |search, monitor| {
                let before = monitor.expanded;
                let verdict = match last_size < monitor.limits.tuning.threaded_iteration
                    || rayon::current_num_threads() == 1
                {
                    true => job.descend(search, monitor),
                    false => job.iterate(search, last_size, monitor),
                };
                last_size = monitor.expanded - before;
                verdict
            })
        })
    }
}

struct Job<'a, S: StateSpace, G, H> {
    engine: &'a IdaStar,
    space: &'a S,
    problem: &'a Problem<S::State, S::Cost, G, H>,
}

/// A state, and the path that leads to it.
struct Subtree<S: StateSpace> {
    prefix: Vec<S::State>,
    root: Pending<S::State, S::Cost>,
}

/// The alignment keeps neighbours out of a worker's cache lines.
#[repr(align(128))]
struct Worker<T, C> {
    search: Deepening<T, C>,
    monitor: Monitor,
    subtree: Option<usize>,
    /// A subtree that ended the search, and how.
    ending: Option<(usize, Iteration<T>)>,
}

impl<S, G, H> Job<'_, S, G, H>
where
    S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
    G: Goal<S::State> + Sync,
    H: Guide<S> + Sync,
{
    fn descend(
        &self,
        search: &mut Deepening<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Iteration<S::State> {
        let Self { engine, space, problem } = *self;
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        engine.descend(search, (space, &heuristic), problem, monitor)
    }

    fn iterate(
        &self,
        search: &mut Deepening<S::State, S::Cost>,
        last_size: u64,
        monitor: &mut Monitor,
    ) -> Iteration<S::State> {
        let threads = rayon::current_num_threads();
        // The subtrees are not on the account, so a byte limit leaves room for few of them.
        let most = (monitor.memory.available()
            / (16 * DEEPEST_SUBTREE * size_of::<S::State>().max(8)))
        .min(1024 * threads);
        let subtrees =
            self.split(search, (last_size as usize / 256).max(16 * threads).min(most), monitor)?;
        let new_worker = |_| {
            let search = Deepening::within(search.bound);
            Worker { search, monitor: monitor.for_thread(), subtree: None, ending: None }
        };
        let mut workers: Vec<_> = (0..threads).map(new_worker).collect();
        let ended = rayon::scope(|_| self.share_out(&subtrees, &mut workers, monitor));

        let mut endings = Vec::new();
        for mut worker in workers {
            monitor.memory.lend(&mut worker.monitor.memory, 0);
            search.absorb(worker.search, monitor)?;
            endings.extend(worker.ending);
        }
        ended?;
        endings
            .into_iter()
            .min_by_key(|&(subtree, _)| subtree)
            .map_or(Ok(None), |(_, verdict)| verdict)
    }

    /// Expands the top of the iteration level by level, until it has about `wanted` subtrees.
    fn split(
        &self,
        search: &mut Deepening<S::State, S::Cost>,
        wanted: usize,
        monitor: &mut Monitor,
    ) -> Result<Vec<Subtree<S>>, Interrupt> {
        let mut subtrees: Vec<_> = search
            .pending
            .drain(..)
            .rev()
            .map(|root| Subtree { prefix: Vec::new(), root })
            .collect();
        for _ in 0..DEEPEST_SUBTREE {
            let mut level = std::mem::take(&mut subtrees).into_iter();
            while subtrees.len() + level.len() < wanted {
                let Some(subtree) = level.next() else { break };
                search.resume_at(&subtree.prefix, subtree.root.clone(), monitor)?;
                monitor.begin(Slice { expansions: 1, ..Slice::WHOLE });
                let step = self.descend(search, monitor);
                monitor.begin(Slice::WHOLE);
                match step {
                    Ok(None) => {}
                    Err(Interrupt::Pause) => {
                        let prefix: Vec<_> = search.path.states().cloned().collect();
                        subtrees.extend(
                            search
                                .pending
                                .drain(..)
                                .rev()
                                .map(|root| Subtree { prefix: prefix.clone(), root }),
                        );
                    }
                    Err(stop @ Interrupt::Stop(_)) => return Err(stop),
                    // A goal or an error counts only if no earlier subtree ends the search.
                    Ok(Some(_)) | Err(Interrupt::Fault(_)) => subtrees.push(subtree),
                }
            }
            subtrees.extend(level);
        }
        search.pending.clear();
        Ok(subtrees)
    }

    /// Runs rounds until every subtree before the first that ends the search is done.
    fn share_out(
        &self,
        subtrees: &[Subtree<S>],
        workers: &mut [Worker<S::State, S::Cost>],
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(subtrees.len()));
        loop {
            let is_needed = |subtree: usize| subtree < end.load(Relaxed);
            if !is_needed(next.load(Relaxed))
                && !workers.iter().any(|worker| worker.subtree.is_some_and(is_needed))
            {
                return Ok(());
            }
            monitor.grant(1)?;
            monitor.poll()?;
            let expansions =
                (monitor.limits.expansions - monitor.expanded).div_ceil(workers.len() as u64);
            let bytes = monitor.memory.available() / (2 * workers.len());
            for worker in workers.iter_mut() {
                monitor.memory.lend(&mut worker.monitor.memory, bytes);
                worker.monitor.begin(Slice { time: Some(IDA_ROUND), expansions, ..Slice::WHOLE });
            }
            workers
                .par_iter_mut()
                .with_max_len(1)
                .for_each(|worker| self.work(worker, subtrees, &next, &end));
            for worker in workers.iter_mut() {
                monitor.memory.reclaim(&worker.monitor.memory);
                monitor.collect(&mut worker.monitor);
            }
        }
    }

    /// Works through subtrees before `end` until the round is over.
    fn work(
        &self,
        worker: &mut Worker<S::State, S::Cost>,
        subtrees: &[Subtree<S>],
        next: &AtomicUsize,
        end: &AtomicUsize,
    ) {
        let Worker { search, monitor, subtree, ending } = worker;
        loop {
            let is_fresh = subtree.is_none();
            let at = *subtree.get_or_insert_with(|| next.fetch_add(1, Relaxed));
            if at >= end.load(Relaxed) {
                return;
            }
            let begun = if is_fresh {
                search.resume_at(&subtrees[at].prefix, subtrees[at].root.clone(), monitor)
            } else {
                Ok(())
            };
            match begun.and_then(|()| self.descend(search, monitor)) {
                Ok(None) => *subtree = None,
                Err(Interrupt::Pause) => return,
                verdict => {
                    end.fetch_min(at, Relaxed);
                    *ending = Some((at, verdict));
                }
            }
        }
    }
}
