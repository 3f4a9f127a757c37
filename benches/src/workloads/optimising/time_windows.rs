//! Tours with time windows, generated as Dumas, Desrosiers, Gelinas and Solomon (1995) describe.

use search_core::{Moves, StateSpace};

/// A tour starts at place 0, and ends at the last, which is the same spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tour {
    pub unvisited: u64,
    pub at: u8,
    pub time: u16,
    /// The shortest road into each unvisited place, summed.
    pub bound: u16,
}

pub struct TimeWindows {
    /// They are rounded up, which keeps the triangle inequality.
    roads: Vec<Vec<u16>>,
    shortest_into: Vec<u16>,
    opens: Vec<u16>,
    closes: Vec<u16>,
}

impl TimeWindows {
    /// Each window lies around the time at which a tour by second-nearest neighbours arrives.
    pub fn new(customers: usize, width: u16, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut left =
            Vec::from_iter((0..=customers).map(|_| [(); 2].map(|()| 50.0 * random.f64())));
        let road = |a: &[f64; 2], b: &[f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]).ceil() as u16;
        let (mut places, mut time) = (vec![left.remove(0)], 0);
        let (mut opens, mut closes) = (vec![0], vec![0]);
        while !left.is_empty() {
            let here = places[places.len() - 1];
            left.sort_by_key(|place| road(&here, place));
            let next = left.remove(1.min(left.len() - 1));
            time += road(&here, &next);
            places.push(next);
            opens.push(time.saturating_sub(random.u16(..=width)));
            closes.push(time + random.u16(..=width));
        }
        places.push(places[0]);
        opens.push(0);
        closes.push(u16::MAX);
        let roads: Vec<Vec<_>> =
            places.iter().map(|from| places.iter().map(|to| road(from, to)).collect()).collect();
        let shortest =
            |to| (0..=customers).filter(|&from| from != to).map(|from| roads[from][to]).min();
        Self {
            shortest_into: (0..places.len()).filter_map(shortest).collect(),
            roads,
            opens,
            closes,
        }
    }

    pub fn start(&self) -> Tour {
        let bound = self.shortest_into[1..].iter().sum();
        Tour { unvisited: (1 << self.roads.len()) - 2, at: 0, time: 0, bound }
    }

    /// The moves after which every unvisited place can still be reached in time.
    #[inline]
    pub fn moves(&self, tour: Tour) -> impl Iterator<Item = (Tour, u32)> {
        let customers = tour.unvisited & !(1 << (self.roads.len() - 1));
        members(if customers == 0 { tour.unvisited } else { customers }).filter_map(move |to| {
            let road = self.roads[usize::from(tour.at)][to];
            let (time, onward) = ((tour.time + road).max(self.opens[to]), &self.roads[to]);
            let bound = tour.bound - self.shortest_into[to];
            let next = Tour { unvisited: tour.unvisited ^ 1 << to, at: to as u8, time, bound };
            members(tour.unvisited)
                .all(|place| time + onward[place] <= self.closes[place])
                .then_some((next, road.into()))
        })
    }
}

#[inline]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

impl StateSpace for TimeWindows {
    type State = Tour;
    type Action = u8;
    type Cost = u32;

    #[inline]
    fn successors(&self, &tour: &Tour, out: &mut impl Moves<Self>) {
        self.moves(tour).for_each(|(next, road)| out.push_weighted(next.at, next, road));
    }
}
