//! The typed answers and errors that a program matches on.

use space_ladder::{
    Action, Answer, Error, Format, Limits, ListOptions, MAX_LETTERS, NoLadder, Rules, WordList,
};

const WORDS: [&str; 6] = ["hot", "dot", "dog", "lot", "log", "cog"];

#[test]
fn a_ladder_names_its_changes_and_a_bad_word_is_refused() {
    let list = WordList::new(WORDS).unwrap();
    let ladder = list.ladder("hit", "dot").unwrap().unwrap();
    assert_eq!(ladder.actions().next(), Some(Action::Change { position: 1, from: "i", to: "o" }));
    assert!(matches!(list.ladder("hit", "coat"), Err(Error::DifferentLengths { .. })));
    assert!(matches!(list.space(&"a".repeat(MAX_LETTERS + 1)), Err(Error::BadWord { .. })));
}

#[test]
fn a_missing_ladder_has_a_reason() {
    let list = WordList::new(WORDS).unwrap();
    let space = list.space_with("ho", &Rules::new().edits(true).ban(["dog"])).unwrap();
    let banned = space.shortest("dog", Limits::none()).unwrap();
    assert!(matches!(banned, Answer::Unreachable { reason: NoLadder::Banned { .. }, .. }));
    assert!(space.why_no_ladder("cat").to_string().contains("cat"));
}

#[test]
fn a_format_can_be_named() {
    let count = |text: &str, format: Format| {
        let options = ListOptions::new().format(format.to_string().parse::<Format>().unwrap());
        WordList::parse(&text.into(), options).unwrap().len()
    };
    assert_eq!(
        (count("hot\ndot\n", Format::Lines), count("hot not cold", Format::FirstWord)),
        (2, 1)
    );
}
