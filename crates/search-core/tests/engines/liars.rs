//! Spaces whose index or hash lies. Their answers may be wrong, but a search must end without a
//! panic or a bad access, and give no path that the space lacks. Run these under valgrind too.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use search_core::{
    Checker, Dijkstra, Distances, Error, Heuristic, Informed, Layers, Limits, Moves, Query,
    Reversible, StateIndex, StateSpace, census,
};

use crate::kinds::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lie {
    RankPastCount,
    HugeRank,
    SharedRanks,
    RandomRanks,
    EmptyCount,
    HugeCount,
    RandomCount,
    FickleIndex,
    WrongUnrank,
    ConstantHash,
    RandomHash,
}

use Lie::*;

const SIZE: u32 = 300;

thread_local! {
    static LIE: Cell<Lie> = const { Cell::new(ConstantHash) };
}

/// It owns heap memory, so that valgrind sees a state that is dropped twice or never.
#[derive(Clone, Debug, Eq)]
struct Seat(Box<u32>);

impl PartialEq for Seat {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Hash for Seat {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(match LIE.get() {
            ConstantHash => 0,
            RandomHash => fastrand::u32(..),
            _ => *self.0,
        });
    }
}

/// Seats round a table, each joined to those 1 and 7 places away.
struct Table;

const STEPS: [u32; 4] = [1, 7, SIZE - 1, SIZE - 7];

impl StateSpace for Table {
    type State = Seat;
    type Action = ();
    type Cost = u32;

    fn successors(&self, seat: &Seat, out: &mut impl Moves<Self>) {
        STEPS.iter().for_each(|step| out.push((), Seat(Box::new((*seat.0 + step) % SIZE))));
    }

    fn state_index(&self) -> Option<impl StateIndex<Seat>> {
        match LIE.get() {
            ConstantHash | RandomHash => None,
            FickleIndex if fastrand::u8(..4) == 0 => None,
            _ => Some(Table),
        }
    }
}

impl StateIndex<Seat> for Table {
    fn count(&self) -> usize {
        match LIE.get() {
            RankPastCount => 20,
            EmptyCount => 0,
            HugeCount => usize::MAX,
            RandomCount => fastrand::usize(..2 * SIZE as usize),
            _ => SIZE as usize,
        }
    }

    fn rank(&self, seat: &Seat) -> usize {
        match LIE.get() {
            HugeRank if *seat.0 > 20 => usize::MAX,
            SharedRanks => *seat.0 as usize % 50,
            RandomRanks => fastrand::usize(..SIZE as usize),
            _ => *seat.0 as usize,
        }
    }

    fn unrank(&self, rank: usize) -> Option<Seat> {
        Some(Seat(Box::new(if LIE.get() == WrongUnrank { rank / 2 } else { rank } as u32)))
    }
}

impl Reversible for Table {
    fn predecessors(&self, seat: &Seat, out: &mut impl Moves<Self>) {
        self.successors(seat, out);
    }
}

impl Informed for Table {
    fn heuristic(&self, _target: &Seat) -> impl Heuristic<Self> {
        |_: &Seat| 0
    }
}

fn seat(number: u32) -> Seat {
    Seat(Box::new(number))
}

fn limits() -> Limits {
    Limits::none().max_expansions(2000)
}

fn for_lies(test: impl Fn(Lie)) {
    let lies = [
        RankPastCount,
        HugeRank,
        SharedRanks,
        RandomRanks,
        EmptyCount,
        HugeCount,
        RandomCount,
        FickleIndex,
        WrongUnrank,
        ConstantHash,
        RandomHash,
    ];
    for (seed, lie) in (0..6).flat_map(|seed| lies.map(|lie| (seed, lie))) {
        fastrand::seed(seed);
        LIE.set(lie);
        test(lie);
    }
}

#[test]
fn no_engine_panics_or_invents_a_path() {
    for_lies(|lie| {
        for kind in Kind::ALL {
            let result = kind.search(&Table, Query::new(seat(0), seat(150)).limits(limits()));
            let path = result.as_ref().ok().and_then(|outcome| outcome.path());
            if let Some(path) = path {
                assert_eq!((path.start(), path.end()), (&seat(0), &seat(150)), "{kind:?} {lie:?}");
                assert!(
                    path.states()
                        .windows(2)
                        .all(|step| STEPS.contains(&((SIZE + *step[1].0 - *step[0].0) % SIZE)))
                );
            }
            match lie {
                _ if kind.deepens() => {}
                RankPastCount | HugeRank | EmptyCount => {
                    assert!(
                        matches!(result, Err(Error::RankOutOfRange { .. })),
                        "{kind:?} {lie:?}"
                    );
                }
                HugeCount | WrongUnrank | ConstantHash => assert_eq!(path.unwrap().moves(), 24),
                _ => {}
            }
        }
    });
}

#[test]
fn no_analysis_panics() {
    for_lies(|lie| {
        let counted = census(&Table, [seat(0)], limits()).map(|census| census.total());
        let walked = Layers::new(&Table, [seat(0)], limits())
            .try_fold(0, |sum, layer| layer.map(|layer| sum + layer.len() as u64));
        let measured = Distances::to_targets(&Table, [seat(0)], limits())
            .and_then(|table| table.path(&seat(150)));
        let paths =
            Dijkstra::new().all_paths(&Table, Query::new(seat(0), seat(150)).limits(limits()));
        match lie {
            RankPastCount | HugeRank | EmptyCount => {
                let errors = [counted.err(), walked.err(), measured.err(), paths.err()];
                assert!(
                    errors.iter().all(|error| matches!(error, Some(Error::RankOutOfRange { .. }))),
                    "{lie:?}"
                );
            }
            HugeCount | ConstantHash => {
                assert_eq!((counted.unwrap(), walked.unwrap()), (300, 300));
                assert_eq!(
                    (measured.unwrap().unwrap().cost(), paths.unwrap().cost()),
                    (24, Some(24))
                );
            }
            _ => {}
        }
    });
}

#[test]
fn the_checker_finds_the_lies_that_can_change_an_answer() {
    for_lies(|lie| {
        let result = Checker::new(&Table, seat(0)).max_states(100).check();
        let is_harmless = matches!(lie, HugeCount | ConstantHash);
        assert!(result.is_ok() == is_harmless || lie == FickleIndex, "{lie:?}: {result:?}");
    });
}
