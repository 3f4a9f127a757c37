//! Reading scenario files.

use space_grid::{Cell, Error, Map, Movement, Scenario};

fn parse(text: &str) -> Result<Scenario, Error> {
    let map = Map::parse(&"....\n...#\n....".into(), Movement::EightWay).unwrap();
    Scenario::parse(&text.into(), map.grid())
}

#[test]
fn every_spelling_gives_the_same_row() {
    for text in [
        "version 1\n7\ta.map\t4\t3\t0\t1\t1\t2\t1.41\n",
        "version 1.0\r\n7 a.map 4 3 0 1 1 2 1.41\r\n\r\n",
        "7 my own.map 4 3 0 1 1 2 1,41",
        "7\ta.map\t4 3\t0 1\t1 2\t1.41",
        "Version 1;;\nbucket;map;w;h;x1;y1;x2;y2;cost\n7;a.map;4;3;0;1;1;2;1,41;;",
        "# mine\n7,\"a, b.map\",4,3,0.0,1.0,1,2,1.41",
    ] {
        let scenario = parse(text).unwrap();
        let [Ok(row)] = scenario.rows() else { panic!("{text:?} gave {scenario:?}") };
        let read = (row.bucket(), row.start(), row.target(), row.cost());
        assert_eq!(read, (7, Cell::new(0, 1), Cell::new(1, 2), 1.41), "{text:?}");
    }
}

#[test]
fn a_cost_matches_only_within_the_file_s_rounding() {
    for (published, right, wrong) in [
        ("244.95", 244.9533, 244.9560),
        ("132.40", 132.3970, 132.3940),
        ("62.1543", 62.154_329, 62.1550),
        ("3.41421356", 3.414_213_562, 3.4143),
        ("0", 0.0, 1.0),
    ] {
        let row =
            parse(&format!("0 a.map 4 3 0 0 1 1 {published}")).unwrap().rows()[0].clone().unwrap();
        assert!(row.matches(right) && !row.matches(wrong) && !row.matches(f64::NAN), "{published}");
    }
}

#[test]
fn rows_for_other_maps_are_errors() {
    let rows = ["a.map 4 3", "maps/b.map 4 3", "c.map 8 6", "b.map 4 3"];
    let rows = rows.map(|map| format!("0 {map} 0 0 1 0 1")).join("\n");
    let good = |scenario: Scenario| scenario.rows().iter().map(Result::is_ok).collect::<Vec<_>>();
    assert_eq!(good(parse(&rows).unwrap()), [true, false, false, false]);
    for (file, width, expected) in
        [("levels/b.map", 4, [false, true, false, true]), ("c.map", 8, [false, false, true, false])]
    {
        let mut grid =
            Map::parse(&"....\n".repeat(3).into(), Movement::EightWay).unwrap().into_grid();
        let scenario = Scenario::parse_for_map(&rows.as_str().into(), file, &mut grid).unwrap();
        assert!(scenario.rows()[0].clone().unwrap_err().to_string().contains("another map"));
        assert_eq!((good(scenario), grid.width()), (expected.to_vec(), width));
    }
}

#[test]
fn a_bad_row_keeps_its_place() {
    let scenario = parse("0 a.map 4 3 3 1 1 0 1\n0 a.map 4 3 0 0 1 0 1\noops").unwrap();
    let [Err(wall), Ok(good), Err(stray)] = scenario.rows() else { panic!("{scenario:?}") };
    assert_eq!((wall.line(), good.line(), stray.line()), (Some(1), 2, Some(3)));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (row, message) in [
        ("0 a.map 4 3 0 0 1 1", "expected 9 columns"),
        ("0 a.map 4 3 0 0 1 1 1.41 5", "expected 9 columns"),
        ("0,a.map,4,3,0,0,1,1,1,41", "expected 9 columns"),
        ("0 a.map 3 4 0 0 1 1 1.41", "for a map 3 wide and 4 high, but this one is 4 wide"),
        ("0 a.map 4 3 3 1 1 1 2", "the start 3,1 is on a wall"),
        ("0 a.map 4 3 0 0 1 3 2", "the target 1,3 is outside the map"),
        ("0 a.map 4 3 0 0 70000 1 2", "\"70000\": the goal x is outside the map"),
        ("0 a.map 4 3 0 -1 1 1 2", "\"-1\": the start y is not a whole number"),
        ("O a.map 4 3 0 0 1 1 2", "\"O\": the bucket is not a whole number"),
        ("0 a.map 4 3 0 0 1 1 NaN", "\"NaN\": the cost must be a number"),
        ("version 2", "\"2\": only version 1"),
    ] {
        let error = parse(&format!("version 1\n{row}")).unwrap_err().to_string();
        assert!(error.starts_with("line 2: ") && error.contains(message), "{error}");
    }
    assert!(parse("version 1\n").unwrap_err().to_string().contains("no row"));
    let too_many = parse(&"0\n".repeat(Scenario::MAX_ROWS + 2)).unwrap_err();
    assert!(too_many.to_string().contains("more than the limit"));
}

#[test]
fn the_map_is_scaled_to_the_size_that_the_rows_give() {
    let scale = |text: &str| {
        let mut grid = Map::parse(&"..#.\n....".into(), Movement::FourWay).unwrap().into_grid();
        (Scenario::parse_and_scale(&text.into(), &mut grid), grid)
    };
    // Doubled, the wall covers 4,0 to 5,1. Halved, it is 1,0.
    for (text, cost) in [("0 a.map 8 4 3 0 6 0 7", 7.0), ("0 a.map 2 2 0 0 1 1 2", 2.0)] {
        let (scenario, grid) = scale(text);
        let scenario = scenario.unwrap();
        let row = scenario.rows()[0].clone().unwrap();
        assert_eq!(grid.path(row.start(), row.target()).unwrap().unwrap().cost(), cost);
        assert!(scenario.notes()[0].contains("scaled from 4×2 to"));
    }
    let (mistyped, grid) = scale("0 a.map 8 4 0 0 1 0 1\n0 a.map 4 2 0 0 1 0 1");
    assert!(matches!(mistyped.unwrap().rows(), [Err(_), Ok(_)]) && grid.width() == 4);
    for (text, message) in [
        ("0 a.map 2 4 0 0 1 0 1", "for a map 2 wide and 4 high"),
        ("0 a.map 8 4 4 0 1 0 1", "the start 4,0 is on a wall"),
        ("0 a.map 60000 60000 0 0 1 0 1", "cannot be 60000 wide"),
    ] {
        let (scenario, grid) = scale(text);
        assert!(scenario.unwrap_err().to_string().contains(message) && grid.width() == 4, "{text}");
    }
}
