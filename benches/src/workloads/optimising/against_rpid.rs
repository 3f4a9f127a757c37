//! `AStar` and `Beam` against the A* and the CABS of `rpid`, with the same moves, bound and dominance.

use std::cmp::Ordering;

use arrayvec::ArrayVec;
use rpid::solvers::{CabsParameters, Search, SearchParameters, create_astar, create_cabs};
use rpid::{Bound, Dominance, Dp, OptimizationMode};
use search_core::{AStar, Beam, Query};

use super::knapsack::{Knapsack, Sack};
use super::recursion::Puzzle;
use super::time_windows::{TimeWindows, Tour};
use crate::{Bench, Contender, Record, Section, Workload};

const TOURS: &str = "5 tours of 40 customers with time windows";
const SACK: &str = "a knapsack of 100 items";

#[derive(Clone, Copy, PartialEq)]
enum Method {
    AStar,
    Beam,
}

pub fn workloads() -> [Workload; 4] {
    [
        Workload::new("optimise-tours-astar", TOURS, |bench| tours(bench, Method::AStar)),
        Workload::new("optimise-tours-beam", TOURS, |bench| tours(bench, Method::Beam)),
        Workload::new("optimise-knapsack-astar", SACK, |bench| knapsack(bench, Method::AStar)),
        Workload::new("optimise-knapsack-beam", SACK, |bench| knapsack(bench, Method::Beam)),
    ]
    .map(|workload| workload.under(Section::Rpid))
}

fn tours(bench: &mut Bench<'_>, method: Method) {
    let all = [1, 2, 3, 4, 5].map(|seed| TimeWindows::new(bench.pick(8, 40), 120, seed));
    let ours = |record: &mut Record| {
        for space in &all {
            let query = Query::from_start(space.start())
                .goal(|tour| tour.unvisited == 0)
                .heuristic(|tour| tour.bound.into())
                .dominance(|tour| (tour.unvisited, tour.at), |a, b| a.time <= b.time);
            record.outcome(match method {
                Method::AStar => AStar::new().search(space, query),
                Method::Beam => Beam::new().search(space, query),
            });
        }
    };
    method.race(bench, ours, |record| all.iter().for_each(|space| method.peer(space, record)));
}

fn knapsack(bench: &mut Bench<'_>, method: Method) {
    let space = &Knapsack::new(bench.pick(12, 100), 1000);
    let ours = |record: &mut Record| {
        let query = Query::from_start(space.start())
            .goal(|sack| space.is_goal(sack))
            .maximize(|sack| space.bound(sack))
            .dominance(|sack| sack.item, |a, b| a.room >= b.room);
        record.outcome(match method {
            Method::AStar => AStar::new().search(space, query),
            Method::Beam => Beam::new().search(space, query),
        });
    };
    method.race(bench, ours, |record| method.peer(space, record));
}

impl Method {
    fn race(self, bench: &mut Bench<'_>, ours: impl Fn(&mut Record), peer: impl Fn(&mut Record)) {
        let names = if self == Self::AStar { ["AStar", "rpid A*"] } else { ["Beam", "rpid CABS"] };
        bench.race([Contender::ours(names[0], ours), Contender::peer(names[1], peer)]);
    }

    fn peer<T: Clone, D>(self, model: D, record: &mut Record)
    where
        D: Dp<State = T, CostType = i32, Label = u8>
            + Dominance<State = T>
            + Bound<State = T, CostType = i32>,
    {
        let parameters = SearchParameters { quiet: true, ..Default::default() };
        let mut solver: Box<dyn Search<CostType = i32, Label = u8>> = match self {
            Self::AStar => create_astar(model, parameters),
            Self::Beam => create_cabs(model, parameters, CabsParameters::default()),
        };
        let solution = solver.search();
        record.answer(solution.cost.map(f64::from));
        record.expanded(solution.expanded as u64);
    }
}

impl Dp for &TimeWindows {
    type State = Tour;
    type CostType = i32;
    type Label = u8;

    fn get_target(&self) -> Tour {
        self.start()
    }

    #[inline]
    fn get_successors(&self, &tour: &Tour) -> impl IntoIterator<Item = (Tour, i32, u8)> {
        self.moves(tour).map(|(next, road)| (next, road as i32, next.at))
    }

    #[inline]
    fn get_base_cost(&self, tour: &Tour) -> Option<i32> {
        (tour.unvisited == 0).then_some(0)
    }
}

impl Dominance for &TimeWindows {
    type State = Tour;
    type Key = (u64, u8);

    #[inline]
    fn get_key(&self, tour: &Tour) -> (u64, u8) {
        (tour.unvisited, tour.at)
    }

    #[inline]
    fn compare(&self, a: &Tour, b: &Tour) -> Option<Ordering> {
        Some(b.time.cmp(&a.time))
    }
}

impl Bound for &TimeWindows {
    type State = Tour;
    type CostType = i32;

    #[inline]
    fn get_dual_bound(&self, tour: &Tour) -> Option<i32> {
        Some(tour.bound.into())
    }
}

impl Dp for &Knapsack {
    type State = Sack;
    type CostType = i32;
    type Label = u8;

    fn get_target(&self) -> Sack {
        self.start()
    }

    #[inline]
    fn get_successors(&self, sack: &Sack) -> impl IntoIterator<Item = (Sack, i32, u8)> {
        let mut moves = ArrayVec::<_, 2>::new();
        self.moves(sack, |next, profit| moves.push((next, profit as i32, u8::from(profit > 0))));
        moves
    }

    #[inline]
    fn get_base_cost(&self, sack: &Sack) -> Option<i32> {
        self.is_goal(sack).then_some(0)
    }

    #[inline]
    fn get_optimization_mode(&self) -> OptimizationMode {
        OptimizationMode::Maximization
    }
}

impl Dominance for &Knapsack {
    type State = Sack;
    type Key = u32;

    #[inline]
    fn get_key(&self, sack: &Sack) -> u32 {
        sack.item
    }

    #[inline]
    fn compare(&self, a: &Sack, b: &Sack) -> Option<Ordering> {
        Some(a.room.cmp(&b.room))
    }
}

impl Bound for &Knapsack {
    type State = Sack;
    type CostType = i32;

    #[inline]
    fn get_dual_bound(&self, sack: &Sack) -> Option<i32> {
        Some(self.bound(sack) as i32)
    }
}
