//! A space, layer by layer.

use std::fmt;

use crate::bfs::tree::Tree;
use crate::search::audit;
use crate::search::monitor::{Monitor, Slice};
use crate::tuning::FORGOTTEN_STATES;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::{Stats, StopReason};

/// The starts, then the states one move from them, then two moves, and so on.
///
/// Each layer is found when it is asked for. A limit ends the walk with [`Error::Stopped`], so the
/// iterator's plain end means that every reachable state was given. Of an
/// [undirected](StateSpace::is_undirected) space it remembers only the last layers. Of a
/// [`Symmetric`](crate::Symmetric) space it gives one state of each class.
///
/// ```
/// use search_core::{Layers, Limits, space_from_fn};
///
/// let tree = space_from_fn(|&n: &u64, out| {
///     out.push((), 2 * n);
///     out.push((), 2 * n + 1);
/// });
/// let layers: Vec<_> = Layers::new(&tree, [1], Limits::none()).take(3).collect::<Result<_, _>>()?;
/// assert_eq!(layers, [vec![1], vec![2, 3], vec![4, 5, 6, 7]]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[must_use = "layers are found only as they are asked for"]
pub struct Layers<S: StateSpace> {
    space: S,
    starts: Vec<S::State>,
    tree: Tree<S::State, S::Cost>,
    monitor: Monitor,
    has_ended: bool,
}

impl<S: StateSpace> Layers<S> {
    /// A walk of `space`, which may be a reference, from those of `starts` that it allows.
    pub fn new(space: S, starts: impl IntoIterator<Item = S::State>, limits: Limits) -> Self {
        let starts = starts.into_iter().filter(|start| space.allows(start)).collect();
        Self {
            space,
            starts,
            tree: Tree::default(),
            monitor: Monitor::new(limits, 0),
            has_ended: false,
        }
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.monitor.stats()
    }
}

impl<S: StateSpace> Iterator for Layers<S> {
    type Item = Result<Vec<S::State>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if std::mem::replace(&mut self.has_ended, true) {
            return None;
        }
        let Self { space, starts, tree, monitor, .. } = self;
        monitor.begin(Slice::WHOLE);
        let grow = |tree: &mut Tree<_, _>, monitor: &mut _| tree.grow(&*space, &|_| false, monitor);
        let found = next_layer(tree, space, starts, monitor, grow);
        monitor.end();
        if let Err(interrupt) = found {
            return Some(Err(monitor.error(interrupt)));
        }
        let mut layer = Vec::new();
        if layer.try_reserve_exact(tree.layer.len()).is_err() {
            return Some(Err(monitor.error(StopReason::OutOfMemory.into())));
        }
        layer.extend(tree.states(tree.layer.clone()).cloned());
        self.has_ended = layer.is_empty();
        (!self.has_ended).then_some(Ok(layer))
    }
}

impl<S: StateSpace> std::iter::FusedIterator for Layers<S> {}

/// Makes the tree's layer the next one, which is empty at the end of the space.
pub fn next_layer<S: StateSpace>(
    tree: &mut Tree<S::State, S::Cost>,
    space: &S,
    starts: &[S::State],
    monitor: &mut Monitor,
    mut grow: impl FnMut(&mut Tree<S::State, S::Cost>, &mut Monitor) -> Result<(), Interrupt>,
) -> Result<(), Interrupt> {
    if !tree.is_seeded() {
        return tree.seed(space, starts, &|_| false, monitor);
    }
    monitor.descend(tree.depth + 1)?;
    let previous = tree.layer.start;
    while !tree.is_layer_done() {
        grow(tree, monitor)?;
    }
    tree.next_layer();
    // Where moves can be undone, a layer's neighbours lie in it or beside it. Forgetting means
    // rebuilding the table, so it waits until a fair share can go.
    if space.is_undirected() && previous > FORGOTTEN_STATES && previous >= tree.registry.len() / 16
    {
        audit::undirected(space, tree.states(0..previous))?;
        tree.forget_before(previous, &mut monitor.memory);
        monitor.forget(previous);
    }
    Ok(())
}

impl<S: StateSpace> fmt::Debug for Layers<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layers")
            .field("depth", &self.tree.depth)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
