//! The abstract space behind one table: a pattern's tiles and the blank.
//!
//! Only moves of the pattern's tiles cost anything, which is what lets tables be added. The blank
//! moves at no cost, so a state needs only the region that it can reach. A state is then a layout
//! (the occupied cells and that region) and the order of the tiles in those cells. There are few
//! of either, so every move is two lookups.

use std::collections::HashMap;

use search_core::{Moves, Permutations, Reversible, StateIndex, StateSpace, index_by};

use crate::partition::{MAX_PATTERN, Pattern};
use crate::slide::Direction;

/// A slide takes a tile from one place in the order to another.
const REORDERINGS: usize = MAX_PATTERN * MAX_PATTERN;

/// Its states are `layout << order_bits | order`.
pub struct Abstraction {
    order_bits: u32,
    layouts: Vec<Layout>,
    /// The next layout, shifted into place, and the reordering.
    slides: Vec<(u32, u8)>,
    orders: Vec<Order>,
    goal: u32,
}

struct Layout {
    cells: [u8; MAX_PATTERN],
    first_slide: u32,
    end_slide: u32,
}

struct Order {
    /// What the cell at each place counts for in an entry's number.
    place_values: [u32; MAX_PATTERN],
    reordered: [u16; REORDERINGS],
}

impl Abstraction {
    pub fn new(pattern: &Pattern) -> Self {
        let size = pattern.homes.len();
        let permutations = Permutations::of(size).expect("a pattern has few tiles");
        let order_bits = permutations.count().next_power_of_two().ilog2();
        let rank = |members: &Vec<u8>| permutations.rank(members);
        let order = |members: Vec<u8>| {
            let mut order = Order { place_values: [0; MAX_PATTERN], reordered: [0; REORDERINGS] };
            for from in 0..size {
                order.place_values[from] = pattern.place_value(members[from].into()) as u32;
                for to in 0..size {
                    let mut reordered = members.clone();
                    reordered.remove(from);
                    reordered.insert(to, members[from]);
                    order.reordered[from * MAX_PATTERN + to] = rank(&reordered) as u16;
                }
            }
            order
        };
        let orders = (0..).map_while(|rank| permutations.unrank(rank)).map(order).collect();

        let mut at_home: Vec<u8> = (0..size as u8).collect();
        at_home.sort_by_key(|&member| pattern.homes[usize::from(member)]);
        let (layouts, slides) = layouts(pattern, order_bits);
        Self { order_bits, layouts, slides, orders, goal: rank(&at_home) as u32 }
    }

    pub fn goal(&self) -> u32 {
        self.goal
    }

    /// The most states that a search can reach.
    pub fn states(&self) -> u64 {
        (self.layouts.len() * self.orders.len()) as u64
    }

    /// The state's entry in the table, which forgets the blank.
    #[inline]
    pub fn entry(&self, state: u32) -> usize {
        let (layout, order) = self.parts(state);
        let digits = layout.cells.iter().zip(order.place_values);
        digits.map(|(&cell, value)| u32::from(cell) * value).sum::<u32>() as usize
    }

    #[inline(always)]
    fn parts(&self, state: u32) -> (&Layout, &Order) {
        let (layout, order) = (state >> self.order_bits, state & !(u32::MAX << self.order_bits));
        (&self.layouts[layout as usize], &self.orders[order as usize])
    }
}

/// Every layout that the goal's leads to, that one first. Sets of cells are bits.
fn layouts(pattern: &Pattern, order_bits: u32) -> (Vec<Layout>, Vec<(u32, u8)>) {
    let frame = pattern.frame;
    let around = |cell| {
        let cells = Direction::ALL.iter().filter_map(move |way| frame.beside(cell, way.offset()));
        cells.map(|cell| 1 << cell).sum()
    };
    let around: Vec<u32> = (0..frame.cells()).map(around).collect();
    let region_of = |blank: usize, occupied: u32| {
        let (mut region, mut edge) = (0, 1 << blank);
        while edge != 0 {
            region |= edge;
            edge = members(edge).fold(0, |next, cell| next | around[cell]) & !occupied & !region;
        }
        region
    };
    let homes = pattern.homes.iter().map(|cell| 1 << cell).sum();
    let mut found = vec![(homes, region_of(pattern.blank, homes))];
    let mut numbers = HashMap::from([(found[0], 0)]);
    let (mut layouts, mut slides) = (Vec::new(), Vec::new());
    while let Some(&(occupied, region)) = found.get(layouts.len()) {
        let (mut cells, first_slide) = ([0; MAX_PATTERN], slides.len() as u32);
        for (place, from) in members(occupied).enumerate() {
            cells[place] = from as u8;
            for to in members(around[from] & region) {
                let occupied = occupied ^ 1 << from ^ 1 << to;
                let next = (occupied, region_of(from, occupied));
                let number = *numbers.entry(next).or_insert_with(|| {
                    found.push(next);
                    found.len() as u32 - 1
                });
                let new_place = (occupied % (1 << to)).count_ones() as usize;
                slides.push((number << order_bits, (place * MAX_PATTERN + new_place) as u8));
            }
        }
        layouts.push(Layout { cells, first_slide, end_slide: slides.len() as u32 });
    }
    (layouts, slides)
}

fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl StateSpace for Abstraction {
    type State = u32;
    type Action = ();
    type Cost = u8;

    #[inline(always)]
    fn successors(&self, &state: &u32, out: &mut impl Moves<Self>) {
        let (layout, order) = self.parts(state);
        for &(next, reordering) in
            &self.slides[layout.first_slide as usize..layout.end_slide as usize]
        {
            out.push((), next | u32::from(order.reordered[usize::from(reordering)]));
        }
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<u32>> {
        Some(index_by(self.layouts.len() << self.order_bits, |&state: &u32| state as usize))
    }
}

impl Reversible for Abstraction {
    #[inline(always)]
    fn predecessors(&self, state: &u32, out: &mut impl Moves<Self>) {
        self.successors(state, out);
    }
}
