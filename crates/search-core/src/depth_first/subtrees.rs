//! Sharing a depth-first search among threads.
//!
//! What waits on its stack is cut into subtrees, in the order in which one thread would meet them.
//! Threads take them in that order, and of equal paths the earliest subtree's wins. So the path is
//! the one that a single thread finds.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::depth_first::ida_star::Iteration;
use crate::depth_first::rules::Pending;
use crate::depth_first::search::DepthFirst;
use crate::search::monitor::{Monitor, Slice};
use crate::tuning::threads::{DEEPEST_SUBTREE, DEPTH_FIRST_ROUND};
use crate::vocabulary::State;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::objective::Objective;
use crate::vocabulary::space::StateSpace;

type Search<S> = DepthFirst<<S as StateSpace>::State, <S as StateSpace>::Cost>;

pub struct Job<F> {
    /// Searches on to the next path that it wants.
    pub descend: F,
    pub objective: Objective,
    /// Whether a path only becomes the incumbent, and does not end the search.
    pub improves: bool,
    /// The size of the transposition table, which the threads divide among them.
    pub table: usize,
}

/// A state, and the states and costs of the path that leads to it.
struct Subtree<T, M> {
    prefix: Vec<(T, M)>,
    root: Pending<T, M>,
}

/// A path, and the subtree in which it lies. The incumbent from before the split is in subtree 0.
struct Finding<T, M> {
    states: Vec<T>,
    cost: M,
    subtree: usize,
}

/// The alignment keeps neighbours out of a worker's cache lines.
#[repr(align(128))]
struct Worker<T, M> {
    search: DepthFirst<T, M>,
    monitor: Monitor,
    subtree: Option<usize>,
    best: Option<Finding<T, M>>,
    failure: Option<(usize, Interrupt)>,
}

impl<F> Job<F> {
    /// Finishes `search` in about `wanted` subtrees, and gives the best new path. After a stop, too,
    /// the search has the incumbent marked, and knows the best f of what is left.
    pub fn finish<S>(
        &self,
        search: &mut Search<S>,
        wanted: usize,
        monitor: &mut Monitor,
    ) -> Iteration<S>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync>,
        F: Fn(&mut Search<S>, &mut Monitor) -> Iteration<S> + Sync,
    {
        let threads = rayon::current_num_threads();
        let incumbent = search.bound.value.filter(|_| self.improves);
        let mut best = incumbent
            .map(|cost| search.marked().map(|states| Finding { states, cost, subtree: 0 }))
            .transpose()?;
        // The subtrees are not on the account, so a byte limit leaves room for few of them.
        let bytes = 16 * (DEEPEST_SUBTREE + search.path.longest()) * size_of::<S::State>().max(8);
        let wanted =
            wanted.clamp(16 * threads, 1024 * threads).min(monitor.memory.available() / bytes);
        let mut subtrees = Vec::new();
        search.table.capacity = 0;
        let mut ended = self.split::<S>(search, &mut subtrees, wanted, monitor);

        let new_worker = |_| {
            let mut worker = Worker {
                search: DepthFirst::default(),
                monitor: monitor.for_thread(),
                subtree: None,
                best: None,
                failure: None,
            };
            (worker.search.bound, worker.search.table.capacity) =
                (search.bound, self.table.div_ceil(threads));
            worker
        };
        let (mut workers, next) =
            (Vec::from_iter((0..threads).map(new_worker)), AtomicUsize::new(0));
        if ended.is_ok() {
            ended = rayon::scope(|_| {
                self.share_out::<S>(&subtrees, &next, &mut workers, &mut best, monitor)
            });
        }
        let untaken = subtrees.iter().skip(next.into_inner()).map(|subtree| &subtree.root);
        let waiting = untaken
            .chain(workers.iter().flat_map(|worker| &worker.search.stack.pending))
            .filter(|_| self.improves);
        let beyond = &mut search.stack.beyond;
        beyond.unfinished = self.objective.best(
            waiting.map(|node| self.objective.total(node.g, node.h)).chain([beyond.unfinished]),
        );
        let failure = workers
            .iter_mut()
            .filter_map(|worker| worker.failure.take())
            .min_by_key(|failure| failure.0);
        for mut worker in workers {
            monitor.memory.lend(&mut worker.monitor.memory, 0);
            search.absorb(worker.search, self.objective, monitor)?;
        }
        if let Some(best) = best.as_ref().filter(|_| self.improves) {
            search.retrace(best.states.iter().map(|state| (state, best.cost)), monitor)?;
            search.path.mark();
            search.bound.value = Some(best.cost);
        }
        ended?;
        match failure {
            Some((subtree, failure))
                if self.improves || best.as_ref().is_none_or(|best| subtree < best.subtree) =>
            {
                Err(failure)
            }
            _ => Ok(best.map(|best| (best.states, best.cost))),
        }
    }

    /// Expands the top of the search level by level, until it has about `wanted` subtrees.
    fn split<S: StateSpace>(
        &self,
        search: &mut Search<S>,
        subtrees: &mut Vec<Subtree<S::State, S::Cost>>,
        wanted: usize,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt>
    where
        F: Fn(&mut Search<S>, &mut Monitor) -> Iteration<S>,
    {
        let (bound, mut result) = (search.bound, Ok(()));
        subtrees.extend(search.take_subtrees());
        for _ in 0..DEEPEST_SUBTREE {
            let mut level = std::mem::take(subtrees).into_iter();
            while result.is_ok() && subtrees.len() + level.len() < wanted {
                let Some(subtree) = level.next() else { break };
                monitor.begin(Slice { expansions: 1, ..Slice::WHOLE });
                let step = search
                    .resume_at(&subtree, monitor)
                    .and_then(|()| (self.descend)(search, monitor));
                monitor.begin(Slice::WHOLE);
                search.bound = bound;
                match step {
                    Ok(None) => {}
                    Err(Interrupt::Pause) => subtrees.extend(search.take_subtrees()),
                    // A goal or an error counts only if no earlier subtree ends the search.
                    other => {
                        subtrees.push(subtree);
                        result = if let Err(stop @ Interrupt::Stop(_)) = other {
                            Err(stop)
                        } else {
                            Ok(())
                        };
                    }
                }
            }
            subtrees.extend(level);
        }
        search.stack.pending.clear();
        result
    }

    /// Runs rounds until every subtree before the first that ends the search is done.
    fn share_out<S>(
        &self,
        subtrees: &[Subtree<S::State, S::Cost>],
        next: &AtomicUsize,
        workers: &mut [Worker<S::State, S::Cost>],
        best: &mut Option<Finding<S::State, S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync>,
        F: Fn(&mut Search<S>, &mut Monitor) -> Iteration<S> + Sync,
    {
        let end = AtomicUsize::new(subtrees.len());
        let is_needed = |subtree: usize| subtree < end.load(Relaxed);
        while is_needed(next.load(Relaxed))
            || workers.iter().any(|worker| worker.subtree.is_some_and(is_needed))
        {
            monitor.grant(1)?;
            monitor.poll()?;
            let expansions =
                (monitor.limits.expansions - monitor.expanded).div_ceil(workers.len() as u64);
            let bytes = monitor.memory.available() / (2 * workers.len());
            for worker in workers.iter_mut() {
                monitor.memory.lend(&mut worker.monitor.memory, bytes);
                worker.monitor.begin(Slice {
                    time: Some(DEPTH_FIRST_ROUND),
                    expansions,
                    ..Slice::WHOLE
                });
            }
            workers
                .par_iter_mut()
                .with_max_len(1)
                .for_each(|worker| self.work::<S>(worker, subtrees, best.as_ref(), next, &end));
            for worker in workers.iter_mut() {
                monitor.memory.reclaim(&worker.monitor.memory);
                monitor.collect(&mut worker.monitor);
                let is_best = |new: &Finding<_, _>| {
                    best.as_ref().is_none_or(|old| {
                        if self.improves && new.cost != old.cost {
                            self.objective.is_better(new.cost, old.cost)
                        } else {
                            new.subtree < old.subtree
                        }
                    })
                };
                if let Some(new) = worker.best.take().filter(is_best) {
                    monitor.improve(new.cost.magnitude())?;
                    *best = Some(new);
                }
            }
        }
        Ok(())
    }

    /// Works through subtrees before `end` until the round is over.
    fn work<S: StateSpace>(
        &self,
        worker: &mut Worker<S::State, S::Cost>,
        subtrees: &[Subtree<S::State, S::Cost>],
        best: Option<&Finding<S::State, S::Cost>>,
        next: &AtomicUsize,
        end: &AtomicUsize,
    ) where
        F: Fn(&mut Search<S>, &mut Monitor) -> Iteration<S>,
    {
        let Worker { search, monitor, subtree, failure, .. } = worker;
        loop {
            let is_fresh = subtree.is_none();
            let at = *subtree.get_or_insert_with(|| next.fetch_add(1, Relaxed));
            let begun = match subtrees.get(at) {
                Some(fresh) if is_fresh => search
                    .resume_at(fresh, monitor)
                    .inspect_err(|_| search.stack.pending.push(fresh.root.clone())),
                _ => Ok(()),
            };
            if at >= end.load(Relaxed) {
                return;
            } else if let Some(best) = worker.best.as_ref().or(best).filter(|_| self.improves) {
                (search.bound.value, search.bound.admits_ties, search.lowest) =
                    (Some(best.cost), at < best.subtree, Some(S::Cost::ZERO));
            }
            match begun.and_then(|()| (self.descend)(search, monitor)) {
                Ok(None) => *subtree = None,
                Err(Interrupt::Pause) => return,
                Ok(Some((states, cost))) => {
                    worker.best = Some(Finding { states, cost, subtree: at });
                    end.fetch_min(if self.improves { usize::MAX } else { at }, Relaxed);
                }
                Err(interrupt) => {
                    *failure = Some((at, interrupt));
                    end.fetch_min(at, Relaxed);
                }
            }
        }
    }
}

impl<T: State, M: Cost> DepthFirst<T, M> {
    /// Empties the stack, the top first.
    fn take_subtrees(&mut self) -> impl Iterator<Item = Subtree<T, M>> {
        let path = &self.path;
        self.stack.pending.drain(..).rev().map(|root| {
            let prefix =
                path.steps()[..root.depth as usize].iter().map(|step| (step.state.clone(), step.g));
            Subtree { prefix: prefix.collect(), root }
        })
    }

    /// Makes a subtree's root the only state that waits.
    fn resume_at(
        &mut self,
        subtree: &Subtree<T, M>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.stack.pending.clear();
        self.retrace(subtree.prefix.iter().map(|(state, g)| (state, *g)), monitor)?;
        Ok(self.stack.push(subtree.root.clone(), &mut monitor.memory)?)
    }

    /// Takes over what another search left out, and its partial path if that is better.
    fn absorb(
        &mut self,
        other: Self,
        objective: Objective,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (beyond, more) = (&mut self.stack.beyond, other.stack.beyond);
        beyond.next_bound = more.next_bound.into_iter().fold(beyond.next_bound, least);
        beyond.unfinished = objective.best([beyond.unfinished, more.unfinished]);
        beyond.overflow = beyond.overflow.take().or(more.overflow);
        if other.lowest.is_some_and(|lowest| self.lowest.is_none_or(|known| lowest < known)) {
            self.retrace(other.path.marked().map(|state| (state, M::ZERO)), monitor)?;
            self.path.mark();
            self.lowest = other.lowest;
        }
        Ok(())
    }

    fn retrace<'a>(
        &mut self,
        path: impl Iterator<Item = (&'a T, M)>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt>
    where
        T: 'a,
    {
        self.path.truncate(0);
        for (depth, (state, g)) in path.enumerate() {
            if depth == self.path.longest() {
                monitor.store()?;
                self.path.lengthen(state, &mut monitor.memory)?;
            }
            // A state is on the path twice only if cycles are not looked for.
            match self.path.vacancy::<true>(state) {
                Ok(slot) => self.path.push::<true>(state.clone(), g, slot),
                Err(_) => self.path.push::<false>(state.clone(), g, 0),
            }
        }
        Ok(())
    }
}
