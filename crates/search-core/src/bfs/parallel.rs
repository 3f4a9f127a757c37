//! Breadth-first search on many threads.

use crate::bfs::engine::{Bfs, breadth_first};
use crate::bfs::expansion::remove_likely_known;
use crate::bfs::tree::{Successor, Tree};
use crate::registry::node::Id;
use crate::registry::table::Registry;
use crate::search::batch::{is_small, push_unless};
use crate::search::engine::{OutcomeOf, run_whole};
use crate::search::monitor::Monitor;
use crate::search::move_costs::MoveCosts;
use crate::search::workers::{Share, Workers};
use crate::tuning::{BATCH, PREFETCH_AHEAD, threads::CACHE_MISSES};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::index::{NoIndex, StateIndex};
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::Query;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

impl Bfs {
    /// As [`search`](Self::search), on the current rayon pool wherever there is enough work to share.
    ///
    /// It finds the same path, and keeps to the same limits. It may expand a sixteenth more states.
    pub fn par_search<S, G, H, O>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing,
    {
        let mut workers = Workers::default();
        run_whole(self, space, query, |_, tree, problem, monitor| {
            breadth_first(tree, space, problem, monitor, |tree, monitor| {
                grow_on_threads(tree, space, &mut workers, monitor)
            })
        })
    }
}

/// What a thread has done of its share.
pub struct Done<C> {
    parents: usize,
    generated: u64,
    costs: MoveCosts<C>,
}

impl<C: Cost> Default for Done<C> {
    fn default() -> Self {
        Self { parents: 0, generated: 0, costs: MoveCosts::default() }
    }
}

/// Expands one round of the tree's layer.
pub fn grow_on_threads<S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync>(
    tree: &mut Tree<S::State, S::Cost>,
    space: &S,
    workers: &mut Workers<Successor<S::State>, Done<S::Cost>>,
    monitor: &mut Monitor,
) -> Result<(), Interrupt> {
    monitor.grant(1)?;
    let (first, count) = (tree.next, workers.layer_round(monitor).min(tree.layer.end - tree.next));
    let index = space.state_index();
    tree.registry.prepare(index.as_ref(), monitor)?;
    if !workers.would_gain(count, is_small::<S::State>(), monitor) {
        return tree.expand_up_to(first + count, space, &|_| false, monitor);
    }
    let (registry, ranks) = (&tree.registry, tree.registry.ranks);
    let in_batches =
        is_small::<S::State>() && registry.misses_cache(monitor.limits.tuning.cached_cells);
    workers.share_out(count, monitor, |share| {
        match space.state_index().as_ref().filter(|_| ranks.is_some()) {
            Some(index) => list_new::<S, false>(space, registry, Some(index), first, share),
            None if in_batches => {
                list_new::<S, true>(space, registry, None::<&NoIndex>, first, share)
            }
            None => list_new::<S, false>(space, registry, None::<&NoIndex>, first, share),
        }
    })?;
    for Share { nodes, items, notes: done, .. } in &mut workers.shares {
        // A node that this thread had to expand may have turned the registry ranked.
        if tree.registry.ranks == ranks {
            tree.next += done.parents;
            tree.costs.absorb(done.costs);
            monitor.expanded += done.parents as u64;
            monitor.generated += done.generated;
            let (ranking, mut items) = (tree.registry.ranking(index.as_ref())?, items.drain(..));
            while let Some(successor) = items.next() {
                items
                    .as_slice()
                    .get(CACHE_MISSES)
                    .filter(|_| in_batches)
                    .inspect(|later| tree.registry.prefetch_cell(later.key));
                tree.store_if_new(ranking, successor, monitor)?;
            }
        }
        tree.expand_up_to(first + nodes.end, space, &|_| false, monitor)?;
    }
    Ok(())
}

/// Lists the successors of a share's nodes, but for most of those that are known. It ends early at
/// a node that fails or does not fit.
#[inline(never)]
fn list_new<S: StateSpace, const IN_BATCHES: bool>(
    space: &S,
    registry: &Registry<S::State, (), false>,
    ranking: Option<&impl StateIndex<S::State>>,
    first: usize,
    share: &mut Share<Successor<S::State>, Done<S::Cost>>,
) {
    let (mut items, mut done, mut sifted) = (std::mem::take(&mut share.items), Done::default(), 0);
    for parent in share.nodes.clone().map(|at| (first + at) as Id) {
        registry
            .nodes
            .first
            .get(parent as usize + PREFETCH_AHEAD)
            .inspect(|later| space.prefetch(&later.state));
        let (mut generated, mut is_rare) = (0, false);
        let result = expand(
            space,
            registry.state(parent),
            &mut generated,
            #[inline(always)]
            |_, next, cost| {
                done.costs.note(cost);
                let key = Registry::<_, (), false>::key(ranking, &*next);
                let is_known = if IN_BATCHES {
                    registry.prefetch_cell(key);
                    false
                } else {
                    registry
                        .locate(ranking.is_some(), key, &next)
                        .is_some_and(|place| !place.is_free())
                };
                if items.len() == items.capacity() {
                    is_rare = true;
                } else if is_small::<S::State>() || !is_known {
                    push_unless(
                        &mut items,
                        is_known,
                        Successor {
                            pending: next.into_owned(),
                            key,
                            parent,
                            is_packed_goal: false,
                        },
                    );
                }
                Ok(())
            },
        );
        done.costs.count(generated);
        if is_rare || result.is_err() {
            break;
        }
        (done.parents, done.generated) = (done.parents + 1, done.generated + generated);
        if IN_BATCHES && items.len() >= sifted + BATCH.0 / 2 {
            remove_likely_known(registry, &mut items, sifted);
            sifted = items.len();
        }
    }
    (share.items, share.notes) = (items, done);
}
