//! What the bidirectional engines share: two searches, and the joining of their paths.

use crate::memory::account::extend_path;
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::table::{Id, Table};
use crate::search::engine::{Run, Verdict};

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

    fn partial(&self) -> Option<Vec<T>>
    where
        T: Clone,
    {
        self.forward.partial()
    }
}

/// The path through a state that has an id in each table.
#[inline]
pub fn join<T: Clone, D, const IDS: bool>(
    forward: (&Table<T, D, IDS>, Id),
    backward: (&Table<T, D, IDS>, Id),
) -> Verdict<T> {
    let rest = backward.0.ancestry(backward.1).skip(1).map(|node| &node.state);
    Ok(Some(extend_path(forward.0.path_to(forward.1)?, rest)?))
}
