//! Reading Moving AI maps and ASCII mazes.

use space_grid::{Cell, Error, Map, MazeOptions, Movement, Terrain, solve_maze};

fn parse(text: &str) -> Result<Map, Error> {
    Map::parse(&text.into(), Movement::FourWay)
}

fn parse_with(text: &str, options: MazeOptions) -> Result<Map, Error> {
    Map::parse_with(&text.into(), Movement::FourWay, &options)
}

fn walls(symbols: &str) -> MazeOptions {
    MazeOptions::new().walls(symbols)
}

fn rows(map: &Map) -> Vec<Vec<Terrain>> {
    let grid = map.grid();
    let row = |y| (0..grid.width() as u16).map(|x| grid.get(Cell::new(x, y)).unwrap()).collect();
    (0..grid.height() as u16).map(row).collect()
}

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nTSW.\n";

#[test]
fn every_moving_ai_symbol() {
    use Terrain::{Swamp, Wall, Water};
    let (map, open) = (parse(MAP).unwrap(), Terrain::OPEN);
    assert_eq!(rows(&map), [[open, open, Wall, Wall], [Wall, Swamp, Water, open]]);
    assert_eq!((map.start(), map.target(), map.notes()), (None, None, &[][..]));
}

#[test]
fn every_maze_symbol() {
    use Terrain::{Ground, Wall};
    let (map, open) = (parse("#S 7\n0.E#").unwrap(), Terrain::OPEN);
    assert_eq!(rows(&map), [[Wall, open, open, Ground(7)], [Ground(0), open, open, Wall]]);
    assert_eq!(map.ends(None, None).unwrap(), (Cell::new(1, 0), Cell::new(2, 1)));
    assert_eq!(map.ends(Some(Cell::new(3, 0)), None).unwrap().0, Cell::new(3, 0));
}

#[test]
fn untidy_files_read_like_clean_ones() {
    for clean in [MAP, "S.#\n.3G\n"] {
        for untidy in [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "  \n"),
            clean.replacen('\n', "\t\n", 1),
            clean.trim_end().into(),
            clean.to_lowercase(),
            format!("\u{feff}\n\n{clean}\n \n\n"),
            format!("```text\n{clean}```\n"),
            format!("    {}", clean.replace('\n', "\n    ")),
        ] {
            assert_eq!(rows(&parse(&untidy).unwrap()), rows(&parse(clean).unwrap()), "{untidy:?}");
        }
    }
    let reordered = parse("My map\nwidth 4\nheight 2\nmap\n.G@O\nTSW.").unwrap();
    assert_eq!((rows(&reordered), reordered.notes().len()), (rows(&parse(MAP).unwrap()), 1));
}

#[test]
fn spaces_at_the_edge_are_floor_in_a_maze_without_dots() {
    for maze in ["S \n# \nG ", " S\n #\n G", "   \nS#G", "S#G\n   \n"] {
        let path = solve_maze(maze, Movement::FourWay).unwrap();
        assert_eq!(path.map(|path| path.cost()), Some(4.0), "{maze:?}");
    }
}

#[test]
fn size_lines_and_separators_are_not_cells() {
    for clean in ["S.#.\n.3.G", "3113\n2447", "S# G\n    "] {
        let separated = |separator: &str| {
            let row = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(separator);
            clean.replace(' ', ".").lines().map(row).collect::<Vec<_>>().join("\n")
        };
        let bodies = [" ", "  ", ",", ", ", "\t", ";"].map(separated);
        for body in bodies.iter().map(String::as_str).chain([clean]) {
            for size in ["", "2 4\n", "4 2\n", "\n 2,4 \r\n\n", "4x2\n", "2\t4\n"] {
                let text = format!("{size}{body}\n");
                assert_eq!(rows(&parse(&text).unwrap()), rows(&parse(clean).unwrap()), "{text:?}");
            }
        }
    }
    for (text, height) in
        [("3 3\nS#G\n.#.\n.#.", 3), ("2\nS.\n.G", 2), ("1\n1", 2), ("3 3\n1 1", 2)]
    {
        assert_eq!(parse(text).unwrap().grid().height(), height, "{text:?}");
    }
    let as_row = MazeOptions::new().no_size_line();
    let map = Map::parse_with(&"2 2\n1 1\n1 1".into(), Movement::FourWay, &as_row).unwrap();
    assert_eq!((map.grid().width(), map.grid().height()), (2, 3));
}

#[test]
fn matrices_are_read_as_programs_save_them() {
    for text in [
        "sep=,\n0,1,0\n0,0,2",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"2\"",
        "0.0;1.0;0.0;\n\n0.0;0.0;2.0;\n;;;",
        "0.00e+00 1.00e+00 0.00e+00\n0.00e+00 0.00e+00 2.00e+00",
        "0,0;1,0;0,0\n0,0;0,0;2,0",
        "010\n002",
        "[[0,1,0],[0,0,2]]",
        "[\n  [\n    0,\n    1,\n    0\n  ],\n  [false, \"0\", 2]\n]\n",
        "[0, 1, 0]\n[0, 0, 2]",
        "[[0. 1. 0.]\n [0. 0. 2.]]",
        "grid = np.array([(0, True, 0),\n                 (0, '0', 2),])",
    ] {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains("`walls`") && error.contains("`costs`"), "{text:?}: {error}");
        let map = parse_with(text, MazeOptions::new().costs()).unwrap();
        assert_eq!(
            rows(&map),
            [[0, 1, 0], [0, 0, 2]].map(|row| row.map(Terrain::Ground)),
            "{text:?}"
        );
    }
}

#[test]
fn a_stray_word_in_a_matrix_is_named() {
    let options = MazeOptions::new().walls("1");
    for (text, word) in [
        ("0,1,0\n0,N/A,0\n0,0,0", "\"N/A\""),
        ("1-,1,0\n1-,0,0", "\"1-\""),
        ("a;b;cost\n0;1;0\n0;0;0", "\"cost\""),
    ] {
        let error = Map::parse_with(&text.into(), Movement::FourWay, &options).unwrap_err();
        assert!(error.to_string().contains(word), "{error}");
    }
}

#[test]
fn options_name_the_walls_and_the_marks() {
    let usual = parse("S#G\n...").unwrap();
    for (text, options) in [
        ("A#B\n...", MazeOptions::new().marks('A', 'B')),
        ("S|G\n#7?", walls("|-")),
        ("2,1,3\n0,0,0", walls("1").marks('2', '3')),
        ("P%.\n   ", walls("%").marks('P', '.')),
        ("S G\n...", walls(" ")),
        ("S # G\n- - -", walls("#")),
        ("S,57,G\n-1,5,7,", walls("57,58")),
        ("S,@,G\n−1,.,.", walls("#,@")),
        ("S -1 G\n1 0 12", walls("-1")),
        ("[['S', '#', 'G'], [' ', ' ', ' ']]", MazeOptions::new()),
        ("S # G\n     ", MazeOptions::new().separators()),
        ("S # G\n. . .", MazeOptions::new().separators()),
        ("→S←\nGE.", walls("S").marks('→', '←')),
    ] {
        let map = parse_with(text, options).unwrap();
        assert_eq!((rows(&map), map.notes()), (rows(&usual), &[][..]), "{text:?}");
        assert_eq!((map.start(), map.target()), (usual.start(), usual.target()), "{text:?}");
    }
    let letters = parse_with("Sheep", walls("h")).unwrap();
    assert_eq!(
        (letters.start(), letters.target(), letters.notes().len()),
        (usual.start(), None, 1)
    );
    for (text, options, message) in [
        ("A.A", MazeOptions::new().marks('A', 'A'), "must differ"),
        ("A.B", walls("B").marks('A', 'B'), "be no walls"),
        ("P..", walls("%").marks('P', '.'), "is a second target"),
        (MAP, walls("T").marks('A', 'B'), "Moving AI map"),
        ("0,1\n0,0", walls("#"), "`costs`"),
        ("0,1,2\n0,0,0", walls("12"), "no cell is 12"),
        ("1,256\n1,1", MazeOptions::new().costs(), "256 at 1,0 is not a cost"),
    ] {
        assert!(parse_with(text, options).unwrap_err().to_string().contains(message), "{text:?}");
    }
}

#[test]
fn water_on_a_moving_ai_map_joins_only_water() {
    let text = "type octile\nheight 2\nwidth 3\nmap\nWW.\n.W.";
    let grid = Map::parse(&text.into(), Movement::EightWay).unwrap().into_grid();
    let cost = |x, y| grid.path(Cell::new(0, 0), Cell::new(x, y)).unwrap().map(|path| path.cost());
    assert_eq!([cost(1, 1), cost(0, 1), cost(2, 0)], [Some(2.0), None, None]);
}

#[test]
fn walls_go_with_costs_and_with_a_moving_ai_map() {
    use Terrain::{Ground, Wall};
    let map = parse_with("1 70 0\n0 255 1", walls("0").costs()).unwrap();
    assert_eq!(rows(&map), [[Ground(1), Ground(70), Wall], [Wall, Ground(255), Ground(1)]]);
    let warehouse = parse_with("type octile\nheight 1\nwidth 4\nmap\nE@S.", walls("@")).unwrap();
    assert_eq!((rows(&warehouse), warehouse.start()), (rows(&parse(".#..").unwrap()), None));
}

#[test]
fn a_maze_with_two_readings_is_refused() {
    for (maze, option) in [
        ("S # #\n#   G", "`separators`"),
        ("S # #\n#   G", "`no_separators`"),
        ("# # # #\n# S . #\n# G #", "`no_separators`"),
        (" S # #\n #   G", "`separators`"),
        ("S,,..\n..,.G", "`no_separators`"),
        ("0,1,2,3\n1,1,1,1", "numbers the columns"),
        ("S 0 1\n0 0 G", "`walls`"),
        ("12,57\n12,12", "`costs`"),
        ("-1,-1\n-1,3", "`walls`"),
        ("2 2\n1 1\n1 1", "`no_size_line`"),
        ("4 4\nS#G\n.#.", "`no_size_line`"),
    ] {
        assert!(parse(maze).unwrap_err().to_string().contains(option), "{maze:?}");
    }
    let width = |options| parse_with("S # #\n#   G", options).unwrap().grid().width();
    assert_eq!(
        [MazeOptions::separators, MazeOptions::no_separators].map(|it| width(it(walls("#")))),
        [3, 5]
    );
    assert_eq!(parse("#####\n# S #\n# . #\n# G #\n#####").unwrap().grid().width(), 5);
}

#[cfg(feature = "image")]
#[test]
fn dark_pixels_are_walls() {
    let open = |bytes: &[u8]| {
        let file = space_grid::Reader::new().read_bytes("picture", bytes)?;
        Map::from_bytes(file, Movement::FourWay, &MazeOptions::new())
    };
    let pixels = [[0, 0, 0, 255], [0, 0, 0, 0], [0, 0, 160, 255], [255, 240, 200, 255]];
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_raw(2, 2, pixels.concat()).unwrap();
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    for file in
        [png.get_ref(), &b"P5\n# a room\n2 2\n255\n\0\xfe\xcd\xfe"[..], b"P2 2 2 15 3 15 0 12"]
    {
        assert_eq!(rows(&open(file).unwrap()), rows(&parse("#.\n#.").unwrap()));
    }
    assert!(open(b"P5 60000 60000 255 ").unwrap_err().to_string().contains("cannot be 60000 wide"));
    assert!(open(&png.get_ref()[..50]).unwrap_err().to_string().contains("as a picture"));
}

#[test]
fn errors_name_the_place() {
    let header = |height, width| format!("type octile\nheight {height}\nwidth {width}\nmap\n");
    for (text, message) in [
        ("".into(), "the map is empty"),
        ("S..\n..\n..G".into(), "line 2: row 1 is 2 wide, but the first row is 3"),
        ("S..\n\n..G".into(), "line 2: row 1 is 0 wide"),
        ("S..\n.x.".into(), "line 2: 'x' at 1,1 has no meaning"),
        ("My maze\nS.G\n...".into(), "line 1: this line is not a row"),
        (
            "2,3\n7\n900\nS..G\n....".into(),
            "lines 1 to 3 are not rows of the maze below, which is 4",
        ),
        ("S.G\n..E".into(), "line 2: 'E' at 2,1 is a second target; the first is at 2,0"),
        ("3 9\nS.#.G\n.....".into(), "line 1: \"3 9\" looks like a size, and the rest is 5 wide"),
        ("1 2 3\n4 15 6".into(), "line 2: 15 at 1,1 may be a wall"),
        ("[[1, 1],\n [1, 1]".into(), "line 2: a bracket is never closed"),
        ("[[1, 1],\n [1]]".into(), "line 2: row 1 is 1 wide"),
        ("[[1, 1]]\nstart = [1, 1]".into(), "line 2: expected only rows"),
        ("[[[1, 1]]]".into(), "flat rows"),
        ("1,2,3\n4,,6".into(), "line 2: \"\" is not a cell"),
        (",1,0\n0,1,0".into(), "line 1: \"\" is not a cell"),
        ("0.5,1\n1,1".into(), "line 1: \"0.5\" is not a cell"),
        ("..@\n...".into(), "the header `type octile` is missing"),
        (".".repeat(70_000), "cannot be 70000 wide"),
        (".\n".repeat(70_000), "line 65536: the maze has more than the limit"),
        (header(3, 2) + "..\n..\n", "line 6: the header says height 3, but the map is 2 high"),
        (header(8000, 8000), "the header says height 8000, but the map is 0 high"),
        (header(1, 2) + "..\n..\n", "line 6: the header says height 1, but the map goes on"),
        (header(2, 2) + "..\n...", "line 6: row 1 is 3 wide, but the header says width 2"),
        (header(1, 2) + ".#", "line 5: '#' at 1,0 is no Moving AI terrain"),
        (header(60_000, 60_000), "line 4: a grid cannot be 60000 wide and 60000 high"),
        (header(0, 2), "cannot be 2 wide and 0 high"),
        (header(-1, 2), "line 2: \"height -1\": expected a whole number"),
        ("type hex\n".into(), "line 1: \"type hex\": only maps of type octile"),
        ("type octile\nheight 1\nmap\n.".into(), "must give a height and a width"),
        ("type octile\nheight 1\nheight 2".into(), "line 3: \"height 2\": the header gave another"),
        ("type octile\nheight 1\nwidth 1\n.".into(), "line 4: \".\": expected `type`"),
        ("type octile\nheight 1".into(), "ends in its header"),
    ] {
        let error = parse(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error:?} lacks {message:?}");
    }
}

#[test]
fn a_missing_mark_is_an_error() {
    let solve = |maze| solve_maze(maze, Movement::FourWay);
    assert!(matches!(solve("S.."), Err(Error::Unmarked { role: "target", .. })));
    assert!(matches!(solve("..G"), Err(Error::Unmarked { role: "start", .. })));
}

#[test]
fn no_text_makes_the_reader_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "0012  ,,;\t\n\n[]()#.SG\"x-é".chars().collect();
    let mut maps = 0;
    for _ in 0..5000 {
        let text: String =
            (0..random.usize(..12)).map(|_| random.choice(&alphabet).unwrap()).collect();
        for options in [MazeOptions::new(), walls("1").costs(), walls("#").separators()] {
            maps += usize::from(parse_with(&text, options).is_ok());
        }
    }
    assert!(maps > 0);
}
