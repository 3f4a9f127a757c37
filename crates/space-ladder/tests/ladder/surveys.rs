//! Facts, puzzles and graphs of whole lists.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use search_core::{Limits, StopReason};
use space_ladder::{Error, PuzzleOptions, Rules, WordList};

use crate::{oracle, queries::CLASSIC};

/// Random words of three or four letters, with that length.
fn lists(seed: u64, count: usize) -> impl Iterator<Item = (BTreeSet<String>, WordList, usize)> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(move |_| {
        let (mut words, length) = (oracle::random_list(&mut random).0, random.usize(3..=4));
        let list = WordList::new(&words).unwrap();
        words.retain(|word| word.chars().count() == length);
        (words, list, length)
    })
}

#[test]
fn facts_and_graphs_agree_with_the_oracle() {
    for (words, list, length) in lists(3, 120) {
        let reach: Vec<_> =
            words.iter().map(|word| oracle::distances(word, &words, false)).collect();
        let facts = list.facts(length, Limits::none()).unwrap();
        let edges =
            reach.iter().flat_map(|from| from.values()).filter(|&&moves| moves == 1).count() / 2;
        assert_eq!((facts.words, facts.edges), (words.len(), edges as u64));
        let components: BTreeSet<_> = reach.iter().map(|from| from.keys().next()).collect();
        assert_eq!(facts.components, components.len());
        assert_eq!(facts.isolated, reach.iter().filter(|from| from.len() == 1).count());
        assert_eq!(facts.largest_component, reach.iter().map(|from| from.len()).max().unwrap_or(0));
        let diameter = reach.iter().flat_map(|from| from.values().copied()).max();
        assert_eq!(facts.diameter, diameter.unwrap_or(0));
        let hardest =
            facts.hardest.as_ref().map(|(a, b)| oracle::distances(a, &words, false)[&**b]);
        assert_eq!(hardest, diameter.filter(|&moves| moves > 0));

        let graph = list.graph(length, Limits::none()).unwrap();
        assert!(graph.node_weights().eq(&words) && graph.edge_count() == edges);
        let joined = |a, b| {
            oracle::adjacent(graph.node_weight(a).unwrap(), graph.node_weight(b).unwrap(), false)
        };
        assert!(graph.raw_edges().iter().all(|edge| joined(edge.source(), edge.target())));
    }
}

#[test]
fn puzzles_are_exactly_the_pairs_that_qualify() {
    let mut seen = 0;
    for (index, (words, list, length)) in lists(4, 30).enumerate() {
        let (moves, unique) = (1 + index % 3, index % 2 == 0);
        let mut expected = Vec::new();
        for start in &words {
            for (target, _) in oracle::distances(start, &words, false)
                .into_iter()
                .filter(|&(t, d)| d == moves && **start < *t)
            {
                if !unique || moves == 1 || oracle::ladders(start, target, &words, false).len() == 1
                {
                    expected.push([start.as_str(), target]);
                }
            }
        }
        let options = PuzzleOptions::new(length, moves).count(usize::MAX).unique(unique);
        let puzzles = list.puzzles(options, Limits::none()).unwrap();
        let mut found = Vec::new();
        for words in puzzles.ladders().iter().map(|ladder| ladder.words()) {
            assert!(
                words.len() == moves + 1
                    && words.windows(2).all(|w| oracle::adjacent(&w[0], &w[1], false))
            );
            let (start, target) = (words[0].as_str(), words[moves].as_str());
            found.push([start.min(target), start.max(target)]);
        }
        found.sort();
        assert_eq!((&found, puzzles.stopped()), (&expected, None));
        seen += found.len();
    }
    assert!(seen > 200);
}

fn codes() -> WordList {
    WordList::new((0..1000).map(|code| format!("{code:03}"))).unwrap()
}

#[test]
fn the_seed_decides_the_puzzles() {
    let list = codes();
    let draw =
        |seed| list.puzzles(PuzzleOptions::new(3, 3).count(5).seed(seed), Limits::none()).unwrap();
    assert_eq!(draw(1).ladders().len(), 5);
    assert_eq!(draw(1).ladders(), draw(1).ladders());
    assert_ne!(draw(1).ladders(), draw(2).ladders());
}

#[test]
fn long_work_stops_at_a_limit() {
    let (list, limits) = (codes(), Limits::none().max_expansions(5000));
    assert!(matches!(
        list.facts(3, limits.clone()),
        Err(Error::Stopped { reason: StopReason::Expansions, .. })
    ));
    let puzzles = list.puzzles(PuzzleOptions::new(3, 3).count(900), limits).unwrap();
    assert_eq!(puzzles.stopped(), Some(StopReason::Expansions));
    assert!((1..10).contains(&puzzles.ladders().len()));
    assert!(matches!(
        list.graph(3, Limits::none().max_states(999)),
        Err(Error::Stopped { reason: StopReason::States, .. })
    ));
}

#[test]
fn twenty_thousand_words_in_one_group_stay_cheap() {
    let group = ('一'..).take(20_000).map(|last| format!("中{last}"));
    let list = WordList::new(group.chain(["a一".into(), "ab".into()])).unwrap();
    let space = list.space("中丁").unwrap();
    let answer = space.shortest("ab", Limits::none().max_bytes(4 << 20)).unwrap();
    assert_eq!(answer.into_found().unwrap().unwrap().words(), ["中丁", "中一", "a一", "ab"]);

    let facts = list.facts(2, Limits::none().max_expansions(500_000)).unwrap();
    assert_eq!((facts.edges, facts.diameter), (20_000 * 19_999 / 2 + 2, 3));
    assert!(matches!(list.graph(2, Limits::none()), Err(Error::TooLarge { .. })));
    let puzzles = list.puzzles(PuzzleOptions::new(2, 2).count(3), Limits::none()).unwrap();
    assert_eq!(puzzles.ladders().len(), 3);
}

#[test]
fn too_many_ladders_are_counted_but_not_listed() {
    let list = WordList::new((0..1 << 12).map(|bits| format!("{bits:012b}"))).unwrap();
    let space = list.space(&"0".repeat(12)).unwrap();
    let all =
        space.all_shortest(&"1".repeat(12), Limits::none()).unwrap().into_found().unwrap().unwrap();
    assert_eq!(
        (all.count().to_u64(), all.moves(), all.words().count()),
        (Some(479_001_600), 12, 4096)
    );
    assert_eq!(all.iter().take(3).count(), 3);
    assert!(matches!(all.to_vec(Limits::none()), Err(Error::TooLarge { .. })));
}

#[test]
fn dot_shows_words_as_text() {
    let list = WordList::new(["node", "nöde", "edge"]).unwrap();
    let expected =
        "graph words {\n  \"edge\";\n  \"node\";\n  \"nöde\";\n  \"node\" -- \"nöde\";\n}\n";
    assert_eq!(list.dot(4, Limits::none()).unwrap(), expected);

    let list = WordList::new(CLASSIC).unwrap();
    let space = list.space("hit").unwrap();
    let all = space.all_shortest("cog", Limits::none()).unwrap().into_found().unwrap().unwrap();
    let dot = all.dot(Limits::none()).unwrap();
    assert!(dot.starts_with("digraph") && dot.contains("\"hit\" -> \"hot\";"));
    assert_eq!(dot.matches("->").count(), 7);
    assert_eq!(all.iter().next().unwrap().dot().matches("->").count(), 4);
}

/// Every word is about as central as any other here, so most are ruled out in batches.
#[test]
fn the_diameter_of_evenly_spread_codes_is_exact() {
    let mut random = fastrand::Rng::with_seed(6);
    for count in [900, 1100, 1300, 1500, 1800] {
        let codes: BTreeSet<_> =
            (0..count).map(|_| format!("{:03x}", random.u32(..4096))).collect();
        let codes: Vec<_> = codes.into_iter().collect();
        let differences =
            |a: &str, b: &str| a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).count();
        let adjacent =
            |a: &String| (0..codes.len()).filter(|&b| differences(a, &codes[b]) == 1).collect();
        let neighbours: Vec<Vec<_>> = codes.iter().map(adjacent).collect();
        let eccentricity = |start: usize| {
            let (mut moves, mut queue) = (vec![None; codes.len()], VecDeque::from([start]));
            moves[start] = Some(0);
            while let Some(at) = queue.pop_front() {
                for &next in &neighbours[at] {
                    if moves[next].is_none() {
                        moves[next] = moves[at].map(|moves: usize| moves + 1);
                        queue.push_back(next);
                    }
                }
            }
            moves.into_iter().flatten().max().unwrap()
        };
        let list = WordList::new(&codes).unwrap();
        // A search from a quarter of the words would pass this limit.
        let limits = Limits::none().max_expansions(codes.len().pow(2) as u64 / 4);
        let facts = list.facts(3, limits).unwrap();
        assert_eq!(Some(facts.diameter), (0..codes.len()).map(eccentricity).max());
        let (start, target) = facts.hardest.unwrap();
        assert_eq!(list.ladder(&start, &target).unwrap().unwrap().moves(), facts.diameter);
    }
}

#[test]
fn indexing_keeps_to_the_limits() {
    let cancelled = Limits::none().cancel_on(Arc::new(true.into()));
    for (limits, expected) in [
        (Limits::none().max_bytes(100_000), StopReason::Bytes),
        (Limits::none().max_time(Duration::ZERO), StopReason::Time),
        (cancelled, StopReason::Cancelled),
    ] {
        let codes = (0..20_000).rev().map(|code| format!("{code:05}"));
        let list = WordList::new(codes.chain(["0000".into()])).unwrap();
        let edits = list.space_with("0000", &Rules::new().edits(true)).unwrap();
        for error in [
            list.index(5, limits.clone()).err(),
            list.facts(5, limits.clone()).err(),
            list.graph(5, limits.clone()).err(),
            list.dot(5, limits.clone()).err(),
            list.space_within("00000", &Rules::new(), limits.clone()).err(),
            edits.shortest("0000", limits.clone()).unwrap().into_found().err(),
            edits.all_shortest("0000", limits.clone()).unwrap().into_found().err(),
            edits.hints("0000", limits.clone()).err(),
        ] {
            assert!(matches!(error, Some(Error::Stopped { reason, .. }) if reason == expected));
        }
        let puzzles = list.puzzles(PuzzleOptions::new(5, 2), limits).unwrap();
        assert_eq!(puzzles.stopped(), Some(expected));
        assert!(!format!("{list:?}").contains('5'), "{list:?}");

        list.index(5, Limits::none().max_expansions(0).max_states(0)).unwrap();
        assert!(list.words(5).is_sorted() && list.words(5).count() == 20_000);
    }
}
