use serde_json::json;

use crate::folder::{ENGINES, Folder, column, data, strings};

const MAP: &str = "type octile\nheight 3\nwidth 3\nmap\n...\n...\n.@.\n";

#[test]
fn a_maze_is_solved_by_every_engine() {
    let folder = Folder::new().with("stdin", "S#G\n...\n");
    for engine in ENGINES {
        let answer = folder.json(&format!("grid - --four-way --engine {engine}"), 0);
        assert_eq!(answer["states"], json!(["0,0", "0,1", "1,1", "2,1", "2,0"]));
        assert_eq!(answer["optimal"], true);
    }
    assert_eq!(Folder::new().with("stdin", "S#G").json("grid -", 1)["outcome"], "unreachable");
}

#[test]
fn fewest_moves_are_not_passed_off_as_cheapest() {
    let folder = Folder::new().with("hill.txt", "S9G\n...\n");
    assert_eq!(folder.json("grid hill.txt --four-way", 0)["cost"], 4);
    let fewest = folder.json("grid hill.txt --four-way --engine bfs", 0);
    assert_eq!([&fewest["cost"], &fewest["optimal"]], [&json!(10), &json!(false)]);
    assert!(folder.run("grid hill.txt --four-way --engine bfs", 0).err.contains("fewest moves"));
    let compared = folder.json("grid hill.txt --four-way --compare", 0);
    assert_eq!(column(compared["engines"].as_array().unwrap(), "cost"), json!([4, 4, 4, 4]));
}

#[test]
fn the_picture_has_a_panel_for_each_engine() {
    let folder = Folder::new().with("maze.txt", "S#G\n...\n");
    folder.run("grid maze.txt --four-way --compare --svg all.svg", 0);
    let svg = std::fs::read_to_string(folder.path("all.svg")).unwrap();
    assert!(ENGINES.iter().all(|engine| svg.contains(&format!(">{engine}<"))));
    assert!(folder.run("grid maze.txt --svg -", 0).out.trim_end().ends_with("</svg>"));
    assert!(folder.run("grid maze.txt --svg absent/a.svg", 2).err.contains("absent/a.svg"));
    folder.refuses("grid maze.txt --svg - --json", &["--json"]);
    folder.refuses("grid maze.txt --svg ./maze.txt", &["overwrite"]);
}

#[test]
fn the_picture_never_replaces_the_map_under_another_name() {
    let folder = Folder::new().with("maze.txt", "S.G").with("stdin", "S.G").with("copy", "S.G");
    std::fs::hard_link(folder.path("maze.txt"), folder.path("link")).unwrap();
    folder.refuses("grid maze.txt --svg link", &["overwrite"]);
    folder.refuses("grid - --svg stdin", &["overwrite"]);
    folder.run("grid maze.txt --svg copy", 0);
    assert_eq!(std::fs::read_to_string(folder.path("maze.txt")).unwrap(), "S.G");
}

#[test]
fn jump_points_run_where_they_apply() {
    let folder = Folder::new().with("maze.txt", "S....\n####.\nG....").with("hill.txt", "S9G");
    let [jps, astar] =
        ["--engine jps", ""].map(|flag| folder.json(&format!("grid maze.txt {flag}"), 0));
    assert_eq!([&jps["engine"], &astar["engine"]], ["jps", "astar"]);
    assert!(
        ["states", "actions", "cost", "optimal"].iter().all(|&field| jps[field] == astar[field])
    );
    assert_eq!(jps["stats"]["expanded"], 3);
    assert!(folder.run("grid maze.txt --compare --svg -", 0).out.contains(">jps<"));
    let stopped = folder.json("grid maze.txt --engine jps --max-states 2", 3);
    assert_eq!(strings(&stopped["partial"]["states"])[0], "0,0");
    for line in ["hill.txt", "maze.txt --four-way"] {
        assert!(folder.run(&format!("grid {line} --engine jps"), 0).err.contains("astar is used"));
        assert!(!folder.run(&format!("grid {line} --compare"), 0).out.contains("jps"));
    }
    let large = Folder::new().with("stdin", (".".repeat(200) + "\n").repeat(200));
    let ran = large.run("grid - --from 0,0 --to 1,1 --engine jps --max-memory 500K", 0);
    assert!(ran.err.contains("more memory") && ran.out.contains("astar:"));
    folder.refuses("lock 0011 --engine jps", &["grids only"]);
}

#[test]
fn corner_rules_are_chosen_by_a_flag() {
    let folder = Folder::new().with("one.txt", "S#\n.G").with("two.txt", "S#\n#G");
    for engine in ["astar", "jps"] {
        let moves = |file, rule, status| {
            folder.json(&format!("grid {file} --corners {rule} --engine {engine}"), status)["moves"]
                .as_u64()
        };
        assert_eq!([moves("one.txt", "avoid", 0), moves("one.txt", "cut", 0)], [Some(2), Some(1)]);
        assert_eq!(
            [moves("two.txt", "cut", 1), moves("two.txt", "pass-between", 0)],
            [None, Some(1)]
        );
    }
    folder.refuses("grid one.txt --corners cut --four-way", &["--four-way"]);
}

#[test]
fn waypoints_are_printed_and_drawn() {
    let folder =
        Folder::new().with("maze.txt", "S....\n.....\n.....\n....G").with("shut.txt", "S#G");
    assert_eq!(folder.json("grid maze.txt --smooth", 0)["waypoints"], json!(["0,0", "4,3"]));
    assert_eq!(folder.json("grid shut.txt --smooth", 1)["waypoints"], json!([]));
    assert!(
        folder
            .run("grid maze.txt --smooth", 0)
            .out
            .starts_with("0,0\n4,3  5\n2 waypoints, length 5\n")
    );
    assert!(folder.run("grid maze.txt --smooth --svg -", 0).out.contains(r#"d="M0,0 4,3""#));
    assert!(!folder.run("grid maze.txt --svg -", 0).out.contains("waypoints"));
}

#[test]
fn a_path_longer_than_one_piece_of_output_is_printed_whole() {
    let rows = ["..", "#.", "..", ".#"].repeat(4000).join("\n");
    let (folder, line) = (Folder::new().with("stdin", rows), "grid - --from 0,0 --to 0,15999");
    let answer = folder.json(line, 0);
    let states = strings(&answer["states"]);
    assert_eq!(
        (states.len(), states[23_999], strings(&answer["actions"]).len()),
        (24_000, "0,15999", 23_999)
    );
    let out = folder.run(line, 0).out;
    let runs = out.lines().skip(1).take_while(|line| !line.is_empty());
    let moves = runs.map(|line| line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap());
    assert_eq!(moves.sum::<usize>(), 23_999);
}

#[test]
fn other_conventions_are_read_or_their_flag_is_named() {
    let folder = Folder::new()
        .with("matrix.csv", "0,1,0\n0,0,0\n")
        .with("spaced.txt", "S # #\n#   G\n")
        .with("stdin", b"P5 3 2 255 \xff\0\xff\xff\xff\xff")
        .with("sized.txt", "2 2\n1 1\n1 1\n")
        .with("letters.txt", "X#Y\n   \n")
        .with("dashes.txt", "P-.\n   \n");
    let matrix = "grid matrix.csv --four-way --from 0,0 --to 2,0";
    folder.refuses(matrix, &["--walls", "--costs"]);
    assert_eq!(folder.json(&format!("{matrix} --costs"), 0)["cost"], 0);
    assert_eq!(folder.json(&format!("{matrix} --walls 1"), 0)["cost"], 4);
    folder.refuses("grid spaced.txt", &["--separators", "--no-separators"]);
    folder.run("grid spaced.txt --separators --four-way", 1);
    assert_eq!(folder.json("grid spaced.txt --no-separators --four-way", 0)["cost"], 5);
    assert_eq!(folder.json("grid - --from 0,0 --to 2,0", 0)["cost"], 4);
    folder.refuses("grid sized.txt --from 0,0 --to 1,1", &["--no-size-line"]);
    folder.run("grid sized.txt --from 0,0 --to 1,2 --no-size-line", 0);
    folder.refuses("grid letters.txt", &["'X'", "--marks", "--walls"]);
    assert_eq!(folder.json("grid letters.txt --marks XY", 0)["cost"], 4);
    folder.refuses("grid dashes.txt --walls -", &["--marks"]);
    assert_eq!(folder.json("grid dashes.txt --walls - --marks P.", 0)["cost"], 4);
    folder.refuses("grid letters.txt --marks XYZ", &["two characters"]);
}

#[test]
fn a_scenario_for_another_size_scales_the_map_and_runs_by_jump_points() {
    let folder = Folder::new().with("a.map", MAP).with("a.scen", "0 a.map 6 6 1 4 4 4 5\n");
    let answer = folder.json("grid a.map --scen a.scen", 0);
    assert_eq!([&answer["matches"], &answer["engine"]], [&json!(true), &json!("jps")]);
    let ran = folder.run("grid a.map --scen a.scen --smooth", 0);
    assert!(ran.err.contains("scaled from 3×3 to 6×6") && ran.out.contains(": 1,4 1,3 4,3 4,4"));
}

#[test]
fn scenario_rows_are_checked() {
    let rows =
        "version 1\n0 a.map 3 3 0 0 1 1 1.41421\n0 a.map 3 3 0 0 2 0 7\n0 a.map 3 3 1 2 0 0 2\n";
    let folder = Folder::new().with("a.map", MAP).with("a.scen", rows);
    let answers = folder.json_lines("grid a.map --scen a.scen", 2);
    assert_eq!(column(&answers, "matches"), json!([true, false, null]));
    assert_eq!(column(&answers, "outcome"), json!(["found", "found", "error"]));
    assert!(folder.run("grid a.map --scen a.scen", 2).err.contains("1 not at the file's cost"));
}

#[test]
fn only_the_rows_for_the_given_map_are_solved() {
    let rows = "0 other.map 3 3 0 0 1 0 1\n0 maps/a.map 3 3 0 0 2 0 2\n";
    let folder = Folder::new().with("a.map", MAP).with("a.scen", rows);
    assert_eq!(column(&folder.json_lines("grid a.map --scen a.scen", 2), "cost"), json!([null, 2]));
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new()
        .with("a.map", MAP)
        .with("short.map", &MAP[..MAP.len() - 4])
        .with("ragged.txt", "S..\n..\n..G");
    folder.refuses("grid a.map --from 1,2 --to 0,0", &["1,2", "wall"]);
    folder.refuses("grid a.map --from 0,0 --to 3,0", &["3,0", "outside"]);
    folder.refuses("grid a.map --from -1,0 --to 1,0", &["-1,0"]);
    folder.refuses("grid a.map", &["--from"]);
    folder.refuses("grid short.map --from 0,0 --to 1,0", &["short.map"]);
    folder.refuses("grid ragged.txt", &["ragged.txt, line 2"]);
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn published_scenarios_match() {
    let folder = std::path::PathBuf::from(shlex::split(&data("grids")).unwrap().remove(0));
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    files.retain(|file| file.path().extension().is_some_and(|extension| extension == "scen"));
    let smallest = files.iter().min_by_key(|file| file.metadata().unwrap().len()).unwrap();
    let name = smallest.file_name().into_string().unwrap();
    let [map, scenario] =
        [name.trim_end_matches(".scen"), &name].map(|name| data(&format!("grids/{name}")));
    let answers = Folder::new().json_lines(&format!("grid {map} --scen {scenario}"), 0);
    assert!(!answers.is_empty() && answers.iter().all(|answer| answer["matches"] == true));
}
