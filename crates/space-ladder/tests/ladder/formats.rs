//! Word lists as people have them.

use space_ladder::{Format, ListOptions, MAX_LETTERS, Reader, Text, WordList};

const CLEAN: [&str; 4] = ["cold", "cord", "ward", "warm"];

fn parse(file: &str) -> WordList {
    WordList::parse(&Text::from(file), ListOptions::new())
        .unwrap_or_else(|e| panic!("{file:?}: {e}"))
}

fn parse_as(file: &str, format: &str) -> Result<WordList, space_ladder::Error> {
    WordList::parse(&Text::from(file), ListOptions::new().format(format.parse::<Format>()?))
}

fn all_words(list: &WordList) -> Vec<&str> {
    (0..30).flat_map(|length| list.words(length)).collect()
}

fn says(list: &WordList, phrase: &str) -> bool {
    list.notes().iter().any(|note| note.contains(phrase))
}

fn refusal(file: &str) -> String {
    WordList::parse(&Text::from(file), ListOptions::new()).unwrap_err().to_string()
}

#[test]
fn unambiguous_files_need_no_notes() {
    for file in [
        "cold\ncord\nward\nwarm\n",
        "\u{feff}WARM\r\n  Cold\t\r\n\r\n# two more\r\ncord # a note\r\nward",
        "cold\rcord\rward\rwarm",
        "cold cord ward warm",
        "Cold Cord\nward warm",
        "cold, cord, ward, warm,",
        "cold,cord\nward,warm\n",
        "cold;cord;\nward\twarm",
        "cold\ncord ward\nwarm",
        "\"cold\"\n\"cord\"\n\"ward\"\n\"warm\"",
        "['cold', 'cord', 'ward', 'warm']",
        "[\"cold\", \"cord\", \"ward\", \"warm\",]",
        r#"["cold", "cord", "ward", "warm"]"#,
        r#"{"words": ["cold", "cord", "ward", "warm"]}"#,
        r#"{"c": ["cold", "cord"], "w": ["ward", "warm"]}"#,
        r#"{"cold": 1, "cord": 1, "ward": 1, "warm": 1}"#,
        "```json\n[\"cold\", \"cord\", \"ward\", \"warm\"]\n```\n",
    ] {
        let list = parse(file);
        assert_eq!(all_words(&list), CLEAN, "{file:?}");
        assert!(list.notes().is_empty(), "{file:?}: {:?}", list.notes());
        assert!(!list.has_frequencies(), "{file:?}");
    }
}

#[test]
fn what_is_skipped_is_reported() {
    for (file, note) in [
        ("My four letter list\ncold\ncord\nward\nwarm", "line 1: skipped \"My four letter list\""),
        ("Word list\n\ncold\ncord\nward\nwarm", "title"),
        ("Words:\ncold cord ward warm", "title"),
        ("words for ladders\ncold,cord,ward,warm", "title"),
        ("my ladder words\ncold cord\nward warm", "title"),
        ("Word\ncold\ncord\nward\nwarm", "header"),
        ("words\ncold\ncord\nward\nwarm", "header"),
        ("4\ncold\ncord\nward\nwarm", "header"),
        (
            "cold\ncord\nice cream\nward\nit's\nwarm",
            "2 entries that are not words, the first being \"ice cream\" on line 3",
        ),
        ("cold\ncord\nCOLD\nward\nwarm\nwarm", "2 duplicates"),
        ("4\ncold/RT\ncord\tpo:noun\nward po:noun\nwarm/1,2", "stems only"),
        ("1. cold\n2. cord\n3. ward\n4. warm", "column 2"),
        ("id,word\n7,cold\n3,cord\n9,ward\n1,warm", "column \"word\""),
        ("word,pos\ncold,adjective\ncord,noun\nward,noun\nwarm,adjective", "column \"word\""),
        ("cold\tnot warm\ncord\ta thin rope\nward\tpart of a hospital\nwarm\tnot cold", "column 1"),
        (r#"{"about": "Four words.", "list": ["cold", "cord", "ward", "warm"]}"#, "\"list\""),
        (r#"{"cold": "not warm", "cord": "rope", "ward": "a room", "warm": "not cold"}"#, "keys"),
        (r#"{"cold": ["not warm"], "cord": ["a rope"], "ward": [], "warm": ["not cold"]}"#, "keys"),
    ] {
        let list = parse(file);
        assert_eq!(all_words(&list), CLEAN, "{file:?}");
        assert!(says(&list, note), "{file:?}: {:?}", list.notes());
        assert!(!list.has_frequencies(), "{file:?}");
    }
}

#[test]
fn frequencies_survive_every_layout() {
    for file in [
        "cold 1200\ncord 30\nward 7\nwarm 900",
        "Counts from our corpus\ncold\t1200\ncord\t30\nward\t7\nwarm\t900",
        "Common words\ncold 1200\ncord 30\nward 7\nwarm 900",
        "   1200 cold\n     30 cord\n      7 ward\n    900 warm",
        "cold 1,200\ncord 30\nward 7\nwarm 900",
        "cold 1 200\ncord 30\nward 7\nwarm 900",
        "word count\ncold 1200\ncord 30\nice cream 12\nward 7\nwarm 900",
        "word,count\ncold,\"1,200\"\ncord,30\nward,7\nwarm,900\ncold,5",
        "sep=;\nWort;Anzahl\ncold;1.200,0\ncord;30,0\nward;7\nwarm;900",
        "My list,,\n,,\nrank,word,freq\n1,cold,1.2e3\n2,warm,900\n3,cord,30\n4,ward,7",
        "1\tcold\t1200\n2\twarm\t900\n3\tcord\t30\n4\tward\t7",
        "word,count\ncold,1200\ncord,30\nward,7\nwarm,900\nTotal,2137",
        "name,uses\ncold,1200\ncord,30\nward,7\nwarm,900",
        "word,note,count\ncold,\"a; b,\nc\",1200\ncord,,30\nward,,7\nwarm,,900",
        r#"{"cold": 1200, "cord": 30, "ward": 7, "warm": 900}"#,
        r#"{"title": "x", "words": {"cold": 1200, "cord": 30, "ward": 7, "warm": 900}}"#,
        r#"[["cold", 1200], ["cord", 30], ["ward", 7], ["warm", 900]]"#,
        "{\"word\": \"cold\", \"count\": 1200}\n{\"word\": \"cord\", \"count\": \"30\"}\n\
         {\"word\": \"ward\", \"count\": 7}\n{\"word\": \"warm\", \"count\": 900}",
    ] {
        let list = parse(file);
        assert_eq!(all_words(&list), CLEAN, "{file:?}");
        assert_eq!(
            CLEAN.map(|word| list.frequency(word)),
            [1200.0, 30.0, 7.0, 900.0].map(Some),
            "{file:?}"
        );
    }
}

#[test]
fn doubtful_frequencies_are_reported() {
    let list = parse("word;count\ncold;1.200\ncord;n/a\nward;7\nwarm;900");
    assert_eq!((list.frequency("cold"), list.frequency("cord")), (Some(1200.0), None));
    assert!(list.contains("cord") && says(&list, "line 3") && says(&list, "thousands"));
    assert_eq!(parse("cold 1.200\nwarm 0.5").frequency("cold"), Some(1.2));
}

#[test]
fn a_first_word_that_could_be_a_header_is_kept() {
    let list = parse("word\ncold\ncord\nward");
    assert!(list.contains("word"));
    assert_eq!(parse("['a', 'be', 'sea', 'term', 'eel',\n 'fig', 'go', 'hat']").len(), 8);
    assert_eq!(parse("word,cord\nward,warm").len(), 4);
    let column = Reader::new().read("list.csv", &b"word\ncold\ncord"[..]).unwrap();
    assert_eq!(all_words(&WordList::parse(&column, ListOptions::new()).unwrap()), ["cold", "cord"]);
}

#[test]
fn codes_are_words_too() {
    assert_eq!(all_words(&parse("1234567800\n1234567890")), ["1234567800", "1234567890"]);
    assert_eq!(parse("a1 b2 22 c3").len(), 4);
    assert_eq!(all_words(&parse("12 13\n23 24")), ["12", "13", "23", "24"]);
}

#[test]
fn a_named_format_overrides_the_guess() {
    let file = "hot dog\ncat\nmouse\nhorse";
    assert_eq!(parse(file).len(), 3);
    assert_eq!(parse_as(file, "plain").unwrap().len(), 5);
    assert_eq!(parse_as("hot dog\ncat nap\ncow", "lines").unwrap().len(), 1);
    assert_eq!(all_words(&parse_as("cat,pet\ndog,pet", "csv").unwrap()), ["cat", "dog"]);
    assert_eq!(all_words(&parse_as("word\ncold\nwarm", "TSV").unwrap()), ["cold", "warm"]);
    assert!(parse_as(file, "frequency").unwrap_err().to_string().contains("line 1"));
    assert!(parse_as(file, "json").unwrap_err().to_string().contains("line 1"));
    assert!(parse_as(file, "xml").unwrap_err().to_string().contains("\"xml\""));
}

#[test]
fn names_can_be_left_out() {
    let without_names =
        |file| WordList::parse(&Text::from(file), ListOptions::new().skip_names(true)).unwrap();
    let list = without_names("Bill\nbill\nÉmile\nNASA\nwill");
    assert_eq!((all_words(&list), list.skipped()), (vec!["bill", "will"], 3));
    assert!(says(&list, "3 capitalised names"));
    assert_eq!(without_names("COLD\nWARM").len(), 2);
}

#[test]
fn broken_files_name_the_line() {
    assert!(
        refusal("# words\n[\"cold\",\n\"cord\" \"ward\"]").starts_with("line 3: not valid JSON")
    );
    assert!(refusal("[\"cold\",\n\"co").starts_with("line 2: not valid JSON"));
    assert!(
        refusal("word,count\n\ncold,1\ncord,2\nwarm,3\nwart,\"5\nward,4\n")
            .starts_with("line 6: a quote")
    );
    let long = refusal(&format!("cold\n{}\n", "a".repeat(MAX_LETTERS + 1)));
    assert!(
        long.starts_with("line 2") && long.contains("256 letters") && long.len() < 150,
        "{long}"
    );
    assert!(parse(&"é".repeat(MAX_LETTERS)).contains(&"e\u{301}".repeat(MAX_LETTERS)));
}

#[test]
fn long_files_are_read_past_the_part_that_is_sampled() {
    let words: Vec<_> = (0..30_000).map(|n| format!("wé{n}")).collect();
    for (title, separator) in [("My words\n", ","), ("", " "), ("word;count\n", ";7\n")] {
        let list = parse(&format!("{title}{}", words.join(separator)));
        assert_eq!((list.len(), list.has_frequencies()), (30_000, separator.contains('7')));
    }
}

#[test]
fn an_empty_list_says_so() {
    for file in ["", "\n# nothing\n", "[]", "{}", "word,count\n"] {
        let list = parse(file);
        assert!(list.is_empty() && says(&list, "no words"), "{file:?}");
    }
}

#[test]
fn no_mixture_of_fragments_panics() {
    let fragments = [
        "word", "cold", "É", "12", "1,200", ",", ";", "\t", " ", "\n", "\n", "\"", "#", "/", "[",
        "]", "{", "}", ":", "'", "Σ", "\u{301}", "from", "to",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let file: String =
            (0..random.usize(..14)).map(|_| random.choice(fragments).unwrap()).collect();
        let formats = ["plain", "lines", "first-word", "frequency", "csv", "json", "hunspell"];
        let guessed = WordList::parse(&Text::from(&*file), ListOptions::new());
        for list in
            formats.map(|format| parse_as(&file, format)).into_iter().chain([guessed]).flatten()
        {
            assert!(all_words(&list).iter().all(|word| list.contains(word)), "{file:?}");
        }
        if let Ok(pairs) = space_ladder::Pairs::parse(&Text::from(&*file)) {
            assert!(
                pairs.rows().iter().flatten().all(|pair| file.contains(pair.start())),
                "{file:?}"
            );
        }
    }
}

#[test]
fn the_first_word_of_each_line_is_taken_only_when_asked_for() {
    for file in [
        "COLD not warm at all\nCORD a thin rope\nWARD part of a hospital\nWARM not cold",
        "cold  K OW1 L D\ncord  K AO1 R D\nward  W AO1 R D\nwarm  W AO1 R M\nwarm(2)  W AA1 M",
        "* a notice\ncold*8,1\ncord+2\nward 3,,1\nwarm*\ndon't+4",
        "cold - chilly\ncord - string\nward - room\nwarm - mild",
        "cold\tkold\ncord\tkord\nward\tword\nwarm\tworm",
        "cold kold\ncord kord\nward ward\nwarm warm",
        "cold\ncord%\nward\nwarm%",
        "cold\t/kəʊld/\ncord\t/kɔːd/\nward\t/wɔːd/\nwarm\t/wɔːm/",
    ] {
        assert!(refusal(file).contains("`first-word`"), "{file:?}");
        assert_eq!(all_words(&parse_as(file, "first-word").unwrap()), CLEAN, "{file:?}");
    }
    let glossary = parse(
        "Four words\ncold: icy\ncord: rope, wire\nice cream: a sweet\nward: wing\nwarm: mild",
    );
    assert_eq!(all_words(&glossary), CLEAN);
    assert_eq!(all_words(&parse("cold\nit's\ncord\nco-op\nward\nwarm")), CLEAN);
}

#[test]
fn tables_and_records_give_their_words_and_counts() {
    for file in [
        "word\tnote\tcount\ncold\t\"icy\t12\ncord\t6\" long\t3\nward\t\"\t7\nwarm\tmild\t9",
        "word, note, count\ncold, \"icy,\n# chilly\", 12\ncord, a // b, 3\nward, \"\"\"\", 7\nwarm,, 9",
        "word,count,note\ncold,12,\"forms:\ncolder;2;a\ncoldest;1;b\ncoldly;4;c\ncolds;5;d\"\ncord,3,x\nward,7,y\nwarm,9,z",
        r#"{"count": {"0": 12, "1": 3, "2": 7, "3": 9},
            "answer": {"0": "cold", "1": "cord", "2": "ward", "3": "warm"}}"#,
        r#"{"0": {"word": "cold", "count": 12}, "1": {"word": "cord", "count": 3},
            "2": {"word": "ward", "count": 7}, "3": {"word": "warm", "count": 9}}"#,
        r#"{"columns": ["word", "count"], "index": [0, 1, 2, 3],
            "data": [["cold", 12], ["cord", 3], ["ward", 7], ["warm", 9]]}"#,
        r#"{"count": {"cold": 12, "cord": 3, "ward": 7, "warm": 9}}"#,
        r#"{"days": [{"id": "a1", "level": "easy", "target": "cold", "clue": "like icy", "count": 12},
                     {"id": "a2", "level": "easy", "target": "cord", "clue": "like rope", "count": 3},
                     {"id": "a3", "level": "hard", "target": "ward", "clue": "like wing", "count": 7},
                     {"id": "a4", "level": "hard", "target": "warm", "clue": "like hot", "count": 9}]}"#,
    ] {
        let list = parse(file);
        assert_eq!(all_words(&list), CLEAN, "{file:?}");
        assert_eq!(
            CLEAN.map(|word| list.frequency(word)),
            [12.0, 3.0, 7.0, 9.0].map(Some),
            "{file:?}"
        );
    }
    assert!(
        refusal("word,n,note\ncold,1,\"icy\ncord,2,rope\nward,3,\"wing\nwarm,4,hot")
            .contains("line 2")
    );
}

#[test]
fn a_column_or_key_can_be_named() {
    let column = |file, name| WordList::parse(&Text::from(file), ListOptions::new().column(name));
    let records = r#"[{"from": "icy", "to": "cold"}, {"from": "hot", "to": "warm"}]"#;
    let (lists, numbered) = (
        r#"{"from": ["icy", "hot"], "to": ["cold", "warm"]}"#,
        "#,french,english\n1,froid,cold\n2,chaud,warm",
    );
    for file in [records, lists, numbered] {
        assert!(refusal(file).contains("column `NAME`"), "{file:?}");
    }
    for (file, name) in [
        (records, "to"),
        (lists, "to"),
        (numbered, "english"),
        ("word;Synonym\nicy;cold\nhot;warm", "synonym"),
        ("icy\tcold\nhot\twarm", "2"),
    ] {
        assert_eq!(all_words(&column(file, name).unwrap()), ["cold", "warm"], "{file:?}");
        assert!(column(file, "absent").unwrap_err().to_string().contains("\"absent\""), "{file:?}");
    }
}

/// The words of a hunspell dictionary, shortest first.
fn hunspell(aff: &str, dic: &[u8]) -> Result<String, space_ladder::Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("xx.aff"), aff).unwrap();
    std::fs::write(folder.path().join("xx.dic"), dic).unwrap();
    Ok(all_words(&WordList::open(folder.path().join("xx.dic"))?).join(" "))
}

#[test]
fn an_aff_file_gives_the_encoding_and_marks_what_is_no_word() {
    let open = |aff: &str, dic: &[u8]| hunspell(aff, dic).unwrap();
    assert_eq!(open("SET ISO8859-2\n", b"2\n\xb3ad/A\nlad\n"), "lad ład");
    assert_eq!(open("SET ISO8859-2\n", "2\nład/A\nlad\n".as_bytes()), "lad ład");
    assert_eq!(open("SET microsoft-cp1251\r\n", b"1\n\xea\xee\xf2\n"), "кот");
    for (aff, dic) in [
        (
            "FORBIDDENWORD !\nNEEDAFFIX é\nONLYINCOMPOUND c",
            "5\ncold/A po:c\nwarm\nx/A!\ny/é\nz/c\tn",
        ),
        ("FLAG long\nNEEDAFFIX Bc", "3\ncold/ABcd\nwarm/cB\nx/AaBc"),
        ("FLAG num\nFORBIDDENWORD 1", "3\ncold/11,21\nwarm/10\nx/7,1"),
        ("AF 2\nAF AB # 1\nAF AN # 2\nNEEDAFFIX N", "3\ncold/1\nwarm\nx/2"),
    ] {
        assert_eq!(open(&format!("SET UTF-8\n{aff}\n"), dic.as_bytes()), "cold warm", "{aff}");
    }
}

#[test]
fn an_aff_file_makes_the_forms() {
    const PLURAL: &str = "SFX S Y 2\nSFX S y ies [^aeiou]y\nSFX S 0 s [^y]\n";
    for (aff, dic, words) in [
        ("", "cat/S\nfly/S\nboy/S", "boy cat fly cats flies"),
        ("PFX U Y 1\nPFX U 0 un .", "do/US", "do dos undo undos"),
        ("PFX U N 1\nPFX U 0 un .", "do/US", "do dos undo"),
        ("PFX U Y 1\nPFX U 0 un/S .", "do/U", "do undo undos"),
        (
            "PFX U Y 1\nPFX U 0 un .\nSFX R Y 1\nSFX R 0 er/SU",
            "do/R",
            "do doer doers undoer undoers",
        ),
        ("NEEDAFFIX N\nSFX Z Y 1\nSFX Z 0 0 .", "main/NZS\npain/NS", "main mains pains"),
        ("NEEDAFFIX N\nSFX R Y 1\nSFX R 0 er/SN .", "do/R", "do doers"),
        (
            "CIRCUMFIX X\nPFX G Y 1\nPFX G 0 ge/X .\nSFX T Y 1\nSFX T 0 t/XG .",
            "sag/T",
            "sag gesagt",
        ),
        ("ONLYINCOMPOUND C\nSFX R Y 1\nSFX R 0 er/C .", "do/R\nth/CS", "do"),
        ("FORBIDDENWORD F", "cat/S\ncats/F\ndog\ndog/F", "cat"),
        ("FORBIDDENWORD F", "flie/FS\nfly/S\nnew/FS\nnews", "fly news"),
        ("IGNORE -'\nSFX R Y 1\nSFX R 0 e'r .", "d-o/R", "do doer"),
        ("FULLSTRIP\nSFX W Y 1\nSFX W go went go", "go/W", "go went"),
        ("SFX W Y 1\nSFX W go went go", "go/W", "go"),
        ("COMPLEXPREFIXES\nPFX A Y 1\nPFX A 0 a/B .\nPFX B Y 1\nPFX B 0 b .", "x/A", "x ax bax"),
    ] {
        let read = hunspell(&format!("{PLURAL}{aff}\n"), format!("9\n{dic}\n").as_bytes());
        assert_eq!(read.unwrap(), words, "{aff}");
    }
    let endless: String = (0..400).map(|n| format!("SFX S 0 {n}/S .\n")).collect();
    let error = hunspell(&format!("SFX S Y 400\n{endless}"), b"1\ncat/S").unwrap_err();
    assert!(error.to_string().contains("limit"), "{error}");
    let error = hunspell("SFX S Y 1\nSFX S 0 s .\nSFX S 0 es .", b"1\ncat/S").unwrap_err();
    assert!(error.to_string().contains("xx.aff, line 3"), "{error}");
}
