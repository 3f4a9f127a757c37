//! Four-way maps as a user's own space, against a binary heap by hand.

use search_core::{AStar, Distances, Limits, Moves, Query, StateIndex, StateSpace, index_by};

use crate::by_hand::heap::Heap;
use crate::{Bench, Contender, Section, Workload};

pub fn workloads() -> Vec<Workload> {
    let mut all = Vec::new();
    for (key, kind, highest) in [("weighted", "costs 1 to 9", 9), ("four-way", "one cost", 1)] {
        let title = |job| format!("512×512, four-way, {kind}, a fifth walls: {job}");
        all.push(Workload::new(
            &format!("heap-{key}-astar"),
            &title("20 routes, A*"),
            move |bench| routes(bench, highest),
        ));
        all.push(Workload::new(
            &format!("heap-{key}-distances"),
            &title("all distances"),
            move |bench| distances(bench, highest),
        ));
    }
    all.into_iter().map(|workload| workload.under(Section::Hand)).collect()
}

/// The cost of entering each cell, which is 0 for a wall. The border is all wall.
struct Map {
    side: u32,
    prices: Vec<u8>,
}

impl Map {
    fn new(side: u32, highest: u8) -> Self {
        let mut random = fastrand::Rng::with_seed(24);
        let is_inside =
            |cell: u32| [cell % side, cell / side].iter().all(|at| (1..side - 1).contains(at));
        let price =
            |cell| if is_inside(cell) && random.u8(..5) > 0 { random.u8(1..=highest) } else { 0 };
        Self { side, prices: (0..side * side).map(price).collect() }
    }

    #[inline]
    fn moves(&self, cell: u32) -> impl Iterator<Item = (u32, u32)> {
        let priced = [cell - 1, cell + 1, cell - self.side, cell + self.side]
            .map(|next| (next, u32::from(self.prices[next as usize])));
        priced.into_iter().filter(|&(_, price)| price > 0)
    }

    #[inline]
    fn manhattan(&self, a: u32, b: u32) -> u32 {
        let (mask, bits) = (self.side - 1, self.side.trailing_zeros());
        (a & mask).abs_diff(b & mask) + (a >> bits).abs_diff(b >> bits)
    }

    /// Cells with no wall beside them, which are seldom shut in.
    fn open_cells(&self) -> impl Iterator<Item = u32> {
        let mut random = fastrand::Rng::with_seed(7);
        let cells = std::iter::repeat_with(move || random.u32(..self.side * self.side));
        cells.filter(|&cell| self.prices[cell as usize] > 0 && self.moves(cell).count() == 4)
    }
}

impl StateSpace for Map {
    type State = u32;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, &cell: &u32, out: &mut impl Moves<Self>) {
        self.moves(cell).for_each(|(next, price)| out.push_weighted((), next, price));
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<u32>> {
        Some(index_by(self.prices.len(), |&cell: &u32| cell as usize))
    }
}

fn routes(bench: &mut Bench<'_>, highest: u8) {
    let map = &Map::new(bench.pick(32, 512), highest);
    let ends = &Vec::from_iter(map.open_cells().take(40));
    let (mut engine, mut heap) = (AStar::new(), Heap::default());
    let ours = Contender::ours("AStar", move |record| {
        for &[start, target] in ends.as_chunks().0 {
            record.outcome(engine.search(
                map,
                Query::new(start, target).heuristic(|&cell| map.manhattan(cell, target)),
            ));
        }
    });
    let peer = Contender::peer("binary heap by hand", move |record| {
        for &[start, target] in ends.as_chunks().0 {
            let path = heap.search(
                map.prices.len(),
                start,
                Some(target),
                |cell| map.moves(cell),
                |cell| map.manhattan(cell, target),
            );
            record.answer(std::hint::black_box(path).map(|_| heap.costs[target as usize].into()));
        }
    });
    bench.race([ours, peer]);
}

/// Each side makes a new table, and the answer is the sum of the distances.
fn distances(bench: &mut Bench<'_>, highest: u8) {
    let map = &Map::new(bench.pick(32, 512), highest);
    let start = map.open_cells().next().expect("the cells never end");
    let ours = Contender::ours("Distances", move |record| {
        let table = Distances::from_starts(map, [start], Limits::none()).expect("a sound space");
        record.answer(Some(table.iter().map(|(_, cost)| u64::from(cost)).sum::<u64>() as f64));
    });
    let peer = Contender::peer("binary heap by hand", move |record| {
        let mut heap = Heap::default();
        heap.search(map.prices.len(), start, None, |cell| map.moves(cell), |_| 0);
        record.answer(Some(
            heap.costs
                .iter()
                .filter(|&&cost| cost < u32::MAX)
                .map(|&cost| u64::from(cost))
                .sum::<u64>() as f64,
        ));
    });
    bench.race([ours, peer]);
}
