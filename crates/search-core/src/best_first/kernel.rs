//! The best-first kernel, for states that are cheap to copy and searches that prune nothing.
//!
//! It lists a node's moves in a batch, and then relaxes them in room that was made beforehand. It
//! ends at a node that is a goal, meets a limit or breaks a rule. The plain loop then takes that
//! node, and expanding it twice does no harm.

use std::borrow::Cow;
use std::hint::{cold_path, select_unpredictable};

use crate::best_first::evaluator::Evaluator;
use crate::best_first::relax::{Expander, Move, SearchOf};
use crate::best_first::search::Parent;
use crate::memory::appender::Appender;
use crate::memory::hints::prefetch;
use crate::memory::pool::Block;
use crate::open_list::entry::Entry;
use crate::registry::cells::{Place, probe};
use crate::registry::layout::Codec;
use crate::registry::node::{Id, Node};
use crate::registry::table::Registry;
use crate::search::batch::is_small;
use crate::search::monitor::Monitor;
use crate::tuning::BATCH;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::index::{NoIndex, StateIndex};
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

/// A move in the batch, with the rank or the hash of its state.
struct Listed<S: StateSpace> {
    state: S::State,
    action: S::Action,
    g: S::Cost,
    key: u64,
    parent: Id,
    parent_estimate: S::Cost,
}

/// The kernel expands while there are fewer nodes than `until`, which leaves room for a full batch.
struct Run<S: StateSpace> {
    batch: Vec<Listed<S>>,
    capacity: usize,
    until: usize,
}

enum Fate<P, C> {
    Opened(Entry<P, C>),
    Dropped,
    Rare,
}

impl<S, E, G, H, O> Expander<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// Runs the kernel, unless the search is tiny, prunes, or has no room to spare.
    #[inline]
    pub fn run_kernel<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (before, tuning) = (search.registry.len(), monitor.limits.tuning);
        if before < tuning.first_nodes || search.pruning.is_on || search.most_moves > BATCH.0 {
            return Ok(());
        }
        let overlaps = Self::misses_cache(search, tuning)
            || !E::IS_BLIND && search.registry.misses_cache(tuning.cached_cells);
        let capacity = 2 * search.most_moves + if overlaps { BATCH.0 / 2 } else { 1 };
        let mut room = search.registry.make_room(capacity, &mut monitor.memory);
        if !E::IS_BLIND {
            room = room.min(search.estimates.make_room(capacity, &mut monitor.memory));
        }
        let room = room.min(before.saturating_add(monitor.states_left())).saturating_sub(capacity);
        let next_scan =
            if self.evaluator.orders_by_f() { usize::MAX } else { search.next_scan(monitor) };
        let (until, batch) = (
            room.min(search.registry.room).min(next_scan),
            monitor.memory.retype(&mut search.batch),
        );
        let (mut run, hashed) = (Run { batch, capacity, until }, None::<&NoIndex>);
        let result = match (search.registry.ranking(index)?, overlaps) {
            _ if before >= until || monitor.memory.resize(&mut run.batch, capacity).is_err() => {
                Ok(())
            }
            (Some(index), true) if E::IS_BLIND => {
                self.kernel::<L, true, true>(search, Some(index), &mut run, monitor)
            }
            (Some(index), _) => {
                self.kernel::<L, false, true>(search, Some(index), &mut run, monitor)
            }
            (None, true) => self.kernel::<L, true, false>(search, hashed, &mut run, monitor),
            (None, false) => self.kernel::<L, false, false>(search, hashed, &mut run, monitor),
        };
        search.batch = Block::from_vec(run.batch);
        monitor.stored += search.registry.len() - before;
        monitor.evaluated += if E::IS_BLIND { 0 } else { (search.registry.len() - before) as u64 };
        result
    }

    /// With `OVERLAPS`, the moves of the selected nodes wait together, so that their cache misses overlap.
    #[inline(never)]
    fn kernel<L: Codec<S::State>, const OVERLAPS: bool, const IS_RANKED: bool>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        Run { batch, capacity, until }: &mut Run<S>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let ranking = IS_RANKED.then(|| index.expect("a ranked registry has an index"));
        while search.registry.nodes.first.len() < *until {
            let mut is_due = false;
            let mut out = Appender::split(batch, *capacity).1;
            loop {
                let Some(parent) =
                    (if monitor.granted() > 0 { self.select(search, monitor)? } else { None })
                else {
                    is_due = true;
                    break;
                };
                let Some(generated) =
                    self.list::<L, OVERLAPS>(&search.registry, ranking, parent, &mut out)
                else {
                    monitor.memory.push(&mut search.selected, parent)?;
                    is_due = true;
                    break;
                };
                search.count_expansion(parent, generated, monitor);
                if !OVERLAPS || search.selected.is_empty() || out.items().len() >= BATCH.0 / 2 {
                    break;
                }
            }
            drop(out);
            for &Listed { key, .. } in batch.iter().filter(|_| OVERLAPS) {
                let Registry { cells, .. } = &search.registry;
                let id = match ranking {
                    Some(_) => cells.get(key as usize).map_or(0, |cell| cell.saturating_sub(1)),
                    None => search.registry.guess(key),
                };
                search.registry.prefetch_node(id);
                if !E::IS_BLIND {
                    prefetch(&search.estimates.first, id as usize);
                }
            }
            for listed in &*batch {
                match self.try_relax::<L, IS_RANKED>(search, listed, monitor) {
                    Fate::Opened(entry) => search.open.push(entry, monitor)?,
                    Fate::Dropped => {}
                    Fate::Rare => self.relax_rare(search, ranking, listed, monitor)?,
                }
            }
            batch.clear();
            if is_due {
                break;
            }
        }
        Ok(())
    }

    /// Lists the moves of `parent` that may be of use, and counts all. `None` if it is not for the kernel.
    #[inline(always)]
    fn list<L: Codec<S::State>, const OVERLAPS: bool>(
        &self,
        registry: &Registry<S::State, S::Cost, true, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        parent: Parent<S::Cost>,
        out: &mut Appender<'_, Listed<S>>,
    ) -> Option<u64> {
        let (cells, nodes) = (&registry.cells[..], &registry.nodes.first[..]);
        let state_of =
            |id: Id| L::as_state(L::stored(&registry.arena, 0, &nodes.get(id as usize)?.state));
        let from = state_of(parent.id).filter(|state| !self.problem.is_goal(state))?;
        // A guided search makes few moves that are known, but for the one back to the parent.
        let skips_back = OVERLAPS && !E::IS_BLIND && is_small::<S::State>();
        let back =
            if skips_back { nodes[parent.id as usize].parent().and_then(state_of) } else { None };
        let (mut generated, mut is_rare) = (0, false);
        let result = expand(
            self.space,
            from,
            &mut generated,
            #[inline(always)]
            |action, next, cost| {
                let state = next.into_owned();
                let key = Registry::<_, (), true, L>::key(
                    ranking,
                    L::form(&registry.arena, 0..0, &state),
                );
                let (g, is_back) = (parent.g.checked_add(cost), back == Some(&state));
                if OVERLAPS && ranking.is_some() {
                    prefetch(cells, key as usize);
                } else if OVERLAPS {
                    registry.prefetch_cell(select_unpredictable(is_back, 0, key));
                } else if ranking.is_some() && !cfg!(debug_assertions) {
                    let known = cells
                        .get(key as usize)
                        .and_then(|&cell| nodes.get((cell as usize).wrapping_sub(1)));
                    if known.zip(g).is_some_and(|(known, g)| g >= known.data) {
                        return Ok(());
                    }
                }
                let (Some(g), false) = (g, out.is_full()) else {
                    cold_path();
                    is_rare = true;
                    return Ok(());
                };
                out.push_if(
                    !is_back,
                    Listed {
                        state,
                        action,
                        g,
                        key,
                        parent: parent.id,
                        parent_estimate: parent.estimate,
                    },
                );
                Ok(())
            },
        );
        (!is_rare && result.is_ok()).then_some(generated)
    }

    /// `store`, for a move that breaks no rule and has room.
    #[inline(always)]
    fn try_relax<L: Codec<S::State>, const IS_RANKED: bool>(
        &self,
        search: &mut SearchOf<S, E, L>,
        &Listed { ref state, ref action, g, key, parent, parent_estimate }: &Listed<S>,
        monitor: &mut Monitor,
    ) -> Fate<E::Priority, S::Cost> {
        let Registry { nodes, cells, arena, .. } = &mut search.registry;
        let (nodes, estimates) = (&mut nodes.first, &mut search.estimates.first);
        let state_of = |id: usize| L::as_state(L::stored(arena, id, &nodes.get(id)?.state));
        let place = match IS_RANKED {
            true if key as usize >= cells.len() => return Fate::Rare,
            true => Place { cell: key as usize, mark: 0, taken: cells[key as usize] },
            false => probe(cells, key, |id| state_of(id) == Some(state)),
        };
        let (id, h, f) = if let Some(id) = place.id() {
            if cfg!(debug_assertions) && state_of(id as usize) != Some(state) {
                return Fate::Rare;
            }
            let node = &mut nodes[id as usize];
            if g >= node.data {
                return Fate::Dropped;
            }
            let h = if E::IS_BLIND { S::Cost::ZERO } else { estimates[id as usize] };
            let Some(f) = g.checked_add(h).filter(|_| E::REOPENS || !node.is_closed()) else {
                return Fate::Rare;
            };
            monitor.reopened += u64::from(node.is_closed());
            node.reopen(parent, g);
            (id, h, f)
        } else {
            let context = state_of(parent as usize).map_or(EstimateContext::NONE, |from| {
                after_move::<S>(from, parent_estimate, action)
            });
            let (estimate, id) = (self.evaluator.estimate(state, context), nodes.len() as Id);
            let rated = match estimate.map(|h| (h, g.checked_add(h))) {
                Some((h, Some(f))) if h.is_valid() => Some((h, f)),
                Some((h, _)) if !h.is_valid() || !is_infinite(h) => return Fate::Rare,
                _ => None,
            };
            let Some(mut node) = L::in_node(state.clone()).map(|state| Node::new(state, parent, g))
            else {
                return Fate::Rare;
            };
            if rated.is_none() {
                node.make_dead_end(id, S::Cost::ZERO);
            }
            place.fill(cells, id);
            nodes.push(node);
            if !E::IS_BLIND {
                estimates.push(rated.map_or(S::Cost::ZERO, |(h, _)| h));
            }
            let Some((h, f)) = rated else { return Fate::Dropped };
            if !E::IS_BLIND && search.nearest.is_none_or(|(lowest, _)| h < lowest) {
                cold_path();
                search.nearest = Some((h, id));
            }
            (id, h, f)
        };
        self.space.prefetch(state);
        Fate::Opened(Entry { priority: self.evaluator.priority(state, g, h, f), estimate: h, id })
    }

    /// Such a move stores no node: it overflows, breaks a rule, or is a greedy search's way to a closed one.
    #[cold]
    #[inline(never)]
    fn relax_rare<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        listed: &Listed<S>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let parent = Parent { id: listed.parent, g: listed.g, estimate: listed.parent_estimate };
        let step = Move::new(parent, Cow::Borrowed(&listed.state), S::Cost::ZERO);
        self.relax(search, ranking, Move { action: Some(&listed.action), ..step }, monitor)
            .map(drop)
    }
}
