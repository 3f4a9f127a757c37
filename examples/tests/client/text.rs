use statespace_text::{Encoding, Error, Reader, Record, Table, Text};

use crate::Test;

#[test]
fn reads() -> Test {
    let latin = Reader::new().encoding(Encoding::LATIN_1).read("menu", &b"caf\xe9"[..])?;
    assert_eq!((latin.name(), latin.as_str(), latin.notes().len()), ("menu", "café", 0));
    for encoding in [Encoding::UTF_8, Encoding::UTF_16_LE, Encoding::UTF_16_BE] {
        assert_eq!(encoding.to_string().parse().ok(), Some(encoding));
    }
    assert!(Reader::new().max_bytes(2).read("long", &b"abc"[..]).is_err());
    let error: Error = Reader::new().open(tempfile::tempdir()?.path().join("absent")).unwrap_err();
    assert_eq!(error.io_kind(), Some(std::io::ErrorKind::NotFound));
    Ok(())
}

#[test]
fn records() {
    let text = Text::from("x,y\n\n1,2\n".to_owned());
    assert_eq!((text.lines().nth(2), text.records().count()), (Some((3, "1,2")), 2));
    let table: Table<'_> = text.table(|record| record.text() == "x,y");
    assert_eq!((table.headings().len(), table.notes().len()), (1, 1));
    let row: Record<'_> = table.rows()[0];
    assert!(row.line() == 3 && row.cells() == ["1", "2"] && row.values().eq(["1", "2"]));
    assert_eq!((row.error("1", "odd").line(), text.error(None, "odd").line()), (Some(3), None));
    assert_eq!(row.note("odd"), text.note(3, "odd"));
}

#[test]
fn rows() -> Test {
    let text = Text::from("a,\"b,c\"\n");
    assert_eq!(text.rows(b',').next().unwrap()?, (1, vec!["a", "b,c"]));
    Ok(())
}

#[test]
fn tables() {
    let text = Text::from("from,to\nhot,dot\n");
    let table: statespace_text::Table<'_> = text.table(|record| record.line() == 1);
    assert_eq!((table.headings().len(), table.rows().len(), table.notes().len()), (1, 1, 1));
}
