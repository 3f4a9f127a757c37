//! `dogoap` and `goap` as contenders. Their rules, states and goals are built before the clock starts.

use std::hint::black_box;

use super::Wish;
use super::worlds::{World, ones};
use crate::Contender;

/// Both hold the place as one variable, and each flag as another.
#[derive(Clone, Copy)]
enum Value {
    Place(usize),
    Flag(bool),
}

/// The variables and values that say that `on` are true and the flags of `off` are false.
fn facts(world: &World, on: u32, off: u32) -> impl Iterator<Item = (&'static str, Value)> {
    let is_flag = |bit: &usize| (world.places..world.names.len()).contains(bit);
    let ones_on = ones(on).map(move |bit| match is_flag(&bit) {
        true => (world.names[bit], Value::Flag(true)),
        false => ("at", Value::Place(bit)),
    });
    ones_on.chain(ones(off).filter(is_flag).map(|bit| (world.names[bit], Value::Flag(false))))
}

pub fn dogoap(world: &World, wishes: &[Wish]) -> Contender<'static> {
    use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator, make_plan};
    let data = |on, off| {
        facts(world, on, off).map(|(key, value)| match value {
            Value::Place(place) => (key, Datum::Enum(place)),
            Value::Flag(flag) => (key, Datum::Bool(flag)),
        })
    };
    let actions = world.actions.iter().enumerate().map(|(label, rule)| {
        let action = data(rule.needs, 0)
            .fold(Action::new(&label.to_string()), |all, (key, datum)| {
                all.with_precondition(key, Compare::Equals(datum))
            });
        data(rule.sets, rule.clears)
            .fold(action, |all, (key, datum)| all.add_mutator(Mutator::Set(key.to_owned(), datum)))
            .set_cost(rule.cost as usize)
    });
    let actions: Vec<_> = actions.collect();
    let calls = wishes.iter().map(|&Wish { start, goal }| {
        (
            data(start, !start).fold(LocalState::new(), |all, (key, it)| all.with_datum(key, it)),
            data(goal, 0)
                .fold(Goal::new(), |all, (key, it)| all.with_req(key, Compare::Equals(it))),
        )
    });
    let calls: Vec<_> = calls.collect();
    Contender::peer("dogoap", move |record| {
        for (state, goal) in &calls {
            record.answer(black_box(make_plan(state, &actions, goal)).map(|(_, cost)| cost as f64));
        }
    })
}

pub fn goap(world: &World, wishes: &[Wish]) -> Contender<'static> {
    use goap::prelude::{Action, Goal, Planner, State};
    // It reads a number in a condition as "at least", so a place is a string, as its enums are.
    macro_rules! with {
        ($builder:expr, $method:ident, $on:expr, $off:expr) => {
            facts(world, $on, $off).fold($builder, |all, (key, value)| match value {
                Value::Place(place) => all.$method(key, world.names[place]),
                Value::Flag(flag) => all.$method(key, flag),
            })
        };
    }
    let actions = world.actions.iter().enumerate().map(|(label, rule)| {
        let action = with!(Action::new(&label.to_string()), requires, rule.needs, 0);
        with!(action, sets, rule.sets, rule.clears).cost(rule.cost.into()).build()
    });
    let actions: Vec<_> = actions.collect();
    let calls = wishes.iter().map(|&Wish { start, goal }| {
        let state = with!(State::new(), set, start, !start).build();
        (state, with!(Goal::new("wish"), requires, goal, 0).build())
    });
    let calls: Vec<_> = calls.collect();
    Contender::peer("goap", move |record| {
        for (state, goal) in &calls {
            let plan = black_box(Planner::new().plan(state.clone(), goal, &actions));
            record.answer(plan.ok().map(|plan| plan.cost));
        }
    })
}
