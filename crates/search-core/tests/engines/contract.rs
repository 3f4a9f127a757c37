//! The signatures that outside programs are written against, each spelled out in full.

use std::sync::Arc;

use search_core::{
    Cost, Error, Heuristic, Informed, Moves, Path, Reversible, StateIndex, StateSpace, UnitCost,
    index_by,
};

use crate::kinds::Kind;

/// A cost with only the required items.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Coins(u16);

impl Cost for Coins {
    const ZERO: Self = Coins(0);

    fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Coins)
    }
}

impl UnitCost for Coins {
    const ONE: Self = Coins(1);
}

/// An action with no traits at all.
enum Turn {
    Notch,
    Spin,
}

struct Dial;

impl StateSpace for Dial {
    type State = u8;
    type Action = Turn;
    type Cost = Coins;

    fn successors(&self, state: &Self::State, out: &mut impl Moves<Self>) {
        out.push(Turn::Notch, (state + 1) % 20);
        out.push_weighted(Turn::Spin, (state + 5) % 20, Coins(3));
    }

    fn allows(&self, state: &Self::State) -> bool {
        *state < 20
    }

    fn state_index(&self) -> Option<impl StateIndex<Self::State>> {
        Some(index_by(20, |state: &u8| usize::from(*state)))
    }
}

impl Reversible for Dial {
    fn predecessors(&self, state: &Self::State, out: &mut impl Moves<Self>) {
        out.push(Turn::Notch, (state + 19) % 20);
        out.push_weighted(Turn::Notch, (state + 15) % 20, Coins(3));
    }
}

impl Informed for Dial {
    fn heuristic(&self, target: &Self::State) -> impl Heuristic<Self> {
        move |state: &u8| Coins(u16::from(state != target))
    }

    fn heuristic_from(&self, start: &Self::State) -> impl Heuristic<Self> {
        self.heuristic(start)
    }
}

#[test]
fn every_engine_has_the_short_form() {
    search_core::Checker::new(&Dial, 0).check().unwrap();
    for kind in Kind::ALL {
        let found: Result<Option<Path<u8, Turn, Coins>>, Error> =
            with_engine!(kind, |mut engine| engine.path(&Dial, 0, 11));
        let path = found.unwrap().unwrap();
        let (states, actions, cost): (&[u8], &[Turn], Coins) =
            (path.states(), path.actions(), path.cost());
        assert_eq!((states.len(), actions.len(), cost), (4, 3, Coins(7)), "{kind:?}");
        assert_eq!(actions.iter().filter(|turn| matches!(turn, Turn::Spin)).count(), 2);
    }
}

#[test]
fn pointers_to_spaces_are_spaces() {
    fn cost(space: impl Reversible<State = u8, Cost = Coins> + Informed) -> Option<Coins> {
        assert!(!space.allows(&20) && space.state_index().is_some());
        assert_eq!(
            [space.heuristic(&0).estimate(&1), space.heuristic_from(&0).estimate(&1)],
            [Coins(1); 2]
        );
        search_core::BidirectionalBfs::new().path(&space, 0, 11).unwrap().map(|path| path.cost())
    }
    assert_eq!([cost(&Dial), cost(Box::new(Dial)), cost(Arc::new(Dial))], [Some(Coins(7)); 3]);
}

const _: () = {
    const fn travels<T: Send + Sync + 'static>() {}
    const fn is_error<T: std::error::Error>() {}
    travels::<(Error, search_core::Report, search_core::Limits, search_core::AStar)>();
    travels::<search_core::Search<search_core::Bfs, u8, Coins>>();
    is_error::<Error>();
    is_error::<search_core::Report>();
};
