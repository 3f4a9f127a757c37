//! Breadth-first search on many threads.

use std::time::Duration;

use crate::bfs::engine::{Bfs, breadth_first};
use crate::bfs::expansion::remove_likely_known;
use crate::bfs::kernel::{Expanded, Kernel};
use crate::bfs::tree::{Successor, Tree};
use crate::registry::layout::Plain;
use crate::search::batch::is_small;
use crate::search::engine::{OutcomeOf, run_whole};
use crate::search::monitor::Monitor;
use crate::search::move_costs::MoveCosts;
use crate::search::workers::{Share, Workers};
use crate::tuning::{
    BATCH,
    threads::{CACHE_MISSES, COSTLY_MOVE},
};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::index::NoIndex;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::Query;
use crate::vocabulary::space::StateSpace;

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

/// What a thread has done of its share, and what it has learnt of costs.
type Done<C> = (Expanded, MoveCosts<C>);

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
    // Only lookups that miss the cache are slow enough to share, if moves are cheap.
    let in_batches =
        is_small::<S::State>() && tree.registry.misses_cache(monitor.limits.tuning.cached_cells);
    if !workers.pace.would_gain(
        count,
        if in_batches { Duration::ZERO } else { COSTLY_MOVE },
        monitor,
    ) {
        return tree.expand_up_to(first + count, space, &|_| false, monitor);
    }
    let (registry, ranks) = (&tree.registry, tree.registry.ranks);
    workers.share_out(count, monitor, |Share { nodes, items, notes: (done, costs), .. }| {
        let index = space.state_index();
        done.next = first + nodes.start;
        while done.gave_up.is_none() && done.next < first + nodes.end {
            let (parents, listed) = (done.next..first + nodes.end, items.len());
            let headroom = items.capacity().saturating_sub(listed + BATCH.0 / 2);
            let kernel = Kernel { space, costs, parents, room: items.capacity(), headroom };
            let run = match index.as_ref().filter(|_| ranks.is_some()) {
                Some(index) => kernel.list::<Plain, false>(registry, Some(index), items),
                None if in_batches => kernel.list::<Plain, true>(registry, None::<&NoIndex>, items),
                None => kernel.list::<Plain, false>(registry, None::<&NoIndex>, items),
            };
            if in_batches {
                remove_likely_known(registry, items, listed);
            }
            *done = Expanded { generated: done.generated + run.generated, ..run };
        }
    })?;
    for Share { nodes, items, notes: (done, costs), .. } in &mut workers.shares {
        // A node that this thread had to expand may have turned the registry ranked.
        if tree.registry.ranks == ranks && done.next > 0 {
            tree.costs.absorb(*costs);
            monitor.expanded += (done.next - std::mem::replace(&mut tree.next, done.next)) as u64;
            monitor.generated += done.generated;
            let (ranking, mut items) = (tree.registry.ranking(index.as_ref())?, items.drain(..));
            while let Some(successor) = items.next() {
                items
                    .as_slice()
                    .get(CACHE_MISSES)
                    .filter(|_| in_batches)
                    .inspect(|later| tree.registry.prefetch_cell(later.key));
                tree.store_if_new(ranking, successor, false, monitor)?;
            }
        }
        tree.expand_up_to(first + nodes.end, space, &|_| false, monitor)?;
    }
    Ok(())
}
