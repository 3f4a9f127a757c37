//! Testing, in debug builds, what a search has taken on trust about moves that go backward.

use std::borrow::{Borrow, Cow};

use smallvec::SmallVec;

use crate::tuning::AUDITED_MOVES;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::{Error, name};
use crate::vocabulary::space::{Reversible, StateSpace};
use crate::vocabulary::visit::{expand, for_each_predecessor, representative};

/// The other end of each of a state's moves, and its cost.
type Listed<S> = SmallVec<[(<S as StateSpace>::State, <S as StateSpace>::Cost); 8]>;

/// Whether the cost of a move back matters, or only that there is one.
#[derive(Clone, Copy, PartialEq)]
pub enum Prices {
    Matter,
    Ignored,
}

/// Checks that `successors` has the moves that `predecessors` gives for these states.
pub fn predecessors<S: Reversible>(
    space: &S,
    states: impl Iterator<Item: Borrow<S::State>>,
    prices: Prices,
) -> Result<(), Error> {
    audit(space, states, prices, |state, moves| {
        for_each_predecessor(space, state, |from, cost| {
            moves.push((representative(space, Cow::Owned(from)).into_owned(), cost))
        })
    })
}

/// Checks that each move from these states can be undone, if the space says that it is undirected.
pub fn undirected<S: StateSpace>(
    space: &S,
    states: impl Iterator<Item: Borrow<S::State>>,
) -> Result<(), Error> {
    audit(space, states.take_while(|_| space.is_undirected()), Prices::Ignored, |state, moves| {
        list_successors(space, state, moves)
    })
}

/// `list` gives the moves that are said to lead to a state. Some are skipped where there are so many
/// that the audit would take far longer than the search.
fn audit<S: StateSpace>(
    space: &S,
    states: impl Iterator<Item: Borrow<S::State>>,
    prices: Prices,
    list: impl Fn(&S::State, &mut Listed<S>) -> Result<(), Error>,
) -> Result<(), Error> {
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    let (mut allowed, mut spent, mut said, mut real) =
        (AUDITED_MOVES.0, 0, Listed::<S>::new(), Listed::<S>::new());
    let cheapest = |moves: &Listed<S>, state: &S::State| {
        moves.iter().filter(|each| each.0 == *state).map(|each| each.1).fold(None, least)
    };
    for to in states {
        allowed += AUDITED_MOVES.1;
        if spent > allowed {
            continue;
        }
        let to = to.borrow();
        said.clear();
        list(to, &mut said)?;
        for (from, _) in &said {
            real.clear();
            list_successors(space, from, &mut real)?;
            let Some(cost) = cheapest(&real, to) else {
                return Err(Error::false_move(from, to).after_predecessors());
            };
            let differs = |said: S::Cost| said.clearly_exceeds(cost) || cost.clearly_exceeds(said);
            if prices == Prices::Matter && cheapest(&said, from).is_some_and(differs) {
                return Err(Error::MispricedMove { from: name(from), to: name(to) });
            }
            spent += said.len() + real.len();
            if spent > allowed {
                break;
            }
        }
    }
    Ok(())
}

fn list_successors<S: StateSpace>(
    space: &S,
    state: &S::State,
    moves: &mut Listed<S>,
) -> Result<(), Error> {
    let listed = expand(space, state, &mut 0, |_, next, cost| {
        moves.push((next.into_owned(), cost));
        Ok(())
    });
    listed.map_err(|interrupt| interrupt.into_error(Default::default()))
}
