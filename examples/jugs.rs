//! Measure four litres with a three-litre jug, a five-litre jug and a tap.

use search_core::{Bfs, Error, Moves, Query, StateSpace};

struct Jugs;

impl StateSpace for Jugs {
    type State = (u8, u8);
    type Action = &'static str;
    type Cost = u32;

    fn successors(&self, &(small, big): &(u8, u8), out: &mut impl Moves<Self>) {
        let (up, down) = (small.min(5 - big), big.min(3 - small));
        out.push("fill the small jug", (3, big));
        out.push("fill the big jug", (small, 5));
        out.push("empty the small jug", (0, big));
        out.push("empty the big jug", (small, 0));
        out.push("pour small into big", (small - up, big + up));
        out.push("pour big into small", (small + down, big - down));
    }
}

fn main() -> Result<(), Error> {
    let query = Query::from_start((0, 0)).goal(|&(_, big)| big == 4);
    let path = Bfs::new().search(&Jugs, query)?.into_path()?.expect("it can be done");
    for (action, jugs) in path.actions().iter().zip(&path.states()[1..]) {
        println!("{action}: {jugs:?}");
    }
    assert_eq!(path.moves(), 6);

    // `None` is a proof: one jug is always full or empty.
    assert_eq!(Bfs::new().path(&Jugs, (0, 0), (1, 1))?, None);
    Ok(())
}
