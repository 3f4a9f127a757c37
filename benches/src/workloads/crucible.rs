//! A weighted grid whose state holds a direction and the length of the run so far.

use pathfinding::prelude::{astar, dijkstra};
use search_core::{AStar, Dijkstra, Moves, Query, StateIndex, StateSpace, index_by};

use crate::harness::peer::{cost, peer};
use crate::{Bench, Contender, Section, Workload};

pub fn workload() -> Workload {
    Workload::new("turning-grid", "141×141 grid with direction and run length, Dijkstra", race)
        .under(Section::Pathfinding)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cart {
    x: u16,
    y: u16,
    direction: u8,
    run: u8,
}

const START: Cart = Cart { x: 0, y: 0, direction: 0, run: 0 };
/// Straight on, right and left.
const TURNS: [u8; 3] = [0, 1, 3];
const STEPS: [(i16, i16); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// A cart pays to enter a cell, never turns back, and turns after runs of bounded length.
struct City {
    side: u16,
    prices: Vec<u8>,
    shortest_run: u8,
    longest_run: u8,
}

impl City {
    fn new(side: u16, shortest_run: u8, longest_run: u8) -> Self {
        let mut random = fastrand::Rng::with_seed(17);
        let prices = (0..usize::from(side).pow(2)).map(|_| random.u8(1..=9)).collect();
        Self { side, prices, shortest_run, longest_run }
    }

    #[inline]
    fn cell(&self, x: u16, y: u16) -> usize {
        usize::from(y) * usize::from(self.side) + usize::from(x)
    }

    #[inline(always)]
    fn drive(&self, cart: Cart, turn: u8) -> Option<(Cart, u32)> {
        let may_turn = cart.run >= self.shortest_run || cart.run == 0;
        let (is_allowed, run) =
            if turn == 0 { (cart.run < self.longest_run, cart.run + 1) } else { (may_turn, 1) };
        let direction = (cart.direction + turn) % 4;
        let (dx, dy) = STEPS[usize::from(direction)];
        let (x, y) = (cart.x.wrapping_add_signed(dx), cart.y.wrapping_add_signed(dy));
        (is_allowed && x < self.side && y < self.side)
            .then(|| (Cart { x, y, direction, run }, u32::from(self.prices[self.cell(x, y)])))
    }

    #[inline]
    fn moves<'a>(&'a self, &cart: &Cart) -> impl Iterator<Item = (Cart, u32)> + use<'a> {
        TURNS.into_iter().filter_map(move |turn| self.drive(cart, turn))
    }

    #[inline]
    fn distance_left(&self, cart: &Cart) -> u32 {
        u32::from(2 * (self.side - 1) - cart.x - cart.y)
    }

    #[inline]
    fn has_arrived(&self, cart: &Cart) -> bool {
        self.distance_left(cart) == 0 && cart.run >= self.shortest_run
    }
}

impl StateSpace for City {
    type State = Cart;
    type Action = u8;
    type Cost = u32;

    #[inline]
    fn successors(&self, &cart: &Cart, out: &mut impl Moves<Self>) {
        for turn in TURNS {
            if let Some((next, price)) = self.drive(cart, turn) {
                out.push_weighted(turn, next, price);
            }
        }
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<Cart>> {
        let runs = usize::from(self.longest_run) + 1;
        Some(index_by(self.prices.len() * 4 * runs, move |cart: &Cart| {
            let heading = self.cell(cart.x, cart.y) * 4 + usize::from(cart.direction);
            heading * runs + usize::from(cart.run)
        }))
    }
}

fn race(bench: &mut Bench<'_>) {
    let side = bench.pick(12, 141);
    let cities = [City::new(side, 1, 3), City::new(side, 4, 10)];
    let cases = &cities.each_ref().map(|city| (city, START));
    let mut engine = Dijkstra::new();
    let ours = Contender::ours("Dijkstra", move |record| {
        for &(city, start) in cases {
            let query = Query::from_start(start).goal(|cart| city.has_arrived(cart));
            record.outcome(engine.search(city, query));
        }
    });
    let peer = peer!("pathfinding dijkstra", cases, City::moves, |(city, start), moves| {
        cost(dijkstra(start, moves, |cart| city.has_arrived(cart)))
    });
    bench.race_with([ours, peer], || {
        let mut engine = AStar::new();
        let ours = Contender::ours("AStar", move |record| {
            for &(city, start) in cases {
                let query = Query::from_start(start).goal(|cart| city.has_arrived(cart));
                record.outcome(engine.search(city, query.heuristic(|at| city.distance_left(at))));
            }
        });
        let peer = peer!("pathfinding astar", cases, City::moves, |(city, start), moves| {
            cost(astar(start, moves, |at| city.distance_left(at), |cart| city.has_arrived(cart)))
        });
        [ours, peer]
    });
}
