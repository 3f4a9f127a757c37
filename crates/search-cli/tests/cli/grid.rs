use serde_json::json;

use crate::folder::{ENGINES, Folder, column, data};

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
