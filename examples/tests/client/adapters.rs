use std::rc::Rc;
use std::sync::Arc;

use search_core::{
    Banned, FnMoves, FnSpace, Heuristic, Informed, Lifted, Moves, Repriced, Reversed, Reversible,
    StateIndex, StateSpace, for_each_predecessor, for_each_successor, space_from_fn,
    weighted_space_from_fn,
};

use crate::ring::{Ring, Toll};

fn after<S: StateSpace<State = u8>>(space: S, state: u8) -> Vec<(u8, S::Cost)> {
    let mut moves = Vec::new();
    for_each_successor(&space, &state, |_, next, cost| moves.push((next, cost))).unwrap();
    moves
}

fn before(space: impl Reversible<State = u8>, state: u8) -> Vec<u8> {
    let mut states = Vec::new();
    for_each_predecessor(&space, &state, |previous, _| states.push(previous)).unwrap();
    states
}

fn estimate<S: Informed<State = u8>>(space: S) -> S::Cost {
    space.heuristic(&3).estimate(&0)
}

/// Overrides no provided method.
struct Wrapper;

impl StateSpace for Wrapper {
    type State = u8;
    type Action = char;
    type Cost = Toll;

    fn successors(&self, hour: &u8, out: &mut impl Moves<Self>) {
        Ring.successors(hour, &mut out.forward());
    }
}

impl Reversible for Wrapper {
    fn predecessors(&self, hour: &u8, out: &mut impl Moves<Self>) {
        let mut inner = out.adapt::<Ring>(|out, action, previous, _| out.push(action, previous));
        Ring.predecessors(hour, &mut inner);
    }
}

impl Informed for Wrapper {
    fn heuristic(&self, target: &u8) -> impl Heuristic<Self> {
        Lifted::<Ring, _>::new(Ring.heuristic(target))
    }
}

#[test]
fn wrappers() {
    assert_eq!((after(Wrapper, 0), before(Wrapper, 0)), (after(Ring, 0), vec![1, 11]));
    assert_eq!(Wrapper.heuristic_from(&0).estimate(&3), Toll(0));
    let pointers = [estimate(Box::new(Ring)), estimate(Rc::new(Ring)), estimate(Arc::new(Ring))];
    assert_eq!((estimate(Wrapper), pointers), (Toll(3), [Toll(3); 3]));

    let banned = &Banned::new(&Ring, |&hour| hour == 11);
    assert_eq!(after(banned, 0), [(1, Toll(1))]);
    assert_eq!((before(banned, 0), estimate(banned)), (vec![1], Toll(3)));
    let repriced = &Repriced::new(&Ring, |_, _, &next, _| f64::from(next));
    assert_eq!(after(repriced, 0), [(1, 1.0), (11, 11.0)]);
    assert_eq!(before(repriced, 0), [1, 11]);
    assert_eq!(estimate(Reversed::new(&Ring)), Toll(3));
}

#[test]
fn closures() {
    let up: FnSpace<u8, (), u32, _> = space_from_fn(|&n, out| out.push((), n + 1));
    let up = up
        .with_predecessors(|&n, out| out.push((), n - 1))
        .with_index(256, |&n| n.into())
        .with_unrank(|rank| rank as u8);
    assert_eq!(up.state_index().unwrap().unrank(7), Some(7));
    assert_eq!(after(Reversed::new(&up), 5), [(4, 1)]);
    assert_eq!(before(Reversed::new(&up), 5), [6]);

    let toggle = weighted_space_from_fn(|&n, out: &mut FnMoves<u8, (), f64>| match n {
        0 | 1 => out.push_weighted((), 1 - n, 0.5),
        _ => out.fail("not a bit"),
    })
    .undirected();
    assert_eq!((after(&toggle, 0), before(&toggle, 0)), (vec![(1, 0.5)], vec![1]));
    assert!(toggle.is_undirected() && for_each_successor(&toggle, &2, |_, _, _| ()).is_err());
}
