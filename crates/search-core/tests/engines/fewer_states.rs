//! Symmetry and move pruning keep the best path, and give real moves.

use search_core::{
    AnytimeAStar, Banned, Beam, Distances, Greedy, IdaStar, Iddfs, Limits, Moves, PathOf, Query,
    Reversible, StateSpace, Symmetric, census, space_from_fn,
};

use crate::kinds::Kind;

/// Robots on a ring of seven places. An action names a robot by its position in the state.
struct Robots;

/// With `ORDERED` false, `Eq` and `Hash` ignore the robots' order.
#[derive(Clone, Copy, Debug)]
struct Places {
    places: [u8; 3],
    is_ordered: bool,
}

impl Places {
    fn sorted(mut self) -> Self {
        self.places.sort();
        self
    }

    fn identity(&self) -> [u8; 3] {
        if self.is_ordered { self.places } else { self.sorted().places }
    }

    fn after(mut self, (robot, step): (usize, u8)) -> Self {
        self.places[robot] = (self.places[robot] + step) % 7;
        self
    }
}

impl PartialEq for Places {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Places {}

impl std::hash::Hash for Places {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl StateSpace for Robots {
    type State = Places;
    type Action = (usize, u8);
    type Cost = u32;

    fn successors(&self, state: &Places, out: &mut impl Moves<Self>) {
        for action in (0..3).flat_map(|robot| [(robot, 1), (robot, 6)]) {
            out.push(action, state.after(action));
        }
    }
}

impl Reversible for Robots {
    fn predecessors(&self, state: &Places, out: &mut impl Moves<Self>) {
        self.successors(state, out);
    }
}

/// The fewest moves, by trying each way to share out the target's places.
fn fewest_moves(from: [u8; 3], to: [u8; 3]) -> u32 {
    let apart = |a: u8, b: u8| u32::from(a.abs_diff(b).min(7 - a.abs_diff(b)));
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    orders
        .map(|order| (0..3).map(|at| apart(from[at], to[order[at]])).sum())
        .into_iter()
        .min()
        .unwrap()
}

#[track_caller]
fn assert_real(path: &PathOf<Robots>, start: Places, target: Places) {
    assert_eq!(path.start().places, start.places);
    for (step, &action) in path.states().windows(2).zip(path.actions()) {
        assert_eq!(step[0].after(action).places, step[1].places);
    }
    assert_eq!(path.end().sorted().places, target.sorted().places);
}

/// One space serves twice: with ordered states its symmetry makes the classes, and with unordered
/// ones `Eq` does.
#[test]
fn paths_are_real_moves_from_the_callers_own_start() {
    let mut random = fastrand::Rng::with_seed(3);
    let space = Symmetric::new(
        Robots,
        |state: &Places| if state.is_ordered { state.sorted() } else { *state },
    );
    for round in 0..120 {
        let mut state =
            || Places { places: [0; 3].map(|_| random.u8(..7)), is_ordered: round % 2 == 0 };
        let (start, target) = (state(), state());
        let query = || Query::new(start, target).uninformed();
        let mut paths = Vec::from(Kind::ALL.map(|kind| {
            with_engine!(kind, |mut engine| engine.search(&space, query())).unwrap().into_path()
        }));
        paths.push(Beam::new().search(&space, query()).unwrap().into_path());
        paths.push(AnytimeAStar::new().search(&space, query()).unwrap().into_path());
        paths.push(Distances::from_starts(&space, [start], Limits::none()).unwrap().path(&target));
        let to_target = Distances::to_targets(&space, [target], Limits::none()).unwrap();
        paths.push(to_target.path(&start));
        for path in paths.into_iter().map(|path| path.unwrap().unwrap()) {
            assert_real(&path, start, target);
            assert_eq!(path.cost(), fewest_moves(start.places, target.places));
        }
        assert_real(Greedy::new().search(&space, query()).unwrap().path().unwrap(), start, target);
        if let Some((action, next)) = to_target.hint(&start).unwrap() {
            assert_eq!(start.after(action).places, next.places);
        }
    }
    // Three of seven places, with repeats and in any order.
    let start = Places { places: [4, 0, 2], is_ordered: true };
    assert_eq!(census(&space, [start], Limits::none()).unwrap().total(), 84);
}

#[test]
fn move_pruning_cuts_the_work_and_keeps_the_best_path() {
    let switches =
        || space_from_fn(|&on: &u32, out| (0..8).for_each(|bit| out.push(bit, on ^ 1 << bit)));
    let (plain, query) = (switches(), || Query::new(0, 0b1101_1011).uninformed());
    let pruned = switches().with_history(|next: u32, &bit: &u32| (bit >= next).then_some(bit + 1));
    let work = |outcome: Result<search_core::Outcome<_, _, u32>, _>| {
        let outcome: search_core::Outcome<u32, u32, u32> =
            Result::<_, search_core::Error>::unwrap(outcome);
        assert_eq!(outcome.path().unwrap().cost(), 6);
        outcome.stats().expanded
    };
    let unpruned = work(Iddfs::new().search(&plain, query()));
    assert!(work(Iddfs::new().search(&&pruned, query())) * 4 < unpruned);
    assert!(work(IdaStar::new().search(&pruned, query())) * 4 < unpruned);
    #[cfg(feature = "parallel")]
    {
        let threaded = query().limits(Limits::none().with_low_thresholds());
        assert!(work(IdaStar::new().par_search(&pruned, threaded)) * 4 < unpruned);
    }
    // With a state banned, the one order that pruning leaves may be the blocked one.
    work(Iddfs::new().search(&Banned::new(&pruned, |&on: &u32| on == 1), query()));
}
