//! Breadth-first search from both ends.

use crate::bfs::engine::defer_stop;
use crate::bfs::tree::Tree;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::registry::node::Id;
use crate::registry::table::Registry;
use crate::search::audit::{self, Prices};
use crate::search::engine::{
    Advance, Algorithm, Claim, Ending, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::search::two_sided::{TwoSided, join};
use crate::spaces::reversed::Reversed;
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::{Goal, NamedTargets};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::options::{Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::Reversible;

/// Breadth-first search from both ends: the path with the fewest moves, from far fewer states.
///
/// It needs a [`Reversible`] space and named targets. It grows the smaller frontier a whole layer
/// at a time (ties alternate, forward first), and ends as soon as either side has no states left.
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

entry_points!(
    BidirectionalBfs,
    path: [Reversible],
    search: [S: Reversible, H, G: Goal<S::State> + NamedTargets],
    options: [WithoutScore, WithoutDominance, Minimizing]
);
packed_form!(BidirectionalBfs);

/// Whether the layer being grown is the forward side's. Storing the targets counts as the
/// backward side's turn, so the first tie goes forward.
type IsForward = bool;

impl Settings for BidirectionalBfs {
    const GOES_BY_COST: bool = false;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        "bidirectional BFS".into()
    }

    fn explain(error: Error) -> Error {
        error.after_predecessors()
    }
}

impl<L: Layout> Algorithm<L> for BidirectionalBfs {
    type Run<T, C: Cost> = TwoSided<Tree<T, C, L>, IsForward>;
}

impl<S: Reversible, G: NamedTargets, H, O, L: Codec<S::State>> Advance<S, G, H, O, L>
    for BidirectionalBfs
where
    O: WithoutScore + WithoutDominance + Minimizing,
{
    /// The first meeting is a shortest path. Before a layer grows the trees share no state, so
    /// every path is longer than their two depths together; a meeting is at most one move longer.
    fn advance(
        &self,
        TwoSided { forward, backward, notes: is_forward }: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let (index, reversed, no_goal) =
            (space.state_index(), Reversed::new(space), &|_: &_| false);
        if !forward.is_seeded() {
            forward.seed(space, &problem.starts, no_goal, monitor)?;
        }
        let ending = loop {
            let stop = defer_stop(match *is_forward {
                true => forward.grow(space, no_goal, monitor),
                false if backward.is_seeded() => backward.grow(&reversed, no_goal, monitor),
                false => backward.seed(space, problem.targets.as_slice(), no_goal, monitor),
            })?;
            let (own, other) =
                if *is_forward { (&mut *forward, &*backward) } else { (&mut *backward, &*forward) };
            if let Some((here, there)) = meeting(own, &other.registry, index.as_ref())? {
                let (ahead, behind) = if *is_forward { (here, there) } else { (there, here) };
                let states = join(&forward.registry, ahead, &backward.registry, behind)?;
                forward.costs.absorb(backward.costs);
                break Ending::Found {
                    states,
                    cost: Claim::Unknown,
                    optimal: forward.costs.are_even(),
                };
            }
            stop?;
            if own.is_layer_done() && !own.next_layer() {
                break Ending::Exhausted;
            }
            if own.next == own.layer.start {
                *is_forward ^= other.layer.len() <= own.layer.len();
                monitor.descend(own.depth + other.depth + 1)?;
                own.costs.check(Some(&other.costs), problem.max_cost)?;
            }
        };
        audit::predecessors(space, backward.states(0..backward.next), Prices::Ignored)?;
        audit::undirected(space, forward.states(0..forward.next))?;
        Ok(ending)
    }

    fn closest(run: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        if is_exhausted { None } else { run.forward.path_to_latest() }
    }
}

/// The ids, on each side, of the first new state of `own` that `other` holds too.
#[inline]
fn meeting<T: State, C: Cost, L: Codec<T>, I: StateIndex<T>>(
    own: &mut Tree<T, C, L>,
    other: &Registry<T, (), false, L>,
    index: Option<&I>,
) -> Result<Option<(Id, Id)>, Interrupt> {
    let ranking = other.ranking(index)?;
    let key = |ranking: Option<&I>, form: &_| Registry::<T, (), false, L>::key(ranking, form);
    let is_held = |ranking: Option<&I>, form: &_| {
        !other
            .locate(ranking.is_some(), key(ranking, form), form)
            .is_some_and(|place| place.is_free())
    };
    // Each arm is compiled for its own kind of key.
    let found = match (ranking, other.byte_marks()) {
        (Some(index), Some(marks)) => {
            own.examine(|form| marks.get(key(Some(index), form) as usize) != Some(&0))
        }
        (Some(index), None) => own.examine(|form| is_held(Some(index), form)),
        (None, _) => own.examine(|form| is_held(None, form)),
    };
    let Some(here) = found else { return Ok(None) };
    let form = own.registry.form(here);
    // A registry of marks knows that it holds a rank, not where; the state is in its last layer.
    match other.scan(form) {
        Some(there) => Ok(Some((here, there))),
        None => Err(other.blame(ranking, L::unpack(form, None)?).into()),
    }
}
