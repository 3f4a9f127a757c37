//! Branch and bound as people write it by hand. It gives the gain, and not the path.

use search_core::StateSpace;

/// A puzzle that maximises. Both sides get the same moves and the same bound.
pub trait Puzzle: StateSpace<State: Copy + Send + Sync, Cost = u32> + Sync {
    fn start(&self) -> Self::State;

    fn is_goal(&self, state: &Self::State) -> bool;

    fn bound(&self, state: &Self::State) -> u32;

    /// Gives `visit` each next state, and the gain of the move there.
    fn moves(&self, state: &Self::State, visit: impl FnMut(Self::State, u32));
}

/// The most gain, and the number of expansions.
pub fn most_gain(puzzle: &impl Puzzle) -> (Option<u32>, u64) {
    let (mut best, mut expanded) = (None, 0);
    recurse(puzzle, &puzzle.start(), 0, &mut best, &mut expanded);
    (best, expanded)
}

fn recurse<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    gained: u32,
    best: &mut Option<u32>,
    expanded: &mut u64,
) {
    if puzzle.is_goal(state) {
        *best = Some(gained).max(*best);
    }
    *expanded += 1;
    puzzle.moves(state, |next, gain| {
        if Some(gained + gain + puzzle.bound(&next)) > *best {
            recurse(puzzle, &next, gained + gain, best, expanded);
        }
    });
}
