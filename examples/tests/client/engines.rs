use std::ops::ControlFlow;
use std::sync::{Arc, atomic::AtomicBool};
use std::time::{Duration, Instant};

use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Dijkstra, Engine, Error, FromQuery,
    FromSpace, Goal, Guide, IdaStar, Iddfs, Limits, NoGoal, Outcome, OutcomeOf, PathOf, Progress,
    Query, Search, StopReason, Targets, par_batch, par_stream,
};

use crate::Test;
use crate::ring::{Around, Ring, Toll, apart};

const HOUR: Duration = Duration::from_secs(3600);

fn cost<G: Goal<u8>, H: Guide<Ring>>(
    mut engine: impl Engine<Ring, G, H>,
    query: Query<u8, Toll, G, H>,
) -> Option<u32> {
    let outcome: OutcomeOf<Ring> = engine.search(&Ring, query).unwrap();
    outcome.path().map(|path| path.cost().0)
}

#[test]
fn every_engine_answers_in_every_form() -> Test {
    macro_rules! check {
        ($($engine:ident),*) => {$(
            let path: PathOf<Ring> = $engine::new().path(&Ring, 0, 9)?.unwrap();
            assert_eq!(path.states(), [0, 11, 10, 9]);
            assert_eq!($engine::default().search(&Ring, Query::new(0, 9))?.path(), Some(&path));
            assert_eq!(cost($engine::new(), Query::new(0, 9)), Some(3));

            let mut search: Search<$engine, u8, Toll> = $engine::new().start(Query::new(0, 6));
            assert!(search.step(&Ring, 1)?.is_none());
            assert!(search.frontier().all(|&hour| hour < 12) && search.stats().expanded <= 1);
            assert_eq!(search.run_for(&Ring, HOUR)?.unwrap().path().unwrap().moves(), 6);
            assert!(matches!(search.step(&Ring, 1), Err(Error::SearchEnded)));
            assert_eq!(search.into_engine().path(&Ring, 0, 12)?, None);
        )*};
    }
    check!(Bfs, BidirectionalBfs, Dijkstra, AStar, BidirectionalAStar, IdaStar, Iddfs);
    assert!(matches!(cost(AStar::new().weight(1.5), Query::new(0, 9)), Some(3..=4)));
    assert_eq!(cost(IdaStar::new().parent_only(), Query::new(0, 9)), Some(3));
    Ok(())
}

#[test]
fn queries() {
    let start: Query<u8, Toll, NoGoal> = Query::from_start(0);
    let named: Query<u8, Toll, Targets, FromSpace> = start.target(4);
    let blind: Query<u8, Toll, Targets, FromQuery> = named.uninformed();
    assert_eq!(cost(AStar::new(), blind), Some(4));
    assert_eq!(cost(Bfs::new(), Query::from_starts([0, 6]).targets([3, 8])), Some(2));
    assert_eq!(cost(Bfs::new(), Query::from_start(0).goal(|&hour| hour == 7)), Some(5));
    assert_eq!(cost(Dijkstra::new(), Query::new(0, 4).max_cost(Toll(3))), None);

    let closures =
        Query::new(0, 4).heuristic(|&at| apart(at, 4)).heuristic_from(|&at| apart(0, at));
    assert_eq!(cost(BidirectionalAStar::new(), closures), Some(4));
    let objects = Query::new(0, 4).heuristic_object(Around(4)).heuristic_from_object(Around(0));
    assert_eq!(cost(BidirectionalAStar::new(), objects), Some(4));
}

#[test]
fn limits() -> Test {
    let report = |progress: &Progress| {
        assert!(progress.stats.stored <= 12 && progress.depth <= Some(6));
        assert!(progress.bound <= Some(6.0));
    };
    for (limits, expected) in [
        (Limits::none().max_expansions(1), Some(StopReason::Expansions)),
        (Limits::none().max_states(2), Some(StopReason::States)),
        (Limits::none().max_bytes(0), Some(StopReason::Bytes)),
        (Limits::none().max_depth(2), Some(StopReason::Depth)),
        (Limits::none().max_time(Duration::ZERO), Some(StopReason::Time)),
        (Limits::none().deadline(Instant::now()), Some(StopReason::Time)),
        (Limits::none().cancel_on(Arc::new(AtomicBool::new(true))), Some(StopReason::Cancelled)),
        (Limits::none().on_progress(Duration::ZERO, report), None),
    ] {
        let stop = match Bfs::new().search(&Ring, Query::new(0, 6).limits(limits))? {
            Outcome::Found { path, optimal, stats, .. } => {
                assert!(optimal && path.moves() == 6 && stats.expanded > 0);
                None
            }
            Outcome::Unreachable { stats, .. } => panic!("unreachable after {stats}"),
            Outcome::Stopped { reason, partial, stats, .. } => {
                assert!(partial.is_none_or(|path| *path.start() == 0) && stats.stored < 12);
                Some(reason)
            }
        };
        assert_eq!(stop, expected);
    }
    Ok(())
}

#[test]
fn threads() -> Test {
    assert_eq!(Bfs::new().par_search(&Ring, Query::new(0, 9))?.path().unwrap().moves(), 3);
    assert_eq!(IdaStar::new().par_search(&Ring, Query::new(0, 9))?.path().unwrap().moves(), 3);

    let moves = |bfs: &mut Bfs, &target: &u8| bfs.path(&Ring, 0, target).unwrap().unwrap().moves();
    assert_eq!(par_batch(&[1, 6, 9], Bfs::new, moves), [1, 6, 3]);
    let long =
        |moves| if moves > 2 { ControlFlow::Break(moves) } else { ControlFlow::Continue(()) };
    assert_eq!(par_stream(&[1, 6, 9], Bfs::new, moves, long), ControlFlow::Break(6));
    Ok(())
}

#[test]
fn progress_is_reported() -> Test {
    let (sender, reports) = std::sync::mpsc::channel();
    let report = move |progress: &Progress| sender.send(progress.stats.expanded).unwrap();
    let limits = Limits::none().on_progress(Duration::ZERO, report);
    assert!(Bfs::new().search(&Ring, Query::new(0, 6).limits(limits))?.path().is_some());
    assert_eq!(reports.try_iter().next(), Some(0));
    Ok(())
}
