//! A transposition table: some of the states that a depth-first search has expanded, and at what cost.
//!
//! A node is pruned only where a way as good has been seen, so forgetting an entry costs only time.

use crate::depth_first::path::CurrentPath;
use crate::depth_first::rules::Pending;
use crate::memory::account::{Host, Memory};
use crate::memory::owned::Owned;
use crate::memory::pool::{Exchange, Reusable};
use crate::tuning::TRANSPOSITIONS;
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
}

struct Entry<T, M> {
    node: Pending<T, M>,
    tag: u32,
    /// The iteration in which all that lies below it is searched, if a tie can rely on that.
    covers: Option<u32>,
}

impl<T, M> Default for Transpositions<T, M> {
    fn default() -> Self {
        let (entries, capacity, size, used, owned, iteration, has_histories) = Default::default();
        Self { entries, capacity, size, used, owned, iteration, has_histories }
    }
}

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
        memory: &mut Memory,
    ) -> Result<bool, StopReason> {
        let (rule, objective, ways) = (options.dominance(), O::OBJECTIVE, WAYS.min(self.size));
        let hash = rule.hash_key(&node.state);
        let (first, tag) = (
            ((u128::from(hash) * (self.size / ways.max(1)) as u128) >> 64) as usize * ways,
            hash as u32,
        );
        let bucket = &mut self.entries[first..first + ways];
        // An empty place is the best to take, then one whose entry this node beats, then the deepest.
        let mut victim = None;
        for (at, entry) in bucket.iter().enumerate() {
            let mut worth =
                entry.as_ref().map_or(-1, |entry| i64::from(u32::MAX - entry.node.depth));
            if let Some(Entry { node: old, covers, .. }) =
                entry.as_ref().filter(|entry| entry.tag == tag)
                && rule.have_one_key(&old.state, &node.state)
            {
                if !objective.is_better(node.g, old.g) && rule.is_as_good(&old.state, &node.state) {
                    // Move pruning may let only one of two equal ways go on. And a state on the path
                    // may be as good as this one only because it leads here.
                    let is_covered = *covers == Some(self.iteration)
                        && old.history == node.history
                        && !(O::HAS_DOMINANCE && path.has_at(old.depth, &old.state));
                    if is_covered || old.g.clearly_exceeds(node.g) || node.g.clearly_exceeds(old.g)
                    {
                        return Ok(false);
                    }
                }
                let is_beaten = objective.is_better(node.g, old.g)
                    || node.g == old.g && node.history == old.history;
                if is_beaten && rule.is_as_good(&node.state, &old.state) {
                    worth = -2;
                }
            }
            victim = victim.filter(|&(_, least)| least <= worth).or(Some((at, worth)));
        }
        // The search below a free move leaves out a return to the path, which with move pruning may be
        // the only way on.
        self.has_histories |= node.history != 0;
        let covers =
            (!self.has_histories || path.last_g() != Some(node.g)).then_some(self.iteration);
        let Some((at, _)) = victim else { return Ok(true) };
        if bucket[at].replace(Entry { node: node.clone(), tag, covers }).is_none() {
            self.used += 1;
            self.owned.add(&node.state, memory)?;
        }
        Ok(true)
    }
}
