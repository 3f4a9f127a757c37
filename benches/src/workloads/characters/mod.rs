//! Plans for game characters: ours, `pathfinding`'s A* on bits, and the GOAP crates.

#[cfg(feature = "goap-peers")]
mod peers;
mod worlds;

use std::hint::black_box;
use std::ops::RangeInclusive;

use fastrand::Rng;
use pathfinding::prelude::astar;
use space_planning::goap::DomainBuilder;

use self::worlds::{SOLDIER, VILLAGER, World, ones};
use crate::{Bench, Contender, Section, Workload};

pub fn workloads() -> Vec<Workload> {
    let mut all = Vec::new();
    for (name, table) in [("villager", VILLAGER), ("soldier", SOLDIER)] {
        for (fewest, most) in [(2, 3), (4, 6), (7, 10), (11, 15)] {
            let title = format!("a {name}, 20 plans of {fewest} to {most} steps");
            let set_up =
                move |bench: &mut Bench<'_>| race(bench, &World::new(table), fewest..=most);
            let workload = Workload::new(&format!("{name}-{most}"), &title, set_up);
            all.push(workload.under(Section::Characters));
        }
    }
    all
}

/// A start, and the flags that must become true.
#[derive(Clone, Copy)]
struct Wish {
    start: u32,
    goal: u32,
}

/// The states of the cheapest plan, and its cost. No action makes two flags true or is free, so
/// the number of unmet goals is admissible.
#[inline]
fn by_hand(world: &World, Wish { start, goal }: Wish) -> Option<(Vec<u32>, u32)> {
    let successors = |&state: &u32| {
        let applicable = world.actions.iter().filter(move |a| state & a.needs == a.needs);
        applicable.map(move |action| (state & !action.clears | action.sets, action.cost))
    };
    astar(&start, successors, |state| (goal & !state).count_ones(), |state| goal & !state == 0)
}

/// Random starts and goals whose cheapest plans have this many `steps`.
fn wishes(world: &World, steps: RangeInclusive<usize>) -> impl Iterator<Item = Wish> {
    let mut rng = Rng::with_seed(1);
    let random = std::iter::repeat_with(move || {
        let place = 1 << rng.usize(..world.places);
        let [start, goal] = [0..4, 1..5].map(|count| {
            let flags = (0..rng.u8(count)).map(|_| rng.usize(world.places..world.names.len()));
            flags.fold(0, |bits, flag| bits | 1 << flag)
        });
        Wish { start: start | place, goal }
    });
    random
        .filter(move |&wish| by_hand(world, wish).is_some_and(|p| steps.contains(&(p.0.len() - 1))))
}

fn race(bench: &mut Bench<'_>, world: &World, steps: RangeInclusive<usize>) {
    let wishes: &Vec<_> = &wishes(world, steps).take(bench.pick(2, 20)).collect();
    let hand = Contender::peer("pathfinding astar", |record| {
        for &wish in wishes {
            record.answer(black_box(by_hand(world, wish)).map(|(_, cost)| cost.into()));
        }
    });
    let contenders = [ours(world, wishes), hand].into_iter();
    #[cfg(feature = "goap-peers")]
    let contenders = contenders.chain([peers::dogoap(world, wishes), peers::goap(world, wishes)]);
    bench.race(contenders);
}

fn ours(world: &World, wishes: &[Wish]) -> Contender<'static> {
    let mut rules = DomainBuilder::new();
    let at = rules.choice("at", 0..world.places);
    let flags: Vec<_> = world.names[world.places..].iter().map(|name| rules.flag(name)).collect();
    let flag = |bit: usize| bit.checked_sub(world.places).map(|flag| &flags[flag]);
    let is = |bit| flag(bit).map_or_else(|| at.is(bit), |flag| flag.is(true));
    for (label, action) in world.actions.iter().enumerate() {
        let sets =
            ones(action.sets).map(|bit| flag(bit).map_or_else(|| at.set(bit), |f| f.set(true)));
        let clears = ones(action.clears).filter_map(flag).map(|flag| flag.set(false));
        rules.action(label, action.cost).needs(ones(action.needs).map(is)).does(sets.chain(clears));
    }
    let domain = rules.build().expect("the rules are sound");
    let call = |wish: &Wish| {
        let mut state = domain.state();
        for bit in ones(wish.start) {
            match flag(bit) {
                Some(flag) => state.set(flag, true),
                None => state.set(&at, bit),
            }
            .expect("the values fit");
        }
        (state, ones(wish.goal).map(is).collect())
    };
    let calls: Vec<(_, Vec<_>)> = wishes.iter().map(call).collect();
    Contender::ours("Domain::plan", move |record| {
        for (state, goal) in &calls {
            let plan = black_box(domain.plan(state, goal)).expect("the call is sound");
            record.answer(plan.map(|plan| plan.cost as f64));
        }
    })
}
