use space_lock::{Error, Lock};

fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

fn dead_ends(mut lock: Lock, file: &str) -> Result<Vec<String>, Error> {
    lock.read_dead_ends(&file.into())?;
    let codes = (0..).map_while(|number| lock.nth_code(number));
    Ok(codes.filter(|&code| lock.is_dead_end(code)).map(|code| lock.spell(code)).collect())
}

#[test]
fn bad_locks_are_refused() {
    assert!(message(Lock::decimal(0)).contains("1 to 18 wheels, not 0"));
    assert!(message(Lock::decimal(19)).contains("1 to 18 wheels, not 19"));
    assert!(message(Lock::new(65, "x")).contains("1 to 64 wheels"));
    assert!(message(Lock::new(4, "")).contains("not 0"));
    assert!(message(Lock::new(4, "abca")).contains("\"a\" twice"));
    assert!(message(Lock::new(4, "ée\u{301}")).contains("twice"));
    for symbols in ["a,b", "a b", "\u{301}a", "a\n"] {
        assert!(message(Lock::new(4, symbols)).contains("cannot be a symbol"), "{symbols:?}");
    }
}

#[test]
fn bad_codes_are_named() {
    let lock = Lock::classic();
    assert!(message(lock.code("02020")).starts_with("\"02020\": has 5 symbols"));
    assert!(message(lock.code("02x2")).starts_with("\"02x2\": \"x\" is not among"));
    assert!(message(lock.code("")).contains("has 0 symbols"));
    assert!(message(lock.code(&"9".repeat(10_000))).len() < 200);
}

#[test]
fn a_symbol_is_what_a_reader_sees() {
    let lock = Lock::new(2, "aé🇸🇪사").unwrap();
    assert_eq!(lock.spell(lock.code("e\u{301}🇸🇪").unwrap()), "é🇸🇪");
    assert_eq!(lock.code("\u{1109}\u{1161}a").unwrap(), lock.code("사a").unwrap());
}

#[test]
fn files_as_people_have_them() {
    for file in [
        "0101\n0201",
        "\u{feff}0101\r\n\r\n 0201 \r\n0101\r\n",
        "[\"0201\", \"0101\"]",
        "[\n  \"0201\",\n  \"0101\"\n]\n",
        "Dead ends of level 2\n# checked\n0201; 0101",
        "code,why\n0201,\"bent,\n0303\n\"\n0101,\"two\n\nlines\"\n",
        "why\tcode\n\"stuck\t0201\n3\" pin\t0101",
        "why,code\n\"bent,\nneeds oil\",0201\nworn,0101",
        "who;why;code\nAda;\"bent\nand worn\";0201\nBo;old;0101",
        "why;code\nold, bent, worn;0201\na|b;0101",
        "code,why\n0201,\"bent\n0101,worn",
        "code\n=\"0201\"\n=\"0101\"",
        "note,code\ntried; failed,0201\n\"a,\tb\",\"0101\"",
        "id,Dead end,note\n1001,0201,\"one, two\"\n1002,0101,\n",
    ] {
        assert_eq!(dead_ends(Lock::classic(), file).unwrap(), ["0101", "0201"], "{file:?}");
    }
    let letters = || Lock::new(4, "cdeo").unwrap();
    assert_eq!(dead_ends(letters(), "code,deed").unwrap(), ["code", "deed"]);
    assert_eq!(dead_ends(letters(), "code,note\ndeed,x").unwrap(), ["deed"]);
}

#[test]
fn a_code_may_start_like_a_comment() {
    let keypad = || Lock::new(4, "01#/").unwrap();
    let file = "# tried on Monday\n#000\n//01 # stuck\n0#00, ####";
    assert_eq!(dead_ends(keypad(), file).unwrap().len(), 4);
    assert_eq!(dead_ends(keypad(), "code,why\n#000,bent").unwrap(), ["#000"]);
    assert!(message(dead_ends(keypad(), "0000\n#00")).contains("line 2"));
    assert_eq!(dead_ends(Lock::new(1, "01#").unwrap(), "#\n0 # 1").unwrap().len(), 3);
    assert_eq!(dead_ends(Lock::classic(), "#0101\n0201").unwrap(), ["0201"]);
    assert_eq!(dead_ends(Lock::classic(), "#,code\n1001,0201").unwrap(), ["0201"]);
    assert!(message(dead_ends(Lock::classic(), "#REF!\n0201")).contains("line 1"));
}

#[test]
fn a_bad_code_is_never_skipped() {
    for (file, expected) in [
        ("0101\n201", "line 2: \"201\": has 3 symbols"),
        ("201\n0101", "spreadsheet, write 0201"),
        ("2\n0101", "write 0002"),
        ("02O1\n0101", "line 1: \"02O1\""),
        ("0101\nnone", "line 2: \"none\""),
        ("dead,0101\n0201", "line 1: \"dead\""),
        ("cold\nwarm", "line 1: \"cold\""),
        ("note,code\nx,0101\ny", "line 3"),
    ] {
        let message = message(dead_ends(Lock::classic(), file));
        assert!(message.contains(expected), "{file:?}: {message}");
    }
    assert!(message(dead_ends(Lock::new(2, "AB").unwrap(), "ab\nAB")).contains("\"ab\""));
}
