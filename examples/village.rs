//! Three villagers share one set of rules, and plan again whenever the world spoils their plans.

use std::collections::VecDeque;
use std::task::Poll;

use space_planning::Error;
use space_planning::goap::{Condition, Counter, Domain, DomainBuilder, Planning, State, Variable};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Home,
    Forest,
    Field,
    Market,
    River,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Act {
    Go(Place),
    Gather,
    Chop,
    Reap,
    Fish,
    SellWood,
    SellFish,
    SellWheat,
    BuyAxe,
    BuyBread,
    MakeRod,
    LightFire,
    Bake,
    EatBread,
    EatFish,
    MendRoof,
}

struct Village {
    domain: Domain<Act>,
    coins: Counter,
    is_fed: Variable<bool>,
    has_fire: Variable<bool>,
    has_roof: Variable<bool>,
}

fn village() -> Result<Village, Error> {
    use {Act::*, Place::*};
    let mut rules = DomainBuilder::new();
    let places = [Home, Forest, Field, Market, River];
    let at = rules.choice("place", places);
    let [wood, wheat, coins] = ["wood", "wheat", "coins"].map(|name| rules.counter(name, 0..=7));
    let [axe, rod, fish, bread] = ["axe", "rod", "fish", "bread"].map(|name| rules.flag(name));
    let [fire, fed, roof] = ["fire", "fed", "roof"].map(|name| rules.flag(name));
    for place in places {
        rules.action(Go(place), 2).does([at.set(place)]);
    }
    rules.action(Gather, 4).needs([at.is(Forest)]).does([wood.add(1)]);
    rules.action(Chop, 2).needs([at.is(Forest), axe.is(true)]).does([wood.add(3)]);
    rules.action(Reap, 2).needs([at.is(Field)]).does([wheat.add(1)]);
    rules.action(Fish, 2).needs([at.is(River), rod.is(true)]).does([fish.set(true)]);
    rules.action(SellWood, 1).needs([at.is(Market)]).does([wood.add(-1), coins.add(1)]);
    rules.action(SellWheat, 1).needs([at.is(Market)]).does([wheat.add(-1), coins.add(1)]);
    rules
        .action(SellFish, 1)
        .needs([at.is(Market), fish.is(true)])
        .does([fish.set(false), coins.add(3)]);
    rules.action(BuyAxe, 1).needs([at.is(Market)]).does([coins.add(-2), axe.set(true)]);
    rules.action(BuyBread, 1).needs([at.is(Market)]).does([coins.add(-2), bread.set(true)]);
    rules.action(MakeRod, 2).does([wood.add(-1), rod.set(true)]);
    rules.action(LightFire, 1).needs([at.is(Home)]).does([wood.add(-1), fire.set(true)]);
    rules
        .action(Bake, 2)
        .needs([at.is(Home), fire.is(true)])
        .does([wheat.add(-1), bread.set(true)]);
    rules.action(EatBread, 1).needs([bread.is(true)]).does([bread.set(false), fed.set(true)]);
    rules
        .action(EatFish, 1)
        .needs([at.is(Home), fire.is(true), fish.is(true)])
        .does([fish.set(false), fed.set(true)]);
    rules.action(MendRoof, 3).needs([at.is(Home)]).does([wood.add(-6), roof.set(true)]);
    Ok(Village { domain: rules.build()?, coins, is_fed: fed, has_fire: fire, has_roof: roof })
}

#[derive(Clone, Copy, Default)]
struct Weather {
    is_flooded: bool,
    is_muddy: bool,
}

enum Mind {
    Idle,
    Thinking(Planning<Act>),
    Doing(VecDeque<Act>),
}

struct Villager {
    name: &'static str,
    state: State,
    goal: Vec<Condition>,
    mind: Mind,
}

impl Villager {
    /// Thinks a little, or takes one step.
    fn tick(&mut self, domain: &Domain<Act>, weather: Weather) -> Result<(), Error> {
        match &mut self.mind {
            Mind::Idle if self.state.meets(&self.goal)? => {}
            Mind::Idle => {
                let mut request = domain.request(&self.state, &self.goal);
                if weather.is_flooded {
                    request = request.ban(Act::Go(Place::River));
                }
                if weather.is_muddy {
                    request = request.price(Act::Reap, 6);
                }
                self.mind = Mind::Thinking(request.start()?);
            }
            Mind::Thinking(planning) => match planning.step(500)? {
                Poll::Pending => {}
                Poll::Ready(None) => self.mind = Mind::Idle,
                Poll::Ready(Some(plan)) => {
                    println!("{} plans {:?}, at a cost of {}", self.name, plan.steps, plan.cost);
                    self.mind = Mind::Doing(plan.steps.into());
                }
            },
            Mind::Doing(steps) => match steps.pop_front() {
                Some(step) if domain.apply(&mut self.state, &step)? => {}
                _ => self.mind = Mind::Idle,
            },
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let Village { domain, coins, is_fed, has_fire, has_roof } = village()?;
    let mut villagers = [
        ("the baker", vec![is_fed.is(true), has_fire.is(true)]),
        ("the builder", vec![has_roof.is(true)]),
        ("the trader", vec![coins.at_least(6)]),
    ]
    .map(|(name, goal)| Villager { name, state: domain.state(), goal, mind: Mind::Idle });

    let mut weather = Weather::default();
    for hour in 0..60 {
        if hour == 5 {
            println!("A storm floods the river, turns the field to mud and puts out every fire.");
            weather = Weather { is_flooded: true, is_muddy: true };
            for villager in &mut villagers {
                villager.state.set(&has_fire, false)?;
                villager.mind = Mind::Idle;
            }
        }
        if hour == 16 {
            println!("A thief empties every purse.");
            for villager in &mut villagers {
                villager.state.set(&coins, 0)?;
            }
        }
        for villager in &mut villagers {
            villager.tick(&domain, weather)?;
        }
    }
    for Villager { name, state, goal, .. } in &villagers {
        assert!(state.meets(goal)?, "{name} is still busy");
    }
    println!("Everyone is content.");
    Ok(())
}
