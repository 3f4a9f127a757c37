//! Tasks that are put together in Rust.

use search_core::{Bfs, Limits, Query};
use space_planning::{Fact, TaskBuilder};

fn fact(variable: u32, value: u32) -> Fact {
    Fact { variable, value }
}

#[test]
fn a_counter_of_conditional_effects_counts_in_a_wide_state() {
    let mut builder = TaskBuilder::new();
    let idle: Vec<_> = (0..100)
        .map(|at| fact(builder.variable(["a", "b", "c", "d", "e"], at % 5), at % 5))
        .collect();
    let bits: Vec<_> = (0..5).map(|_| builder.variable(["off", "on"], 0)).collect();
    let mut count = builder.operator("count", 3, &idle, &[]);
    for at in 0..bits.len() {
        let ones: Vec<_> = bits[..=at].iter().map(|&bit| fact(bit, 1)).collect();
        count.when(&ones[..at], fact(bits[at], 1)).when(&ones, fact(bits[at], 0));
    }
    let (is_odd, is_wanted) =
        (builder.derived_variable("odd", 0), builder.derived_variable("wanted", 1));
    builder.axiom(&[fact(is_odd, 0), fact(bits[1], 1), fact(bits[4], 1)], is_wanted);
    builder.axiom(&[fact(bits[0], 1)], is_odd);
    let task = builder.build(&[fact(is_wanted, 1)]).unwrap();

    let query = Query::from_start(task.initial_state()).goal(|state| task.is_goal(state));
    let shortest = Bfs::new().search(&task, query).unwrap().into_path().unwrap().unwrap();
    assert_eq!((shortest.moves(), shortest.cost()), (0b10010, 54));
    assert_eq!(task.plan(Limits::none()).unwrap().path(), Some(&shortest));
    assert!(task.values(shortest.end()).hold(&idle));
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    type Fault = fn(&mut TaskBuilder);
    let faults: [(Fault, &str); 7] = [
        (|b| _ = b.variable(["only"], 1), "the initial state uses value 1 of variable 2"),
        (
            |b| _ = b.operator("go", 1, &[fact(7, 0)], &[]),
            "the operator go uses value 0 of variable 7",
        ),
        (
            |b| _ = b.operator("go", 1, &[], &[fact(0, 0), fact(0, 1)]),
            "gives variable 0 two values",
        ),
        (
            |b| _ = b.operator("go", 1, &[], &[]).when(&[], fact(1, 1)),
            "sets variable 1, which is derived",
        ),
        (|b| b.axiom(&[], 0), "sets a variable that is not derived"),
        (|b| b.axiom(&[], 9), "variable 9, which is unknown"),
        (|b| b.axiom(&[fact(1, 0)], 1), "needs variable 1 in a lower stratum"),
    ];
    for (fault, message) in faults {
        let mut builder = TaskBuilder::new();
        builder.variable(["off", "on"], 0);
        builder.derived_variable("lit", 0);
        fault(&mut builder);
        let error = builder.build(&[]).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
