//! A lock's moves, index and heuristic.
//!
//! A code is a number in the base of its ring. The loops over its digits are written once and
//! inlined with a constant base where that is ten, which turns their divisions into multiplications.

use search_core::{
    Consistent, Heuristic, Informed, Moves, Reversible, StateIndex, StateSpace, index_by,
};

use crate::dead_ends::{DeadEnds, has_bit};
use crate::limits::MAX_WHEELS;
use crate::{Code, Lock, Turn};

impl StateSpace for Lock {
    type State = Code;
    type Action = Turn;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, &Code(code): &Code, out: &mut impl Moves<Self>) {
        if let Some(classic) = &self.classic {
            return classic.successors(code, out);
        }
        match (self.base, self.wheels, &self.dead_ends) {
            (10, wheels, DeadEnds::None) => turn_each(code, 10, wheels, |_| false, out),
            (10, wheels, DeadEnds::Bits(bits)) => {
                turn_each(code, 10, wheels, |code| has_bit(bits, code), out);
            }
            (10, wheels, dead) => turn_each(code, 10, wheels, |code| dead.contains(code), out),
            (1, ..) => {}
            (base, wheels, dead) => turn_each(code, base, wheels, |code| dead.contains(code), out),
        }
    }

    #[inline]
    fn allows(&self, &code: &Code) -> bool {
        code.0 < self.codes && !self.is_dead_end(code)
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<Code>> {
        let count = usize::try_from(self.codes).ok()?;
        Some(index_by(count, |code: &Code| code.0 as usize).with_unrank(|rank| Code(rank as u64)))
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

#[inline(always)]
fn turn_each(
    code: u64,
    base: u64,
    wheels: u8,
    is_dead: impl Fn(u64) -> bool + Copy,
    out: &mut impl Moves<Lock>,
) {
    let (mut rest, mut place) = (code, 1);
    for wheel in (0..wheels).rev() {
        turn(code, rest % base, base, place, wheel + 1, is_dead, out);
        rest /= base;
        place *= base;
    }
}

/// Both turns of the wheel that shows `digit`, and whose notch is worth `place`.
#[inline(always)]
fn turn(
    code: u64,
    digit: u64,
    base: u64,
    place: u64,
    wheel: u8,
    is_dead: impl Fn(u64) -> bool,
    out: &mut impl Moves<Lock>,
) {
    let wrap = (base - 1) * place;
    let up = if digit == base - 1 { code - wrap } else { code + place };
    let down = if digit == 0 { code + wrap } else { code - place };
    if !is_dead(up) {
        out.push(Turn { wheel, up: true }, Code(up));
    }
    if base > 2 && !is_dead(down) {
        out.push(Turn { wheel, up: false }, Code(down));
    }
}

impl Reversible for Lock {
    #[inline(always)]
    fn predecessors(&self, code: &Code, out: &mut impl Moves<Self>) {
        self.successors(code, out);
    }
}

/// The estimate is the sum of each wheel's shorter way around its ring: consistent, and exact
/// where there are no dead ends.
impl Informed for Lock {
    #[inline]
    fn heuristic(&self, target: &Code) -> impl Heuristic<Self> {
        let (base, wheels) = (self.base, self.wheels());
        let (mut digits, mut rest) = ([0; MAX_WHEELS], target.0);
        for digit in &mut digits[..wheels] {
            *digit = (rest % base) as u16;
            rest /= base;
        }
        Consistent(move |code: &Code| match base {
            10 => ring_distance(code.0, 10, &digits[..wheels]),
            _ => ring_distance(code.0, base, &digits[..wheels]),
        })
    }

    #[inline]
    fn heuristic_from(&self, start: &Code) -> impl Heuristic<Self> {
        self.heuristic(start)
    }
}

/// `digits` starts at the rightmost wheel.
#[inline(always)]
fn ring_distance(mut code: u64, base: u64, digits: &[u16]) -> u32 {
    let mut sum = 0;
    for &digit in digits {
        let apart = (code % base).abs_diff(digit.into());
        sum += apart.min(base - apart);
        code /= base;
    }
    sum as u32
}
