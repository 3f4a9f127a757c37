//! How many states lie at each distance.

use std::borrow::Cow;

use super::layers::next_layer;
use crate::analysis::two_bits::TwoBits;
use crate::bfs::tree::Tree;
use crate::search::monitor::Monitor;
use crate::tuning::CENSUS_GROUP;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::{Stats, StopReason};
use crate::vocabulary::visit::representative;

/// How many of the deepest states a census keeps.
const SAMPLES: usize = 16;

/// The number of states at each distance from the starts, made by [`census`].
#[derive(Clone, Debug)]
pub struct Census<T> {
    layers: Vec<u64>,
    deepest: Vec<T>,
    stopped: Option<StopReason>,
    stats: Stats,
}

impl<T> Census<T> {
    /// The result of a census of your own. Each argument is what the method of that name gives.
    pub fn new(
        layers: Vec<u64>,
        deepest: Vec<T>,
        stopped: Option<StopReason>,
        stats: Stats,
    ) -> Self {
        Self { layers, deepest, stopped, stats }
    }

    /// The size of each finished layer, starting with the starts.
    pub fn layers(&self) -> &[u64] {
        &self.layers
    }

    /// The states in those layers.
    pub fn total(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The depth of the last of them; 0 if there is none.
    pub fn depth(&self) -> usize {
        self.layers.len().saturating_sub(1)
    }

    /// Some states at that depth: all of them if they are no more than 16.
    pub fn deepest(&self) -> &[T] {
        &self.deepest
    }

    /// The limit that ended the census early, if one did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// The work done. `stored` counts the states that were told apart at once, however compactly.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Notes a finished layer, unless an earlier attempt got further.
    fn record(
        &mut self,
        depth: usize,
        size: usize,
        states: impl Iterator<Item = T>,
    ) -> Result<(), StopReason> {
        if depth == self.layers.len() {
            self.layers.try_reserve(1).map_err(|_| StopReason::OutOfMemory)?;
            self.layers.push(size as u64);
        }
        if depth + 1 == self.layers.len() {
            self.deepest.clear();
            self.deepest.extend(states.take(SAMPLES));
        }
        Ok(())
    }
}

/// Counts the states at each number of moves from `starts`. A limit keeps the finished layers.
/// Of a [`Symmetric`](crate::Symmetric) space it counts the classes.
///
/// It uses the leanest method that the space allows:
///
/// | the space has | memory |
/// |---|---|
/// | an index that [goes both ways](StateIndex::unrank), within the byte limit | two bits for each rank |
/// | [moves that can be undone](StateSpace::is_undirected) | the last three layers |
/// | neither | every state |
///
/// Before it takes two bits for each rank it tries a table a quarter of that size. If it outgrows
/// the table it starts again, and so does its count of expansions.
///
/// ```
/// use search_core::{Limits, census, space_from_fn};
///
/// let switches = space_from_fn(|&on: &usize, out| (0..4).for_each(|bit| out.push((), on ^ 1 << bit)));
/// let census = census(&switches, [0], Limits::none())?;
/// assert_eq!(census.layers(), [1, 4, 6, 4, 1]);
/// assert_eq!(census.deepest(), [0b1111]);
/// # Ok::<(), search_core::Error>(())
/// ```
pub fn census<S: StateSpace>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    limits: Limits,
) -> Result<Census<S::State>, Error> {
    take_census(
        space,
        starts,
        limits,
        |tree, monitor| tree.grow(space, &|_| false, monitor),
        |_, _, _| Ok(None),
    )
}

/// `grow` expands some of a tree's layer. `share` may expand an array's whole layer of a given
/// size, and then returns the size of the next.
pub fn take_census<S: StateSpace>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    limits: Limits,
    grow: impl FnMut(&mut Tree<S::State, S::Cost>, &mut Monitor) -> Result<(), Interrupt>,
    share: impl Fn(&TwoBits, usize, &mut Monitor) -> Result<Option<usize>, Interrupt>,
) -> Result<Census<S::State>, Error> {
    let starts = starts.into_iter().filter(|start| space.allows(start));
    let starts: Vec<_> =
        starts.map(|start| representative(space, Cow::Owned(start)).into_owned()).collect();
    let census =
        Census { layers: Vec::new(), deepest: Vec::new(), stopped: None, stats: Stats::default() };
    let mut job =
        Job { space, starts: &starts, grow, share, census, monitor: Monitor::running(limits) };
    job.census.stopped = match job.by_leanest_method() {
        Ok(()) => None,
        Err(Interrupt::Stop(reason)) => Some(reason),
        Err(interrupt) => return Err(job.monitor.error(interrupt)),
    };
    Ok(Census { stats: job.monitor.stats(), ..job.census })
}

struct Job<'a, S: StateSpace, G, W> {
    space: &'a S,
    starts: &'a [S::State],
    grow: G,
    share: W,
    census: Census<S::State>,
    monitor: Monitor,
}

impl<S: StateSpace, G, W> Job<'_, S, G, W>
where
    G: FnMut(&mut Tree<S::State, S::Cost>, &mut Monitor) -> Result<(), Interrupt>,
    W: Fn(&TwoBits, usize, &mut Monitor) -> Result<Option<usize>, Interrupt>,
{
    /// A shallow census, or one of a sparse index, is leaner in a table. So the table goes first,
    /// in a quarter of the array's memory; if that runs out, little work is lost.
    fn by_leanest_method(&mut self) -> Result<(), Interrupt> {
        let limit = self.monitor.limits.bytes;
        let index = self
            .space
            .state_index()
            .filter(|index| TwoBits::bytes_for(index.count()) <= limit - limit / 32);
        let Some(index) = index else { return self.in_table() };
        if !self.goes_both_ways(&index)? {
            return self.in_table();
        }
        self.monitor.memory.limit = TwoBits::bytes_for(index.count()) / 4;
        match self.in_table() {
            Err(Interrupt::Stop(
                StopReason::Bytes | StopReason::OutOfMemory | StopReason::OutOfIds,
            )) => self.monitor.start_over(),
            ended => return ended,
        }
        match TwoBits::new(index.count(), &mut self.monitor) {
            Ok(array) => self.in_two_bits(array, &index),
            Err(Interrupt::Stop(StopReason::OutOfMemory)) => self.in_table(),
            Err(interrupt) => Err(interrupt),
        }
    }

    /// Probes with the starts' own ranks, since an index may have holes.
    fn goes_both_ways(&self, index: &impl StateIndex<S::State>) -> Result<bool, Interrupt> {
        for start in self.starts {
            let rank = index.rank(start);
            if rank >= index.count() {
                return Err(Error::rank_out_of_range(start, rank, index.count()).into());
            }
            match index.unrank(rank) {
                None => return Ok(false),
                Some(state) if state != *start => {
                    return Err(Error::broken_index(rank, &[start, &state]).into());
                }
                Some(_) => {}
            }
        }
        Ok(!self.starts.is_empty())
    }

    fn in_table(&mut self) -> Result<(), Interrupt> {
        let mut tree = Tree::default();
        loop {
            next_layer(&mut tree, self.space, self.starts, &mut self.monitor, &mut self.grow)?;
            if tree.layer.is_empty() {
                return Ok(());
            }
            self.census.record(
                tree.depth,
                tree.layer.len(),
                tree.states(tree.layer.clone()).cloned(),
            )?;
        }
    }

    fn in_two_bits(
        &mut self,
        mut array: TwoBits,
        index: &impl StateIndex<S::State>,
    ) -> Result<(), Interrupt> {
        // A layer that fits this list is read from it, so that a long thin space does not pay for
        // a scan of the array at each depth.
        let (mut listed, mut next_listed) = (Vec::new(), Vec::new());
        self.monitor.memory.resize(&mut listed, array.words() / 128)?;
        self.monitor.memory.resize(&mut next_listed, array.words() / 128)?;
        let mut size = 0;
        for start in self.starts {
            size += usize::from(array.reach::<false>(index.rank(start)));
        }
        self.monitor.store_many(size)?;
        for depth in 0.. {
            if size == 0 {
                break;
            }
            array.next_layer();
            std::mem::swap(&mut listed, &mut next_listed);
            next_listed.clear();
            listed.sort_unstable();
            let (listed, scanned) = if listed.len() == size {
                (&listed[..], 0..0)
            } else {
                (&[][..], 0..array.words())
            };
            let layer = || listed.iter().copied().chain(array.layer(scanned.clone()));
            self.census.record(
                depth,
                size,
                layer().take(size).filter_map(|rank| index.unrank(rank)),
            )?;
            self.monitor.descend(depth + 1)?;
            size = match (self.share)(&array, size, &mut self.monitor)? {
                Some(size) => size,
                None => self.expand_layer(&array, index, layer().take(size), &mut next_listed)?,
            };
        }
        Ok(())
    }

    /// Expands `layer`, lists as much of the next as fits, and returns that one's size.
    fn expand_layer(
        &mut self,
        array: &TwoBits,
        index: &impl StateIndex<S::State>,
        layer: impl Iterator<Item = usize>,
        listed: &mut Vec<usize>,
    ) -> Result<usize, Interrupt> {
        let (mut layer, monitor) = (layer.peekable(), &mut self.monitor);
        let (mut group, mut ranks, mut size) = (Vec::with_capacity(CENSUS_GROUP), Vec::new(), 0);
        while layer.peek().is_some() {
            group.clear();
            group.extend(layer.by_ref().take(monitor.grant(CENSUS_GROUP)?));
            let is_listing = size <= listed.capacity();
            let reached =
                array.expand::<false, S>(self.space, index, &group, &mut ranks, is_listing)?;
            monitor.expanded += group.len() as u64;
            monitor.generated += reached.generated;
            monitor.store_many(reached.new)?;
            size += reached.new;
            if size <= listed.capacity() {
                listed.extend(&ranks);
            }
        }
        Ok(size)
    }
}
