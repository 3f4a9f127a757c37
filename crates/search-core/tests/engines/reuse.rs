//! An engine that has been used is as good as a new one.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use search_core::{
    Heuristic, Informed, Limits, Moves, Query, Reversible, StateIndex, StateSpace, index_by,
};

use crate::graph::{G, Graph, S, STORAGES, stop_reason};
use crate::kinds::Kind;

#[test]
fn a_query_leaves_nothing_behind() {
    let mut graph = Graph::<u64>::parse("S>G:3");
    for kind in Kind::ALL {
        with_engine!(kind, |mut engine| {
            for storage in STORAGES {
                graph.storage = storage;
                let costs = [(S, S), (S, G), (G, S), (S, G)].map(|(from, to)| {
                    engine.path(&graph, from, to).unwrap().map(|path| path.cost())
                });
                assert_eq!(costs, [Some(0), Some(3), None, Some(3)], "{kind:?}");
            }
        });
    }
}

#[test]
fn kept_memory_does_not_change_the_path() {
    let mut graph = Graph::tangle(3000, 3, 7);
    for kind in Kind::storing() {
        with_engine!(kind, |mut engine| {
            for target in 1..40 {
                graph.storage = STORAGES[target as usize % 3];
                let fresh =
                    kind.search(&graph, Query::new(0, target)).unwrap().into_path().unwrap();
                assert_eq!(engine.path(&graph, 0, target).unwrap(), fresh, "{kind:?}");
            }
        });
    }
}

#[test]
fn an_engine_survives_an_error_a_stop_and_a_panic() {
    for storage in STORAGES {
        let sound = || Graph { storage, ..Graph::chain(60) };
        let (failing, panicking) =
            (Graph { fails_at: Some(20), ..sound() }, Graph { panics_at: Some(20), ..sound() });
        for kind in Kind::ALL {
            with_engine!(kind, |mut engine| {
                let error = engine.path(&failing, 0, 60).unwrap_err();
                assert_eq!(error.downcast_ref(), Some(&std::fmt::Error), "{kind:?}");
                assert_eq!(engine.path(&sound(), 5, 50).unwrap().unwrap().moves(), 45);
                for limits in [Limits::none().max_states(9), Limits::none().max_bytes(64)] {
                    let outcome =
                        engine.search(&sound(), Query::new(0, 60).limits(limits)).unwrap();
                    assert!(stop_reason(&outcome).is_some());
                    assert_eq!(engine.path(&sound(), 3, 50).unwrap().unwrap().moves(), 47);
                }
                assert!(catch_unwind(AssertUnwindSafe(|| engine.path(&panicking, 0, 60))).is_err());
                assert_eq!(engine.path(&sound(), 1, 50).unwrap().unwrap().moves(), 49);
            });
        }
    }
}

thread_local!(static ALIVE: Cell<isize> = const { Cell::new(0) });

/// A state, or an action, that owns heap memory and counts its kind.
#[derive(Debug, PartialEq, Eq, Hash)]
#[repr(align(32))]
struct Owner(Box<u32>);

impl Owner {
    fn new(number: u32) -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self(Box::new(number))
    }
}

impl Clone for Owner {
    fn clone(&self) -> Self {
        Self::new(*self.0)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
    }
}

struct Owned(Graph);

impl StateSpace for Owned {
    type State = Owner;
    type Action = Owner;
    type Cost = u64;

    fn successors(&self, state: &Owner, out: &mut impl Moves<Self>) {
        let mut owning = out.adapt::<Graph>(|out, _, next, cost| {
            out.push_weighted(Owner::new(0), Owner::new(next), cost)
        });
        self.0.successors(&state.0, &mut owning);
    }

    fn state_index(&self) -> Option<impl StateIndex<Owner>> {
        self.0
            .state_index()
            .map(|inner| index_by(inner.count(), move |state: &Owner| inner.rank(&state.0)))
    }
}

impl Reversible for Owned {
    fn predecessors(&self, state: &Owner, out: &mut impl Moves<Self>) {
        self.successors(state, out);
    }
}

impl Informed for Owned {
    fn heuristic(&self, _target: &Owner) -> impl Heuristic<Self> {
        |_: &Owner| 0
    }
}

#[test]
fn every_state_is_dropped_once_as_an_engine_moves_between_state_types() {
    // The hub has more moves than any first buffer holds.
    let hub = || {
        let links = (1..80).map(|n| (0, n)).chain([(79, 80), (80, 81), (81, 82)]);
        Graph::new(83, links.flat_map(|(a, b)| [(a, b, 1), (b, a, 1)]))
    };
    for storage in STORAGES {
        let endings = [
            (Graph { storage, ..hub() }, Limits::none(), true),
            (Graph { storage, ..hub() }, Limits::none().max_states(3), false),
            (Graph { storage, ..hub() }, Limits::none().max_bytes(3000), false),
            (Graph { storage, fails_at: Some(0), ..hub() }, Limits::none(), false),
            (Graph { storage, panics_at: Some(0), ..hub() }, Limits::none(), false),
        ]
        .map(|(graph, limits, is_found)| (Owned(graph), limits, is_found));
        for kind in Kind::ALL {
            with_engine!(kind, |mut engine| {
                let query = || Query::new(Owner::new(1), Owner::new(82));
                for (space, limits, is_found) in &endings {
                    let search = || {
                        engine
                            .search(space, query().limits(limits.clone()))
                            .is_ok_and(|outcome| outcome.path().is_some())
                    };
                    assert_eq!(
                        catch_unwind(AssertUnwindSafe(search)).unwrap_or(false),
                        *is_found,
                        "{kind:?} {limits:?}"
                    );
                    assert_eq!(ALIVE.get(), 0, "{kind:?}");
                    assert_eq!(engine.path(&hub(), 1, 82).unwrap().unwrap().moves(), 5);
                }
                assert!(engine.start(query()).step(&endings[0].0, 3).unwrap().is_none());
                assert_eq!(ALIVE.get(), 0, "{kind:?}");
            });
        }
    }
}
