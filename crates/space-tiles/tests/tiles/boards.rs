//! Reading boards and files of them.

use space_tiles::{Board, BoardFile, Tiles};

use crate::oracle::{SIZES, board, distances, shuffled};

#[test]
fn every_notation_gives_the_same_board() {
    let expected = Board::new(3, &[1, 2, 3, 4, 0, 6, 7, 5, 8]).unwrap();
    for text in [
        "1 2 3 4 0 6 7 5 8",
        " 1,2,3,4,_,6,7,5,8, ",
        "1 2 3/4 _ 6/7 5 8",
        "1/2/3/4/0/6/7/5/8",
        "1;2;3;4;0;6;7;5;8",
        "[[1,2,3],[4,0,6],[7,5,8]]",
        "(1, 2, 3, 4, 0, 6, 7, 5, 8)",
        r#"["1","2","3","4","_","6","7","5","8"]"#,
        "1 2 3\r\n4 0 6\r\n7 5 8\r\n",
        "01 02 03 04 00 06 07 05 08",
        "1.0 2.0 3.0 4.0 0.0 6.0 7.0 5.0 8.0",
        "1E+00 2.00E+00 3e0 4E+00 0E+00 6E+00 7E+00 5E+00 8E+00",
        "1 2 3 4 9 6 7 5 8",
        "1,2,3,4,,6,7,5,8",
        "[[1,2,3],[4,\"\",6],[7,5,8]]",
        "123406758",
        "123/4_6/758",
        "123 406 758",
    ] {
        assert_eq!(board(text), expected, "{text:?}");
    }
    assert_eq!(board("01 02 __ 03").tiles(), [1, 2, 0, 3]);
    assert_eq!(board("12/34/56/70").width(), 2);
}

#[test]
fn boards_read_back_as_they_print() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (width, height) in SIZES {
        let original = shuffled(width, height, &mut rng);
        assert_eq!(board(&original.to_string()), original);
        assert_eq!(board(&format!("{original:#}")), original);
    }
}

#[test]
fn errors_name_the_value_and_its_place() {
    for (text, width, message) in [
        ("1 2 3 4 0 6 7 3 8", None, "tile 3 is repeated, at places 3 and 8, and tile 5 is missing"),
        ("1 _ 0 3", None, "the blank is repeated, at places 2 and 3"),
        ("1 2 3 5", None, "tile 5 at place 4 is not on a board of 4 cells"),
        ("1 2 0 4", None, "tile 4 at place 4"),
        ("1 2.5 3 0", None, "\"2.5\" at place 2"),
        ("1,2,3/4,,6/7,,8", None, "row 2 has a width of 2"),
        ("1 2 x 0", None, "\"x\" at place 3"),
        ("1 2 -3 0", None, "\"-3\" at place 3"),
        ("1 2 99999999999999999999 0", None, "at place 3"),
        ("1 2 3/4 0/5 6 7", None, "row 2 has a width of 2"),
        ("1 2 3/4 5 0", Some(2), "row 1 has a width of 3"),
        ("1 2 3 4 5 0", Some(4), "row 2 has a width of 2"),
        ("1 2 3 4 5 0", None, "6 cells make no square"),
        ("1 2 3 0", Some(0), "no board is 0 wide"),
        ("1 2 3 0", Some(4), "no board is 4 wide and 1 high"),
        ("", None, "this has 0"),
        (&"1 ".repeat(36), None, "this has 36"),
    ] {
        let error = Board::parse(text, width).unwrap_err().to_string();
        assert!(error.contains(message), "{text:?}: {error}");
    }
    assert!(Board::ordered(usize::MAX, 2).is_err());
    assert!(Tiles::new(&Board::ordered(5, 5).unwrap()).is_err());
    assert!(Tiles::new(&board("123/450")).unwrap().position(&board("12/34/50")).is_err());
}

#[test]
fn no_text_makes_a_reader_panic() {
    let mut rng = fastrand::Rng::with_seed(2);
    let alphabet: Vec<char> = "00112233_ ,/[]\n\t;\".é-".chars().collect();
    let mut boards = 0;
    for _ in 0..30_000 {
        let text: String = (0..rng.usize(..12)).map(|_| *rng.choice(&alphabet).unwrap()).collect();
        let width = rng.bool().then(|| rng.usize(..4));
        boards += usize::from(Board::parse(&text, width).is_ok());
        boards += usize::from(Board::from_text(&text.as_str().into(), width).is_ok());
        boards += usize::from(BoardFile::parse(&text.into(), width).is_ok());
    }
    assert!(boards > 0);
}

#[test]
fn parity_tells_what_a_search_would() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (width, height) in [(2, 2), (3, 2), (2, 3), (4, 2), (2, 4)] {
        let goal = shuffled(width, height, &mut rng);
        let reached = distances(&goal);
        for _ in 0..200 {
            let start = shuffled(width, height, &mut rng);
            assert_eq!(start.can_reach(&goal), reached.contains_key(&start), "{start} to {goal}");
        }
    }
    let loyd = board("1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0");
    assert!(!loyd.can_reach(&loyd.sorted()));
}

fn read(text: &str) -> BoardFile {
    BoardFile::parse(&text.into(), None).unwrap()
}

#[test]
fn files_may_have_titles_columns_and_numbers() {
    let expected = [Ok(board("123406758")), Ok(board("867254301"))];
    for (text, notes) in [
        ("1 2 3 4 0 6 7 5 8\r\n\r\n8,6,7,2,5,4,3,0,1", 0),
        ("Boards of 2024\n# easy first\n123406758\n867/254/301 # hard\n", 2),
        ("id\ttiles\tmoves\n1\t1 2 3 4 0 6 7 5 8\t2\n2\t8 6 7 2 5 4 3 0 1\t31\n", 2),
        ("easy,123406758\nhard,867254301\n", 1),
        ("1,\"1,2,3,4,0,6,7,5,8\"\n2,\"8,6,7,2,5,4,3,0,1\"\n", 1),
        ("1. 1 2 3 4 0 6 7 5 8\n2. 8 6 7 2 5 4 3 0 1\n", 1),
        ("12  1 2 3 4 0 6 7 5 8\n5  8 6 7 2 5 4 3 0 1\n", 1),
        ("name,board\na; b,1 2 3 4 0 6 7 5 8\n\"c;d\",\"8 6 7\n2 5 4\n3 0 1\"\n", 3),
        ("Boards, easy first\na;1,2,3,4,0,6,7,5,8\nb;8,6,7,2,5,4,3,0,1\n", 2),
        ("[\n [[1,2,3],[4,0,6],[7,5,8]],\n [[8,6,7],[2,5,4],[3,0,1]]\n]\n", 0),
    ] {
        let file = read(text);
        assert_eq!((file.rows(), file.notes().len()), (&expected[..], notes), "{text:?}");
    }
}

#[test]
fn a_bad_line_keeps_its_place_even_if_it_is_the_first() {
    for bad in
        ["1 2 3 4 O 6 7 5 8", "1 2 3 4 0 6 7 5", "12340675O", "#DIV/0!", "#N/A,2,3,0", "123406755"]
    {
        let file = read(&format!("{bad}\n\n123406758\n"));
        assert_eq!(file.lines(), [1, 3], "{bad}");
        let error = file.rows()[0].as_ref().unwrap_err();
        assert!(error.line() == Some(1) && error.to_string().contains(bad), "{error}");
        assert!(file.rows()[1].is_ok());
    }
    let table = read("id,board\n1,1 2 3 4 x 6 7 5 8\n2,123406758\ntotal,,2\n");
    let rows: Vec<_> =
        table.rows().iter().map(|row| row.clone().map_err(|error| error.to_string())).collect();
    assert!(
        matches!(&rows[..], [Err(typo), Ok(_), Err(total)] if typo.contains("\"x\" at place 5") && total.contains("total,,2"))
    );
    for text in ["", "only a title", "1 2 3\n4 0 6\n7 5 8"] {
        assert!(BoardFile::parse(&text.into(), None).is_err(), "{text:?}");
    }
}

#[test]
fn a_file_may_hold_one_board_in_rows() {
    let one = |text: &str| Board::from_text(&text.into(), None).map(|(board, _)| board);
    for (text, expected) in [
        ("4 1 2\n5 0 3\n", "412/503"),
        ("2 3\n4 1 2\n5 0 3\n", "412/503"),
        ("3x2\n4;1;2\n5;_;3\n", "412/503"),
        ("My board\n+---+\n| 4 | 1 | 2 |\n| 5 | 0 | 3 |\n+---+", "412/503"),
        ("# solvable\n3 #side\n1 2 3 # top\n4 0 6\n7 5 8", "123/406/758"),
        ("3\n1 2 3 4 0 6 7 5 8", "123/406/758"),
        ("123\n406\n758", "123/406/758"),
        ("1,2,3\n4,,6\n7,5,8", "123/406/758"),
        (";1;2\n3;4;5", "012/345"),
        ("1\t2\t3\n4\t5\t\n", "123/450"),
        ("| 1 | 2 | 3 |\n| 4 |   | 5 |", "123/405"),
        ("3\n1 2 3\n4 9 6\n7 5 8", "123/406/758"),
        ("2 3\n1 0", "23/10"),
        ("2 2\n2 3\n1 0", "23/10"),
        ("[[4,1,2],[5,0,3]]", "412/503"),
    ] {
        assert_eq!(one(text), Ok(board(expected)), "{text:?}");
    }
    for (text, message) in [
        ("4\n1 2 3\n4 0 6\n7 5 8", "line 1: \"4\": is not the board's size"),
        ("3\n1 2 3\n4 0\n7 5 8", "row 2 has a width of 2"),
        ("1 2\n2 0", "tile 2 is repeated"),
        ("1,2,3\n4,5,#N/A", "line 2: \"#N/A\""),
        ("#DIV/0!,2\n1,2\n3,0", "line 1: \"#DIV/0!\""),
        ("NaN,7,8\n1,2,3\n4,5,0", "\"NaN\" at place 1"),
        ("# nothing", "no board"),
    ] {
        assert!(one(text).unwrap_err().to_string().contains(message), "{text:?}");
    }
}
