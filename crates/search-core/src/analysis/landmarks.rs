//! The landmark heuristic (ALT, Goldberg and Harrelson), for any reversible space.

use std::collections::HashMap;
use std::fmt;

use crate::analysis::distances::Distances;
use crate::search::budget::Budget;
use crate::spaces::{keep_states_of, keep_symmetry_of};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::{Heuristic, Informed, Moves, Reversible, StateSpace};

/// An index finds a state's row if it has at most this many ranks for each state that was reached.
const MOST_RANKS_PER_STATE: usize = 16;

/// Just under the shares by which two `f32`, and two `f64`, may differ and still tie.
const ROUNDINGS: [f64; 2] = [0.9e-5, 0.9e-9];

/// A space with a heuristic that nobody had to write, for many queries on one road graph, map or
/// word list. Search it in place of the space.
///
/// It holds each state's distances to and from a few landmarks, which lie far apart. By the triangle
/// inequality their differences are admissible estimates (ALT), and consistent ones unless costs are floats or pairs. Eight landmarks are usual. Each takes
/// two searches of the whole space, and two costs a state.
///
/// A cost type of your own needs [`checked_sub`](Cost::checked_sub) to gain from them.
///
/// ```
/// use search_core::{AStar, Landmarks, Limits, Query, space_from_fn};
///
/// let ring = space_from_fn(|&at: &u32, out| {
///     out.push("on", (at + 1) % 1000);
///     out.push("back", (at + 999) % 1000);
/// });
/// let ring = Landmarks::new(ring.undirected(), 0, 4, Limits::none())?;
/// let outcome = AStar::new().search(&ring, Query::new(990, 20))?;
/// assert_eq!(outcome.stats().expanded, 30);
/// # Ok::<(), search_core::Error>(())
/// ```
pub struct Landmarks<S: StateSpace> {
    space: S,
    places: Vec<S::State>,
    rows: Rows<S::State>,
    /// For each row and then each landmark, the distance to it and the distance from it.
    ///
    /// Where there is no path, the greatest distance that there is stands in. Across any move the
    /// entries then still differ by no more than its cost. Row 0 has only those, and serves every
    /// state that has no row of its own.
    distances: Vec<[S::Cost; 2]>,
    /// Whether the difference of any two distances is exact, which makes the estimates consistent.
    is_exact: bool,
}

/// The row of each state.
enum Rows<T> {
    Ranked(Vec<u32>),
    Hashed(HashMap<T, u32, ahash::RandomState>),
}

impl<S: Reversible> Landmarks<S> {
    /// Places up to `count` landmarks among the states that `start` reaches, each as far as can be
    /// from those before. Queries elsewhere are still answered rightly, but gain nothing.
    ///
    /// It fails as [`Distances`] does, and with [`Error::Stopped`] at one of `limits`. Those on time
    /// and expansions cover all its searches together, and the others each alone.
    pub fn new(space: S, start: S::State, count: usize, limits: Limits) -> Result<Self, Error> {
        let mut budget = Budget::new(limits);
        let reached =
            whole(Distances::from_starts(&space, [start], budget.remaining())?, &mut budget)?;
        let (candidates, mut nearest): (Vec<_>, Vec<_>) = reached.into_iter().unzip();
        let count = count.min(candidates.len());
        let rows = match space.state_index().map(|index| index.count()) {
            Some(ranks) if ranks / MOST_RANKS_PER_STATE <= candidates.len() => {
                Rows::Ranked(vec![0; ranks])
            }
            _ => Rows::Hashed(HashMap::with_hasher(ahash::RandomState::with_seeds(1, 2, 3, 4))),
        };
        let distances = vec![[S::Cost::ZERO; 2]; count];
        let mut table = Self { space, places: Vec::new(), rows, distances, is_exact: true };
        for landmark in 0..count {
            let further = |a: usize, b: usize| if nearest[b] > nearest[a] { b } else { a };
            let place = &candidates[(0..candidates.len()).fold(0, further)];
            let (space, ends) = (&table.space, || [place.clone()]);
            let to = whole(Distances::to_targets(space, ends(), budget.remaining())?, &mut budget)?;
            let from =
                whole(Distances::from_starts(space, ends(), budget.remaining())?, &mut budget)?;
            table.fill_column(landmark, count, [to, from])?;
            table.places.push(place.clone());
            for (state, nearest) in candidates.iter().zip(&mut nearest) {
                let [to, from] = table.distances[table.row_number(state) * count + landmark];
                let apart = larger(to, from);
                if landmark == 0 || apart < *nearest {
                    *nearest = apart;
                }
            }
        }
        Ok(table)
    }
}

impl<S: StateSpace> Landmarks<S> {
    /// The space.
    pub fn space(&self) -> &S {
        &self.space
    }

    /// The states that were chosen as landmarks.
    pub fn places(&self) -> &[S::State] {
        &self.places
    }

    fn fill_column(
        &mut self,
        landmark: usize,
        count: usize,
        sides: [Vec<(S::State, S::Cost)>; 2],
    ) -> Result<(), Error> {
        for (side, reached) in sides.into_iter().enumerate() {
            let greatest = reached.iter().map(|&(_, cost)| cost).fold(S::Cost::ZERO, larger);
            self.distances.chunks_mut(count).for_each(|row| row[landmark][side] = greatest);
            for (state, distance) in reached {
                let row = match (&mut self.rows, self.space.state_index()) {
                    (Rows::Hashed(rows), _) => rows.entry(state).or_insert(0),
                    (Rows::Ranked(rows), index) => {
                        let (rank, ranks) = (index.map_or(0, |it| it.rank(&state)), rows.len());
                        rows.get_mut(rank)
                            .ok_or_else(|| *Error::rank_out_of_range(state, rank, ranks))?
                    }
                };
                if *row == 0 {
                    *row = (self.distances.len() / count) as u32;
                    self.distances.extend_from_within(..count);
                }
                self.distances[*row as usize * count + landmark][side] = distance;
                self.is_exact &= is_exact(distance);
            }
        }
        Ok(())
    }

    /// Of a symmetric space, `state` must be a representative.
    #[inline]
    fn row_number(&self, state: &S::State) -> usize {
        let row = match &self.rows {
            Rows::Ranked(rows) => self.space.state_index().and_then(|it| rows.get(it.rank(state))),
            Rows::Hashed(rows) => rows.get(state),
        };
        row.map_or(0, |&row| row as usize)
    }

    #[inline]
    fn row(&self, state: &S::State) -> &[[S::Cost; 2]] {
        let number = if S::IS_SYMMETRIC {
            let mut state = state.clone();
            self.space.make_representative(&mut state);
            self.row_number(&state)
        } else {
            self.row_number(state)
        };
        &self.distances[number * self.places.len()..][..self.places.len()]
    }

    fn bound<const IS_FROM_START: bool>(&self, end: &S::State) -> Bound<'_, S, IS_FROM_START> {
        let row = if self.space.allows(end) { self.row(end) } else { &[] };
        let loosened = |&entry| {
            let [falling, rising] = Bound::<S, IS_FROM_START>::sides(entry);
            [rounded(falling, 1.0), rounded(rising, -1.0)]
        };
        Bound { landmarks: self, end: row.iter().map(loosened).collect() }
    }
}

/// The distances of a table that no limit stopped, whose work is charged to `budget`.
#[allow(clippy::type_complexity)]
fn whole<S: StateSpace, D>(
    table: Distances<S, D>,
    budget: &mut Budget,
) -> Result<Vec<(S::State, S::Cost)>, Error> {
    budget.charge(table.stats());
    match table.stopped() {
        Some(reason) => Err(budget.stop(reason)),
        None => Ok(table.iter().map(|(state, distance)| (state.clone(), distance)).collect()),
    }
}

/// `distance`, moved up or down by as much as rounding can explain; an exact cost stays as it is.
///
/// A short route's estimate is the difference of two long sums, whose rounding could exceed it.
fn rounded<C: Cost>(distance: C, sign: f64) -> C {
    let ties = |moved: &C| !moved.clearly_exceeds(distance) && !distance.clearly_exceeds(*moved);
    let moved = ROUNDINGS.iter().filter_map(|share| distance.weighted(1.0 + sign * share));
    moved.into_iter().find(ties).unwrap_or(distance)
}

/// Whether `distance` is one number that is not rounded and can be subtracted. Of two pairs, the
/// greater may have the lesser second half, and then they have no difference.
fn is_exact<C: Cost>(distance: C) -> bool {
    distance.weighted(0.0) == Some(C::ZERO)
        && distance.checked_sub(distance).is_some()
        && rounded(distance, 1.0) == distance
}

#[inline]
fn larger<C: Cost>(a: C, b: C) -> C {
    if b > a { b } else { a }
}

/// The estimate to one target, or from one start.
struct Bound<'a, S: StateSpace, const IS_FROM_START: bool> {
    landmarks: &'a Landmarks<S>,
    /// The end's row, in the order of `sides`.
    end: Vec<[S::Cost; 2]>,
}

impl<S: StateSpace, const IS_FROM_START: bool> Bound<'_, S, IS_FROM_START> {
    /// First the distance that can fall by at most the cost of going to the end, and then the one
    /// that can rise by at most that.
    #[inline]
    fn sides([to, from]: [S::Cost; 2]) -> [S::Cost; 2] {
        if IS_FROM_START { [from, to] } else { [to, from] }
    }
}

impl<S: StateSpace, const IS_FROM_START: bool> Heuristic<Landmarks<S>>
    for Bound<'_, S, IS_FROM_START>
{
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        let excess = |a: S::Cost, b| a.checked_sub(b).unwrap_or(S::Cost::ZERO);
        let bounds = self.landmarks.row(state).iter().zip(&self.end).map(|(&entry, end)| {
            let [falling, rising] = Self::sides(entry);
            larger(excess(falling, end[0]), excess(end[1], rising))
        });
        bounds.fold(S::Cost::ZERO, larger)
    }

    fn is_consistent(&self) -> bool {
        self.landmarks.is_exact
    }
}

impl<S: StateSpace> StateSpace for Landmarks<S> {
    type State = S::State;
    type Action = S::Action;
    type Cost = S::Cost;

    #[inline(always)]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.space.successors(state, &mut out.forward());
    }

    keep_states_of!(self => self.space);
    keep_symmetry_of!(self => self.space, S);

    fn is_undirected(&self) -> bool {
        self.space.is_undirected()
    }

    #[inline]
    fn prefetch(&self, state: &S::State) {
        self.space.prefetch(state);
    }

    #[inline]
    fn history_after(&self, history: u32, action: &S::Action) -> Option<u32> {
        self.space.history_after(history, action)
    }
}

impl<S: Reversible> Reversible for Landmarks<S> {
    #[inline(always)]
    fn predecessors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.space.predecessors(state, &mut out.forward());
    }
}

impl<S: StateSpace> Informed for Landmarks<S> {
    fn heuristic(&self, target: &S::State) -> impl Heuristic<Self> {
        self.bound::<false>(target)
    }

    fn heuristic_from(&self, start: &S::State) -> impl Heuristic<Self> {
        self.bound::<true>(start)
    }
}

impl<S: StateSpace> fmt::Debug for Landmarks<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Landmarks").field("places", &self.places).finish_non_exhaustive()
    }
}
