//! Files as people save them.

use std::io::{self, Read};

use statespace_text::{Encoding, Error, Reader, Text};

fn read(bytes: &[u8]) -> Result<Text, Error> {
    Reader::new().read("f", bytes)
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn unicode_is_read_with_or_without_a_mark() {
    for words in ["cold\nwärm\n", "가\n사과\n사람\n", "一\n一个\n", "hit"] {
        let marked = format!("\u{feff}{words}");
        let files = [
            (words.as_bytes().to_vec(), 0),
            (marked.as_bytes().to_vec(), 0),
            (utf16(&marked, u16::to_le_bytes), 0),
            (utf16(&marked, u16::to_be_bytes), 0),
            (utf16(words, u16::to_le_bytes), 1),
            (utf16(words, u16::to_be_bytes), 1),
        ];
        for (bytes, guesses) in files {
            let text = read(&bytes).unwrap();
            assert_eq!((text.as_str(), text.notes().len()), (words, guesses));
        }
    }
}

#[test]
fn a_character_may_straddle_the_examined_head() {
    let words = "😀\n".repeat(5000);
    assert_eq!(read(&utf16(&words, u16::to_le_bytes)).unwrap().as_str(), words);
}

#[test]
fn latin_1_is_a_reported_guess_that_can_be_overridden() {
    let bytes = b"kot\r\n\xb3za\r\n";
    let guessed = read(bytes).unwrap();
    assert_eq!(guessed.as_str(), "kot\n³za\n");
    assert!(guessed.notes()[0].starts_with("f, line 2: not UTF-8"));

    let latin2: Encoding = "latin-2".parse().unwrap();
    let named = Reader::new().encoding(latin2).read("f", &bytes[..]).unwrap();
    assert_eq!((named.as_str(), named.notes().len()), ("kot\nłza\n", 0));
    let strict = Reader::new().encoding(Encoding::UTF_8).read("f", &bytes[..]);
    assert_eq!(strict.unwrap_err().line(), Some(2));
}

#[test]
fn mixed_encodings_name_the_line() {
    assert_eq!(read(b"caf\xc3\xa9\rtea\rcaf\xe9\r").unwrap_err().line(), Some(3));
}

#[test]
fn encodings_parse_as_people_spell_them() {
    for (name, encoding) in [
        ("UTF8", Encoding::UTF_8),
        ("utf-8-sig", Encoding::UTF_8),
        ("utf16", Encoding::UTF_16_LE),
        ("utf_16_be", Encoding::UTF_16_BE),
        ("ISO-8859-1", Encoding::LATIN_1),
        ("cp1252", Encoding::LATIN_1),
    ] {
        assert_eq!(name.parse(), Ok(encoding));
        assert_eq!(encoding.to_string().parse(), Ok(encoding));
    }
    assert!("morse".parse::<Encoding>().unwrap_err().to_string().contains("\"morse\""));
}

#[test]
fn binary_data_is_refused_after_its_head() {
    let noise: Vec<u8> =
        (1..1u32 << 20).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let mut source = &noise[..];
    assert!(Reader::new().read("f", &mut source).unwrap_err().to_string().contains("binary"));
    assert!(source.len() >= noise.len() - 8192);
    assert!(Reader::new().read("f", io::repeat(0)).unwrap_err().to_string().contains("binary"));
    assert!(read(b"PK\x03\x04abc").unwrap_err().to_string().contains("xlsx"));
    assert_eq!(read(b"from,to\ncold\0,warm\nhead,tail\n").unwrap_err().line(), Some(2));
    let late = [b"word\n".repeat(3000), vec![0]].concat();
    assert_eq!(read(&late).unwrap_err().line(), Some(3001));
}

#[test]
fn the_limit_is_exact_for_streams_and_files() {
    let reader = Reader::new().max_bytes(10_000);
    assert!(reader.read("f", io::repeat(b'a').take(10_000)).is_ok());
    let endless = reader.read("f", io::repeat(b'a')).unwrap_err();
    assert_eq!(endless.to_string(), "f: is larger than the limit of 10000 bytes");

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "a".repeat(10_001)).unwrap();
    assert!(reader.open(&file).unwrap_err().to_string().contains("limit"));
    assert_eq!(Reader::new().open(&file).unwrap().as_str().len(), 10_001);
}

#[test]
fn a_missing_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let error = Reader::new().open(folder.path().join("absent.txt")).unwrap_err();
    assert_eq!(error.io_kind(), Some(io::ErrorKind::NotFound));
    assert!(error.to_string().contains("absent.txt"));
}

#[test]
fn lines_keep_their_numbers_and_spaces() {
    assert!(Text::from(" a\r\n\r\rb\nc").lines().eq([
        (1, " a"),
        (2, ""),
        (3, ""),
        (4, "b"),
        (5, "c")
    ]));
    assert_eq!(Text::from("").lines().count(), 0);
}

#[test]
fn every_spelling_of_a_list_gives_the_same_values() {
    for file in [
        "0201\n0101\n",
        "0201, 0101,",
        "\u{a0}0201 \t0101\u{1a}",
        "sep=;\n\"0201\";\"0101\"\n;;\n\"\",\"\"",
        "# codes\n0201 # first\n\n// more\n\u{feff}0101 // second",
        "[\n  \"0201\",\n  '0101'\n]",
        "=\"0201\"|“0101”",
        "\"0201,0101\"",
    ] {
        let text = Text::from(file);
        let values: Vec<_> = text.records().flat_map(|record| record.values()).collect();
        assert_eq!(values, ["0201", "0101"], "{file:?}");
    }
}

#[test]
fn cells_keep_their_columns() {
    for line in ["\ta b\t1,5", " ; a b ; 1,5", ",\"a b\",\"1,5\"", "\"\"  \"a b\" \"1,5\""] {
        assert_eq!(Text::from(line).records().next().unwrap().cells(), ["", "a b", "1,5"]);
    }
}

#[test]
fn tables_report_what_they_skip() {
    let text = Text::from("My codes\n#123\ncode\n1\nlater\n# end");
    let table = text.table(|record| record.text().contains(char::is_alphabetic));
    assert!(table.headings().iter().map(|record| record.line()).eq([1, 3]));
    assert!(table.rows().iter().map(|record| record.text()).eq(["1", "later"]));
    assert_eq!(table.notes()[2], "line 2: skipped the comment \"#123\" and 1 more");
    assert!(table.rows()[0].error(&"x".repeat(9999), "too long").to_string().len() < 100);
}

#[test]
fn a_table_has_one_separator_and_its_cells_may_span_lines() {
    let text = Text::from("name,size\na;b|c,1\n\"x,\n\n\"\"y\"\"\", 2\n\"z\",3\n");
    let table = text.table(|record| record.line() == 1);
    let rows: Vec<_> = table.rows().iter().map(|row| (row.line(), row.cells())).collect();
    assert_eq!(
        rows,
        [(2, vec!["a;b|c", "1"]), (3, vec!["x,\n\n\"\"y\"\"", "2"]), (6, vec!["z", "3"])]
    );
    assert_eq!(text.rows(b',').skip(1).collect::<Result<Vec<_>, _>>().unwrap(), rows);
    assert_eq!(table.notes()[1], "line 3: a quoted cell spans lines");
}

#[test]
fn a_name_cannot_command_a_terminal() {
    let error = Reader::new().open("absent\x1b]0;title\x07\u{9b}").unwrap_err();
    assert!(error.to_string().starts_with("absent?]0;title??: "));
}
