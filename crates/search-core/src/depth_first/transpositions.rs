//! A transposition table: some of the states that a depth-first search has expanded, and at what cost.
//!
//! A node is pruned only where a way as good has been seen, so forgetting an entry costs only time.

use std::cmp::Reverse;

use crate::depth_first::path::CurrentPath;
use crate::depth_first::rules::Pending;
use crate::memory::account::{Host, Memory};
use crate::memory::defaults::impl_default;
use crate::memory::owned::Owned;
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::hash::hash_of;
use crate::search::monitor::Monitor;
use crate::tuning::{FRONT_BUCKETS, TRANSPOSITIONS};
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::options::{AnyOptions, Dominance};
use crate::vocabulary::stats::StopReason;

const WAYS: usize = TRANSPOSITIONS.0;

pub struct Transpositions<T, M> {
    entries: Vec<Option<Entry<T, M>>>,
    /// The most entries, which is 0 if there is no table, and the number that it is to have now.
    pub capacity: usize,
    size: usize,
    used: usize,
    owned: Owned,
    /// The iteration of a deepening search.
    pub iteration: u32,
    has_histories: bool,
    /// Whether free moves have led back to an earlier state of the path.
    pub has_free_cycles: bool,
}

/// What is lost by overwriting a place, least first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Worth {
    Beaten,
    Empty,
    AtDepth(Reverse<u32>),
}

struct Entry<T, M> {
    node: Pending<T, M>,
    tag: u32,
    /// The iteration in which all that lies below it is searched, if a tie can rely on that.
    covers: Option<u32>,
}

impl_default!([T, M] Transpositions<T, M> {
    entries capacity size used owned iteration has_histories has_free_cycles
});

impl<T, M> Reusable for Transpositions<T, M> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.entries);
    }
}

impl<T: State, M: Cost> Transpositions<T, M> {
    /// Starts small and grows fourfold when half full, so that a small search pays little for a large
    /// table. The entries are dropped then. It stays as it is if the byte limit has no room.
    #[inline]
    pub fn prepare(&mut self, host: &mut impl Host) -> Result<(), Interrupt> {
        if self.size < self.capacity && 2 * self.used >= self.size {
            let size = (4 * self.size).max(TRANSPOSITIONS.1).min(self.capacity);
            let is_affordable = size.saturating_mul(size_of::<Option<Entry<T, M>>>())
                <= host.memory().available() / 2;
            if is_affordable && host.memory().resize(&mut self.entries, size).is_ok() {
                self.clear(host.memory());
                self.size = size;
            } else {
                self.capacity = self.size;
            }
        }
        while self.entries.len() < self.size {
            let step = host.tuning().step;
            self.entries.resize_with(self.size.min(self.entries.len() + 8 * step), || None);
            host.handle(step)?;
        }
        Ok(())
    }

    fn clear(&mut self, memory: &mut Memory) {
        self.entries.clear();
        self.owned.remove(std::mem::take(&mut self.used), memory);
    }

    /// Says whether `node`, which follows `path`, is worth expanding, and remembers it if so.
    #[inline]
    pub fn admit<O: AnyOptions<T, M>>(
        &mut self,
        options: &O,
        node: &Pending<T, M>,
        path: &CurrentPath<T, M>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        let (rule, ways) = (options.dominance(), WAYS.min(self.size));
        let (mut hash, buckets) = (rule.hash_key(&node.state), self.size / ways.max(1));
        let (tag, mut victim) = (hash as u32, None);
        // A front that fills its bucket goes on in another.
        for _ in 0..buckets.min(if O::HAS_DOMINANCE { FRONT_BUCKETS } else { 1 }) {
            let first = ((u128::from(hash) * buckets as u128) >> 64) as usize * ways;
            let (mut has_key, mut is_full) = (false, true);
            victim = victim.filter(|&(worth, _)| worth == Worth::Beaten);
            for (at, entry) in (first..).zip(&self.entries[first..first + ways]) {
                let worth = match entry {
                    Some(old)
                        if old.tag == tag && rule.have_one_key(&old.node.state, &node.state) =>
                    {
                        let is_deep_enough =
                            old.node.depth <= node.depth || monitor.limits.depth == usize::MAX;
                        if is_deep_enough && self.prunes(options, old, node, path) {
                            return Ok(false);
                        }
                        has_key = true;
                        let is_beaten = O::OBJECTIVE.is_better(node.g, old.node.g)
                            || node.g == old.node.g && node.history == old.node.history;
                        match is_beaten && rule.is_as_good(&node.state, &old.node.state) {
                            true => Worth::Beaten,
                            false => Worth::AtDepth(Reverse(old.node.depth)),
                        }
                    }
                    Some(other) => Worth::AtDepth(Reverse(other.node.depth)),
                    None => Worth::Empty,
                };
                is_full &= entry.is_some();
                victim = victim.filter(|&(least, _)| least <= worth).or(Some((worth, at)));
            }
            if !(has_key && is_full) {
                break;
            }
            hash = hash_of(&hash);
        }
        // The search below a free move leaves out a return to the path, which with move pruning may be
        // the only way on.
        self.has_histories |= node.history != 0;
        let covers =
            (!self.has_histories || path.last_g() != Some(node.g)).then_some(self.iteration);
        let Some((_, at)) = victim else { return Ok(true) };
        let entry = Entry { node: node.clone(), tag, covers };
        if self.entries[at].is_none() {
            self.owned.add(&entry.node.state, &mut monitor.memory)?;
            self.used += 1;
        }
        self.entries[at] = Some(entry);
        Ok(true)
    }

    /// Whether an entry with the key of `node` makes it useless.
    #[inline]
    fn prunes<O: AnyOptions<T, M>>(
        &self,
        options: &O,
        Entry { node: old, covers, .. }: &Entry<T, M>,
        node: &Pending<T, M>,
        path: &CurrentPath<T, M>,
    ) -> bool {
        // A state on the path may be as good as this one only because it leads here, and so may one
        // whose search turned back at the path.
        let may_lead_here = || {
            O::HAS_DOMINANCE
                && (path.has_at(old.depth, &old.state)
                    || self.has_free_cycles && old.state != node.state)
        };
        // Move pruning may let only one of two equal ways go on.
        let covers_tie =
            || *covers == Some(self.iteration) && old.history == node.history && !may_lead_here();
        !O::OBJECTIVE.is_better(node.g, old.g)
            && options.dominance().is_as_good(&old.state, &node.state)
            && (old.g.clearly_exceeds(node.g) || node.g.clearly_exceeds(old.g) || covers_tie())
    }
}
