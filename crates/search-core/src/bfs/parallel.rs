//! Breadth-first search on many threads.

use rayon::prelude::*;

use crate::bfs::engine::{Bfs, breadth_first};
use crate::bfs::threads::Crew;
use crate::search::engine::{OutcomeOf, run_whole};
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::query::Query;
use crate::vocabulary::space::StateSpace;

/// Fewer new states than this are examined by one thread.
const SMALLEST_SCAN: usize = 4096;

impl Bfs {
    /// As [`search`](Self::search), on the current rayon pool once layers are large enough to gain.
    ///
    /// It finds the same path, and keeps to the same limits. It may expand up to a layer past the
    /// goal, and each thread has buffers of its own.
    pub fn par_search<S, G, H>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S: StateSpace<State: Send + Sync> + Sync,
        G: Goal<S::State> + Sync,
    {
        let mut crew = Crew::default();
        run_whole(self, space, query, |_, wave, problem, monitor| {
            let (goal, targets) = (&problem.goal, &problem.targets);
            breadth_first(wave, space, problem, monitor, |tree, space, monitor| {
                crew.grow(tree, space, monitor)?;
                let new = &tree.table.nodes[tree.examined..];
                if new.len() >= 2 * SMALLEST_SCAN {
                    let scans = new.par_chunks(SMALLEST_SCAN);
                    let first = scans.position_first(|nodes| {
                        nodes.iter().any(|node| goal.is_reached(targets, &node.state))
                    });
                    tree.examined += first.map_or(new.len(), |scan| scan * SMALLEST_SCAN);
                }
                Ok(())
            })
        })
    }
}
