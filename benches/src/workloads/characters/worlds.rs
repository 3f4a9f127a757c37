//! Two characters' rules, in a form that every planner can take.

/// The places, and then an action on each line: its cost, what it needs, and what it makes true or
/// (`!`) false. There is also an action of cost 2 to go to each place.
pub const VILLAGER: &str = "home forest field market river mine
    4 forest > wood
    1 forest axe > wood
    2 field > wheat
    2 river rod > fish
    1 river > water
    3 mine pick > ore
    1 market fish > coin !fish
    1 market wood > coin !wood
    1 market coin > axe !coin
    1 market coin > pick !coin
    2 market coin > bread !coin
    2 wood > rod !wood
    1 home wood > fire !wood
    2 home fire wheat water > bread !wheat !water
    1 bread > fed !bread
    1 home fire fish > fed !fish
    3 home fire ore > iron !ore
    3 home iron wood > plough !iron !wood
    4 home fed fire > rested !fire";

pub const SOLDIER: &str = "camp armoury ridge bunker
    1 armoury > rifle
    1 armoury > bullets
    2 armoury > grenade
    1 camp > bandage
    1 camp > radio
    2 bandage > healthy !bandage
    1 rifle bullets > loaded !bullets
    2 ridge > spotted
    1 spotted loaded > aimed
    1 ridge aimed loaded > guard-down !loaded !aimed !hidden
    5 bunker healthy > guard-down !healthy
    2 bunker guard-down > key
    2 bunker key > door-open
    3 bunker grenade > door-open !grenade !hidden
    2 bunker door-open > papers
    1 radio spotted > support
    1 ridge > hidden
    2 camp papers radio > reported";

/// A state has a bit for each place, and then one for each flag.
pub struct World {
    pub names: Vec<&'static str>,
    pub places: usize,
    pub actions: Vec<Action>,
}

pub struct Action {
    pub needs: u32,
    pub sets: u32,
    pub clears: u32,
    pub cost: u32,
}

impl World {
    pub fn new(table: &'static str) -> Self {
        let (places, lines) = table.split_once('\n').expect("places, then actions");
        let mut names: Vec<_> = places.split(' ').collect();
        let (places, anywhere) = (names.len(), (1 << names.len()) - 1);
        let go = |place: usize| Action { needs: 0, sets: 1 << place, clears: anywhere, cost: 2 };
        let mut actions: Vec<_> = (0..places).map(go).collect();
        let mut bit = |name| {
            let at = names.iter().position(|&known| known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            });
            1 << at
        };
        for line in lines.lines() {
            let mut words = line.split_whitespace();
            let cost = words.next().and_then(|cost| cost.parse().ok()).expect("a cost");
            let needs = words.by_ref().take_while(|&word| word != ">").map(&mut bit).sum();
            let sets = bit(words.next().expect("an effect"));
            let clears = words.map(|word| bit(&word[1..])).sum();
            actions.push(Action { needs, sets, clears, cost });
        }
        Self { names, places, actions }
    }
}

/// The places of the bits that are set.
pub fn ones(bits: u32) -> impl Iterator<Item = usize> {
    (0..32).filter(move |bit| bits >> bit & 1 == 1)
}
