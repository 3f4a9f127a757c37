//! Plans for game characters, against Dijkstra's algorithm on plain lists of numbers.

use std::task::Poll;

use fastrand::Rng;
use search_core::{Dijkstra, Limits, Query, StopReason, weighted_space_from_fn};
use space_planning::Error;
use space_planning::goap::{Condition, Counter, Domain, DomainBuilder, Planning};

/// Every variable runs from this to its own highest value.
const LOWEST: i32 = -1;

/// A variable, a way to compare it or change it, and a number.
#[derive(Clone, Copy)]
struct Part(usize, u8, i32);

impl Part {
    fn random(rng: &mut Rng, highest: &[i32]) -> Self {
        let variable = rng.usize(..highest.len());
        Self(variable, rng.u8(..6), rng.i32(LOWEST..=highest[variable]))
    }

    fn holds(self, values: &[i32]) -> bool {
        let (value, number) = (values[self.0], self.2);
        [value != number, value <= number, value >= number, value == number][self.1.min(3) as usize]
    }

    fn condition(self, counters: &[Counter]) -> Condition {
        let (counter, n) = (&counters[self.0], self.2);
        [counter.is_not(n), counter.at_most(n), counter.at_least(n), counter.is(n)]
            [self.1.min(3) as usize]
            .clone()
    }

    /// Only every other variable is added to.
    fn adds(self) -> bool {
        self.0.is_multiple_of(2) && self.1 > 0
    }
}

struct Action {
    needs: Vec<Part>,
    does: Vec<Part>,
}

impl Action {
    fn apply(&self, values: &[i32], highest: &[i32]) -> Option<Vec<i32>> {
        let mut next = values.to_vec();
        for &part in &self.does {
            next[part.0] = part.2 + if part.adds() { values[part.0] } else { 0 };
        }
        let is_in_range =
            next.iter().zip(highest).all(|(value, &top)| (LOWEST..=top).contains(value));
        (is_in_range && self.needs.iter().all(|part| part.holds(values))).then_some(next)
    }
}

#[test]
fn plans_are_the_cheapest_under_any_bans_and_prices() {
    let (mut long, mut impossible) = (0, 0);
    for seed in 0..1500 {
        let (rng, mut builder) = (&mut Rng::with_seed(seed), DomainBuilder::new());
        // These push the other variables across the middle of the state.
        (0..rng.u32(..100)).for_each(|_| _ = builder.flag("unused"));
        let highest: Vec<i32> = (0..5).map(|_| rng.i32(0..5)).collect();
        let counters: Vec<_> =
            highest.iter().map(|&top| builder.counter("n", LOWEST..=top)).collect();
        let parts = |rng: &mut Rng, count| -> Vec<Part> {
            (0..rng.u8(count)).map(|_| Part::random(rng, &highest)).collect()
        };
        let (mut actions, mut costs) = (Vec::new(), Vec::new());
        for label in 0..rng.usize(10..30) {
            let (needs, mut does, cost) = (parts(rng, 0..3), parts(rng, 1..3), rng.u32(..5));
            does.dedup_by_key(|part| part.0);
            let effect = |&part: &Part| match part.adds() {
                true => counters[part.0].add(part.2),
                false => counters[part.0].set(part.2),
            };
            let conditions = needs.iter().map(|part| part.condition(&counters));
            builder.action(label, cost).needs(conditions).does(does.iter().map(effect));
            actions.push(Action { needs, does });
            costs.push(Some(cost));
        }
        let domain = builder.build().unwrap();
        let (mut state, goal) = (domain.state(), parts(rng, 1..4));
        let start: Vec<i32> = highest.iter().map(|&top| rng.i32(LOWEST..=top)).collect();
        counters.iter().zip(&start).for_each(|(counter, &n)| _ = state.set(counter, n).unwrap());
        let conditions: Vec<_> = goal.iter().map(|part| part.condition(&counters)).collect();
        let (repriced, price, banned) = (rng.usize(..10), rng.u32(..9), rng.usize(..10));
        costs[repriced] = Some(price);
        costs[banned] = None;
        let request = || domain.request(&state, &conditions).ban(banned).price(repriced, price);

        let plain = weighted_space_from_fn(|values: &Vec<i32>, out| {
            for (action, cost) in actions.iter().zip(&costs) {
                if let Some((next, cost)) = action.apply(values, &highest).zip(*cost) {
                    out.push_weighted((), next, u64::from(cost));
                }
            }
        });
        let is_goal = |values: &Vec<i32>| goal.iter().all(|part| part.holds(values));
        let query = Query::from_start(start.clone()).goal(is_goal);
        let cheapest =
            Dijkstra::new().search(&plain, query).unwrap().path().map(|path| path.cost());
        let plan = request().plan().unwrap();
        assert_eq!(plan.as_ref().map(|plan| plan.cost), cheapest, "seed {seed}");

        let mut planning = request().start().unwrap();
        let sliced = std::iter::repeat_with(|| planning.step(1).unwrap()).find(Poll::is_ready);
        assert_eq!(sliced, Some(Poll::Ready(plan.clone())), "seed {seed}");

        impossible += u32::from(plan.is_none());
        let Some(plan) = plan else { continue };
        let mut values = start;
        for step in &plan.steps {
            values = actions[*step].apply(&values, &highest).unwrap();
            assert!(domain.apply(&mut state, step).unwrap());
            assert!(counters.iter().map(|counter| state.get(counter).unwrap()).eq(values.clone()));
        }
        assert!(is_goal(&values) && state.meets(&conditions).unwrap());
        assert_eq!(plan.cost, plan.steps.iter().map(|&step| u64::from(costs[step].unwrap())).sum());
        long += u32::from(plan.steps.len() > 2);
    }
    assert!(long > 100 && impossible > 100, "{long}, {impossible}");
}

fn woodcutter() -> (Domain<&'static str>, Counter) {
    let mut builder = DomainBuilder::new();
    let wood = builder.counter("wood", 0..=20);
    builder.action("chop", 1).does([wood.add(1)]);
    (builder.build().unwrap(), wood)
}

fn message<T>(result: Result<T, Error>) -> String {
    result.err().unwrap().to_string()
}

#[test]
fn mistakes_in_a_call_are_named() {
    let ((domain, wood), (other, foreign)) = (woodcutter(), woodcutter());
    let mut state = domain.state();
    let out_of_range = "`wood` cannot be 21: its values are from 0 to 20";
    assert_eq!(message(domain.plan(&state, &[wood.at_least(21)])), out_of_range);
    assert_eq!(message(state.set(&wood, 21)), out_of_range);
    let of_another = "`wood` is a variable of another domain";
    assert_eq!(message(domain.plan(&state, &[foreign.is(1)])), of_another);
    assert_eq!(message(state.get(&foreign)), of_another);
    assert_eq!(message(state.set(&foreign, 1)), of_another);
    assert_eq!(
        message(other.plan(&state, &[])),
        r#"the state {"wood": 0} belongs to another domain"#
    );
    assert_eq!(
        message(domain.request(&state, &[]).ban("saw").start()),
        r#"no action has the label "saw""#
    );
    assert_eq!(state, domain.state());
    assert!(!domain.apply(state.set(&wood, 20).unwrap(), &"chop").unwrap());
}

#[test]
fn mistakes_in_the_rules_are_named() {
    let built = |write: fn(&mut DomainBuilder<u8>, Counter)| {
        let mut builder = DomainBuilder::new();
        let gold = builder.counter("gold", 1..=3);
        write(&mut builder, gold);
        message(builder.build())
    };
    let cases = [
        (
            built(|b, gold| _ = b.action(7, 1).does([gold.set(0)])),
            "in the action 7, `gold` cannot be 0: its values are [1, 2, 3]",
        ),
        (
            built(|b, gold| _ = b.action(7, 1).does([gold.add(i32::MIN)])),
            "`gold` cannot change by -2147483648",
        ),
        (
            built(|b, gold| _ = b.action(7, 1).does([gold.add(1), gold.set(1)])),
            "`gold` is changed twice",
        ),
        (
            built(|b, _| _ = b.action(7, 1).needs([woodcutter().1.is(1)])),
            "`wood` is a variable of another",
        ),
        (built(|b, _| (0..2).for_each(|_| _ = b.action(7, 1))), "two actions have the label 7"),
        (built(|b, _| _ = b.choice::<u8>("mood", [])), "`mood` must have from 1 to 4096 values"),
        (built(|b, _| _ = b.counter("age", 0..=i32::MAX)), "`age` must have from 1 to 4096 values"),
        (
            built(|b, _| (3..200).for_each(|n| _ = b.flag(&format!("bit {n}")))),
            "`bit 129` does not fit",
        ),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_limit_is_an_error_and_a_paused_plan_outlives_its_domain() {
    let (domain, wood) = woodcutter();
    let request = || domain.request(&domain.state(), &[wood.is(20)]);
    assert!(matches!(
        request().limits(Limits::none().max_expansions(5)).plan(),
        Err(Error::Search(search_core::Error::Stopped { reason: StopReason::Expansions, .. }))
    ));
    let mut planning: Planning<&str> = request().start().unwrap();
    drop(domain);
    assert!(planning.step(5).unwrap().is_pending());
    let ended = std::thread::spawn(move || planning.step(100).unwrap()).join().unwrap();
    assert!(matches!(ended, Poll::Ready(Some(plan)) if plan.cost == 20));
}
