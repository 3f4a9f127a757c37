//! The travelling salesperson, by a beam of one width: ours and that of `rpid`.

use rpid::solvers::search_algorithms::{
    BeamSearchParameters, DualBoundNode, SearchNode, beam_search,
};
use rpid::{Bound, Dominance, Dp, solvers::SearchParameters};
use search_core::{Beam, Moves, Query, StateSpace};

use crate::{Bench, Contender, Section, Workload};

pub fn workload() -> Workload {
    Workload::new("beam-tour", "a tour of 50 towns, width 10,000", race).under(Section::Rpid)
}

/// A tour starts at town 0, and visits that one last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Tour {
    unvisited: u64,
    town: u8,
    /// The shortest road into each unvisited town, summed. It is kept here so that both sides
    /// update it in one step.
    bound: u32,
}

struct Towns {
    roads: Vec<Vec<u32>>,
    shortest_into: Vec<u32>,
}

impl Towns {
    /// The square is so large that ties, which the two sides might break differently, are rare.
    fn new(count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(5);
        let places: Vec<_> = (0..count).map(|_| [(); 2].map(|()| 1e7 * random.f64())).collect();
        let length = |a: &[f64; 2], b: &[f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]) as u32;
        let roads: Vec<Vec<_>> =
            places.iter().map(|from| places.iter().map(|to| length(from, to)).collect()).collect();
        let shortest = |to| (0..count).filter(|&from| from != to).map(|from| roads[from][to]).min();
        Self { shortest_into: (0..count).filter_map(shortest).collect(), roads }
    }

    fn start(&self) -> Tour {
        let unvisited = (1 << self.roads.len()) - 1;
        Tour { unvisited, town: 0, bound: self.shortest_into.iter().sum() }
    }

    #[inline]
    fn moves(&self, tour: Tour) -> impl Iterator<Item = (Tour, u32)> {
        let roads = &self.roads[usize::from(tour.town)];
        let mut choices = if tour.unvisited == 1 { 1 } else { tour.unvisited & !1 };
        std::iter::from_fn(move || {
            let town = (choices != 0).then_some(choices.trailing_zeros() as usize)?;
            choices &= choices - 1;
            let (unvisited, bound) =
                (tour.unvisited ^ 1 << town, tour.bound - self.shortest_into[town]);
            Some((Tour { unvisited, town: town as u8, bound }, roads[town]))
        })
    }
}

impl StateSpace for Towns {
    type State = Tour;
    type Action = u8;
    type Cost = u32;

    #[inline]
    fn successors(&self, &tour: &Tour, out: &mut impl Moves<Self>) {
        for (next, length) in self.moves(tour) {
            out.push_weighted(next.town, next, length);
        }
    }
}

impl Dp for &Towns {
    type State = Tour;
    type CostType = i32;
    type Label = u8;

    fn get_target(&self) -> Tour {
        self.start()
    }

    #[inline]
    fn get_successors(&self, &tour: &Tour) -> impl IntoIterator<Item = (Tour, i32, u8)> {
        self.moves(tour).map(|(next, length)| (next, length as i32, next.town))
    }

    #[inline]
    fn get_base_cost(&self, tour: &Tour) -> Option<i32> {
        (tour.unvisited == 0).then_some(0)
    }
}

impl Dominance for &Towns {
    type State = Tour;
    type Key = (u64, u8);

    #[inline]
    fn get_key(&self, tour: &Tour) -> (u64, u8) {
        (tour.unvisited, tour.town)
    }
}

impl Bound for &Towns {
    type State = Tour;
    type CostType = i32;

    #[inline]
    fn get_dual_bound(&self, tour: &Tour) -> Option<i32> {
        Some(tour.bound as i32)
    }
}

fn race(bench: &mut Bench<'_>) {
    let (count, width) = bench.pick((12, 20), (50, 10_000));
    let towns = &Towns::new(count);
    let mut engine = Beam::new().width(width);
    let ours = Contender::ours("Beam", move |record| {
        let query = Query::from_start(towns.start()).goal(|tour| tour.unvisited == 0);
        record.outcome(engine.search(towns, query.heuristic(|tour| tour.bound)));
    });
    let peer = Contender::peer("rpid beam_search", move |record| {
        type Node<'a> = DualBoundNode<&'a Towns, Tour, i32, u8>;
        let mut dp = towns;
        let root = Node::create_root(&mut dp, towns.start(), 0, None).expect("it has a bound");
        let search_parameters = SearchParameters { quiet: true, ..Default::default() };
        let solution = beam_search(
            &mut dp,
            root,
            |dp, tour, cost, town, parent, best| {
                parent.create_child(dp, tour, cost, town, best, None)
            },
            |dp, node| node.check_solution(dp),
            // A tour never returns to an earlier layer, so the peer need not keep those.
            &BeamSearchParameters { beam_width: width, keep_all_layers: false, search_parameters },
        );
        record.answer(solution.cost.map(f64::from));
        record.expanded(solution.expanded as u64);
    });
    bench.race([ours, peer]);
}
