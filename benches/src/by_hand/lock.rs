//! Breadth-first search on the classic lock, from `0000`.

use super::{Entry, SLOTS, path_back, slots};

const CODES: usize = 10_000;
const PLACES: [usize; 4] = [1, 10, 100, 1000];

/// The eight codes that are one turn from `code`.
pub fn turns(code: u16) -> [u16; 8] {
    std::array::from_fn(|turn| {
        let (code, place) = (usize::from(code), PLACES[turn / 2]);
        let digit = code / place % 10;
        (code - digit * place + (digit + [1, 9][turn % 2]) % 10 * place) as u16
    })
}

/// A code at a time, with tabled turns and no branch on whether a code is new.
pub struct Queue {
    turns: Vec<[u16; 8]>,
    is_dead: Vec<bool>,
    is_closed: Box<[bool; SLOTS]>,
    queue: Box<[Entry; SLOTS]>,
}

impl Queue {
    pub fn new(dead_ends: &[u16]) -> Self {
        let mut is_dead = vec![false; CODES];
        dead_ends.iter().for_each(|&code| is_dead[usize::from(code)] = true);
        let turns = (0..CODES as u16).map(turns).collect();
        Self { turns, is_dead, is_closed: slots(), queue: slots() }
    }

    /// The path to a target that is no dead end, and the expansions.
    pub fn solve(&mut self, target: u16) -> (Option<Vec<u16>>, u64) {
        let (is_closed, queue) = (&mut *self.is_closed, &mut *self.queue);
        is_closed[..CODES].copy_from_slice(&self.is_dead);
        (is_closed[0], queue[0]) = (true, (0, 0));
        let (mut head, mut tail) = (0_u16, 1_u16);
        while !is_closed[usize::from(target)] {
            if head == tail {
                return (None, head.into());
            }
            for next in self.turns[usize::from(queue[usize::from(head)].0)] {
                queue[usize::from(tail)] = (next, head);
                tail += u16::from(!std::mem::replace(&mut is_closed[usize::from(next)], true));
            }
            head += 1;
        }
        let end = (0..tail).rfind(|&at| queue[usize::from(at)].0 == target);
        let mut path: Vec<_> = path_back(queue, end.expect("the target was queued")).collect();
        path.reverse();
        (Some(path), head.into())
    }
}

/// A set of codes: a word for each setting of the two left wheels, a bit for each of the right two.
type Codes = [u128; 100];

fn has(codes: &Codes, code: u16) -> bool {
    codes[usize::from(code / 100)] >> (code % 100) & 1 == 1
}

/// A whole layer at a time, by shifting sets of bits. It never lists a code's successors, so no
/// engine can work this way.
pub struct Bits {
    open: Codes,
    layers: Vec<Codes>,
}

impl Bits {
    pub fn new(dead_ends: &[u16]) -> Self {
        let mut open = [(1 << 100) - 1; 100];
        dead_ends.iter().for_each(|&code| open[usize::from(code / 100)] &= !(1 << (code % 100)));
        Self { open, layers: Vec::new() }
    }

    pub fn solve(&mut self, target: u16) -> Option<Vec<u16>> {
        /// The bits whose last wheel shows 0.
        const ZEROS: u128 = ((1 << 100) - 1) / ((1 << 10) - 1);
        const NINES: u128 = ZEROS << 9;
        let (mut open, mut layer) = (self.open, [0; 100]);
        (layer[0], open[0]) = (1, open[0] & !1);
        self.layers.clear();
        while !has(&layer, target) {
            self.layers.push(layer);
            let (last, mut any) = (self.layers.last()?, 0);
            for first in 0..10 {
                for second in 0..10 {
                    let at = |first: usize, second: usize| first % 10 * 10 + second % 10;
                    let bits = last[at(first, second)];
                    let left = last[at(first + 1, second)]
                        | last[at(first + 9, second)]
                        | last[at(first, second + 1)]
                        | last[at(first, second + 9)];
                    let third = bits << 10 | bits >> 90 | bits >> 10 | bits << 90;
                    let up = (bits & !NINES) << 1 | (bits & NINES) >> 9;
                    let down = (bits & !ZEROS) >> 1 | (bits & ZEROS) << 9;
                    let new = (left | third | up | down) & open[at(first, second)];
                    layer[at(first, second)] = new;
                    open[at(first, second)] ^= new;
                    any |= new;
                }
            }
            if any == 0 {
                return None;
            }
        }
        let mut path = vec![target; self.layers.len() + 1];
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            path[depth] = turns(path[depth + 1]).into_iter().find(|&code| has(layer, code))?;
        }
        Some(path)
    }
}
