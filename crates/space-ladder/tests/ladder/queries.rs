//! Single queries, against known answers and the oracle.

use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Checker, Dijkstra, Limits, StateSpace,
    StopReason,
};
use space_ladder::{Answer, Error, LadderSpace, Rules, WordList, shortest_ladder};

use crate::oracle;

pub const CLASSIC: [&str; 6] = ["hot", "dot", "dog", "lot", "log", "cog"];

fn reason(space: &LadderSpace<'_>, target: &str) -> String {
    match space.shortest(target, Limits::none()).unwrap() {
        Answer::Unreachable { reason, .. } => reason.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_classic_takes_four_moves() {
    let ladder = shortest_ladder(" Hit", "COG", CLASSIC).unwrap().unwrap();
    assert_eq!((ladder.moves(), &*ladder.words()[0], &*ladder.words()[4]), (4, "hit", "cog"));
}

#[test]
fn a_word_to_itself_takes_no_moves() {
    for word in ["hot", "zzz", "unlisted"] {
        assert_eq!(shortest_ladder(word, word, CLASSIC).unwrap().unwrap().words(), [word]);
    }
}

#[test]
fn each_cause_of_no_ladder_is_told() {
    let list = WordList::new(["hot", "dot", "dog", "emu", "ask", "ark"]).unwrap();
    let space = |start, banned: &[&str]| list.space_with(start, &Rules::new().ban(banned)).unwrap();
    assert_eq!(reason(&space("hit", &[]), "Cog"), "\"cog\" is not in the word list");
    assert!(reason(&space("hit", &[]), "emu").starts_with("\"emu\" has no neighbours"));
    assert!(reason(&space("zzz", &[]), "dog").starts_with("\"zzz\" has no neighbours"));
    assert!(
        reason(&space("hit", &[]), "ark")
            .ends_with("another component of the word list than \"hit\"")
    );
    assert!(reason(&space("hit", &["DOT"]), "dog").ends_with("banned words are taken out"));
    assert_eq!(reason(&space("hit", &["hit"]), "dog"), "\"hit\" is banned");
    assert_eq!(reason(&space("hit", &["dog"]), "dog"), "\"dog\" is banned");
}

#[test]
fn bad_words_are_named() {
    let message = |start, target| shortest_ladder(start, target, CLASSIC).unwrap_err().to_string();
    assert!(message("cold", "hot").starts_with("\"cold\" has 4 letters and \"hot\" has 3"));
    assert!(message("h?t", "hot").contains("\"h?t\" as a word: '?'"));
    assert!(message("hot", "").contains("no letters"));
    assert!(message(&"a".repeat(100_000), "hot").len() < 150);
}

#[test]
fn a_syllable_or_cluster_changes_in_one_move() {
    for (start, target, action) in [
        ("사과", "\u{1109}\u{1161}\u{1105}\u{1161}\u{11b7}", "letter 2: 과 to 람"),
        ("cafe", "CAFE\u{301}", "letter 4: e to é"),
        ("किताब", "कुताब", "letter 1: कि to कु"),
    ] {
        let ladder = shortest_ladder(start, target, [target]).unwrap().unwrap();
        assert!(ladder.actions().map(|action| action.to_string()).eq([action]));
    }
}

#[test]
fn edits_add_and_drop_letters() {
    let list = WordList::new(["late", "later"]).unwrap();
    let space = list.space_with("slate", &Rules::new().edits(true)).unwrap();
    let ladder = space.shortest("later", Limits::none()).unwrap().into_found().unwrap().unwrap();
    assert!(ladder.actions().map(|a| a.to_string()).eq(["letter 1: drop s", "letter 5: add r"]));
}

#[test]
fn edits_work_on_the_shortest_and_longest_words() {
    for length in [1, space_ladder::MAX_LETTERS - 1] {
        let (short, long) = ("a".repeat(length), "a".repeat(length + 1));
        let list = WordList::new([&short, &long]).unwrap();
        for (start, target) in [(format!("b{short}"), &short), (short[1..].to_owned() + "b", &long)]
        {
            let space = list.space_with(&start, &Rules::new().edits(true)).unwrap();
            assert!(
                space.shortest(target, Limits::none()).unwrap().into_found().unwrap().is_some()
            );
        }
    }
}

#[test]
fn a_stop_is_not_a_missing_ladder() {
    let list = WordList::new(CLASSIC).unwrap();
    let answer =
        list.space("hit").unwrap().shortest("cog", Limits::none().max_expansions(1)).unwrap();
    assert!(matches!(
        answer.into_found(),
        Err(Error::Stopped { reason: StopReason::Expansions, .. })
    ));
}

#[test]
fn only_the_needed_length_is_indexed_and_threads_share_it() {
    let list = WordList::new(CLASSIC.iter().chain(&["cold", "at"])).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(list.ladder("hit", "cog").unwrap().unwrap().moves(), 4));
        }
    });
    assert!(format!("{list:?}").contains("indexed_lengths: [3]"), "{list:?}");
}

#[test]
fn everything_agrees_with_the_oracle_and_the_checker() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut solved = 0;
    for _ in 0..600 {
        let (words, alphabet) = oracle::random_list(&mut random);
        let rated: Vec<_> = words.iter().map(|word| (word, f64::from(random.u32(1..50)))).collect();
        let list = WordList::with_frequencies(rated).unwrap();
        let edits = random.bool();
        let length = random.usize(1..=4);
        let start = oracle::random_word(&mut random, alphabet, length);
        let fitting: Vec<_> =
            words.iter().filter(|w| edits || w.chars().count() == length).collect();
        let Some(&target) = random.choice(&fitting) else { continue };
        let banned: Vec<_> =
            words.iter().filter(|&w| random.u8(..30) == 0 && *w != start).collect();
        let allowed = words.iter().filter(|word| !banned.contains(word)).cloned().collect();
        let expected = oracle::ladders(&start, target, &allowed, edits);
        solved += usize::from(expected.len() > 1);

        let space = list.space_with(&start, &Rules::new().edits(edits).ban(&banned)).unwrap();
        let (from, to) = (space.start(), space.target(target).unwrap().unwrap());
        if space.allows(&to) {
            assert!(Checker::new(&space, from).target(to).check().unwrap().is_whole());
        }
        for path in [
            Bfs::new().path(&space, from, to),
            BidirectionalBfs::new().path(&space, from, to),
            Dijkstra::new().path(&space, from, to),
            AStar::new().path(&space, from, to),
            BidirectionalAStar::new().path(&space, from, to),
        ] {
            let ladder = path.unwrap().map(|path| space.spell_path(path.states()).into_words());
            assert!(
                ladder.map_or(expected.is_empty(), |ladder| expected.contains(&ladder)),
                "{space:?}"
            );
        }

        let all = space.all_shortest(target, Limits::none()).unwrap().into_found().unwrap();
        let mut listed: Vec<_> =
            all.iter().flat_map(|all| all.iter()).map(|l| l.into_words()).collect();
        listed.sort();
        assert_eq!(listed, expected);
        assert_eq!(all.map_or(Some(0), |all| all.count().to_u128()), Some(expected.len() as u128));

        let product =
            |ladder: &[String]| ladder.iter().filter_map(|w| list.frequency(w)).product::<f64>();
        let commonest = space.commonest(target, Limits::none()).unwrap().into_found().unwrap();
        let best = expected.iter().map(|ladder| product(ladder)).reduce(f64::max);
        assert_eq!(commonest.map(|ladder| product(ladder.words())), best);

        let hints = space.hints(target, Limits::none()).unwrap();
        let hint = hints.next(&start).unwrap();
        assert_eq!(
            hints.moves_left(&start).unwrap(),
            expected.first().map(|ladder| ladder.len() - 1)
        );
        assert!(
            expected.iter().any(|l| l.get(1).map(String::as_str) == hint)
                || (expected.is_empty() && hint.is_none())
        );
    }
    assert!(solved > 50, "only {solved} cases had several ladders");
}

#[test]
fn hints_serve_words_outside_the_list() {
    let list = WordList::new(CLASSIC).unwrap();
    assert_eq!(list.hint("hit", "cog").unwrap().as_deref(), Some("hot"));
    let space = list.space_with("hit", &Rules::new().ban(["dog", "lag"])).unwrap();
    let hints = space.hints("cog", Limits::none()).unwrap();
    assert_eq!(
        (hints.next("leg").unwrap(), hints.moves_left("leg").unwrap()),
        (Some("log"), Some(2))
    );
    assert_eq!((hints.next("dot").unwrap(), hints.next("cog").unwrap()), (Some("lot"), None));
    assert_eq!((hints.moves_left("dog").unwrap(), hints.moves_left("zzz").unwrap()), (None, None));
    assert!(hints.next("long").is_err());
}

#[test]
fn the_commonest_ladder_needs_frequencies() {
    let list = WordList::new(CLASSIC).unwrap();
    assert!(matches!(
        list.space("hit").unwrap().commonest("cog", Limits::none()),
        Err(Error::NoFrequencies)
    ));
}

#[cfg(feature = "english")]
#[test]
fn the_built_in_list_is_clean_and_solves_cold_to_warm() {
    let list = WordList::english();
    let checked = WordList::new(include_str!("../../data/english.txt").lines()).unwrap();
    assert!(checked.notes().is_empty() && list.len() == checked.len() && list.len() > 63_000);
    assert!((0..30).all(|length| list.words(length).eq(checked.words(length))));
    assert_eq!(list.ladder("cold", "warm").unwrap().unwrap().moves(), 4);
    assert!(WordList::ENGLISH_LICENSE.contains("Kevin Atkinson"));
}
