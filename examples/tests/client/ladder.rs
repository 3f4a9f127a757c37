use search_core::{Bfs, Query, StopReason};
use space_ladder::petgraph::graph::UnGraph;
use space_ladder::{
    Action, Answer, Encoding, Error, Facts, FileError, Format, Hints, Ladder, LadderSpace, Ladders,
    Limits, ListOptions, MAX_LETTERS, MAX_LIST_BYTES, MAX_OUTPUT, NoLadder, Pair, Pairs,
    PuzzleOptions, Puzzles, Reader, Rules, Text, Word, WordList, shortest_ladder,
};

use crate::Test;
use crate::lock::suits_every_engine;

const WORDS: [&str; 6] = ["hot", "dot", "dog", "lot", "log", "cog"];

#[test]
fn one_ladder() -> Test {
    let ladder: Ladder = shortest_ladder("hit", "dot", WORDS)?.unwrap();
    assert!(ladder.moves() == 2 && ladder.words() == ["hit", "hot", "dot"]);
    let action = ladder.actions().next().unwrap();
    assert_eq!(action, Action::Change { position: 1, from: "i", to: "o" });
    assert!(action.to_string().contains('o') && ladder.to_string().contains("hot"));
    assert!(ladder.dot().contains("hot"));

    let list = WordList::new(WORDS)?;
    assert_eq!(list.ladder("hit", "dot")?.unwrap().into_words(), ladder.words());
    assert_eq!(list.hint("hit", "dot")?.as_deref(), Some("hot"));
    assert!(matches!(list.ladder("hit", "coat"), Err(Error::DifferentLengths { .. })));
    assert!(matches!(list.space(&"a".repeat(MAX_LETTERS + 1)), Err(Error::BadWord { .. })));

    let space: LadderSpace<'_> = list.space("hit")?;
    let target: Word = space.target("dot")?.unwrap();
    let outcome = Bfs::new().search(&space, Query::new(space.start(), target))?;
    assert_eq!(space.spell(target), "dot");
    assert_eq!(space.spell_path(outcome.path().unwrap().states()), ladder);
    assert_eq!(space.answer("dot", outcome).map(|it| it.moves()).into_found()?, Some(2));
    let hints: Hints<'_> = space.hints("dot", Limits::none())?;
    assert_eq!((hints.next("hot")?, hints.moves_left("cog")?), (Some("dot"), Some(2)));
    suits_every_engine(&space);
    Ok(())
}

#[test]
fn answers() -> Test {
    let list = WordList::new(WORDS)?;
    let space = list.space_with("ho", &Rules::new().edits(true).ban(["dog"]))?;
    let found = space.shortest("cog", Limits::none())?;
    assert!(found.stats().expanded > 0);
    assert!(matches!(found, Answer::Found { value, .. } if value.moves() == 4));
    let banned = space.shortest("dog", Limits::none())?;
    assert!(matches!(banned, Answer::Unreachable { reason: NoLadder::Banned { .. }, .. }));
    let stopped = space.shortest("cog", Limits::none().max_expansions(0))?;
    assert!(matches!(stopped, Answer::Stopped { reason: StopReason::Expansions, .. }));
    assert!(space.why_no_ladder("cat").to_string().contains("cat"));
    Ok(())
}

#[test]
fn all_ladders() -> Test {
    let list =
        WordList::with_frequencies(WORDS.map(|it| (it, if it == "lot" { 9.0 } else { 1.0 })))?;
    assert!(list.has_frequencies() && list.frequency("lot") == Some(9.0));
    let space = list.space("hit")?;
    let all: Ladders<'_> = space.all_shortest("cog", Limits::none())?.into_found()?.unwrap();
    assert!(all.count() == 2 && all.count() < MAX_OUTPUT as u128 && !all.is_unique());
    assert_eq!((all.moves(), all.words().len()), (4, 7));
    assert!(all.iter().eq(all.to_vec(Limits::none())?) && all.dot(Limits::none())?.contains("log"));
    assert_eq!(all.commonest()?.words()[2], "lot");
    assert_eq!(space.commonest("cog", Limits::none())?.into_found()?, Some(all.commonest()?));
    Ok(())
}

#[test]
fn whole_lists() -> Test {
    let list = WordList::new(WORDS)?;
    let Facts { words, edges, components, isolated, largest_component, diameter, hardest, .. } =
        list.facts(3, Limits::none())?;
    assert_eq!((words, edges, components, isolated, largest_component), (6, 8, 1, 0, 6));
    assert!(diameter == 3 && hardest.is_some());
    let graph: UnGraph<String, ()> = list.graph(3, Limits::none())?;
    assert!(graph.edge_count() == 8 && list.dot(3, Limits::none())?.contains("cog"));
    let options = PuzzleOptions::new(3, 2).count(1).unique(true).seed(7);
    let puzzles: Puzzles = list.puzzles(options, Limits::none())?;
    assert_eq!((puzzles.ladders()[0].moves(), puzzles.stopped()), (2, None));
    assert!(
        WordList::english().contains("cold") && WordList::ENGLISH_LICENSE.contains("Copyright")
    );
    Ok(())
}

#[test]
fn files() -> Test {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, "hot dot\n")?;
    let list = WordList::open(&file)?;
    assert_eq!((list.len(), list.is_empty(), list.words(3).count()), (2, false, 2));
    assert_eq!((list.skipped(), list.notes().len()), (0, 0));
    let reader = Reader::new().encoding(Encoding::UTF_8).max_bytes(MAX_LIST_BYTES as u64);
    let text: Text = reader.read("list", &b"hot\ndot\nTom\n"[..])?;
    let format: Format = Format::Lines.to_string().parse()?;
    assert_eq!(
        WordList::parse(&text, ListOptions::new().format(format).skip_names(true))?.len(),
        2
    );

    let pairs = Pairs::open(&file)?;
    let rows: &[Result<Pair, FileError>] = pairs.rows();
    let pair = rows[0].as_ref().unwrap();
    assert_eq!((pair.line(), pair.start(), pair.target()), (1, "hot", "dot"));
    assert!(Pairs::parse(&"hot,dot\n".into())?.notes().is_empty());
    Ok(())
}

#[test]
fn named_columns_and_limited_indexing() -> Test {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, "clue,answer\nwarm,hot\nspot,dot\n")?;
    let list =
        WordList::open_with(&file, ListOptions::new().encoding(Encoding::UTF_8).column("answer"))?;
    assert!(matches!(list.index(3, Limits::none().max_bytes(0)), Err(Error::Stopped { .. })));
    assert!(list.space_within("hot", &Rules::new(), Limits::none())?.target("dot")?.is_some());
    let first =
        WordList::parse(&"hot not cold".into(), ListOptions::new().format(Format::FirstWord))?;
    assert_eq!(first.len(), 1);
    Ok(())
}
