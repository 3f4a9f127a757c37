//! Slices and limits, for every engine, on one space of a million states.

use std::sync::Arc;
use std::time::{Duration, Instant};

use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Dijkstra, Engine, Heuristic, IdaStar, Iddfs,
    Informed, Limits, Moves, Query, Reversible, StateIndex, StateSpace, index_by,
};

use crate::harness::trial::short_name;
use crate::{Bench, Contender, Record, Role, Section, Trial, Workload};

const SLICE: Duration = Duration::from_millis(2);

/// Dials of 16 notches; dial `n` costs `n + 1` a notch. Its frontiers are wide and its heuristic
/// is weak, so that every engine has much to do.
struct Dials {
    dials: u32,
    is_indexed: bool,
}

impl Dials {
    /// Every dial turned by `notches`.
    fn all_at(&self, notches: u32) -> u32 {
        (0..self.dials).map(|dial| notches << (4 * dial)).sum()
    }
}

impl StateSpace for Dials {
    type State = u32;
    type Action = (u32, u32);
    type Cost = u32;

    #[inline]
    fn successors(&self, &state: &u32, out: &mut impl Moves<Self>) {
        for dial in 0..self.dials {
            let mask = 15 << (4 * dial);
            for turn in [1, 15] {
                let next = state & !mask | (state + (turn << (4 * dial))) & mask;
                out.push_weighted((dial, turn), next, dial + 1);
            }
        }
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<u32>> {
        self.is_indexed.then(|| index_by(1 << (4 * self.dials), |&state: &u32| state as usize))
    }
}

impl Reversible for Dials {
    #[inline]
    fn predecessors(&self, state: &u32, out: &mut impl Moves<Self>) {
        self.successors(state, out);
    }
}

impl Informed for Dials {
    /// The dials that are wrong.
    fn heuristic(&self, &target: &u32) -> impl Heuristic<Self> {
        move |state: &u32| {
            let wrong = state ^ target;
            ((wrong | wrong >> 1 | wrong >> 2 | wrong >> 3) & 0x1111_1111).count_ones()
        }
    }

    fn heuristic_from(&self, start: &u32) -> impl Heuristic<Self> {
        self.heuristic(start)
    }
}

/// How far an engine is sent.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// To the farthest state, so that it stores about all 1,048,576.
    Whole,
    /// A deepening engine stores only its path, and needs millions of expansions to get this far.
    Near(u32),
}

pub fn workloads() -> Vec<Workload> {
    let mut all = Vec::new();
    // `Search` names a bound that only search-core can spell, so each engine pauses in a closure.
    macro_rules! add {
        ($($engine:ident: $reach:expr),*) => {$(
            all.extend(rows::<$engine>($reach, |space, query, record| {
                let mut search = $engine::new().start(query);
                loop {
                    let began = Instant::now();
                    let ended = search.run_for(space, SLICE).transpose();
                    record.slice(began.elapsed());
                    if let Some(outcome) = ended {
                        break record.outcome(outcome);
                    }
                }
            }));
        )*};
    }
    add!(
        Bfs: Reach::Whole,
        BidirectionalBfs: Reach::Whole,
        Dijkstra: Reach::Whole,
        AStar: Reach::Whole,
        BidirectionalAStar: Reach::Whole,
        IdaStar: Reach::Near(0x11222),
        Iddfs: Reach::Near(0x11222)
    );
    all
}

type Paused = fn(&Dials, Query<u32, u32>, &mut Record);

fn rows<E: Engine<Dials> + Default + 'static>(reach: Reach, paused: Paused) -> Vec<Workload> {
    let (engine, key) = (short_name::<E>(), short_name::<E>().to_lowercase());
    let slices = |name: String, title: String, is_indexed| {
        Workload::new(&name, &title, move |bench| {
            let (space, target) = set_up(bench, reach, is_indexed);
            // Both start with no memory, since growing a table is what makes a slice long.
            bench.race([
                Contender::ours("paused", |record| paused(&space, Query::new(0, target), record)),
                Contender::peer("whole", |record| {
                    record.outcome(E::default().search(&space, Query::new(0, target)));
                }),
            ]);
        })
        .under(Section::Slices)
    };
    let limits = move |bench: &mut Bench<'_>| limits::<E>(bench, reach);
    let mut rows = vec![
        slices(format!("slices-{key}"), engine.to_owned(), false),
        Workload::new(&format!("limits-{key}"), engine, limits).under(Section::Limits),
    ];
    if reach == Reach::Whole {
        rows.push(slices(format!("slices-{key}-indexed"), format!("{engine}, indexed"), true));
    }
    rows
}

fn set_up(bench: &Bench<'_>, reach: Reach, is_indexed: bool) -> (Dials, u32) {
    let space = Dials { dials: bench.pick(2, 5), is_indexed };
    let target = match reach {
        Reach::Whole => space.all_at(8),
        Reach::Near(target) => target & space.all_at(15),
    };
    (space, target)
}

fn limits<E: Engine<Dials> + Default + 'static>(bench: &mut Bench<'_>, reach: Reach) {
    let (space, target) = set_up(bench, reach, true);
    let trial = Trial::new(&space, [(0, target)]);
    let hour = Duration::from_secs(3600);
    let limits = Limits::none()
        .max_expansions(1 << 40)
        .max_states(1 << 30)
        .max_bytes(1 << 31)
        .max_depth(1000)
        .max_time(hour)
        .cancel_on(Arc::default())
        .on_progress(hour, |_| ());
    let limited = move |query: Query<_, _>| query.limits(limits.clone());
    bench.race([
        trial.engine_with(E::default(), limited).named("every `Limits`"),
        trial.engine_with(E::default(), |query| query.max_cost(1000)).named("`max_cost`"),
        trial.engine(E::default()).named("none").role(Role::Peer),
    ]);
}
