use search_core::{
    AStar, AllPaths, Budget, Census, Dijkstra, Distances, Error, FromStarts, Layers, Limits,
    PathCount, PatternTable, Query, Repriced, Stats, StopReason, TableFileError, ToTargets, census,
    par_census,
};

use crate::Test;
use crate::ring::{Ring, Toll};

#[test]
fn all_paths() -> Test {
    let all: AllPaths<u8, Toll> = Dijkstra::new().all_paths(&Ring, Query::new(0, 6))?;
    assert_eq!((all.count(), all.cost()), (PathCount::from(2), Some(Toll(6))));
    assert_eq!((all.count().to_u64(), all.count().to_u128()), (Some(2), Some(2)));
    assert!(all.count() == 2 && all.count() < 3 && all.count().to_string() == "2");
    assert!(!all.is_empty() && all.stats().expanded > 0);
    let start = all.starts().next().unwrap();
    assert_eq!((all.states()[start], all.next(start).len()), (0, 2));

    let one = AStar::new().all_paths(&Ring, Query::new(0, 2))?;
    assert!(one.is_unique() && one.iter().eq([vec![0, 1, 2]]));
    Ok(())
}

#[test]
fn distances() -> Test {
    let from: Distances<_, FromStarts> = Distances::from_starts(&Ring, [0], Limits::none())?;
    assert_eq!((from.distance(&9)?, from.farthest()?), (Some(Toll(3)), Some((Toll(6), vec![6]))));
    assert_eq!(from.path(&2)?.unwrap().states(), [0, 1, 2]);
    assert!(from.stopped().is_none() && from.stats().expanded > 0);

    let to: Distances<_, ToTargets> = Distances::to_targets(&Ring, [0], Limits::none())?;
    assert_eq!(to.path(&2)?.unwrap().states(), [2, 1, 0]);
    assert_eq!(to.hint(&2)?, Some(('-', 1)));

    assert_eq!(
        Distances::from_starts_within(&Ring, [0], Toll(2), Limits::none())?.iter().count(),
        5
    );
    assert_eq!(
        Distances::to_targets_within(&Ring, [0], Toll(1), Limits::none())?.iter().count(),
        3
    );
    Ok(())
}

#[test]
fn layers_and_censuses() -> Test {
    let whole: Census<u8> = census(&Ring, [0], Limits::none())?;
    assert_eq!(whole.layers(), [1, 2, 2, 2, 2, 2, 1]);
    assert_eq!((whole.total(), whole.depth(), whole.deepest()), (12, 6, &[6][..]));
    assert!(whole.stopped().is_none() && whole.stats().expanded > 0);
    assert_eq!(par_census(&Ring, [0], Limits::none())?.layers(), whole.layers());

    let mut layers = Layers::new(&Ring, [0], Limits::none());
    assert_eq!(layers.by_ref().last().unwrap()?, [6]);
    assert!(layers.stats().expanded > 0);
    Ok(())
}

#[test]
fn budget() -> Test {
    let mut budget = Budget::new(Limits::none().max_expansions(3).max_states(5).max_depth(2));
    budget.expand()?;
    budget.hold(2, 100)?;
    budget.descend(2)?;
    let mut work = Stats::default();
    work.expanded = 2;
    budget.charge(&work);
    assert_eq!(budget.stats().expanded, 3);
    assert_eq!(census(&Ring, [0], budget.remaining())?.stopped(), Some(StopReason::Expansions));
    let stop = budget.stop(StopReason::OutOfIds);
    assert!(matches!(stop, Error::Stopped { reason: StopReason::OutOfIds, .. }));
    Ok(())
}

#[test]
fn pattern_tables() -> Test {
    let space = Repriced::new(&Ring, |_, _, _, toll: Toll| toll.0);
    let table = PatternTable::build(&space, [0], Limits::none())?;
    assert_eq!(table.entries(), [0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]);
    assert_eq!(PatternTable::par_build(&space, [0], Limits::none())?.entries(), table.entries());
    let estimate: u32 = table.heuristic(|&hour: &u8| hour.into())(&9);
    assert_eq!(estimate, 3);

    let third = |&hour: &u8| usize::from(hour / 4);
    let coarse = PatternTable::build_minimized(&space, [0], 3, third, Limits::none())?;
    let threaded = PatternTable::par_build_minimized(&space, [0], 3, third, Limits::none())?;
    assert_eq!([coarse.entries(), threaded.entries()], [[0, 4, 1]; 2]);

    let folder = tempfile::tempdir()?;
    let file = folder.path().join("ring");
    table.save(&file, "ring")?;
    assert_eq!(PatternTable::load(&file, "ring")?.entries(), table.entries());
    let other = PatternTable::load(&file, "cube");
    assert!(matches!(other, Err(TableFileError::Label { found, .. }) if found == "ring"));
    Ok(())
}
