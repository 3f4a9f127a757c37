//! The best-first kernel, for states that are cheap to copy.
//!
//! It lists a state's moves in a batch before it relaxes any. With an index, most are rejected on the
//! way without a branch. With hashes, their cache misses overlap. It ends at a node that is a goal,
//! meets a limit or breaks a rule, and leaves that node to the plain loop.

use std::borrow::Cow;
use std::hint::cold_path;

use crate::best_first::evaluator::Evaluator;
use crate::best_first::expansion::Selected;
use crate::best_first::relax::{Expander, Move, SearchOf};
use crate::best_first::search::Parent;
use crate::memory::appender::Appender;
use crate::memory::pool::Block;
use crate::registry::layout::Codec;
use crate::registry::table::Registry;
use crate::search::batch::is_small;
use crate::search::monitor::Monitor;
use crate::tuning::BATCH;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::index::{NoIndex, StateIndex};
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

/// A move in the batch.
struct Listed<S: StateSpace> {
    state: S::State,
    action: S::Action,
    cost: S::Cost,
    key: u64,
    parent: Parent<S::Cost>,
}

impl<S, E, G, H, O> Expander<'_, S, E, G, H, O>
where
    S: StateSpace,
    E: Evaluator<S>,
    G: Goal<S::State>,
    O: AnyOptions<S::State, S::Cost>,
{
    /// Runs the kernel, unless the search is tiny or there is no room for a batch.
    #[inline]
    pub fn run_kernel<L: Codec<S::State>>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        monitor: &mut Monitor,
        select: &mut impl FnMut(&mut SearchOf<S, E, L>, &mut Monitor) -> Selected<S>,
    ) -> Result<(), Interrupt> {
        let tuning = monitor.limits.tuning;
        if search.registry.len() < tuning.first_nodes
            || search.most_moves > BATCH.0 as u64
            || Self::uses_fronts(monitor)
        {
            return Ok(());
        }
        let (mut batch, ranking) =
            (monitor.memory.retype(&mut search.batch), search.registry.ranking(index)?);
        let due = if search.registry.misses_cache(tuning.cached_cells) { BATCH.0 / 2 } else { 1 };
        let result = match (
            monitor.memory.resize(&mut batch, due + 2 * search.most_moves as usize),
            ranking,
        ) {
            (Err(_), _) => Ok(()),
            (Ok(()), Some(index)) => {
                self.kernel::<L, true>(search, Some(index), &mut batch, 1, monitor, select)
            }
            (Ok(()), None) => {
                self.kernel::<L, false>(search, None::<&NoIndex>, &mut batch, due, monitor, select)
            }
        };
        search.batch = Block::from_vec(batch);
        result
    }

    /// The batch is relaxed once it holds `due` moves, or the selected nodes are done.
    #[inline(never)]
    fn kernel<L: Codec<S::State>, const IS_RANKED: bool>(
        &self,
        search: &mut SearchOf<S, E, L>,
        index: Option<&impl StateIndex<S::State>>,
        batch: &mut Vec<Listed<S>>,
        due: usize,
        monitor: &mut Monitor,
        select: &mut impl FnMut(&mut SearchOf<S, E, L>, &mut Monitor) -> Selected<S>,
    ) -> Result<(), Interrupt> {
        let ranking = if IS_RANKED { Some(index.ok_or(Error::SpaceChanged)?) } else { None };
        let room = search.registry.room.min(if self.evaluator.orders_by_f() {
            usize::MAX
        } else {
            search.next_scan(monitor)
        });
        loop {
            let mut is_rare = true;
            if monitor.granted() > 0
                && search.registry.len() < room
                && let Some(parent) = select(search, monitor)?
            {
                match self.list(&search.registry, ranking, parent, batch) {
                    Some(generated) => {
                        search.count_expansion(parent, generated, monitor);
                        is_rare = false;
                    }
                    None => monitor.memory.push(&mut search.selected, parent)?,
                }
            }
            // Near the limit on states nothing waits, so that slices meet it at the same state.
            if !IS_RANKED
                && !is_rare
                && !search.selected.is_empty()
                && batch.len() < due.min(monitor.states_left())
            {
                continue;
            }
            if !IS_RANKED && due > 1 {
                batch.iter().for_each(|listed| _ = search.registry.prefetch_match(listed.key));
            }
            for Listed { state, action, cost, key, parent } in batch.drain(..) {
                let step = Move {
                    parent,
                    from: None,
                    action: Some(&action),
                    state: Cow::Owned(state),
                    cost,
                };
                if let Some(entry) = self.store_once(search, ranking, key, 0..0, step, monitor)? {
                    search.open.push(entry, monitor)?;
                }
            }
            if is_rare {
                return Ok(());
            }
        }
    }

    /// Lists the moves of `parent` that may be of use, and counts all. `None` if the node is rare.
    #[inline(always)]
    fn list<L: Codec<S::State>>(
        &self,
        registry: &Registry<S::State, S::Cost, true, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        parent: Parent<S::Cost>,
        batch: &mut Vec<Listed<S>>,
    ) -> Option<u64> {
        let state = registry.plain(parent.id).filter(|state| !self.problem.is_goal(state))?.clone();
        // A guided search makes few moves that are known, but for the one back to the parent.
        let skips_back = ranking.is_none() && !E::IS_BLIND && is_small::<S::State>();
        let back = if skips_back { registry.state_before(parent.id).cloned() } else { None };
        let (cells, nodes, before) = (&registry.cells[..], &registry.nodes.first[..], batch.len());
        let (mut out, mut generated, mut is_rare) =
            (Appender::split(batch, usize::MAX).1, 0, false);
        let result = expand(
            self.space,
            &state,
            &mut generated,
            #[inline(always)]
            |action, next, cost| {
                let key =
                    Registry::<_, (), true, L>::key(ranking, L::form(&registry.arena, 0..0, &next));
                let is_known = if ranking.is_some() {
                    // A free cell reads the first node, to no effect.
                    let known = cells.get(key as usize).and_then(|&taken| {
                        Some((taken, nodes.get(taken.saturating_sub(1) as usize)?))
                    });
                    known.zip(parent.g.checked_add(cost)).is_some_and(|((taken, node), g)| {
                        (taken != 0)
                            & (g >= node.data)
                            & (!cfg!(debug_assertions)
                                || L::as_state(L::stored(&registry.arena, 0, &node.state))
                                    == Some(&next))
                    })
                } else {
                    registry.prefetch_cell(key);
                    back.as_ref() == Some(&*next)
                };
                if out.is_full() {
                    cold_path();
                    is_rare = true;
                } else {
                    out.push_if(
                        !is_known,
                        Listed { state: next.into_owned(), action, cost, key, parent },
                    );
                }
                Ok(())
            },
        );
        drop(out);
        if is_rare || result.is_err() {
            batch.truncate(before);
            return None;
        }
        Some(generated)
    }
}
