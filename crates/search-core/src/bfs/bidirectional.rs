//! Breadth-first search from both ends.

use crate::bfs::engine::{Wave, defer_stop, within_cost};
use crate::bfs::tree::Tree;
use crate::memory::pool::BufferPool;
use crate::registry::table::Id;
use crate::search::engine::{Advance, Algorithm, Verdict, entry_points};
use crate::search::monitor::{Interrupt, Monitor};
use crate::search::two_sided::{TwoSided, join};
use crate::spaces::reversed::Reversed;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::Targets;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::query::Problem;
use crate::vocabulary::space::Reversible;

/// Breadth-first search from both ends: the path with the fewest moves, from far fewer states.
///
/// It needs a [`Reversible`] space and named targets. It grows the smaller frontier a whole layer
/// at a time (ties alternate, forward first), and ends as soon as either side runs dry.
///
/// ```
/// use search_core::{BidirectionalBfs, space_from_fn};
///
/// let bits = space_from_fn(|&word: &u32, out| (0..32).for_each(|bit| out.push(bit, word ^ 1 << bit))).undirected();
/// let path = BidirectionalBfs::new().path(&bits, 0, 0b11_1111)?.expect("any word is reachable");
/// assert_eq!(path.moves(), 6);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BidirectionalBfs {
    pool: BufferPool,
}

entry_points!(BidirectionalBfs, path: [Reversible], search: [S: Reversible, H] Targets);

/// Whether the layer being grown is the forward side's. Storing the targets counts as the
/// backward side's turn, so the first tie goes forward.
type IsForward = bool;

impl Algorithm for BidirectionalBfs {
    type Run<T, C: Cost> = TwoSided<Wave<T, C>, IsForward>;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }
}

impl<S: Reversible, H> Advance<S, Targets, H> for BidirectionalBfs {
    /// The first meeting is a shortest path. Before a layer grows the trees share no state, so
    /// every path is longer than their two depths together; a meeting is at most one move longer.
    fn advance(
        &self,
        TwoSided { forward, backward, notes: is_forward }: &mut Self::Run<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, Targets, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        let (index, reversed) = (space.state_index(), Reversed::new(space));
        let (index, targets, max_cost) =
            (index.as_ref(), problem.targets.as_slice(), problem.max_cost);
        if !forward.tree.is_seeded() {
            forward.tree.seed(&problem.starts, index, monitor)?;
        }
        loop {
            let stop = defer_stop(match *is_forward {
                true => forward.grow(space, &[], max_cost, monitor, &mut |tree, space, monitor| {
                    tree.grow_toward(Some(&backward.tree), space, index, monitor)
                }),
                false => backward.grow(
                    &reversed,
                    targets,
                    max_cost,
                    monitor,
                    &mut |tree, space, monitor| {
                        tree.grow_toward(Some(&forward.tree), space, index, monitor)
                    },
                ),
            })?;
            let (own, other) =
                if *is_forward { (&mut *forward, &*backward) } else { (&mut *backward, &*forward) };
            if let Some((here, there)) = meeting(&mut own.tree, &other.tree, index)? {
                let (ahead, behind) = if *is_forward { (here, there) } else { (there, here) };
                return join((&forward.tree.table, ahead), (&backward.tree.table, behind));
            }
            stop?;
            if own.tree.is_layer_done() && !own.next_layer() {
                return Ok(None);
            }
            if own.tree.next == own.tree.layer.start {
                *is_forward ^= other.tree.layer.len() <= own.tree.layer.len();
                monitor.descend(own.tree.depth + other.tree.depth + 1)?;
                within_cost(
                    own.floor.zip(other.floor).and_then(|(a, b)| a.checked_add(b)),
                    max_cost,
                )?;
            }
        }
    }
}

/// The ids, in each tree, of the first new state of `own` that `other` holds too.
#[inline]
fn meeting<T: Clone + Eq + std::hash::Hash + std::fmt::Debug>(
    own: &mut Tree<T>,
    other: &Tree<T>,
    index: Option<&impl StateIndex<T>>,
) -> Result<Option<(Id, Id)>, Interrupt> {
    let Some(here) = own.examine(|new| other.table.first_held(index, new)) else {
        return Ok(None);
    };
    let state = own.table.state(here);
    other.table.find(index, state)?;
    // A table of marks knows that it holds a rank, not where; the state is in its last layer.
    let there = other
        .table
        .scan(state)
        .ok_or_else(|| Error::BrokenIndex { rank: other.table.key(index, state) as usize })?;
    Ok(Some((here, there)))
}
