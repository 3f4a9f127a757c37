//! Liars large enough to reach the storage that small ones miss: marks as bits, batches, threads,
//! and the loops for states that need no drop. Run these under valgrind too.

use std::hash::{Hash, Hasher};

use search_core::{
    Error, Heuristic, Informed, Limits, Moves, OutcomeOf, Query, Reversible, StateIndex,
    StateSpace, census, index_by, space_from_fn,
};

use crate::kinds::Kind;

const SIZE: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lie {
    RankPastCount,
    RandomRanks,
    RandomHash,
    RandomEq,
}

#[derive(Clone, Copy, Debug)]
struct Corner(u32, Lie);

impl PartialEq for Corner {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && !(self.1 == Lie::RandomEq && fastrand::u8(..) == 0)
    }
}

impl Eq for Corner {}

impl Hash for Corner {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.0 ^ u32::from(self.1 == Lie::RandomHash && fastrand::bool()));
    }
}

/// The corners of a cube in 20 dimensions.
struct Cube(Lie);

impl StateSpace for Cube {
    type State = Corner;
    type Action = ();
    type Cost = u32;

    fn successors(&self, corner: &Corner, out: &mut impl Moves<Self>) {
        (0..SIZE.ilog2()).for_each(|bit| out.push((), Corner(corner.0 ^ 1 << bit, self.0)));
    }

    fn state_index(&self) -> Option<impl StateIndex<Corner>> {
        let index = index_by(SIZE as usize - 7, |&Corner(bits, lie): &Corner| match lie {
            Lie::RandomRanks if fastrand::u16(..) == 0 => fastrand::usize(..SIZE as usize),
            Lie::RankPastCount if bits.count_ones() == 6 => SIZE as usize - 7,
            _ => bits as usize % (SIZE as usize - 7),
        });
        matches!(self.0, Lie::RankPastCount | Lie::RandomRanks).then_some(index)
    }
}

impl Reversible for Cube {
    fn predecessors(&self, corner: &Corner, out: &mut impl Moves<Self>) {
        self.successors(corner, out);
    }
}

impl Informed for Cube {
    fn heuristic(&self, _target: &Corner) -> impl Heuristic<Self> {
        |_: &Corner| 0
    }
}

fn assert_honest(lie: Lie, result: Result<OutcomeOf<Cube>, Error>) {
    match result {
        Ok(outcome) => assert!(lie != Lie::RankPastCount && outcome.path().is_none(), "{lie:?}"),
        Err(Error::RankOutOfRange { .. } | Error::BrokenIndex { .. } | Error::FalseMove { .. }) => {
        }
        Err(other) => panic!("{lie:?}: {other}"),
    }
}

#[test]
fn large_searches_end_cleanly() {
    let limits = || Limits::none().max_expansions(50_000);
    for lie in [Lie::RankPastCount, Lie::RandomRanks, Lie::RandomHash, Lie::RandomEq] {
        fastrand::seed(1);
        let query = || Query::new(Corner(0, lie), Corner(SIZE - 1, lie)).limits(limits());
        Kind::storing().for_each(|kind| assert_honest(lie, kind.search(&Cube(lie), query())));
        let counted = census(&Cube(lie), [Corner(0, lie)], limits());
        assert!(counted.map_or(true, |census| census.stopped().is_some()), "{lie:?}");
        #[cfg(feature = "parallel")]
        assert_honest(lie, search_core::Bfs::new().par_search(&Cube(lie), query()));
    }
}

#[test]
fn a_state_may_have_no_size() {
    let point = space_from_fn(|&(): &(), out| out.push((), ())).undirected();
    let nowhere = || Query::from_start(()).goal(|()| false);
    assert_eq!(search_core::Bfs::new().search(&point, nowhere()).unwrap().stats().stored, 1);
    assert_eq!(search_core::Dijkstra::new().search(&point, nowhere()).unwrap().stats().stored, 1);
    assert_eq!(search_core::Iddfs::new().search(&point, nowhere()).unwrap().stats().stored, 1);
}
