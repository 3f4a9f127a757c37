//! The small calls around a search, each on a case that can be checked by eye.

use std::rc::Rc;
use std::time::Duration;

use search_core::{
    Bfs, Checker, Cost, Dijkstra, Distances, Error, EstimateContext, Heuristic, IdaStar, Informed,
    Lifted, Limits, MaxOf, MaxOfAll, Moves, Path, Query, Rule, StateIndex, StateSpace, StopReason,
    SumOf, index_by,
};

use crate::graph::{G, Graph, S};

#[test]
fn a_path_is_replayed_converted_or_refused() {
    let chain = Graph::chain(5);
    let path = Path::replay(&chain, vec![0, 1, 2]).unwrap();
    assert_eq!((path.start(), path.end(), path.actions()), (&0, &2, &[0, 1][..]));
    assert_eq!(path.map(|state| state * 5, drop).into_parts(), (vec![0, 5, 10], vec![(); 2], 2));
    assert!(matches!(Path::replay(&chain, vec![]), Err(Error::EmptyPath)));
    let jump = Path::replay(&chain, vec![0, 5]);
    assert!(matches!(jump, Err(Error::FalseMove { from, to, .. }) if from == "0" && to == "5"));

    let outcome = Bfs::new().search(&chain, Query::new(0, 4)).unwrap();
    assert!(outcome.stats().to_string().starts_with("4 expanded, 4 generated, 5 stored"));
    let named = outcome.map(u64::from, |action| action.to_string()).into_path().unwrap();
    assert_eq!(named.unwrap().actions(), ["0", "1", "2", "3"]);
}

#[test]
fn an_error_can_be_boxed_and_taken_out_again() {
    let failing = Graph { fails_at: Some(0), ..Graph::chain(1) };
    let boxed: Box<dyn std::error::Error + Send + Sync> =
        Bfs::new().path(&failing, 0, 1).unwrap_err().into();
    assert!(matches!(boxed.downcast_ref(), Some(Error::Space(_))));
    let stop = search_core::Budget::new(Limits::none()).stop(StopReason::OutOfIds);
    assert!(matches!(stop, Error::Stopped { reason: StopReason::OutOfIds, .. }));
}

#[test]
fn costs_add_up_and_know_what_is_valid() {
    assert!(1_i8.is_valid() && !(-1_i8).is_valid() && !(1_u8, f32::NAN).is_valid());
    assert_eq!(Cost::checked_add((1_i64, 0.5), (2, 0.25)), Some((3, 0.75)));
    assert_eq!((<Duration as Cost>::ZERO, 3_u8.magnitude()), (Duration::ZERO, Some(3.0)));
    assert!((255_u8, 0_u8).overflows_upward((1, 0)) && !(0_u8, 255_u8).overflows_upward((0, 1)));
}

#[test]
fn an_index_goes_back_only_if_it_is_told_how() {
    let index = index_by(12, |&hour: &u8| usize::from(hour));
    assert_eq!((index.rank(&3), index.unrank(3)), (3, None));
    assert_eq!(index.with_unrank(|rank| rank as u8).unrank(3), Some(3));
}

#[test]
fn analyses_count_what_they_hold() {
    let graph = Graph::<u64>::parse("S>A S>B A>G B>G");
    let count = Dijkstra::new().all_paths(&graph, Query::new(S, G)).unwrap().count();
    assert_eq!(
        (count.to_u64(), count.to_u128(), count.to_string()),
        (Some(2), Some(2), "2".into())
    );
    assert!(count == 2 && count < 3);
    let near = Distances::to_targets_within(&graph, [G], 1, Limits::none()).unwrap();
    assert_eq!(near.iter().count(), 3);
}

/// A space of its own around another, whose heuristic it lifts.
struct Wrapper(Graph);

impl StateSpace for Wrapper {
    type State = u32;
    type Action = usize;
    type Cost = u64;

    fn successors(&self, state: &u32, out: &mut impl Moves<Self>) {
        self.0.successors(state, &mut out.forward());
    }
}

impl Informed for Wrapper {
    fn heuristic(&self, target: &u32) -> impl Heuristic<Self> {
        Lifted::<Graph, _>::new(self.0.heuristic(target))
    }
}

#[test]
fn a_wrapper_keeps_the_moves_and_the_heuristic() {
    let wrapper = Rc::new(Wrapper(Graph { to_goal: vec![2, 1, 0], ..Graph::chain(2) }));
    assert_eq!(Path::replay(&wrapper, vec![0, 1, 2]).unwrap().cost(), 2);
    assert_eq!(
        (wrapper.heuristic(&2).estimate(&0), wrapper.heuristic_from(&0).estimate(&2)),
        (2, 0)
    );
}

/// The distance along a chain. It stops at a cheap estimate where that is enough.
struct Lazy(u32);

impl Heuristic<Graph> for Lazy {
    fn estimate(&self, state: &u32) -> u64 {
        self.0.abs_diff(*state).into()
    }

    fn estimate_with(
        &self,
        state: &u32,
        context: EstimateContext<'_, u32, usize, u64>,
    ) -> Option<u64> {
        let cheap = u64::from(*state != self.0);
        Some(if context.is_enough(cheap) { cheap } else { self.estimate(state) })
    }
}

#[test]
fn heuristics_combine() {
    let estimate = |heuristic: &dyn Heuristic<Graph>| heuristic.estimate(&0);
    assert_eq!(estimate(&SumOf(Lazy(2), search_core::ByRef(&Lazy(3)))), 5);
    assert_eq!(estimate(&MaxOf(Lazy(2), std::sync::Arc::new(Lazy(3)))), 3);
    let query = Query::new(0, 4).heuristic_object(MaxOfAll(vec![Lazy(4), Lazy(4)]));
    let outcome = IdaStar::new().search(&Graph::chain(9), query).unwrap();
    assert_eq!((outcome.path().unwrap().moves(), outcome.stats().expanded), (4, 4));
}

#[test]
fn a_report_holds_the_text_of_each_violation() {
    let chain = Graph { to_goal: vec![9, 9, 0], ..Graph::chain(2) };
    let report = Checker::new(&chain, 0).target(2).allow_inconsistent().check().unwrap_err();
    assert!(report.breaks(Rule::Overestimate) && !report.breaks(Rule::InconsistentHeuristic));
    assert!(report.violations().iter().all(|each| report.to_string().contains(&each.to_string())));
}
