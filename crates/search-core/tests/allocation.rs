//! What the engines ask of the allocator, as an allocator that counts and refuses sees it.
#![allow(unsafe_code)]

#[allow(dead_code)]
#[path = "engines/graph.rs"]
mod graph;
#[allow(dead_code)]
#[macro_use]
#[path = "engines/kinds.rs"]
mod kinds;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use graph::{Graph, STORAGES, stop_reason};
use kinds::Kind;
use search_core::{Dijkstra, Distances, Error, IdaStar, Limits, Query, StopReason, census};

/// One thread's use of the heap since a measurement began.
#[derive(Clone, Copy, Debug)]
struct Account {
    held: isize,
    peak: isize,
    calls: usize,
    ceiling: isize,
    /// Blocks this small are always granted, as a real allocator finds them in its free lists.
    small: usize,
    /// Which of the large blocks to refuse, counting from 1.
    refusal: isize,
}

const OPEN: Account =
    Account { held: 0, peak: 0, calls: 0, ceiling: isize::MAX, small: 1024, refusal: 0 };

thread_local!(static ACCOUNT: Cell<Account> = const { Cell::new(OPEN) });

const LARGE: usize = 4 << 20;

/// Its `realloc` is the default one, which holds the old block and the new at once.
struct Accountant;

// SAFETY: every block comes from the system allocator and goes back to it with the same layout.
unsafe impl GlobalAlloc for Accountant {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let mut before = ACCOUNT.get();
        if layout.size() >= LARGE {
            before.refusal -= 1;
            ACCOUNT.set(before);
            if before.refusal == 0 {
                return std::ptr::null_mut();
            }
        }
        let held = before.held + layout.size() as isize;
        if held > before.ceiling && layout.size() > before.small {
            return std::ptr::null_mut();
        }
        ACCOUNT.set(Account {
            held,
            peak: before.peak.max(held),
            calls: before.calls + 1,
            ..before
        });
        // SAFETY: the caller's promises are those that the system allocator needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let before = ACCOUNT.get();
        ACCOUNT.set(Account { held: before.held - layout.size() as isize, ..before });
        // SAFETY: `alloc` got this block from the system allocator, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Accountant = Accountant;

fn measure<R>(ceiling: isize, work: impl FnOnce() -> R) -> (R, Account) {
    ACCOUNT.set(Account { ceiling, ..OPEN });
    let result = work();
    (result, ACCOUNT.replace(OPEN))
}

/// Two binary trees, one out of state 0 and one into state 1, so that both sides of a search grow
/// large, never meet and have short paths.
fn forest() -> Graph {
    let links = (2..120_000)
        .map(|child| (child, (child / 2 - 1) / 2 * 2 + child % 2, u64::from(1 + child % 7)));
    Graph::new(
        120_000,
        links.map(
            |(child, parent, cost)| {
                if child % 2 == 0 { (parent, child, cost) } else { (child, parent, cost) }
            },
        ),
    )
}

/// Sizes that fall at many different points of the tables' growth.
fn sizes() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(100), |size| Some(size * 3 / 2)).take_while(|&size| size < 400_000)
}

/// What is on no account: the outcome, and the engine's list of its blocks.
const OVERHEAD: usize = 1024;

#[test]
fn the_byte_limit_holds_while_tables_grow() {
    let mut graph = forest();
    for storage in STORAGES {
        (graph.storage, graph.unranks) = (storage, true);
        for limit in sizes() {
            let limits = || Limits::none().max_bytes(limit).max_expansions(100_000);
            let assert_within = |name: &str, (counted, account): (usize, Account)| {
                let context = format!("{name} {storage:?} {limit}: {counted} {account:?}");
                assert!(account.peak as usize <= limit + OVERHEAD && counted <= limit, "{context}");
                assert!(account.peak as usize >= counted && account.held == 0, "{context}");
            };
            for kind in Kind::ALL {
                let search = || kind.search(&graph, Query::new(0, 1).limits(limits())).unwrap();
                assert!(
                    kind.deepens() || stop_reason(&search()) == Some(StopReason::Bytes),
                    "{kind:?} {limit}"
                );
                assert_within(
                    &format!("{kind:?}"),
                    measure(isize::MAX, || search().stats().peak_bytes),
                );
            }
            assert_within(
                "distances",
                measure(isize::MAX, || {
                    Distances::from_starts(&graph, [0], limits()).unwrap().stats().peak_bytes
                }),
            );
            assert_within(
                "census",
                measure(isize::MAX, || census(&graph, [0], limits()).unwrap().stats().peak_bytes),
            );
            assert_within(
                "all paths",
                measure(isize::MAX, || {
                    match Dijkstra::new().all_paths(&graph, Query::new(0, 2000).limits(limits())) {
                        Err(Error::Stopped { stats, .. }) => stats.peak_bytes,
                        paths => paths.unwrap().stats().peak_bytes,
                    }
                }),
            );
            assert_within(
                "k paths",
                measure(isize::MAX, || {
                    let query = Query::new(0, 2000).limits(limits());
                    let mut paths = Dijkstra::new().k_paths(&graph, query);
                    paths.by_ref().for_each(drop);
                    paths.stats().peak_bytes
                }),
            );
        }
    }
}

#[test]
fn kept_memory_counts_against_a_later_limit() {
    let graph = forest();
    for kind in Kind::storing() {
        with_engine!(kind, |mut engine| {
            let (_, account) = measure(isize::MAX, || {
                assert!(engine.path(&graph, 0, 1).unwrap().is_none());
                engine
                    .search(&graph, Query::new(0, 1).limits(Limits::none().max_bytes(50_000)))
                    .is_ok()
            });
            assert!(account.peak > 400_000 && account.held <= 50_000, "{kind:?}: {account:?}");
        });
    }
}

#[test]
fn a_refused_allocation_is_a_clean_stop() {
    // On the chain the partial path is itself a large allocation.
    for (mut graph, target) in [(forest(), 1), (Graph::chain(200_000), 200_000)] {
        let is_chain = target > 1;
        if is_chain {
            graph.to_goal = (0..=200_000).rev().collect();
        }
        for storage in STORAGES {
            graph.storage = storage;
            for ceiling in sizes().map(|size| size as isize) {
                for kind in Kind::ALL.into_iter().filter(|&kind| {
                    !kind.deepens() || is_chain && (kind == Kind::IdaStar || ceiling < 20_000)
                }) {
                    let (outcome, _) =
                        measure(ceiling, || kind.search(&graph, Query::new(0, target)));
                    assert_eq!(
                        stop_reason(&outcome.unwrap()),
                        Some(StopReason::OutOfMemory),
                        "{kind:?}"
                    );
                }
                let (table, _) =
                    measure(ceiling, || Distances::from_starts(&graph, [0], Limits::none()));
                assert_eq!(table.unwrap().stopped(), Some(StopReason::OutOfMemory));
                let (counted, _) = measure(ceiling, || census(&graph, [0], Limits::none()));
                assert_eq!(counted.unwrap().stopped(), Some(StopReason::OutOfMemory));
            }
        }
    }
}

/// Threads leave a round that fails to one thread, which goes on in the same table.
#[test]
#[cfg(feature = "parallel")]
fn a_table_outlives_one_refusal() {
    let tree = search_core::space_from_fn(|&n: &u32, out| {
        (0..3).for_each(|digit| out.push((), 3 * n + digit));
    });
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for refusal in 1..=6 {
        let outcome = threads.install(|| {
            ACCOUNT.set(Account { refusal, ..OPEN });
            let outcome =
                search_core::Bfs::new().par_search(&tree, Query::new(1, 3_u32.pow(13) + 500_000));
            assert!(ACCOUNT.replace(OPEN).refusal <= 0, "nothing was refused");
            outcome.unwrap()
        });
        let is_found = outcome.path().is_some_and(|path| path.moves() == 13);
        assert!(is_found || stop_reason(&outcome) == Some(StopReason::OutOfMemory), "{refusal}");
    }
}

#[test]
fn a_path_that_memory_cannot_hold_is_a_clean_stop() {
    let mut graph = Graph::chain(5000);
    graph.to_goal = (0..=5000).rev().collect();
    for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Iddfs) {
        let search = || kind.search(&graph, Query::new(0, 5000)).unwrap();
        let (outcome, account) = measure(isize::MAX, search);
        for ceiling in (outcome.stats().peak_bytes as isize..=account.peak).step_by(2500) {
            let (outcome, _) = measure(ceiling, search);
            let is_found = outcome.path().is_some_and(|path| path.moves() == 5000);
            assert!(is_found || stop_reason(&outcome) == Some(StopReason::OutOfMemory), "{kind:?}");
        }
    }
}

#[test]
fn a_reused_engine_allocates_nothing_per_expansion() {
    let mut graph = forest();
    for storage in STORAGES {
        graph.storage = storage;
        for kind in Kind::ALL {
            with_engine!(kind, |mut engine| {
                let mut search = || {
                    let outcome = engine.search(&graph, Query::new(0, 1)).unwrap();
                    (*outcome.stats(), outcome.closest().map(|path| path.moves()))
                };
                let (_, first) = measure(isize::MAX, &mut search);
                let ((stats, closest), again) = measure(isize::MAX, &mut search);
                assert!(stats.expanded > 50_000 && first.calls < 200, "{kind:?}: {first:?}");
                // Where there is a closest state it is the start, and its path takes one block.
                assert_eq!(
                    again.calls,
                    closest.map_or(0, |moves| moves + 1) as _,
                    "{kind:?} {storage:?}"
                );
            });
        }
    }
}

#[test]
fn parent_only_ida_star_ends_wherever_memory_runs_out() {
    for room in (0..3000).step_by(100) {
        let calls = Cell::new(0);
        let tree = search_core::space_from_fn(|&n: &u64, out| {
            if calls.replace(calls.get() + 1) == 30_000 {
                let now = ACCOUNT.get();
                ACCOUNT.set(Account { ceiling: now.held + room, small: 0, ..now });
            }
            (0..2).for_each(|bit| out.push((), 2 * n + bit));
        });
        let query = Query::new(1, 0).uninformed().limits(Limits::none().max_expansions(50_000));
        let (outcome, _) =
            measure(isize::MAX, || IdaStar::new().parent_only().search(&tree, query));
        assert!(stop_reason(&outcome.unwrap()).is_some(), "{room}");
    }
}

#[test]
fn even_the_smallest_allocations_may_be_refused() {
    let graph = forest();
    for ceiling in (0..6000).step_by(32) {
        for kind in Kind::ALL {
            let query = Query::new(0, 1).limits(Limits::none().max_expansions(5000));
            ACCOUNT.set(Account { ceiling, small: 0, ..OPEN });
            let outcome = kind.search(&graph, query);
            ACCOUNT.set(OPEN);
            assert!(stop_reason(&outcome.unwrap()).is_some(), "{kind:?} {ceiling}");
        }
    }
}

/// One type for all the ways in which a state may own memory, which keeps the build short.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Owner {
    List(Vec<u32>),
    Text(String),
    Nested(Vec<Vec<u8>>),
    Pairs(Vec<(usize, usize)>),
    Tree(BTreeSet<u32>),
    Names(BTreeSet<String>),
    /// Hashed as a sorted copy.
    Sorted(HashSet<u32>),
    /// Hashed as a sum.
    Folded(HashSet<u32>),
    Shared(Rc<[u8]>, Vec<u32>),
}

impl Hash for Owner {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::List(list) => list.hash(hasher),
            Self::Text(text) => text.hash(hasher),
            Self::Nested(rows) => rows.hash(hasher),
            Self::Pairs(pairs) => pairs.hash(hasher),
            Self::Tree(set) => set.hash(hasher),
            Self::Names(set) => set.hash(hasher),
            Self::Sorted(set) => {
                let mut items = Vec::from_iter(set.iter().copied());
                items.sort();
                items.hash(hasher);
            }
            Self::Folded(set) => set.iter().sum::<u32>().hash(hasher),
            Self::Shared(map, list) => (map, list).hash(hasher),
        }
    }
}

#[test]
fn the_byte_limit_counts_what_states_own() {
    const LIMIT: usize = 400_000;
    let map = Rc::<[u8]>::from([0; 4000]);
    let shapes: [&dyn Fn(u32) -> Owner; 9] = [
        &|n| Owner::Names([n.to_string()].into()),
        &|n| Owner::List(vec![n; 200]),
        &|n| Owner::Text(format!("{n:0800}")),
        &|n| Owner::Nested(vec![vec![n as u8; 20]; 20]),
        &|n| Owner::Pairs(vec![(n as usize, 1); 50]),
        &|n| Owner::Tree((n..n + 100).collect()),
        &|n| Owner::Sorted((n..n + 100).collect()),
        &|n| Owner::Folded((n..n + 100).collect()),
        &|n| Owner::Shared(map.clone(), vec![n; 200]),
    ];
    for (shape, make) in shapes.into_iter().enumerate() {
        let tree = search_core::space_from_fn(|&(n, _): &(u32, Owner), out| {
            (2 * n..2 * n + 2).for_each(|child| out.push((), (child, make(child))));
        });
        let limits = || Limits::none().max_bytes(LIMIT).max_expansions(5000);
        let start = || (1, make(1));
        let query = || Query::new(start(), (0, make(0))).uninformed().limits(limits());
        let searches: [&dyn Fn(); 5] = [
            &|| drop(search_core::Bfs::new().search(&tree, query())),
            &|| drop(Dijkstra::new().search(&tree, query())),
            &|| drop(search_core::Beam::new().width(9999).search(&tree, query())),
            &|| drop(IdaStar::new().transposition_table(9999).search(&tree, query())),
            &|| drop(census(&tree, [start()], limits())),
        ];
        for (at, search) in searches.into_iter().enumerate() {
            let peak = measure(isize::MAX, search).1.peak as usize;
            assert!((LIMIT / 4..2 * LIMIT).contains(&peak), "shape {shape}, search {at}: {peak}");
        }
    }
}
