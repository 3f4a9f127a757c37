//! The best-first kernel, for states that are cheap to copy and searches that prune nothing.
//!
//! Room is made before each expansion, so a move needs no `Result` and no monitor. The kernel ends at
//! a node that is a goal, meets a limit or breaks a rule. The plain loop then takes that node, and
//! expanding it twice does no harm.

use std::borrow::Cow;
use std::hint::cold_path;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::expansion::Selected;
use crate::best_first::relax::{Expander, Move, SearchOf};
use crate::best_first::search::Parent;
use crate::memory::hints::prefetch;
use crate::memory::pool::Block;
use crate::open_list::entry::Entry;
use crate::registry::cells::{Place, probe};
use crate::registry::layout::Codec;
use crate::registry::node::{Id, Node};
use crate::registry::table::Registry;
use crate::search::batch::{is_small, push_unless};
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
        select: &mut impl FnMut(&mut SearchOf<S, E, L>, &mut Monitor) -> Selected<S>,
    ) -> Result<(), Interrupt> {
        let (before, tuning) = (search.registry.len(), monitor.limits.tuning);
        if before < tuning.first_nodes || search.pruning.is_on || search.most_moves > BATCH.0 as u64
        {
            return Ok(());
        }
        let in_batches = Self::misses_cache(search, tuning)
            || !E::IS_BLIND && search.registry.misses_cache(tuning.cached_cells);
        let headroom = 2 * search.most_moves as usize + if in_batches { BATCH.0 / 4 } else { 1 };
        let mut room = search
            .registry
            .make_room(headroom, &mut monitor.memory)
            .min(before.saturating_add(monitor.states_left()));
        if !E::IS_BLIND {
            room = room.min(search.estimates.make_room(headroom, &mut monitor.memory));
        }
        let next_scan =
            if self.evaluator.orders_by_f() { usize::MAX } else { search.next_scan(monitor) };
        let run = Run {
            headroom,
            until: room.saturating_sub(headroom).min(search.registry.room).min(next_scan),
        };
        let (mut batch, hashed) = (monitor.memory.retype(&mut search.batch), None::<&NoIndex>);
        let result = match (
            search.registry.ranking(index)?,
            in_batches && monitor.memory.resize(&mut batch, headroom).is_ok(),
        ) {
            _ if before >= run.until => Ok(()),
            (Some(index), true) if E::IS_BLIND => {
                self.kernel::<L, true, true>(search, Some(index), run, &mut batch, monitor, select)
            }
            (Some(index), _) => {
                self.kernel::<L, true, false>(search, Some(index), run, &mut batch, monitor, select)
            }
            (None, false) => {
                self.kernel::<L, false, false>(search, hashed, run, &mut batch, monitor, select)
            }
            (None, true) => {
                self.kernel::<L, false, true>(search, hashed, run, &mut batch, monitor, select)
            }
        };
        search.batch = Block::from_vec(batch);
        monitor.stored += search.registry.len() - before;
        if !E::IS_BLIND {
            monitor.evaluated += (search.registry.len() - before) as u64;
        }
        result
    }

    /// With `BATCHES`, the moves of the selected nodes wait together, so that their cache misses overlap.
    #[inline(never)]
    fn kernel<L: Codec<S::State>, const IS_RANKED: bool, const BATCHES: bool>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        run: Run,
        batch: &mut Vec<Listed<S>>,
        monitor: &mut Monitor,
        select: &mut impl FnMut(&mut SearchOf<S, E, L>, &mut Monitor) -> Selected<S>,
    ) -> Result<(), Interrupt> {
        let ranking =
            if IS_RANKED { Some(index.expect("a ranked registry has an index")) } else { None };
        while monitor.granted() > 0
            && search.registry.nodes.first.len() < run.until
            && let Some(parent) = select(search, monitor)?
        {
            let node = &search.registry.nodes.first[parent.id as usize];
            let state = L::as_state(L::stored(&search.registry.arena, 0, &node.state));
            let Some(from) = &state.filter(|state| !self.problem.is_goal(state)).cloned() else {
                monitor.memory.push(&mut search.selected, parent)?;
                break;
            };
            // A guided search makes few moves that are known, but for the one back to the parent.
            let skips_back = BATCHES && !E::IS_BLIND && is_small::<S::State>();
            let back =
                if skips_back { search.registry.state_before(parent.id).cloned() } else { None };
            let (mut generated, mut is_rare, waiting) = (0, false, batch.len());
            let result = expand(
                self.space,
                from,
                &mut generated,
                #[inline(always)]
                |action, next, cost| {
                    let next = next.into_owned();
                    let key = Registry::<_, (), true, L>::key(
                        ranking,
                        L::form(&search.registry.arena, 0..0, &next),
                    );
                    let (Some(g), false) = (parent.g.checked_add(cost), is_rare) else {
                        cold_path();
                        is_rare = true;
                        return Ok(());
                    };
                    let listed = Listed {
                        state: next,
                        action,
                        g,
                        key,
                        parent: parent.id,
                        parent_estimate: parent.estimate,
                    };
                    if !BATCHES {
                        match self.try_relax::<L, IS_RANKED>(
                            search,
                            Some(from),
                            &listed,
                            run.until + run.headroom,
                            monitor,
                        ) {
                            Fate::Opened(entry) => search.open.push(entry, monitor)?,
                            Fate::Dropped => {}
                            Fate::Rare => is_rare = true,
                        }
                    } else if batch.len() < run.headroom {
                        if IS_RANKED {
                            prefetch(&search.registry.cells, key as usize)
                        } else {
                            search.registry.prefetch_cell(key)
                        }
                        push_unless(batch, back.as_ref() == Some(&listed.state), listed);
                    } else {
                        is_rare = true;
                    }
                    Ok(())
                },
            );
            if is_rare && result.is_ok() {
                batch.truncate(waiting);
                monitor.memory.push(&mut search.selected, parent)?;
                break;
            }
            search.count_expansion(parent, generated, monitor);
            result.inspect_err(|_| batch.clear())?;
            if BATCHES && (search.selected.is_empty() || batch.len() >= BATCH.0 / 4) {
                self.flush::<L, IS_RANKED>(search, ranking, batch, monitor)?;
            }
        }
        if BATCHES { self.flush::<L, IS_RANKED>(search, ranking, batch, monitor) } else { Ok(()) }
    }

    #[inline(never)]
    fn flush<L: Codec<S::State>, const IS_RANKED: bool>(
        &self,
        search: &mut SearchOf<S, E, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        batch: &mut Vec<Listed<S>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        for &Listed { key, .. } in &*batch {
            if !IS_RANKED {
                search.registry.prefetch_node(search.registry.guess(key));
            } else if let Some(taken) = search.registry.cells.get(key as usize) {
                search.registry.prefetch_node(taken.saturating_sub(1));
            }
        }
        for listed in &*batch {
            match self.try_relax::<L, IS_RANKED>(search, None, listed, usize::MAX, monitor) {
                Fate::Opened(entry) => search.open.push(entry, monitor)?,
                Fate::Dropped => {}
                Fate::Rare => self.relax_rare(search, ranking, listed, monitor)?,
            }
        }
        batch.clear();
        Ok(())
    }

    /// `store`, for a move that breaks no rule and fits within `room` nodes.
    #[inline(always)]
    fn try_relax<L: Codec<S::State>, const IS_RANKED: bool>(
        &self,
        search: &mut SearchOf<S, E, L>,
        from: Option<&S::State>,
        &Listed { ref state, ref action, g, key, parent, parent_estimate }: &Listed<S>,
        room: usize,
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
        let (id, h) = if let Some(id) = place.id() {
            if cfg!(debug_assertions) && state_of(id as usize) != Some(state) {
                return Fate::Rare;
            }
            let node = &mut nodes[id as usize];
            if g >= node.data {
                return Fate::Dropped;
            }
            let h = if E::IS_BLIND { S::Cost::ZERO } else { estimates[id as usize] };
            let Some(f) = g.checked_add(h) else { return Fate::Rare };
            if !E::REOPENS && node.is_closed() {
                search.pruning.drop(f);
                return Fate::Dropped;
            }
            monitor.reopened += u64::from(node.is_closed());
            node.reopen(parent, g);
            (id, h)
        } else if nodes.len() >= room {
            return Fate::Rare;
        } else {
            let context =
                from.or_else(|| state_of(parent as usize)).map_or(EstimateContext::NONE, |from| {
                    after_move::<S>(from, parent_estimate, action)
                });
            // A borrow that a heuristic passes on would keep every listed move out of registers.
            let (estimate, id) =
                (self.evaluator.estimate(&state.clone(), context), nodes.len() as Id);
            let Some(mut node) = L::in_node(state.clone()).map(|state| Node::new(state, parent, g))
            else {
                return Fate::Rare;
            };
            let h = match estimate {
                Some(h) if h.is_valid() && g.checked_add(h).is_some() => Some(h),
                Some(h) if !h.is_valid() || !is_infinite(h) => return Fate::Rare,
                _ => None,
            };
            if h.is_none() {
                node.make_dead_end(id, S::Cost::ZERO);
            }
            place.fill(cells, id);
            nodes.push(node);
            if !E::IS_BLIND {
                estimates.push(h.unwrap_or(S::Cost::ZERO));
            }
            let Some(h) = h else { return Fate::Dropped };
            if !E::IS_BLIND && search.nearest.is_none_or(|(lowest, _)| h < lowest) {
                cold_path();
                search.nearest = Some((h, id));
            }
            (id, h)
        };
        self.space.prefetch(state);
        Fate::Opened(Entry {
            priority: self.evaluator.priority(state, g, h, g.checked_add(h).unwrap_or(g)),
            estimate: h,
            id,
        })
    }

    /// Such a move stores no node: it overflows or breaks a rule.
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
        let step = Move {
            action: Some(&listed.action),
            ..Move::new(parent, Cow::Borrowed(&listed.state), S::Cost::ZERO)
        };
        self.relax(search, ranking, step, monitor).map(drop)
    }
}

enum Fate<P, C> {
    Opened(Entry<P, C>),
    Dropped,
    Rare,
}

/// The kernel expands while there are fewer nodes than `until`, which leaves `headroom` for the moves
/// of one node or batch.
#[derive(Clone, Copy)]
struct Run {
    headroom: usize,
    until: usize,
}
