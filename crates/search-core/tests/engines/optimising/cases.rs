//! What small random puzzles cannot show.

use search_core::{
    AStar, Beam, BranchAndBound, Dijkstra, Error, Limits, Outcome, Query, Rule,
    weighted_space_from_fn,
};

use super::puzzle::{Move, Puzzle, for_seeds};

/// Its states own memory and its gains are floats. It is wide enough for a beam to widen, to drop
/// its dead branches, and for the fronts and the table to grow.
#[test]
fn knapsacks_against_a_plain_table() {
    for_seeds(2, |_, random| {
        let weights = Vec::from_iter((0..30).map(|_| random.usize(1..30)));
        let profit = |item: usize| 0.1 * (weights[item] + 3) as f64;
        let mut most = [0.0_f64; 151];
        for (item, &weight) in weights.iter().enumerate() {
            for room in (weight..=150).rev() {
                most[room] = most[room].max(most[room - weight] + profit(item));
            }
        }
        let sack = weighted_space_from_fn(|state: &Vec<usize>, out| {
            let (item, room) = (state[0], state[1]);
            let Some(&weight) = weights.get(item) else { return };
            out.push_weighted(false, vec![item + 1, room], 0.0);
            if weight <= room {
                out.push_weighted(true, vec![item + 1, room - weight], profit(item));
            }
        });
        let query = || {
            Query::from_start(vec![0, 150])
                .goal(|_| true)
                .maximize(|state| 0.1 * (state[1] + 3 * (30 - state[0])) as f64)
                .dominance(|state| state[0], |a, b| a[1] >= b[1])
        };
        let outcomes = [
            AStar::new().search(&sack, query()),
            Beam::new().search(&sack, query()),
            BranchAndBound::new()
                .search(&sack, query().limits(Limits::none().max_expansions(300_000))),
        ];
        for outcome in outcomes {
            let outcome = outcome.unwrap();
            let Outcome::Found { path, optimal: true, .. } = outcome else { panic!("{outcome:?}") };
            assert!((path.cost() - most[150]).abs() < 1e-9);
        }
    });
}

#[test]
fn a_beam_holds_few_layers_of_a_long_problem() {
    let choices = weighted_space_from_fn(|&(step, sum): &(u32, u32), out| {
        (0..3).for_each(|more| out.push_weighted((), (step + 1, sum + more), 2 - more));
    });
    let query = Query::from_start((0, 0)).goal(|state| state.0 == 400).uninformed();
    let limits = Limits::none().max_states(3000);
    let outcome = Beam::new().width(30).search(&choices, query.limits(limits)).unwrap();
    assert_eq!(outcome.path().map(|path| path.cost()), Some(0));
    assert!(outcome.stats().expanded > 10_000);
}

#[test]
fn branch_and_bound_tries_the_best_bound_and_then_the_first_pushed() {
    for count in [5, 200] {
        let star = weighted_space_from_fn(|&at: &u32, out| {
            (1..=count).filter(|_| at == 0).for_each(|to| out.push_weighted((), to, 1 + to % 2));
        });
        let query = || Query::from_start(0).goal(|&at| at > 0);
        let least = BranchAndBound::new().search(&star, query().uninformed()).unwrap();
        let most =
            BranchAndBound::new().search(&star, query().maximize(|&at| 9 * u32::from(at == 0)));
        assert_eq!([least, most.unwrap()].map(|it| *it.path().unwrap().end()), [2, 1]);
    }
}

/// Each start is as good as where the other goes, but only by a free detour of its own.
#[test]
fn the_checker_refuses_states_that_rely_on_each_other() {
    let moves = [(0, 4), (1, 3), (3, 5), (4, 5)].map(|(from, to)| Move { from, to, cost: 0 });
    let puzzle = Puzzle {
        moves: moves.into(),
        starts: vec![0, 1],
        goals: vec![5],
        as_good: [(0, 3), (1, 4)].into(),
        ..Puzzle::default()
    };
    assert!(puzzle.checker().check().unwrap_err().breaks(Rule::FalseDominance));
}

#[test]
fn gains_are_not_costs() {
    let line = weighted_space_from_fn(|&at: &i32, out| out.push_weighted((), at + 1, -1));
    let error = Dijkstra::new().path(&line, 0, 3).unwrap_err();
    assert!(error.to_string().contains("maximize"), "{error}");
    let limited = AStar::new().search(&line, Query::new(0, 3).maximize(|_| 9).max_cost(5));
    assert!(matches!(limited, Err(Error::MaxCostOnGains)));
}
