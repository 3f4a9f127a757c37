//! Fewer states, good answers, packed states and threads.

use std::time::Duration;

use search_core::{
    AStar, AnytimeAStar, Beam, Bfs, Checker, Dijkstra, Engine, Error, EstimateContext, FromQuery,
    Greedy, Heuristic, IdaStar, Iddfs, InPlace, KPaths, Limits, MaxOfAll, Moves, NoScore,
    OrDeadEnd, Outcome, OutcomeOf, Packed, PackedSearch, PatternTable, Progress, Query, Rule,
    Score, ScoreBy, Search, StateSpace, StopReason, Symmetric, Targets, space_from_fn,
};

use crate::Test;
use crate::ring::{Around, Ring, Toll, apart};

fn moves<T, A, C>(outcome: Outcome<T, A, C>) -> Option<usize> {
    outcome.path().map(|path| path.moves())
}

/// Three switches, which may only be pressed from left to right.
struct Switches;

impl StateSpace for Switches {
    type State = u8;
    type Action = u32;
    type Cost = u32;

    fn successors(&self, on: &u8, out: &mut impl Moves<Self>) {
        out.push_ref(0, &(on ^ 1));
        (1..3).for_each(|bit| out.push_weighted_ref(bit, &(on ^ 1 << bit), 1));
    }

    fn history_after(&self, first_allowed: u32, &bit: &u32) -> Option<u32> {
        (bit >= first_allowed).then_some(bit + 1)
    }
}

#[test]
fn symmetry_and_move_pruning() -> Test {
    let mirror = |&hour: &u8| hour.min((12 - hour) % 12);
    let path = Bfs::new().path(&Symmetric::new(Ring, mirror), 11, 4)?.unwrap();
    assert_eq!(path.states(), [11, 10, 9, 8]);
    let classes: Symmetric<_, InPlace<_>> =
        Symmetric::in_place(Ring, |at: &mut u8| *at = mirror(at));
    assert_eq!(Checker::new(&classes, 0).check()?.states(), 12);

    assert_eq!(Iddfs::new().path(&Switches, 0, 7)?.unwrap().actions(), [0, 1, 2]);
    let line = space_from_fn(|&n: &u8, out| {
        out.push_ref('+', &(n + 1));
        out.push_weighted_ref('*', &(n * 2), 1);
    });
    let adding = line.with_history(|_, &action| (action == '+').then_some(0));
    assert_eq!(Iddfs::new().path(&adding, 2, 4)?.unwrap().actions(), ['+', '+']);
    Ok(())
}

/// Stops at a cheap estimate where that is enough.
struct Lazy(u8);

impl Heuristic<Ring> for Lazy {
    fn estimate(&self, &hour: &u8) -> Toll {
        apart(self.0, hour)
    }

    fn estimate_with(
        &self,
        hour: &u8,
        context: EstimateContext<'_, u8, char, Toll>,
    ) -> Option<Toll> {
        let cheap = Toll((*hour != self.0).into());
        Some(if context.is_enough(cheap) { cheap } else { self.estimate(hour) })
    }
}

#[test]
fn dead_ends_and_lazy_estimates() -> Test {
    let blocked = |&hour: &u8| (hour != 2).then_some(apart(hour, 4));
    let query: Query<_, _, _, FromQuery<OrDeadEnd<_>>> =
        Query::new(0, 4).heuristic_or_dead_end(blocked);
    assert_eq!(moves(AStar::new().search(&Ring, query)?), Some(8));
    let checker = Checker::new(&Ring, 0).target(4).heuristic_or_dead_end(blocked);
    assert!(checker.check().unwrap_err().breaks(Rule::FalseDeadEnd));

    let query = Query::new(0, 4).heuristic_object(MaxOfAll(vec![Lazy(4), Lazy(4)]));
    assert_eq!(moves(IdaStar::new().search(&Ring, query)?), Some(4));
    assert_eq!(PatternTable::from_entries(vec![0, 1, 2]).entries(), [0, 1, 2]);
    Ok(())
}

fn by_score<O: Score<u8, Toll>>(
    mut engine: impl Engine<Ring, Targets, FromQuery, O>,
    query: Query<u8, Toll, Targets, FromQuery, O>,
) -> Result<OutcomeOf<Ring>, Error> {
    engine.search(&Ring, query)
}

#[test]
fn good_answers() -> Test {
    assert_eq!(Greedy::new().path(&Ring, 0, 4)?.unwrap().moves(), 4);
    assert_eq!(Beam::new().search(&Ring, Query::new(0, 4))?.lower_bound(), Some(Toll(4)));
    assert!(matches!(Beam::new().width(0).path(&Ring, 0, 4), Err(Error::InvalidWidth)));
    let downward = |&hour: &u8, _: Toll| if hour == 1 { 1.0 } else { 0.0 };
    let query: Query<_, _, _, _, ScoreBy<_>> = Query::new(0, 4).score(downward);
    assert_eq!(moves(by_score(Greedy::new(), query)?), Some(8));
    assert!(by_score::<NoScore>(Beam::new(), Query::new(0, 4).uninformed())?.path().is_some());
    let query = Query::new(0, 4).heuristic_object(Around(4)).score(downward);
    assert_eq!(moves(Beam::new().width(1).search(&Ring, query)?), Some(8));

    let limits =
        Limits::none().on_progress(Duration::ZERO, |it: &Progress| assert_ne!(it.best, Some(3.0)));
    let mut search: Search<AnytimeAStar, u8, Toll> =
        AnytimeAStar::new().start(Query::new(0, 4).limits(limits));
    while search.run_until_improved(&Ring)?.is_none() {
        assert!(search.best_path(&Ring)?.is_some());
    }

    let stopped =
        AStar::new().search(&Ring, Query::new(0, 4).limits(Limits::none().max_expansions(1)))?;
    assert!(stopped.closest().is_some());
    assert!(matches!(stopped, Outcome::Stopped { lower_bound: Some(_), .. }));
    assert_ne!(StopReason::Width.to_string(), Error::NoClock.to_string());
    Ok(())
}

#[test]
fn next_cheapest_paths() -> Test {
    let mut paths: KPaths<'_, Ring, Targets> = Dijkstra::new().k_paths(&Ring, Query::new(0, 4));
    assert_eq!(paths.nth(1).unwrap()?.cost(), Toll(8));
    assert!(paths.next().is_none() && paths.stats().expanded > 0);
    assert_eq!(AStar::new().k_paths(&Ring, Query::new(0, 4)).count(), 2);
    Ok(())
}

#[test]
fn packed_states_and_threads() -> Test {
    let mut engine: Packed<AStar> = AStar::new().packed();
    assert_eq!(engine.path(&Ring, 0, 4)?.unwrap().moves(), 4);
    assert_eq!(moves(engine.search(&Ring, Query::new(0, 5))?), Some(5));
    let mut search: PackedSearch<AStar, u8, Toll> = engine.start(Query::new(0, 4));
    assert!(search.step(&Ring, 1)?.is_none() && search.best_path(&Ring)?.is_none());
    assert!(search.run_for(&Ring, Duration::MAX)?.is_some() && search.stats().expanded > 0);
    let mut search = search.into_engine().start(Query::new(0, 3));
    assert_eq!(search.run_until_improved(&Ring)?.and_then(moves), Some(3));
    assert!(Checker::new(&Ring, 0).packing().check()?.is_whole());

    assert_eq!(moves(AStar::new().par_search(&Ring, Query::new(0, 4))?), Some(4));
    assert_eq!(moves(Dijkstra::new().par_search(&Ring, Query::new(0, 4))?), Some(4));
    assert_eq!(moves(Beam::new().par_search(&Ring, Query::new(0, 4))?), Some(4));
    Ok(())
}
