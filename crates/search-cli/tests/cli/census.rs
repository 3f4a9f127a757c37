use serde_json::json;

use crate::folder::Folder;

#[test]
fn a_locks_layers_are_the_product_of_its_wheels() {
    let mut layers = vec![1];
    for _ in 0..6 {
        let mut next = vec![0; layers.len() + 5];
        for (depth, size) in layers.iter().enumerate() {
            for (turns, digits) in [1, 2, 2, 2, 2, 1].into_iter().enumerate() {
                next[depth + turns] += size * digits;
            }
        }
        layers = next;
    }
    for threads in [1, 3] {
        let census = Folder::new().json(&format!("census lock --wheels 6 --threads {threads}"), 0);
        assert_eq!(census["layers"], json!(layers));
        assert_eq!([&census["total"], &census["depth"]], [1_000_000, 30]);
        assert_eq!(census["deepest"], json!(["555555"]));
    }
}

#[test]
fn dead_ends_shape_the_census() {
    let folder = Folder::new().with("stdin", "9\n");
    assert_eq!(
        folder.json("census lock --wheels 1 --dead 3 --dead-file -", 0)["layers"],
        json!([1, 1, 1])
    );
    assert_eq!(folder.json("census lock --dead 0000", 1)["total"], 0);
}

/// The counts are OEIS A089473 and A089484.
#[test]
fn tiles_match_the_published_counts() {
    let census = Folder::new().json("census tiles --width 3 --height 3", 0);
    assert_eq!([&census["total"], &census["depth"], &census["layers"][31]], [181_440, 31, 2]);
    let census = Folder::new().json("census tiles --width 4 --height 4 --max-depth 7", 3);
    assert_eq!(census["layers"], json!([1, 2, 4, 10, 24, 54, 107, 212]));
    assert_eq!(census["outcome"], "stopped");
    assert_eq!(
        Folder::new().json("census tiles --width 5 --height 5 --max-depth 2", 3)["total"],
        7
    );
    Folder::new().refuses("census tiles --width 6 --height 6", &["6 wide"]);
}
