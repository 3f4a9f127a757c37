//! The calls that start a job, or go on with it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use search_core::{Budget, Census, Limits, Outcome, OutcomeOf, Query, StateSpace, StopReason};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bfs::{Bounds, Ending, Found, Shared, Tally};
use crate::disk::folder::Folder;
use crate::error::Error;
use crate::halt::{FirstHalt, Halt, Result};
use crate::identity::{Identity, digest};
use crate::memory::Memory;
use crate::network::cluster::Cluster;
use crate::network::meeting::{Notes, meet};
use crate::packed::Packed;
use crate::packing::{name, pack_all, unpack};
use crate::problem::{Goal, Problem, Rules};
use crate::process;
use crate::replay::{exceed, replay};

const MOST_THREADS: usize = 1024;

/// A breadth-first search that keeps its layers in a folder, and goes on from those that are there.
///
/// States are stored through serde. Two states must have equal bytes exactly when they are equal:
/// one with a skipped field or a `HashSet` gives [`Error::Packing`].
///
/// Stored layers are tested against the space before they are used. Those of the first 500,000
/// states are made again, and a sample of each later one is expanded again. That work is not counted
/// as expansions. If the moves have changed, the folder is refused.
///
/// Under a symmetry the layers hold representatives: a census counts classes, and a path begins at
/// the caller's own start and ends in the target's class.
///
/// The [`Limits`] hold like this:
///
/// | limit | holds for |
/// |---|---|
/// | bytes | each process. A thread needs 512 KiB, and uses at most 256 MiB |
/// | depth | the job, with its earlier runs |
/// | states | the layers that all processes keep on disk, counted as each layer is finished |
/// | expansions | this run, in all processes together |
/// | time, cancelling | this run; one process stops them all |
#[derive(Clone)]
#[must_use]
pub struct Job {
    folder: PathBuf,
    name: String,
    threads: usize,
    max_disk: u64,
    cluster: Option<Cluster>,
    note: Notes,
}

impl Job {
    /// A job on one thread, whose files go in `folder`. That is made if it is missing.
    ///
    /// `name` says which space this is, with every setting that changes its moves. A folder or a
    /// peer with another name is refused, as is one with other starts.
    pub fn new(folder: impl Into<PathBuf>, name: impl Into<String>) -> Self {
        let (folder, name, note) = (folder.into(), name.into(), Arc::new(|_: &str| {}));
        Self { folder, name, threads: 1, max_disk: u64::MAX, cluster: None, note }
    }

    /// Runs this many workers, from 1 to 1,024. The number must be the same in every process and in
    /// every run of the job.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Keeps at most this many bytes in the folder. The job stops with [`StopReason::Disk`] when it
    /// needs more, as it does on a full disk, and can go on later.
    pub fn max_disk(self, bytes: u64) -> Self {
        Self { max_disk: bytes, ..self }
    }

    /// Shares the job with other processes. Each makes the same call with a folder of its own, and
    /// each gets the whole result.
    pub fn cluster(self, cluster: Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Calls `note` with a line for people when the job resumes, drops a stranger's connection, or
    /// is stopped by a peer.
    pub fn on_note(self, note: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { note: Arc::new(note), ..self }
    }

    /// Counts the states at each number of moves from `starts`, like [`search_core::census`].
    /// A limit keeps the finished layers.
    ///
    /// If the space [is undirected](StateSpace::is_undirected), only its last two layers stay on disk.
    pub fn census<S>(
        &self,
        space: &S,
        starts: impl IntoIterator<Item = S::State>,
        limits: Limits,
    ) -> Result<Census<S::State>, Error>
    where
        S: StateSpace<State: Serialize + DeserializeOwned> + Sync,
    {
        let (mut budget, mut tally) = (Budget::new(limits.clone()), Tally::default());
        let count = || {
            let starts = pack_all(space, &allowed(space, starts))?;
            let (space, is_undirected) =
                (&Rules { space, cost_too_much: &|_| false }, space.is_undirected());
            let problem = Problem { space, starts, is_undirected, goal: None, max_cost: None };
            self.run(&problem, &limits, &mut budget, &mut tally)
        };
        let stopped = self.settle(count())?.err();
        let deepest = self.settle(tally.deepest.iter().map(unpack).collect())?;
        Ok(Census::new(tally.layers, deepest.unwrap_or_default(), stopped, budget.stats()))
    }

    /// Finds a path with the fewest moves, like [`search_core::Bfs`].
    ///
    /// Every layer stays on disk, and a later search from the same starts reads them again, whatever
    /// its goal. A stop has no partial path. The path is called optimal only if all the moves that
    /// were met cost the same.
    pub fn search<S, G, H>(
        &self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Serialize + DeserializeOwned, Cost: Sync> + Sync,
        G: search_core::Goal<S::State> + Sync,
    {
        let (limits, max_cost) = (query.get_limits().clone(), query.cost_limit().copied());
        let (starts, targets) =
            (allowed(space, query.starts().to_vec()), query.listed_targets().map(<[_]>::to_vec));
        let (is_goal, mut budget) = (query.into_predicate(), Budget::new(limits.clone()));
        let is_goal = |state: &Packed| Ok(is_goal(&unpack(state)?));
        let cost_too_much = |costs: &[_]| max_cost.is_some_and(|max_cost| exceed(costs, max_cost));
        let find = || {
            let goal = match targets.map(|targets| allowed(space, targets)) {
                Some(targets) if targets.is_empty() => return Ok(None),
                Some(targets) => Goal::Targets(pack_all(space, &targets)?),
                None => Goal::Predicate(&is_goal),
            };
            let problem = Problem {
                space: &Rules { space, cost_too_much: &cost_too_much },
                starts: pack_all(space, &starts)?,
                is_undirected: space.is_undirected(),
                goal: Some(goal),
                max_cost: max_cost.map(|max_cost| name(&max_cost)),
            };
            let found = self.run(&problem, &limits, &mut budget, &mut Tally::default())?;
            let Some(Found { states, is_cheapest }) = found else { return Ok(None) };
            Ok(Some((replay(space, starts, &states, max_cost)?, is_cheapest)))
        };
        Ok(match self.settle(find())? {
            Ok(Some((path, is_cheapest))) => Outcome::found(path, is_cheapest, budget.stats()),
            Ok(None) => Outcome::unreachable(budget.stats()),
            Err(reason) => Outcome::stopped(reason, budget.stats()),
        })
    }

    /// Runs this process's part of the job.
    fn run(
        &self,
        problem: &Problem,
        limits: &Limits,
        budget: &mut Budget,
        tally: &mut Tally,
    ) -> Result<Option<Found>> {
        let (threads, cluster) = (self.threads, self.cluster.as_ref());
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Halt::setup(format!(
                "a job takes 1 to {MOST_THREADS} threads, not {threads}"
            )));
        }
        budget.poll()?;
        let (rank, processes) =
            cluster.map_or((0, 1), |cluster| (cluster.rank, cluster.hosts.len()));
        let most = |limit: Option<usize>| limit.map_or(u64::MAX, |limit| limit as u64);
        let expansions = limits.expansions().unwrap_or(u64::MAX);
        let bounds =
            Bounds { expansions, states: most(limits.states()), depth: most(limits.depth()) };
        let memory = Memory::divide(limits.bytes().unwrap_or(usize::MAX), threads, processes)?;
        let identity = Identity::new(&self.name, problem, processes, threads)?;
        let folder = &Folder::open(&self.folder, &identity, rank, self.max_disk)?;

        let halt = Arc::new(FirstHalt::default());
        let goal = digest(&(problem.goal.as_ref().map(Goal::targets), &problem.max_cost));
        let meeting =
            cluster.map(|cluster| meet(cluster, identity, goal, &halt, &self.note, budget));
        let (links, _listener) = meeting.transpose()?.unzip();
        let shared = Shared { problem, folder, threads, memory, bounds, tally: Default::default() };
        // The workers pass a failure here on to the peers.
        folder.mark().unwrap_or_else(|failure| halt.set(failure));
        let links = links.unwrap_or_else(|| vec![None]);
        let ending = process::run(&shared, rank, links, &halt, budget, &*self.note);
        *tally = std::mem::take(&mut shared.tally());
        match ending.map_err(|cause| halt.take_or(cause))? {
            Ending::Exhausted => Ok(None),
            Ending::Found(found) => Ok(Some(found)),
            Ending::Stopped(reason) => Err(Halt::Stop(reason)),
            Ending::Refused(error) => Err(error.into()),
        }
    }

    /// Separates the stops, which are results, from the errors.
    fn settle<T>(&self, result: Result<T>) -> Result<Result<T, StopReason>, Error> {
        let departure = match result {
            Ok(value) => return Ok(Ok(value)),
            Err(Halt::Stop(reason)) => return Ok(Err(reason)),
            Err(Halt::Fail(error)) => return Err(*error),
            Err(Halt::Peer(departure)) => departure,
            Err(Halt::Known) => unreachable!("only a panic halts without a cause"),
        };
        let (rank, stop) = (departure.rank, departure.stop());
        let address = self.cluster.as_ref().and_then(|cluster| cluster.hosts.get(rank));
        let address = address.cloned().unwrap_or_default();
        let error = Error::Peer { rank, address, reason: departure.reason };
        let Some(stop) = stop else { return Err(error) };
        (self.note)(&error.to_string());
        Ok(Err(stop))
    }
}

fn allowed<S: StateSpace>(space: &S, states: impl IntoIterator<Item = S::State>) -> Vec<S::State> {
    states.into_iter().filter(|state| space.allows(state)).collect()
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("folder", &self.folder)
            .field("name", &self.name)
            .field("threads", &self.threads)
            .field("cluster", &self.cluster)
            .finish_non_exhaustive()
    }
}
