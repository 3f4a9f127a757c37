//! Pair files as people have them.

use space_ladder::{Error, Pairs, Text};

fn parse(file: &str) -> Result<Pairs, Error> {
    Pairs::parse(&Text::from(file))
}

#[test]
fn every_spelling_gives_the_same_pairs() {
    for (file, skipped) in [
        ("cold warm\nhead tail\n", 0),
        ("\u{feff} COLD,WARM \r\n\r\n\"head\" ; \"tail\";", 0),
        ("cold -> warm\nhead→tail", 0),
        ("cold to warm\nhead\ttail\t5", 0),
        ("# Carroll\ncold warm\nhead tail # his first", 1),
        ("from,to\ncold,warm\nhead,tail", 1),
        ("source target\ncold warm\nhead tail", 1),
        ("Weekly report,\nfrom,to\ncold,warm\nhead,tail", 2),
        ("My doublets\ncold warm\nhead tail", 1),
        ("pairs to solve today\nStart word;End word\ncold;warm\nhead;tail", 2),
        ("id\tgoal\tnote\tstart\n1\twarm\tan easy one\tcold\n2\ttail\t\thead", 1),
    ] {
        let pairs = parse(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let read =
            pairs.rows().iter().flatten().map(|pair| format!("{} {}", pair.start(), pair.target()));
        assert_eq!(
            read.collect::<Vec<_>>().join(",").to_lowercase(),
            "cold warm,head tail",
            "{file:?}"
        );
        assert_eq!(pairs.notes().len(), skipped, "{file:?}");
    }
}

#[test]
fn a_query_is_never_taken_for_a_header() {
    for first in ["from last", "cold warmer", "Cold Warm", "start begin"] {
        assert_eq!(
            parse(&format!("{first}\nhead tail")).unwrap().rows().iter().flatten().count(),
            2,
            "{first}"
        );
    }
}

#[test]
fn a_bad_line_is_named() {
    for (file, message) in [
        ("cold warm\n\nhead\n", "line 3: \"head\": expected two words"),
        ("cold\nhead tail\n", "line 1: \"cold\": expected two words"),
        ("cold warm heat\nhead tail", "line 1: \"cold warm heat\": expected two words"),
        ("cold warm\nit's tail", "line 2: \"it's\": not a word"),
        ("from,to\ncold,\nhead,tail", "line 2: \"\": not a word"),
    ] {
        let pairs = parse(file).unwrap();
        let ([Ok(_), Err(error)] | [Err(error), Ok(_)]) = pairs.rows() else { panic!("{pairs:?}") };
        assert!(error.to_string().starts_with(message), "{error}");
    }
}

#[test]
fn a_file_of_something_else_is_refused() {
    assert!(parse("cold\nwarm\n").unwrap_err().to_string().starts_with("line 1"));
    assert!(parse("").unwrap().notes()[0].contains("no pairs"));
}
