//! Memory and file space that run out where no engine is counting.

use crate::folder::Folder;

/// Its one row scales a map of 2×2 cells to 8192×8192.
const SCALED: &str = "grid small.map --scen large.scen";

fn scaled() -> Folder {
    Folder::new()
        .with("small.map", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
        .with("large.scen", "version 1\n0\tsmall.map\t8192\t8192\t0\t0\t1\t0\t1\n")
}

#[test]
fn the_limit_holds_for_the_input_too() {
    let line = format!("{SCALED} --max-memory 10M");
    assert!(scaled().run(&line, 3).err.contains("the memory limit was reached"));
    let answer = scaled().json(&line, 3);
    assert_eq!(answer["outcome"], "stopped");
    assert_eq!(answer["reason"], "the memory limit was reached");
}

#[test]
fn memory_that_the_system_refuses_is_a_stop() {
    let words: String = (0..2_000_000_u32)
        .flat_map(|n| {
            [0, 5, 10, 15, 20]
                .map(|shift| b'a' + (n >> shift) as u8 % 32 % 26)
                .into_iter()
                .chain(*b"\n")
        })
        .map(char::from)
        .collect();
    let folder = scaled().with("words", words);
    for line in [SCALED, &format!("{SCALED} --engine jps"), "ladder aaaaa bbbba --words words"] {
        // The first is the default, which the system's limit lowers.
        for limit in ["", "--max-memory 100G"] {
            let ran = folder.run_under("-d 20000", &format!("{line} --threads 1 {limit}"), 3);
            assert!(format!("{ran:?}").contains("memory"), "{ran:?}");
        }
    }
}

#[test]
fn a_file_that_may_not_grow_is_an_error() {
    let ran = Folder::new().run_under("-f 1", "words --length 4 --dot > graph", 2);
    assert!(ran.err.contains("cannot write"), "{ran:?}");
}
