use serde_json::json;

use crate::folder::{ENGINES, Folder, column, data, strings};

fn folder() -> Folder {
    Folder::new().with("six.txt", "hot dot dog lot log cog")
}

#[test]
fn every_engine_climbs() {
    for engine in ENGINES {
        let answer = folder().json(
            &format!("ladder HIT cog --words six.txt --ban dog --count --engine {engine}"),
            0,
        );
        assert_eq!(answer["states"], json!(["hit", "hot", "lot", "log", "cog"]));
        assert_eq!(answer["actions"][0], "letter 2: i to o");
        assert_eq!(answer["count"], 1);
    }
}

#[test]
fn all_ladders_and_their_graph() {
    let answer = folder().json("ladder hit cog --words six.txt --all", 0);
    let both = json!([["hit", "hot", "dot", "dog", "cog"], ["hit", "hot", "lot", "log", "cog"]]);
    assert_eq!(answer["paths"], both);
    let edges = |flags| {
        folder()
            .run(&format!("ladder hit cog --words six.txt {flags}"), 0)
            .out
            .matches("->")
            .count()
    };
    assert_eq!([edges("--dot"), edges("--dot --all")], [4, 7]);

    let none = folder().json("ladder hit cat --words six.txt --all --count", 1);
    assert_eq!([&none["count"], &none["paths"]], [&json!(0), &json!([])]);
    assert_eq!(none["reason"], "\"cat\" is not in the word list");
    assert_eq!(folder().run("ladder hit cat --words six.txt --dot", 1).out, "");
}

#[test]
fn the_k_shortest_go_on_to_longer_ladders() {
    let ladders = |flags: &str| {
        let answer = folder().json(&format!("ladder hit cog --words six.txt {flags}"), 0);
        assert_eq!(answer["states"], answer["paths"][0]);
        answer["paths"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| strings(it).join(" "))
            .collect::<Vec<_>>()
    };
    let mut all = ladders("--k 100");
    assert!(all.is_sorted_by_key(String::len));
    assert_eq!(ladders("--k 3 --engine greedy"), all[..3]);
    all.sort();
    let middles = [
        "dot dog",
        "dot dog log",
        "dot lot log",
        "dot lot log dog",
        "lot dot dog",
        "lot dot dog log",
        "lot log",
        "lot log dog",
    ];
    assert_eq!(all, middles.map(|middle| format!("hit hot {middle} cog")));
    assert_eq!(ladders("--k 9 --ban dog").len(), 2);

    assert_eq!(folder().json("ladder hit cat --words six.txt --k 2", 1)["paths"], json!([]));
    let stopped = folder().json("ladder cold warm --k 1000000 --max-states 5000", 3);
    assert_eq!(stopped["reason"], "the limit on stored states was reached");
    folder().refuses("ladder hit cog --k 0", &["--k"]);
    folder().refuses("ladder hit cog --k 2 --all", &["--all"]);
}

#[test]
fn a_count_past_128_bits_is_exact_and_listing_it_stops() {
    // Fifty steps in a row, each changing three letters in any of six orders.
    let mut words = Vec::new();
    for step in 0..50 {
        for changed in 0..8 {
            let middle = [1, 2, 4].map(|bit| if changed & bit == 0 { "a" } else { "b" }).concat();
            words.push("bbb".repeat(step) + &middle + &"aaa".repeat(49 - step));
        }
    }
    let folder = Folder::new().with("long.txt", words.join("\n"));
    let query = format!("ladder {} {} --words long.txt --json", words[0], words[399]);
    let six_to_the_50 = "\"count\":808281277464764060643139600456536293376,";
    assert!(folder.run(&format!("{query} --count"), 0).out.contains(six_to_the_50));
    assert!(folder.run(&format!("{query} --all"), 3).out.contains(six_to_the_50));
}

#[test]
fn common_words_and_edits() {
    for (rare, common) in [("dot", "lot"), ("lot", "dot")] {
        let folder = Folder::new()
            .with("stdin", format!("hot 9\n{rare} 1\n{common} 50\ndog 5\nlog 5\ncog 2\n"));
        assert_eq!(folder.json("ladder hit cog --words - --prefer-common", 0)["states"][2], common);
    }
    assert_eq!(
        folder().json("ladder ho dot --words six.txt --edits", 0)["states"],
        json!(["ho", "hot", "dot"])
    );
}

#[test]
fn list_options_reach_the_reader() {
    let folder = Folder::new().with("pl.txt", b"\xb3ad\nlad\nLed\nled2\n");
    folder.refuses("ladder lad ład --words pl.txt", &["pl.txt, line 1", "--encoding"]);
    folder.refuses("ladder --pairs pl.txt", &["pl.txt, line 1", "--pairs-encoding"]);
    assert_eq!(folder.json("ladder lad ład --words pl.txt --encoding iso-8859-2", 0)["moves"], 1);
    let folder = folder.with("pl.txt", "lad\nLed\nled2\n");
    folder.run("ladder lad led --words pl.txt", 0);
    folder.run("ladder lad led --words pl.txt --skip-names", 1);
    folder.refuses("ladder lad led --words pl.txt --format json", &["pl.txt"]);
}

#[test]
fn bad_input_is_named() {
    folder().refuses("ladder cold warmer", &["cold", "warmer", "--edits"]);
    folder().refuses("ladder cold warm --words absent.txt", &["absent.txt"]);
    folder().refuses("ladder cold warm --prefer-common", &["frequencies"]);
    folder().refuses("--json ladder cold warm --dot", &["--dot", "--json"]);
    folder().refuses("words --length 3 --dot --json", &["--dot", "--json"]);
    folder().refuses("ladder cold", &["<TO>"]);
    folder().refuses("words --length 3 --puzzles 2", &["--moves"]);
}

#[test]
fn puzzles_are_seeded_and_feed_pairs() {
    let make = |seed| {
        Folder::new()
            .run(&format!("words --length 4 --puzzles 5 --moves 6 --unique --seed {seed}"), 0)
            .out
    };
    assert!(make(1) == make(1) && make(1) != make(2));
    let answers = Folder::new().with("stdin", make(1)).json_lines("ladder --pairs - --count", 0);
    assert_eq!(
        [column(&answers, "moves"), column(&answers, "count")],
        [json!(vec![6; 5]), json!(vec![1; 5])]
    );
    assert!(
        folder()
            .run("words --length 3 --words six.txt --puzzles 1 --moves 9", 1)
            .err
            .contains("0 such puzzles")
    );
}

#[test]
fn facts_about_a_list() {
    let folder = Folder::new().with("stdin", "hot dot dog emu zebra");
    let facts = json!({
        "outcome": "found", "words": 4, "edges": 2, "components": 2, "isolated": 1,
        "largest_component": 3, "diameter": 2, "hardest": ["dog", "hot"],
    });
    assert_eq!(folder.json("words --length 3 --words -", 0), facts);
    assert_eq!(folder.run("words --length 3 --words - --dot", 0).out.matches(" -- ").count(), 2);
    assert!(folder.run("license", 0).out.contains("Kevin Atkinson"));
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn knuths_words() {
    let words = data("sgb/sgb-words.txt");
    let facts = Folder::new().json(&format!("words --length 5 --words {words}"), 0);
    let fields = ["words", "edges", "components", "isolated", "largest_component", "diameter"];
    assert_eq!(fields.map(|field| facts[field].clone()), [5757, 14135, 853, 671, 4493, 29]);
    let hardest = strings(&facts["hardest"]).join(" ");
    assert_eq!(Folder::new().json(&format!("ladder {hardest} --words {words}"), 0)["moves"], 29);
    assert_eq!(
        Folder::new().json(&format!("ladder chaos order --count --words {words}"), 0)["count"],
        37
    );
}

#[test]
fn notes_name_the_flags_for_another_reading() {
    let folder = Folder::new()
        .with("defs.txt", "HOT not cold\nHOG a big pig\nLOG wood for a dog\n")
        .with("days.json", r#"[{"a": "hot", "b": "cat"}, {"a": "hog", "b": "cot"}]"#);
    folder.refuses("ladder hot dog --words defs.txt", &["--format first-word", "--format plain"]);
    folder.run("ladder hot dog --words defs.txt --format first-word", 1);
    folder.refuses("ladder cat cot --words days.json", &["--column"]);
    folder.run("ladder cat cot --words days.json --column b", 0);
}

#[test]
fn names_of_files_cannot_command_the_terminal() {
    for line in ["ladder a b --words 'x\x1b[2Jy'", "ladder a b 'x\x1b[2Jy'"] {
        let output = Folder::new().command(line).env("CLICOLOR_FORCE", "1").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("x?[2Jy"), "{output:?}");
    }
}
