//! What the bidirectional engines share: two searches, and the joining of their paths.

use crate::memory::pool::{Exchange, Reusable};
use crate::registry::layout::Codec;
use crate::registry::node::Id;
use crate::registry::table::Registry;
use crate::search::engine::Run;
use crate::vocabulary::State;
use crate::vocabulary::error::Interrupt;

/// A search from the starts and one from the targets, with the engine's own `notes`.
#[derive(Default)]
pub struct TwoSided<R, N> {
    pub forward: R,
    pub backward: R,
    pub notes: N,
}

impl<R: Reusable, N: Default> Reusable for TwoSided<R, N> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.forward.buffers(exchange);
        self.backward.buffers(exchange);
    }
}

impl<T, R: Run<T>, N: Default> Run<T> for TwoSided<R, N> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.forward.frontier().chain(self.backward.frontier())
    }
}

/// The path through a state that has an id in each registry.
pub fn join<T: State, D, const IDS: bool, L: Codec<T>>(
    forward: &Registry<T, D, IDS, L>,
    here: Id,
    backward: &Registry<T, D, IDS, L>,
    there: Id,
) -> Result<Vec<T>, Interrupt> {
    let mut states = forward.path_to(here)?;
    states.pop();
    backward.extend_back(states, there)
}
