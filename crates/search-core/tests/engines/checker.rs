//! Each rule of the checker has a space that breaks it, and sound spaces raise no alarm.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use search_core::Rule::*;
use search_core::{
    Banned, Checker, EstimateContext, Heuristic, Informed, Moves, Report, Reversed, Reversible,
    Rule, StateIndex, StateSpace, Symmetric, index_by, space_from_fn, weighted_space_from_fn,
};

use crate::graph::Graph;
use crate::oracle::{distances, for_sketches};

/// Asserts that exactly `rules` are broken, and that the report says `words`.
#[track_caller]
fn assert_breaks(result: Result<Report, Report>, rules: &[Rule], words: &str) {
    let report = result.expect_err("a rule is broken");
    let broken: Vec<_> = report.violations().iter().map(|violation| violation.rule()).collect();
    assert_eq!(broken, rules, "{report}");
    assert!(report.to_string().contains(words), "{report}");
}

/// The states 0 to 9 in a row, with at most one fault, which shows from state 3 on.
#[derive(Clone, Copy)]
struct Row(Option<Rule>);

impl Row {
    fn has(&self, fault: Rule, n: i32) -> bool {
        self.0 == Some(fault) && n >= 3
    }
}

impl StateSpace for Row {
    type State = i32;
    type Action = i32;
    type Cost = i32;

    fn successors(&self, &n: &i32, out: &mut impl Moves<Self>) {
        if self.has(SpaceFailed, n) {
            return out.fail("the disk is gone");
        }
        for step in [1, -1].into_iter().filter(|step| (0..10).contains(&(n + step))) {
            out.push_weighted(step, n + step, if self.has(InvalidCost, n) { -2 } else { 2 });
        }
    }

    fn allows(&self, &n: &i32) -> bool {
        !self.has(BannedState, n)
    }

    fn state_index(&self) -> Option<impl StateIndex<i32>> {
        let count = if self.0 == Some(RankOutOfRange) { 3 } else { 10 };
        let index =
            index_by(count, |&n: &i32| if self.has(RankCollision, n) { 2 } else { n as usize });
        Some(
            index.with_unrank(|rank| rank as i32 + i32::from(self.has(RankRoundTrip, rank as i32))),
        )
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

impl Reversible for Row {
    fn predecessors(&self, &n: &i32, out: &mut impl Moves<Self>) {
        if self.has(InventedPredecessor, n) {
            out.push_weighted(0, 0, 2);
        }
        if n > 0 && !self.has(MissingPredecessor, n) {
            out.push_weighted(0, n - 1, if self.has(MispricedPredecessor, n) { 5 } else { 2 });
        }
        if n < 9 {
            out.push_weighted(0, n + 1, 2);
        }
    }
}

struct Gap(Row, i32);

impl Heuristic<Row> for Gap {
    fn estimate(&self, &n: &i32) -> i32 {
        let exact = 2 * (n - self.1).abs();
        match self.0.0.filter(|_| n >= 3) {
            Some(InvalidEstimate) => -1,
            Some(Overestimate) => exact + exact / 2,
            Some(InconsistentHeuristic) if n % 2 == 0 => 0,
            _ => exact,
        }
    }

    fn update(&self, &n: &i32, before: i32, step: &i32, child: &i32) -> i32 {
        if self.0.has(WrongUpdate, n) { before + 2 * step.abs() } else { self.estimate(child) }
    }
}

impl Informed for Row {
    fn heuristic(&self, &target: &i32) -> impl Heuristic<Self> {
        Gap(*self, target)
    }
}

#[test]
fn a_sound_space_passes_and_the_report_lists_what_was_checked() {
    let report = Checker::new(&Row(None), 0).check().unwrap();
    assert_eq!((report.states(), report.is_whole()), (10, true));
    assert_eq!(
        format!("{report:?}"),
        "no broken rule in the whole space (10 states)\nchecked: `successors`, costs, `Hash`, \
         index, `is_undirected`, `predecessors`, `heuristic`, `heuristic_from`"
    );
}

#[test]
fn each_fault_is_found_at_its_smallest() {
    let cases: [(Rule, &[Rule], &str); 13] = [
        (SpaceFailed, &[], "for 3: the space failed: the disk is gone\n  reached by 0 → 1 → 2 → 3"),
        (InvalidCost, &[], "between 3 and 4 costs -2"),
        (BannedState, &[BannedState], "`predecessors` of 2 gives 3, which `allows` bans"),
        (MissingPredecessor, &[], "of 3 misses the move from 2"),
        (InventedPredecessor, &[], "of 3 invents the move from 0"),
        (MispricedPredecessor, &[], "it gives cost 5, and `successors` of 2 gives cost 2"),
        (RankOutOfRange, &[], "gives 3 rank 3, which is not below its count of 3"),
        (RankCollision, &[RankRoundTrip], "gives rank 2 to both 2 and 3"),
        (RankRoundTrip, &[], "`unrank(3)` gives 4"),
        (InvalidEstimate, &[], "for the target 0 gives -1 for 3"),
        (Overestimate, &[InconsistentHeuristic], "9 for 3, but the path 3 → 2 → 1 → 0 costs 6"),
        (InconsistentHeuristic, &[], "gives 6 for 3 and 0 for 4, but the move 3 → 4 costs only 2"),
        (WrongUpdate, &[], "4 for 2 through `estimate`, but 8 through `update` from 3"),
    ];
    for (fault, others, words) in cases {
        let result = Checker::new(&Row(Some(fault)), 0).target(0).check();
        assert_breaks(result, &[&[fault], others].concat(), words);
    }
}

#[test]
fn whatever_a_space_has_is_checked_unasked() {
    fn reversible(space: &impl Reversible<State = i32>) -> bool {
        Checker::new(space, 0).check().is_ok()
    }
    fn informed(space: &impl Informed<State = i32>) -> bool {
        Checker::new(space, 0).check().is_ok()
    }
    let (misses, overestimates) = (Row(Some(MissingPredecessor)), Row(Some(Overestimate)));
    assert!(!reversible(&misses) && reversible(&overestimates));
    assert!(informed(&misses) && !informed(&overestimates));
    let wrapped = Banned::new(&overestimates, |&n| n == 9);
    assert!(Checker::new(&wrapped, 0).check().unwrap_err().breaks(Overestimate));
    let backward = Checker::new(&Reversed::new(overestimates), 0).check();
    let words =
        "`heuristic_from` for the start 0 gives 9 for 3, but the path 0 → 1 → 2 → 3 costs 6";
    assert_breaks(backward, &[Overestimate, InconsistentHeuristic], words);
}

#[test]
fn consistency_can_be_waived_and_admissibility_cannot() {
    Checker::new(&Row(Some(InconsistentHeuristic)), 0).allow_inconsistent().check().unwrap();
    let result = Checker::new(&Row(Some(Overestimate)), 0).allow_inconsistent().check();
    assert_breaks(result, &[Overestimate], "never overestimate");
}

#[test]
fn given_heuristics_are_held_to_the_nearest_end() {
    let checker = || Checker::from_starts(&Row(None), [0, 9]).allow_inconsistent();
    let nearest = |&n: &i32| 2 * n.min(9 - n);
    checker().targets([0, 9]).heuristic(nearest).heuristic_from(nearest).check().unwrap();
    let one_end = checker().goal(|n| n % 9 == 0).heuristic_object(Gap(Row(None), 0));
    assert_breaks(one_end.check(), &[NonzeroAtGoal, Overestimate], "18 for 9, which is the goal");
    let one_end = checker().heuristic_from_object(Gap(Row(None), 0));
    assert_breaks(one_end.check(), &[NonzeroAtGoal, Overestimate], "18 for 9, which is the start");
    assert_breaks(checker().target(5).heuristic(|_| 1).check(), &[NonzeroAtGoal], "1 for 5");
}

#[test]
fn a_check_that_could_not_fail_is_refused() {
    let real = weighted_space_from_fn(|&n: &u8, out| out.push_weighted((), n, 0.5));
    assert_breaks(Checker::new(&Row(Some(BannedState)), 5).check(), &[Setup], "no start");
    assert_breaks(Checker::new(&real, 0).max_states(0).check(), &[Setup], "budget");
    assert_breaks(Checker::new(&real, 0).tolerance(f64::NAN).check(), &[Setup], "tolerance");
    assert_breaks(Checker::new(&real, 0).heuristic(|_| 9.0).check(), &[Setup], "no goal");
}

#[test]
fn nan_costs_and_one_way_moves_are_found() {
    let nan = weighted_space_from_fn(|&n: &u8, out| out.push_weighted((), n, (1, f32::NAN)));
    assert_breaks(Checker::new(&nan, 0).check(), &[InvalidCost], "(1, NaN)");
    let ring = space_from_fn(|&n: &u8, out| out.push((), (n + 1) % 3)).undirected();
    let rules = [OneWayMove, InventedPredecessor, MissingPredecessor];
    assert_breaks(Checker::new(&ring, 0).check(), &rules, "from 0 to 1 and none back");
}

#[test]
fn moves_that_change_are_found_and_a_new_order_is_not() {
    let calls = Cell::new(0);
    let count = || calls.replace(calls.get() + 1);
    let toggling = space_from_fn(|&n: &u32, out| out.push_weighted((), (n + 1) % 4, count() % 2));
    assert_breaks(Checker::new(&toggling, 0).check(), &[UnstableMoves], "of 0 gives a move to 1");
    calls.set(0);
    let draining = space_from_fn(|&n: &u32, out| (count()..1).for_each(|_| out.push((), n + 1)));
    assert_breaks(Checker::new(&draining, 0).check(), &[UnstableMoves], "of 0 gives a move to 1");
    let shuffled = space_from_fn(|_: &u32, out| {
        let first = count();
        (first..first + 5).for_each(|n| out.push((), n % 5));
    });
    Checker::new(&shuffled, 0).check().unwrap();
}

/// `Eq` reads only the place. `Hash` reads the tag too if `LIES`.
#[derive(Clone, Copy, Debug, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Tagged<const LIES: bool> {
    place: usize,
    tag: usize,
}

impl<const LIES: bool> PartialEq for Tagged<LIES> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl<const LIES: bool> Hash for Tagged<LIES> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.place, if LIES { self.tag } else { 0 }).hash(hasher);
    }
}

#[test]
fn a_hash_that_disagrees_with_eq_is_found() {
    let start = Tagged::<true> { place: 0, tag: 0 };
    let ring = |size| {
        space_from_fn(move |&Tagged { place, tag }: &Tagged<true>, out| {
            out.push((), Tagged { place: (place + 1) % size, tag: tag + 1 });
        })
    };
    let words = "Tagged { place: 0, tag: 0 } and Tagged { place: 0, tag: 500 }, which are equal";
    assert_breaks(Checker::new(&ring(500), start).check(), &[HashMismatch], words);
    let indexed = ring(5000).with_index(5000, |state| state.place);
    assert_breaks(Checker::new(&indexed, start).check(), &[HashMismatch], "tag: 5000");

    let serial = Cell::new(0);
    let stamping = space_from_fn(|state: &Tagged<true>, out| {
        out.push((), Tagged { place: state.place + 1, tag: serial.replace(serial.get() + 1) });
    });
    let result = Checker::new(&stamping, start).max_states(9).check();
    assert_breaks(result, &[HashMismatch], "place: 1");
}

#[test]
fn a_rank_that_disagrees_with_eq_is_found() {
    let ring = space_from_fn(|&Tagged { place, tag }: &Tagged<false>, out| {
        out.push((), Tagged { place: (place + 1) % 3, tag: tag + 1 });
    });
    let start = Tagged { place: 0, tag: 0 };
    Checker::new(&ring, start).check().unwrap();
    let by_tag = ring.with_index(9, |state| state.tag);
    assert_breaks(Checker::new(&by_tag, start).check(), &[UnstableIndex], "tag: 3 } rank 3");
}

#[test]
fn a_partly_seen_space_raises_no_alarm() {
    for budget in 1..=11 {
        let report =
            Checker::new(&Row(None), 4).max_states(budget).targets([0, 9]).check().unwrap();
        assert_eq!((report.states(), report.is_whole()), (budget.min(10), budget >= 10));
    }
    let clique = space_from_fn(|_: &u32, out| (0..300).for_each(|n| out.push((), n))).undirected();
    let report = Checker::new(&clique, 0).max_states(300).check().unwrap();
    assert_eq!((report.states(), report.is_whole()), (64, false));
}

#[test]
fn a_target_past_the_budget_is_still_checked() {
    let row = Row(Some(Overestimate));
    let result = Checker::new(&row, 0).max_states(2).target(9).allow_inconsistent().check();
    assert_breaks(result, &[Overestimate], "the path 8 → 9 costs 2");
    let counting = space_from_fn(|&n: &u32, out| out.push((), n + 1));
    let report = Checker::new(&counting, 0).max_states(5).target(99).heuristic(|_| 0).check();
    assert!(report.unwrap().to_string().contains("not checked: overestimates"));
}

#[test]
fn predecessors_that_the_start_cannot_reach_are_fine_if_they_have_ranks() {
    let halving = || {
        space_from_fn(|&n: &usize, out| out.push((), n / 2))
            .with_predecessors(|&n, out| (2 * n..2 * n + 2).for_each(|from| out.push((), from)))
    };
    assert!(Checker::new(&halving().with_index(18, |&n| n), 8).check().unwrap().is_whole());
    let result = Checker::new(&halving().with_index(17, |&n| n), 8).check();
    assert_breaks(result, &[RankOutOfRange], "17\n  given by `predecessors`");
}

#[test]
fn rounding_is_no_fault_and_more_needs_a_tolerance() {
    let tenths = weighted_space_from_fn(|&n: &u32, out| out.push_weighted((), n + 1, 0.1_f32))
        .with_predecessors(|&n, out| {
            n.checked_sub(1).into_iter().for_each(|from| out.push_weighted((), from, 0.3 - 0.2))
        });
    let checker = |error: f32| {
        let estimate = move |&n: &u32| (n as f32 * 0.1) + if n == 7 { error } else { 1e-9 };
        Checker::new(&tenths, 0).heuristic_from(estimate)
    };
    checker(0.0).check().unwrap();
    assert_breaks(checker(0.01).check(), &[Overestimate, InconsistentHeuristic], "(2 more)");
    checker(0.01).tolerance(0.02).check().unwrap();
    let dead_end = checker(f32::INFINITY).tolerance(0.02).allow_inconsistent();
    assert_breaks(dead_end.check(), &[Overestimate], "gives inf for 7");
}

#[test]
fn equal_states_may_differ_in_their_actions_and_in_nothing_else() {
    // The tag says which way round the dial is held, so the same action turns it either way.
    let dial = |detour: u32| {
        space_from_fn(move |&Tagged { place, tag }: &Tagged<false>, out| {
            for action in 0..2 {
                let next = Tagged { place: (place + [1, 4][action ^ tag]) % 5, tag: 1 - tag };
                out.push_weighted(action, next, 1 + detour * tag as u32);
            }
        })
    };
    let start = Tagged { place: 0, tag: 0 };
    Checker::new(&dial(0), start).check().unwrap();
    let words = "the first gives cost 1 and the second cost 2";
    assert_breaks(Checker::new(&dial(1), start).check(), &[EqualStatesDiffer], words);
    let result = Checker::new(&dial(0), start).goal(|state| state.tag == 1).check();
    assert_breaks(result, &[EqualStatesDiffer], "only one is a goal");
    let fuel = space_from_fn(|&Tagged { place, tag }: &Tagged<false>, out| {
        (tag..3)
            .take(1)
            .for_each(|_| out.push((), Tagged { place: (place + 1) % 3, tag: tag + 1 }));
    });
    let words = "Tagged { place: 0, tag: 0 } and Tagged { place: 0, tag: 3 } are equal";
    assert_breaks(Checker::new(&fuel, start).check(), &[EqualStatesDiffer], words);
}

#[test]
fn a_false_symmetry_is_found() {
    let counters = |last_cost| {
        space_from_fn(move |counts: &[u8; 3], out| {
            for at in (0..3).filter(|&at| counts[at] < 3) {
                let mut next = *counts;
                next[at] += 1;
                out.push_weighted(at, next, if at == 2 { last_cost } else { 1 });
            }
        })
    };
    let (alike, unlike) = (counters(1), counters(2));
    let with = |space, form: fn(&mut [u8; 3])| Symmetric::in_place(space, form);
    let sorted = with(&alike, |counts| counts.sort());
    let checker = || Checker::new(&sorted, [0; 3]);
    // Engines estimate sorted states, so this is exact although it names places.
    let to_class = |&[a, b, c]: &[u8; 3]| u32::from(a.abs_diff(1) + b.abs_diff(2) + c.abs_diff(3));
    checker().target([3, 1, 2]).heuristic(to_class).check().unwrap();
    let to_member = |&[a, b, c]: &[u8; 3]| u32::from(a.abs_diff(3) + b.abs_diff(1) + c.abs_diff(2));
    assert!(
        checker().target([3, 1, 2]).heuristic(to_member).check().unwrap_err().breaks(Overestimate)
    );
    let words = "of [1, 0, 0] is [0, 0, 1], but only one of them is a goal";
    assert_breaks(checker().goal(|counts| counts[0] == 1).check(), &[AsymmetricGoal], words);

    let check = |space, form| Checker::new(&with(space, form), [0; 3]).check();
    let words = "of [1, 0, 0] is [0, 0, 1], but for a move to the class of [0, 0, 2] the first \
                 gives cost 1 and the second cost 2";
    assert_breaks(check(&unlike, |counts| counts.sort()), &[FalseSymmetry], words);
    assert_breaks(
        check(&alike, |counts| {
            let end = if counts.contains(&3) { 0 } else { 3 };
            counts[..end].sort()
        }),
        &[FalseSymmetry],
        "different forms",
    );
    let words = "of [1, 0, 0] is [0, 0, 1], but that of [0, 0, 1] is [1, 0, 0]";
    assert_breaks(
        check(&alike, |counts| counts.reverse()),
        &[InexactCanonicalForm, FalseSymmetry],
        words,
    );

    // States 1 and 2 are alike going forward, but only 2 can be reached from 3.
    let graph = Graph::<u64>::parse("A>B A>C A>D D>C");
    let forward_only = Symmetric::new(&graph, |&n: &u32| if n == 2 { 1 } else { n });
    assert_breaks(Checker::new(&forward_only, 0).check(), &[FalseSymmetry], "from the class of 3");
}

#[test]
fn a_dead_end_is_false_exactly_if_it_leads_to_a_goal() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(u64::from);
        let (graph, dead) = (&puzzle.graph, usize::from(sketch.spare % 10));
        let checker = Checker::from_starts(graph, 0..10).goal(|n| puzzle.targets.contains(n));
        let result = checker.heuristic_or_dead_end(|&n| (n as usize != dead).then_some(0)).check();
        let report = result.unwrap_or_else(|report| report);
        let leads_to_goal = distances(graph, &puzzle.targets, false, |cost| cost)[dead].is_some();
        assert_eq!(report.breaks(FalseDeadEnd), leads_to_goal, "{report}");
    });

    /// Mistakes an estimate that prunes for a dead end.
    struct Hasty;
    impl Heuristic<Row> for Hasty {
        fn estimate(&self, &n: &i32) -> i32 {
            n
        }

        fn estimate_with(
            &self,
            &n: &i32,
            context: EstimateContext<'_, i32, i32, i32>,
        ) -> Option<i32> {
            (!context.is_enough(n)).then_some(n)
        }
    }
    let checker = || Checker::new(&Row(None), 0).target(0);
    let words = "calls 1 a dead end, but there is the path 1 → 0";
    assert_breaks(checker().heuristic_object(Hasty).check(), &[FalseDeadEnd], words);
    let words = "calls 0 a dead end, but it is the goal";
    assert_breaks(checker().heuristic_or_dead_end(|_| None).check(), &[FalseDeadEnd], words);
}

#[test]
fn pruning_is_faulted_exactly_if_it_loses_a_best_path() {
    for_sketches(|sketch| {
        let graph = sketch.puzzle(|cost| u64::from(cost / 3)).graph;
        let seed = u64::from(sketch.spare);
        let prune = |history: u32, &action: &usize| {
            let mut random =
                fastrand::Rng::with_seed(seed << 16 | u64::from(history) << 8 | action as u64);
            (random.u8(..16) > 0).then(|| random.u32(..3))
        };
        // For each pair of ends, the least moves and cost: of all paths, and of those that survive.
        let mut best = [BTreeMap::new(), BTreeMap::new()];
        let mut walks = Vec::from_iter((0..10).map(|start| (vec![start], 0, Some(0))));
        while let Some((walk, cost, history)) = walks.pop() {
            let (&end, earlier) = walk.split_last().unwrap();
            if earlier.contains(&end) {
                continue;
            }
            for table in &mut best[..1 + usize::from(history.is_some())] {
                let known = table.entry((walk[0], end)).or_insert((usize::MAX, u64::MAX));
                *known = (known.0.min(walk.len()), known.1.min(cost));
            }
            for action in &graph.outgoing[end as usize] {
                let (_, next, step) = graph.moves[*action];
                let history = history.and_then(|history| prune(history, action));
                walks.push(([&walk[..], &[next]].concat(), cost + step, history));
            }
        }
        let space = weighted_space_from_fn(|&n: &u32, out| {
            for &action in &graph.outgoing[n as usize] {
                out.push_weighted(action, graph.moves[action].1, graph.moves[action].2);
            }
        })
        .with_history(prune);
        let is_sound = best[0] == best[1];
        assert_eq!(Checker::from_starts(&space, 0..10).check().is_ok(), is_sound);
        let partly = Checker::new(&space, 0).max_states(1 + usize::from(sketch.spare % 7)).check();
        assert!(partly.is_ok() || !is_sound, "{partly:?}");
    });
}

#[test]
fn a_pruned_path_is_told_by_its_pair_of_actions() {
    let plane = |prune: fn(u32, &char) -> Option<u32>| {
        let moves = space_from_fn(|&(x, y): &(u32, u32), out| {
            out.push('E', (x + 1, y));
            out.push('S', (x, y + 1));
        });
        Checker::new(&moves.with_history(prune), (0, 0)).max_states(500).check()
    };
    let report = plane(|last, &action| (action as u32 >= last).then_some(action as u32)).unwrap();
    assert!(report.to_string().contains("`Hash`, `history_after`"), "{report}");
    let result = plane(|last, &action| (action as u32 != last).then_some(action as u32));
    let words = "prunes 'E' ((1, 0) → (2, 0)) after 'E' ((0, 0) → (1, 0))";
    assert_breaks(result, &[PrunedBestPath], words);

    struct NoDebug(u32);
    let space = space_from_fn(|&n: &u32, out| {
        (1..3).for_each(|by| out.push_weighted(NoDebug(by), n + by, by * by));
    });
    let space = space.with_history(|last, &NoDebug(by)| (by + last != 2).then_some(by % 2));
    let result = Checker::new(&space, 0).max_states(50).check();
    assert_breaks(result, &[PrunedBestPath], "prunes the move 0 → 2 as a first move");
}

#[test]
#[cfg(feature = "serde")]
fn every_state_must_pack_as_it_compares() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
    struct Skipping(u32, #[serde(skip)] bool);
    let late = space_from_fn(|state: &Skipping, out| {
        out.push((), Skipping((state.0 + 1) % 100, state.0 == 69));
    });
    let checker = || Checker::new(&late, Skipping(0, false));
    checker().check().unwrap();
    checker().max_states(50).packing().check().unwrap();
    assert_breaks(checker().packing().check(), &[BrokenPacking], "Skipping(70, true)");

    let ring = space_from_fn(|&Tagged { place, tag }: &Tagged<false>, out| {
        out.push((), Tagged { place: (place + 1) % 3, tag: tag + 1 });
    });
    let result = Checker::new(&ring, Tagged { place: 0, tag: 0 }).packing().check();
    assert_breaks(result, &[BrokenPacking], "tag: 3 } are equal, but have different bytes");
}
