//! A program's rows: with the same code, packed, and with every feature that applies.
//!
//! Each search has a new engine, and its time includes freeing the states.

use std::cell::Cell;
use std::hash::Hash;
use std::hint::black_box;

use pathfinding::prelude::{astar, bfs, dijkstra};
use search_core::{AStar, Bfs, Dijkstra, Error, Outcome, Query, StateSpace, Symmetric};
use serde::Deserialize;
use smallvec::SmallVec;

use super::program::{Cloned, Lent, Program, cloned, lent, replay};
use crate::{Bench, Contender, Record, Section, Workload};

/// The peer's successors, on the stack unless there are many.
type List<T> = SmallVec<[(T, u32); 16]>;

pub fn rows<P: Program>(name: &str, title: &str) -> Vec<Workload> {
    let row = |section: Section, race: fn(&mut Bench<'_>, &Case<P>)| {
        let name = format!("{name}-{}", section.key());
        let set_up = move |bench: &mut Bench<'_>| race(bench, &Case::new(bench.pick(true, false)));
        Workload::new(&name, title, set_up).under(section)
    };
    let mut rows = vec![row(Section::SameCode, same_code), row(Section::Features, features)];
    if P::IS_ON_HEAP {
        rows.push(row(Section::Packed, packed));
    }
    rows
}

fn same_code<P: Program>(bench: &mut Bench<'_>, case: &Case<P>) {
    bench.race([
        Contender::ours("as written", |record| case.solve(&case.cloned(false), record)),
        Contender::peer("pathfinding", |record| case.peer_as_written(record)),
    ]);
}

fn packed<P: Program>(bench: &mut Bench<'_>, case: &Case<P>) {
    let space = Lent { program: &case.program, prunes: false };
    bench.race([
        Contender::ours("packed", |record| case.solve_packed(&space, record)),
        Contender::peer("pathfinding", |record| case.peer_as_written(record)),
    ]);
}

/// Both sides prune alike, and each tries every way to store or expand states that it has.
fn features<P: Program>(bench: &mut Bench<'_>, case: &Case<P>) {
    let name = |side: &str, way: &str| {
        let all = [(P::HAS_DEAD_ENDS, "dead ends, "), (P::HAS_SYMMETRY, "symmetry, ")];
        let used: String = all.iter().filter(|it| it.0).map(|it| it.1).collect();
        format!("{side}{used}{way}")
    };
    macro_rules! ours {
        ($way:literal, $solve:ident, $space:expr) => {
            Contender::ours(&name("", $way), |record| {
                if P::HAS_SYMMETRY {
                    let canonical = |state: &mut _| case.program.make_canonical(state);
                    case.$solve(&Symmetric::in_place($space, canonical), record);
                } else {
                    case.$solve(&$space, record);
                }
            })
        };
    }
    let mut all = vec![
        ours!("plain states", solve, case.cloned(true)),
        Contender::peer(&name("pathfinding ", "plain states"), |record| case.peer_pruned(record)),
    ];
    if P::IS_ON_HEAP {
        all.extend([
            ours!("packed", solve_packed, Lent { program: &case.program, prunes: true }),
            ours!("threads", solve_on_threads, case.cloned(true)),
            Contender::peer(&name("pathfinding ", "states as bytes"), |to| case.peer_on_bytes(to)),
        ]);
    }
    bench.race(all);
}

pub struct Case<P: Program> {
    pub program: P,
    pub start: P::State,
    pub least_cost: u32,
}

/// Calls `$call` on the engine that the program needs.
macro_rules! search {
    ($case:ident, $space:ident, $($call:tt)+) => {{
        let query = Query::from_start(black_box(&$case.start).clone());
        let query = query.goal(|state| $case.program.is_goal(state));
        if P::HAS_ESTIMATE {
            let query = query.heuristic(|state| $case.program.estimate(state));
            AStar::new().$($call)+($space, query)
        } else if P::HAS_COSTS {
            Dijkstra::new().$($call)+($space, query)
        } else {
            Bfs::new().$($call)+($space, query)
        }
    }};
}

impl<P: Program> Case<P> {
    pub fn new(is_small: bool) -> Self {
        let (program, start, least_cost) = P::instance(is_small);
        Self { program, start, least_cost }
    }

    pub fn cloned(&self, prunes: bool) -> Cloned<'_, P> {
        Cloned { program: &self.program, prunes }
    }

    pub fn solve<S>(&self, space: &S, record: &mut Record)
    where
        S: StateSpace<State = P::State, Action = P::Action, Cost = u32>,
    {
        self.note(search!(self, space, search), record);
    }

    fn solve_packed<S>(&self, space: &S, record: &mut Record)
    where
        S: StateSpace<State = P::State, Action = P::Action, Cost = u32>,
    {
        self.note(search!(self, space, packed().search), record);
    }

    fn solve_on_threads<S>(&self, space: &S, record: &mut Record)
    where
        S: StateSpace<State = P::State, Action = P::Action, Cost = u32> + Sync,
    {
        self.note(search!(self, space, par_search), record);
    }

    /// Records an outcome. An untimed run also replays its actions, which must cost the least.
    pub fn note<T>(&self, outcome: Result<Outcome<T, P::Action, u32>, Error>, record: &mut Record) {
        if let (false, Ok(outcome)) = (record.is_timed(), &outcome) {
            let path = outcome.path().expect("every program has a solution");
            assert_eq!(replay(&self.program, &self.start, path.actions()), self.least_cost);
        }
        record.outcome(outcome);
    }

    pub fn peer_as_written(&self, record: &mut Record) {
        self.peer_on_states(record, |state, list| {
            cloned(&self.program, state, false, |_, next, cost| list.push((next, cost)));
        });
    }

    fn peer_pruned(&self, record: &mut Record) {
        self.peer_on_states(record, |state, list| {
            cloned(&self.program, state, true, |_, mut next, cost| {
                self.program.make_canonical(&mut next);
                list.push((next, cost));
            });
        });
    }

    fn peer_on_states(&self, record: &mut Record, fill: impl Fn(&P::State, &mut List<P::State>)) {
        let estimate = |state: &_| self.program.estimate(state);
        Self::peer(record, &self.start, fill, estimate, |state| self.program.is_goal(state));
    }

    /// A node carries its estimate and whether it is a goal, so it is unpacked only to be expanded.
    pub fn peer_on_bytes(&self, record: &mut Record) {
        let (program, mut buffer) = (&self.program, [0; 1024]);
        let mut pack = |state: &P::State| {
            let bytes = postcard::to_slice(state, &mut buffer).expect("a state fits the buffer");
            (Box::<[u8]>::from(&*bytes), program.estimate(state), program.is_goal(state))
        };
        let (start, mut state) = (pack(&self.start), self.start.clone());
        let fill = |(bytes, ..): &(Box<[u8]>, u32, bool), list: &mut List<_>| {
            let mut reader = postcard::Deserializer::from_bytes(bytes);
            Deserialize::deserialize_in_place(&mut reader, &mut state).expect("a packed state");
            lent(program, &state, true, |_, next, cost| {
                if P::HAS_SYMMETRY {
                    let mut next = next.clone();
                    program.make_canonical(&mut next);
                    list.push((pack(&next), cost));
                } else {
                    list.push((pack(next), cost));
                }
            });
        };
        Self::peer(record, &start, fill, |node| node.1, |node| node.2);
    }

    /// Counting costs one addition an expansion, which is nothing beside these programs' moves.
    fn peer<T: Clone + Eq + Hash>(
        record: &mut Record,
        start: &T,
        mut fill: impl FnMut(&T, &mut List<T>),
        estimate: impl Fn(&T) -> u32,
        is_goal: impl Fn(&T) -> bool,
    ) {
        let (start, expanded) = (black_box(start), Cell::new(0));
        let mut successors = |node: &T| {
            expanded.set(expanded.get() + 1);
            let mut list = List::new();
            fill(node, &mut list);
            list
        };
        let found = if P::HAS_ESTIMATE {
            astar(start, successors, estimate, is_goal)
        } else if P::HAS_COSTS {
            dijkstra(start, successors, is_goal)
        } else {
            let path = bfs(start, |node| successors(node).into_iter().map(|step| step.0), is_goal);
            path.map(|path| {
                let moves = path.len() as u32 - 1;
                (path, moves)
            })
        };
        record.answer(crate::harness::peer::cost(found));
        record.expanded(expanded.get());
    }
}
