//! What counts as a letter.

use space_ladder::WordList;

#[test]
fn a_letter_is_what_a_reader_sees() {
    for (entry, word, length) in [
        ("Maße", "maße", 4),
        ("MAẞE", "maße", 4),
        ("CAFE\u{301}", "café", 4),
        ("İki", "iki", 3),
        ("I\u{307}ki", "iki", 3),
        ("ΟΔΟΣ", "οδος", 4),
        ("\u{1109}\u{1161}\u{1100}\u{116a}", "사과", 2),
        ("किताब", "किताब", 3),
        ("q\u{307}\u{323}a", "q\u{323}\u{307}a", 2),
        ("👩‍👩‍👧🇸🇪", "👩‍👩‍👧🇸🇪", 2),
    ] {
        let list = WordList::new([entry]).unwrap();
        assert!(list.words(length).eq([word]), "{entry}");
        assert!(list.contains(entry) && list.contains(word), "{entry}");
    }
    assert!(!WordList::new(["Maße"]).unwrap().contains("Masse"));
}
