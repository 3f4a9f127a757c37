//! Open a combination lock without passing a dead end.

use search_core::BidirectionalBfs;
use space_lock::Lock;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dead_ends = ["0201", "0101", "0102", "1212", "2002"];

    let path = space_lock::solve("0202", dead_ends)?.expect("the lock opens");
    println!("{}", path.states().join(" -> "));
    assert_eq!(path.moves(), 6);

    // A lock is a plain `StateSpace`, so any engine can search it.
    let lock = Lock::classic().with_dead_ends(dead_ends)?;
    let found = BidirectionalBfs::new().path(&lock, lock.start(), lock.code("0202")?)?;
    let path = found.expect("the lock opens");
    for (turn, &code) in path.actions().iter().zip(&path.states()[1..]) {
        println!("{turn}: {}", lock.spell(code));
    }
    assert_eq!(path.moves(), 6);
    Ok(())
}
