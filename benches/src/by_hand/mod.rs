//! Solvers written for one puzzle each, with no checks, limits or statistics. They return the path.
//!
//! Their arrays have a slot for every value of their index type, which spares the bounds checks.

pub mod depth_scan;
pub mod fifteen;
pub mod heap;
pub mod ladder;
pub mod lock;
pub mod terrain;

const SLOTS: usize = 1 << 16;

fn slots<T: Copy + Default>() -> Box<[T; SLOTS]> {
    vec![T::default(); SLOTS].try_into().ok().expect("the lengths match")
}

/// A state, and where in the queue its parent is.
type Entry = (u16, u16);

/// The states from the entry at `at` back to the first in the queue.
fn path_back(queue: &[Entry; SLOTS], at: u16) -> impl Iterator<Item = u16> {
    let places = std::iter::successors(Some(at), |&at| (at != 0).then(|| queue[usize::from(at)].1));
    places.map(|at| queue[usize::from(at)].0)
}
