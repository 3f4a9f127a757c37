//! Packed engines give the answers of plain ones, and refuse states that do not survive packing.

use std::collections::HashSet;

use search_core::{
    Bfs, Dijkstra, Error, Heuristic, Informed, Limits, Moves, Query, Reversible, StateSpace,
    StopReason, for_each_predecessor, for_each_successor, space_from_fn,
};
use serde::{Deserialize, Serialize};

use crate::graph::{Graph, stop_reason};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, for_sketches};

/// A graph whose states are lent as text, of lengths that fit a slot, overflow it or fall far short.
struct Spelled<'a>(&'a Graph);

fn spell(state: u32) -> String {
    format!("{state:0width$}", width = [1, 9, 40, 300][state as usize % 4])
}

impl StateSpace for Spelled<'_> {
    type State = String;
    type Action = usize;
    type Cost = u64;

    fn successors(&self, state: &String, out: &mut impl Moves<Self>) {
        let push = |action, next, cost| out.push_weighted_ref(action, &spell(next), cost);
        for_each_successor(self.0, &state.parse().unwrap(), push).unwrap();
    }

    fn allows(&self, state: &String) -> bool {
        self.0.allows(&state.parse().unwrap())
    }
}

impl Reversible for Spelled<'_> {
    fn predecessors(&self, state: &String, out: &mut impl Moves<Self>) {
        let push = |previous, cost| out.push_weighted(0, spell(previous), cost);
        for_each_predecessor(self.0, &state.parse().unwrap(), push).unwrap();
    }
}

impl Informed for Spelled<'_> {
    fn heuristic(&self, _: &String) -> impl Heuristic<Self> {
        |state: &String| self.0.to_goal[state.parse::<usize>().unwrap()]
    }
}

fn assert_same_as_plain(puzzle: &Puzzle, limits: &Limits) {
    let spelled = |states: &[u32]| Vec::from_iter(states.iter().copied().map(spell));
    let query = || {
        let query = Query::from_starts(spelled(&puzzle.starts)).targets(spelled(&puzzle.targets));
        query.limits(limits.clone())
    };
    let space = Spelled(&puzzle.graph);
    macro_rules! compare {
        ($($name:ident)*) => {$(
            let plain = search_core::$name::new().search(&space, query()).unwrap();
            let mut search = search_core::$name::new().packed().start(query());
            let packed = loop {
                if let Some(outcome) = search.step(&space, 5).unwrap() {
                    break outcome;
                }
            };
            assert_eq!((packed.path(), stop_reason(&packed)), (plain.path(), None), stringify!($name));
            assert_eq!(packed.path().is_some(), puzzle.cost.is_some());
            if let Some(path) = packed.into_path().unwrap() {
                puzzle.replay(&path.map(|state| state.parse().unwrap(), |action| action));
            }
        )*};
    }
    compare!(Bfs BidirectionalBfs Dijkstra AStar BidirectionalAStar Beam);
}

#[test]
fn the_path_is_that_of_the_plain_engine() {
    for_sketches(|sketch| assert_same_as_plain(&sketch.puzzle(u64::from), &sketch.limits()));
    for seed in 0..4 {
        let puzzle = Puzzle::new(Graph::tangle(3000, 3, seed), &[seed as u32], &[2999], 4);
        assert_same_as_plain(&puzzle, &Limits::none().with_low_thresholds());
    }
}

#[test]
fn the_byte_limit_counts_the_states_and_is_filled() {
    let tree = space_from_fn(|text: &String, out| {
        let number: u64 = text.parse().unwrap();
        (0..3).for_each(|n| out.push((), format!("{:0100}", 3 * number + n)));
    });
    let limits = Limits::none().max_bytes(1 << 20);
    let query = Query::new(format!("{:0100}", 1), String::new()).limits(limits);
    let outcome = Bfs::new().packed().search(&tree, query).unwrap();
    assert_eq!(stop_reason(&outcome), Some(StopReason::Bytes));
    assert!((7500..10_400).contains(&outcome.stats().stored), "{}", outcome.stats());
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Forgetful {
    kept: u32,
    #[serde(skip)]
    skipped: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Unordered(HashSet<u32>);

impl std::hash::Hash for Unordered {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.len().hash(hasher);
    }
}

#[test]
fn a_state_that_does_not_survive_packing_is_an_error() {
    // The skipped field is first set at this step: at once, or only late in the path.
    for step in [1, 50] {
        let counting = space_from_fn(|state: &Forgetful, out| {
            out.push(
                (),
                Forgetful { kept: state.kept + 1, skipped: u32::from(state.kept + 1 == step) },
            );
        });
        let target = Forgetful { kept: 60, skipped: 0 };
        let result = Dijkstra::new().packed().path(&counting, Forgetful::default(), target);
        assert!(matches!(result, Err(Error::BrokenPacking { .. })), "{result:?}");
    }
    let (still, set) = (space_from_fn(|set: &Unordered, out| out.push((), set.clone())), || {
        Unordered((0..40).collect())
    });
    assert!(matches!(
        Bfs::new().packed().path(&still, set(), set()),
        Err(Error::BrokenPacking { .. })
    ));
}

/// A place on a line, with a set or a skipped field that only a late stretch of the line fills.
type Late = (i32, Unordered, Forgetful);

#[test]
fn packing_that_breaks_late_gives_the_right_answer_or_an_error() {
    for (first, skips) in [(20, false), (45, false), (20, true), (45, true)] {
        let place = move |at: i32| {
            let is_filled = (first..first + 9).contains(&at);
            let set = (0..6).filter(|_| is_filled && !skips).collect();
            (at, Unordered(set), Forgetful { kept: 0, skipped: (is_filled && skips).into() })
        };
        let line = space_from_fn(move |state: &Late, out| {
            [-1, 1].into_iter().for_each(|step| out.push((), place(state.0 + step)));
        })
        .undirected();
        for kind in [Kind::Bfs, Kind::BidirectionalBfs, Kind::AStar] {
            let query = Query::new(place(0), place(70)).uninformed();
            match with_engine!(kind, |engine| engine.packed().search(&line, query), Bfs BidirectionalBfs AStar)
            {
                Ok(outcome) => assert_eq!(outcome.path().map(|path| path.moves()), Some(70)),
                Err(error) => assert!(matches!(error, Error::BrokenPacking { .. }), "{error}"),
            }
        }
    }
}

/// A length that is packed as that many letters, which it writes one by one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
struct Displayed(usize);

impl From<String> for Displayed {
    fn from(text: String) -> Self {
        Self(text.len())
    }
}

impl Serialize for Displayed {
    fn serialize<W: serde::Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        writer.collect_str(&format_args!("{:a<1$}", "", self.0))
    }
}

#[test]
fn a_state_that_writes_itself_as_text_may_outgrow_the_buffer() {
    let growing = space_from_fn(|state: &Displayed, out| out.push((), Displayed(state.0 + 100)));
    let path = Bfs::new().packed().path(&growing, Displayed(0), Displayed(3000)).unwrap();
    assert_eq!(path.unwrap().moves(), 30);
}
