//! Testing, in debug builds, what a search has taken on trust about moves that go backward.

use smallvec::SmallVec;

use crate::search::replay::{Given, cheapest_move};
use crate::tuning::AUDITED_CALLS;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::{Error, name};
use crate::vocabulary::space::{Reversible, StateSpace};
use crate::vocabulary::visit::{expand, for_each_predecessor, representative};

/// Whether the cost of a move back matters, or only that there is one.
#[derive(Clone, Copy, PartialEq)]
pub enum Prices {
    Matter,
    Ignored,
}

/// Checks that `successors` has the moves that `predecessors` gives for these states.
pub fn predecessors<'a, S: Reversible<State: 'a>>(
    space: &S,
    states: impl Iterator<Item = &'a S::State>,
    prices: Prices,
) -> Result<(), Error> {
    audit(space, states, prices, |state, moves| {
        for_each_predecessor(space, state, |from, cost| {
            moves.push((representative(space, std::borrow::Cow::Owned(from)).into_owned(), cost))
        })
    })
}

/// Checks that each move from these states can be undone, if the space says that it is undirected.
pub fn undirected<'a, S: StateSpace<State: 'a>>(
    space: &S,
    states: impl Iterator<Item = &'a S::State>,
) -> Result<(), Error> {
    audit(space, states.take_while(|_| space.is_undirected()), Prices::Ignored, |state, moves| {
        let listed = expand(space, state, &mut 0, |_, next, cost| {
            moves.push((next.into_owned(), cost));
            Ok(())
        });
        listed.map_err(|interrupt| interrupt.into_error(Default::default()))
    })
}

/// `list` gives the moves that are said to lead to a state. States are skipped where they have so
/// many that the audit would take far longer than the search.
fn audit<'a, S: StateSpace<State: 'a>>(
    space: &S,
    states: impl Iterator<Item = &'a S::State>,
    prices: Prices,
    list: impl Fn(&S::State, &mut SmallVec<[(S::State, S::Cost); 8]>) -> Result<(), Error>,
) -> Result<(), Error> {
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    let (mut calls, mut moves) = (0, SmallVec::new());
    for (seen, to) in states.enumerate() {
        if calls > AUDITED_CALLS.0 + AUDITED_CALLS.1 * seen {
            continue;
        }
        moves.clear();
        list(to, &mut moves)?;
        for (from, _) in moves.iter().take(AUDITED_CALLS.0) {
            let (_, _, real) =
                cheapest_move(space, from, to, Given::Stored).map_err(Error::after_predecessors)?;
            let said =
                moves.iter().filter(|each| each.0 == *from).map(|each| each.1).fold(None, least);
            if prices == Prices::Matter
                && said.is_some_and(|said| said.clearly_exceeds(real) || real.clearly_exceeds(said))
            {
                return Err(Error::MispricedMove { from: name(from), to: name(to) });
            }
            calls += 1;
        }
    }
    Ok(())
}
