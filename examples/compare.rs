//! Which engine suits a puzzle? Here, five of them sort stacks of pancakes.

use search_bench::{Comparison, CountingAllocator, Error};
use search_core::{AStar, Beam, Bfs, BidirectionalBfs, IdaStar, Query, space_from_fn};

// Optional. With it, the table also counts the memory that each state's `Vec` owns.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Each gap between neighbours, the plate included, needs a flip of its own.
fn gaps(stack: &[u8]) -> u32 {
    stack.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) != 1).count() as u32
}

fn main() -> Result<(), Error> {
    // The last item is the plate, which never moves.
    let pancakes = space_from_fn(|stack: &Vec<u8>, out| {
        for top in 2..stack.len() {
            let mut next = stack.clone();
            next[..top].reverse();
            out.push(top, next);
        }
    })
    .undirected();
    let starts = [vec![1, 3, 2, 4], vec![3, 1, 4, 2, 5], vec![5, 3, 6, 1, 4, 2, 7]];
    let queries = starts.map(|start| {
        let sorted = (1..=start.len() as u8).collect();
        Query::new(start, sorted).heuristic(|stack| gaps(stack))
    });

    let table = Comparison::new(&pancakes, queries)
        .engine(Bfs::new())
        .engine(BidirectionalBfs::new())
        .engine(AStar::new())
        .engine(IdaStar::new())
        .engine(Beam::new().width(2))
        .run()?;
    println!("{table}");

    // The hardest stacks of 3, 4 and 6 pancakes take 3, 4 and 7 flips.
    assert_eq!(table.rows()[0].moves(), Some(3 + 4 + 7));
    Ok(())
}
