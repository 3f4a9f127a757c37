//! Breadth-first search on many threads.

use crate::bfs::engine::{Bfs, breadth_first};
use crate::bfs::tree::{Successor, Tree};
use crate::registry::node::Id;
use crate::registry::table::Registry;
use crate::search::engine::{Ending, OutcomeOf, run_whole};
use crate::search::monitor::Monitor;
use crate::search::workers::Workers;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::query::Query;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

impl Bfs {
    /// As [`search`](Self::search), on the current rayon pool wherever timing shows that it gains.
    ///
    /// It finds the same path, and keeps to the same limits. It may expand a sixteenth more states.
    pub fn par_search<S, G, H>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
    {
        let mut workers = Workers::default();
        run_whole(self, space, query, |_, tree, problem, monitor| {
            let grow =
                |tree: &mut _, monitor: &mut _| grow_on_threads(tree, space, &mut workers, monitor);
            Ok(match breadth_first(tree, space, problem, monitor, grow)? {
                Some(goal) => Ending::Best(tree.registry.path_to(goal)?),
                None => Ending::Exhausted,
            })
        })
    }
}

/// Expands one round of the tree's layer.
pub fn grow_on_threads<S: StateSpace<State: Send + Sync> + Sync>(
    tree: &mut Tree<S::State, S::Cost>,
    space: &S,
    workers: &mut Workers<Successor<S::State>>,
    monitor: &mut Monitor,
) -> Result<(), Interrupt> {
    monitor.grant(1)?;
    let allowed =
        usize::try_from(monitor.limits.expansions - monitor.expanded).unwrap_or(usize::MAX);
    let count = workers.layer_round(monitor).min(allowed);
    let (first, count) = (tree.next, count.min(tree.layer.end - tree.next));
    tree.registry.prepare(space.state_index().as_ref(), monitor)?;
    if tree.tracks_cost || !workers.begin(count, monitor) {
        tree.expand_up_to(first + count, space, &|_| false, monitor)?;
        workers.end(count, false);
        return Ok(());
    }
    let registry = &tree.registry;
    workers.share_out(count, monitor, |share| {
        let index = space.state_index();
        share.fill(|at, generated, share| {
            let (parent, ranking) = ((first + at) as Id, registry.ranking(index.as_ref())?);
            expand(space, registry.state(parent), generated, |_, next, _| {
                let key = Registry::<_, (), false>::key(ranking, &*next);
                if registry.probe(ranking.is_some(), key, &next)?.is_free() {
                    share.push(Successor {
                        pending: next.into_owned(),
                        key,
                        parent,
                        is_packed_goal: false,
                    });
                }
                Ok(())
            })
        });
    })?;
    let ranks = tree.registry.ranks;
    workers.collect(|_, done| {
        // A node that one thread had to expand may have turned the registry ranked.
        let Some((successors, generated)) = done.filter(|_| tree.registry.ranks == ranks) else {
            return tree.expand_up_to(tree.next + 1, space, &|_| false, monitor);
        };
        tree.next += 1;
        monitor.count_expansion(generated);
        for successor in successors {
            tree.store_if_new(ranks.is_some(), successor, monitor)?;
        }
        Ok(())
    })?;
    workers.end(count, true);
    Ok(())
}
