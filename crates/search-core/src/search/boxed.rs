//! A paused search under a type that names only its space.

use std::fmt;
use std::time::Duration;

use crate::search::engine::{Algorithm, Engine, OutcomeOf, PathOf};
use crate::search::paused::Search;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::Stats;

/// A [`Search`] of the space `S`, by any engine and for any query. It is as quick.
///
/// ```
/// use search_core::{AStar, BoxedSearch, Moves, Query, StateSpace};
///
/// struct Road;
///
/// impl StateSpace for Road {
///     type State = u32;
///     type Action = ();
///     type Cost = u32;
///
///     fn successors(&self, &mile: &u32, out: &mut impl Moves<Self>) {
///         out.push((), mile + 1);
///     }
/// }
///
/// struct Walker {
///     search: BoxedSearch<Road>,
/// }
///
/// let query = Query::from_start(0_u32).goal(|&mile| mile >= 90).heuristic(|&mile| 90_u32.saturating_sub(mile));
/// let mut walker = Walker { search: AStar::new().start(query).boxed() };
/// assert!(walker.search.step(&Road, 50)?.is_none());
/// assert!(walker.search.step(&Road, 50)?.is_some());
/// # Ok::<(), search_core::Error>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct BoxedSearch<S: StateSpace>(Box<dyn Sliced<S> + Send + Sync>);

impl<E: Algorithm, T, C: Cost, G: Goal<T>, H, O: AnyOptions<T, C>> Search<E, T, C, G, H, O> {
    /// The same search as a [`BoxedSearch`]. Its closures must own what they use: write `move`.
    pub fn boxed<S: StateSpace<State = T, Cost = C>>(self) -> BoxedSearch<S>
    where
        E: Engine<S, G, H, O>,
        Self: Send + Sync + 'static,
    {
        BoxedSearch(Box::new(self))
    }
}

/// Writes each method three times: for the box, in the trait behind it, and for a `Search`.
macro_rules! forward {
    ($(fn $name:ident([$($receiver:tt)*] $this:ident $(, $argument:ident: $kind:ty)*) -> $result:ty;)*) => {
        impl<S: StateSpace> BoxedSearch<S> {$(
            #[doc = concat!("As [`Search::", stringify!($name), "`].")]
            pub fn $name($($receiver)* $this $(, $argument: $kind)*) -> $result {
                $this.0.$name($($argument),*)
            }
        )*}

        trait Sliced<S: StateSpace> {
            $(fn $name($($receiver)* $this $(, $argument: $kind)*) -> $result;)*
        }

        impl<S, E, G, H, O> Sliced<S> for Search<E, S::State, S::Cost, G, H, O>
        where
            S: StateSpace,
            E: Engine<S, G, H, O>,
            G: Goal<S::State>,
            O: AnyOptions<S::State, S::Cost>,
        {
            $(fn $name($($receiver)* $this $(, $argument: $kind)*) -> $result {
                Search::$name($this $(, $argument)*)
            })*
        }
    };
}

forward! {
    fn run_for([&mut] self, space: &S, time: Duration) -> Result<Option<OutcomeOf<S>>, Error>;
    fn step([&mut] self, space: &S, expansions: u64) -> Result<Option<OutcomeOf<S>>, Error>;
    fn run_until_improved([&mut] self, space: &S) -> Result<Option<OutcomeOf<S>>, Error>;
    fn best_path([&] self, space: &S) -> Result<Option<PathOf<S>>, Error>;
    fn stats([&] self) -> Stats;
}

impl<S: StateSpace> fmt::Debug for BoxedSearch<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoxedSearch").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
