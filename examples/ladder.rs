//! Turn one word into another, a letter at a time.

use space_ladder::{Limits, WordList};

fn main() -> Result<(), space_ladder::Error> {
    let list = WordList::new(["hot", "dot", "dog", "lot", "log", "cog"])?;

    let ladder = list.ladder("hit", "cog")?.expect("there is a ladder");
    println!("{ladder}");
    assert_eq!(ladder.moves(), 4);

    // The list is indexed once, and serves any number of queries.
    let space = list.space("hit")?;
    let all = space.all_shortest("cog", Limits::none())?.into_found()?.expect("there is a ladder");
    println!("{} ladders are that short", all.count());
    assert_eq!(all.count(), 2);
    Ok(())
}
