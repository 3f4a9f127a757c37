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
fn unicode_is_read_as_it_is_marked_or_named() {
    for words in ["cold\nwärm\n", "가\n사과\n사람\n", "一\n一个\n", "hit"] {
        let marked = format!("\u{feff}{words}");
        assert_eq!(read(words.as_bytes()).unwrap().as_str(), words);
        let (little, big) = (utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes));
        for bytes in [marked.as_bytes(), &little, &big] {
            assert_eq!(read(bytes).unwrap().as_str(), words);
            let misnamed = Reader::new().encoding(Encoding::LATIN_1).read("f", bytes);
            assert_eq!(misnamed.unwrap().as_str(), words);
        }
        let unmarked = &big[2..];
        assert!(read(unmarked).unwrap_err().to_string().contains("`encoding`"));
        let named = Reader::new().encoding(Encoding::UTF_16_BE).read("f", unmarked);
        assert_eq!(named.unwrap().as_str(), words);
    }
}

#[test]
fn a_code_page_is_refused_unless_it_is_named() {
    let bytes = b"kot\r\n\xb3za\r\n";
    let error = read(bytes).unwrap_err().to_string();
    assert!(error.starts_with("f, line 2: is not UTF-8") && error.contains("`encoding`"));
    let latin2: Encoding = "latin-2".parse().unwrap();
    let named = Reader::new().encoding(latin2).read("f", &bytes[..]).unwrap();
    assert_eq!((named.name(), named.as_str()), ("f", "kot\nłza\n"));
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
fn binary_data_is_refused() {
    assert!(read(b"PK\x03\x04\x14\0\x06\0").unwrap_err().to_string().contains("binary"));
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
    let expected = [(2, ["a;b|c", "1"]), (3, ["x,\n\n\"y\"", "2"]), (6, ["z", "3"])];
    assert_eq!(rows, expected.map(|(line, cells)| (line, cells.map(Into::into).to_vec())));
    assert_eq!(text.rows(b',').skip(1).collect::<Result<Vec<_>, _>>().unwrap(), rows);
    assert_eq!(table.notes()[1], "line 3: a quoted cell spans lines");
}

#[test]
fn a_hash_that_is_a_value_starts_no_comment() {
    let text = Text::from("#,name\n#\tname\n#DIV/0!,1\n#N/A\n#000\n# so!\n#wow!\n#\ta remark");
    assert!(text.records().map(|record| record.line()).eq(1..=4));
    let table = text.table_with(|value| value == "#000", |_| true);
    assert!(table.rows().iter().map(|record| record.line()).eq(3..=5));
    assert_eq!(table.rows()[0].spreadsheet_error(), Some("#DIV/0!"));
}

#[test]
fn a_name_cannot_command_a_terminal() {
    let error = Reader::new().open("absent\x1b]0;title\x07\u{9b}").unwrap_err();
    assert!(error.to_string().starts_with("absent?]0;title??: "));
}
