use search_core::{Informed, Reversible};
use space_lock::{Code, Encoding, Error, FileError, Lock, Reader, Text, Turn, solve};

use crate::Test;

#[test]
fn solves() -> Test {
    let turn: Turn = solve("0009", ["8888"])?.unwrap().actions()[0];
    assert_eq!((turn.wheel(), turn.is_up(), turn.to_string().is_empty()), (3, false, false));
    let lock = Lock::new(2, "ABC")?.with_dead_ends(["BA"])?;
    assert_eq!(lock.solve("AA", "BB")?.unwrap().states(), ["AA", "AB", "BB"]);
    Ok(())
}

#[test]
fn codes_and_dead_ends() -> Test {
    let mut lock = Lock::decimal(3)?;
    assert_eq!((lock.wheels(), lock.code_count(), Lock::classic().wheels()), (3, 1000, 4));
    let code: Code = lock.code("042")?;
    assert_eq!(
        (lock.nth_code(code.number()), lock.spell(lock.start())),
        (Some(code), "000".into())
    );
    lock.add_dead_end(code);
    let text: Text = Reader::new().encoding(Encoding::UTF_8).read("dead", &b"123\n"[..])?;
    assert!(lock.read_dead_ends(&text)?.is_empty());
    assert!(lock.is_dead_end(code) && lock.is_dead_end(lock.code("123")?));

    assert!(matches!(lock.code("12"), Err(Error::BadCode { code, .. }) if code == "12"));
    assert!(matches!(Lock::decimal(0), Err(Error::Wheels { wheels: 0, .. })));
    let Err(Error::File(error)) = lock.read_dead_ends(&"111\n22\n".into()) else { panic!() };
    assert_eq!(FileError::line(&error), Some(2));
    suits_every_engine(&lock);
    Ok(())
}

/// A check at compile time.
pub fn suits_every_engine(_: &(impl Reversible + Informed)) {}
