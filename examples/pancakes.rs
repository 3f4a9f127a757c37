//! Sorts a stack of pancakes: the whole program of `docs/writing-a-space.md`.

use search_core::{
    AStar, Bfs, BidirectionalBfs, Checker, Heuristic, Informed, Moves, Permutations, Query,
    Reversible, StateIndex, StateSpace, for_each_successor, space_from_fn,
};

type Stack = [u8; 8];

struct Pancakes;

impl StateSpace for Pancakes {
    type State = Stack;
    type Action = usize; // how many to flip
    type Cost = u32;

    fn successors(&self, stack: &Stack, out: &mut impl Moves<Self>) {
        for count in 2..=stack.len() {
            let mut next = *stack;
            next[..count].reverse();
            out.push(count, next);
        }
    }

    fn state_index(&self) -> Option<impl StateIndex<Stack>> {
        Permutations::of(8)
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

impl Reversible for Pancakes {
    fn predecessors(&self, stack: &Stack, out: &mut impl Moves<Self>) {
        self.successors(stack, out);
    }
}

impl Informed for Pancakes {
    fn heuristic(&self, target: &Stack) -> impl Heuristic<Self> {
        let mut place = [0_u8; 8];
        target.iter().zip(0..).for_each(|(&size, at)| place[usize::from(size)] = at);
        move |stack: &Stack| {
            let places = stack.map(|size| place[usize::from(size)]);
            places.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) != 1).count() as u32
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mixed, sorted) = ([1, 3, 5, 7, 0, 2, 4, 6], [0, 1, 2, 3, 4, 5, 6, 7]);
    let path = Bfs::new().path(&Pancakes, mixed, sorted)?.expect("every stack can be sorted");
    println!("flip {:?}", path.actions());

    // What each step buys.
    let query = || Query::new(mixed, sorted);
    let outcomes = [
        Bfs::new().search(&Pancakes, query())?,
        BidirectionalBfs::new().search(&Pancakes, query())?,
        AStar::new().search(&Pancakes, query())?,
    ];
    assert!(outcomes.iter().all(|found| found.path().is_some_and(|it| it.cost() == path.cost())));
    let [blind, two_sided, informed] = outcomes.map(|outcome| outcome.stats().expanded);
    println!("expanded: {blind} blind, {two_sided} from both ends, {informed} with the heuristic");
    assert!(blind > 20_000 && two_sided < 1_000 && informed < 50);

    // The index changes how states are found, not which are expanded.
    let unindexed = space_from_fn(|stack: &Stack, out| {
        for_each_successor(&Pancakes, stack, |count, next, _| out.push(count, next))
            .expect("a flip cannot fail");
    });
    assert_eq!(Bfs::new().search(&unindexed, query())?.stats().expanded, blind);

    let report = Checker::new(&Pancakes, sorted).max_states(50_000).check()?;
    assert!(report.is_whole());
    Ok(())
}
