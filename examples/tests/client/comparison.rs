use std::time::Duration;

use search_bench::{Answer, Comparison, CountingAllocator, Ending, Error, Row, Table};
use search_core::{AStar, Bfs, Dijkstra, Query};

use crate::Test;
use crate::ring::{Ring, Toll};

#[test]
fn engines_and_closures() -> Test {
    let query = || Query::new(0, 4);
    let table: Table<Toll> = Comparison::new(&Ring, [query()])
        .engine(AStar::new())
        .engine(Bfs::new().packed())
        .solver("least", |_| Some(Toll(4)))
        .solver("threads", |_| Dijkstra::new().par_search(&Ring, query()))
        .solver("the long way", |_| Answer::unproved(Toll(8)))
        .solver("idle", |_| Answer::stopped("it did not try"))
        .rounds(1)
        .run()?;
    let row: &Row<Toll> = &table.rows()[0];
    assert_eq!((row.cost(), row.moves(), row.was_stopped()), (Some(Toll(4)), Some(4), false));
    assert!(row.expanded().is_some() && row.peak_bytes().is_some() && row.times() == [row.time()]);
    assert!(table.to_string().contains(row.name()) && table.markdown().contains("least"));
    assert_eq!(table.gap(&table.rows()[4]), Some(1.0));

    let answer: &Answer<Toll> = &row.answers()[0];
    assert_eq!((answer.cost(), answer.moves()), (Some(Toll(4)), Some(4)));
    assert_eq!(answer.lower_bound(), Some(Toll(4)));
    assert!(answer.stats().is_some() && answer.ending() == &Ending::Cheapest);
    assert_eq!(Answer::from(Bfs::new().search(&Ring, query())?).ending(), &Ending::FewestMoves);
    assert_eq!(Answer::<Toll>::from(None).ending(), &Ending::Unreachable);
    assert!(matches!(table.rows()[5].answers()[0].ending(), Ending::Stopped(_)));
    assert_eq!(table.rows()[4].answers()[0].ending(), &Ending::Unproved);
    let _: &dyn std::alloc::GlobalAlloc = &CountingAllocator;
    Ok(())
}

#[test]
fn errors_and_criterion() -> Test {
    let new = || Comparison::new(&Ring, [Query::new(0, 4)]);
    assert!(matches!(new().run(), Err(Error::Empty)));
    let wrong = new().engine(Dijkstra::new()).solver("wrong", |_| Some(Toll(5))).run();
    assert!(matches!(wrong, Err(Error::Disagreement { query: 0, solvers: _, answers: _, .. })));
    let failed = new().engine(AStar::new().weight(0.0)).run();
    assert!(matches!(failed, Err(Error::Search { query: 0, solver: _, cause: _, .. })));

    let mut criterion =
        criterion::Criterion::default().profile_time(Some(Duration::from_millis(1)));
    assert_eq!(new().engine(Bfs::new()).register(&mut criterion, "ring")?.rows().len(), 1);
    Ok(())
}
