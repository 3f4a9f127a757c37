//! The scoreboard as JSON.

use serde_json::{Value, json};

use super::{by_section, geomean};
use crate::{Figures, Role, Row};

/// One object: `version`, `geomean`, and a list of rows under each [section's key](crate::Section::key).
///
/// A row has `name`, `ratio` and its `contenders`. What was not measured is `null`.
pub fn json(rows: &[Row<'_>]) -> String {
    let mut board = json!({ "version": 2, "pathfinding": [], "geomean": geomean(rows) });
    for (section, rows) in by_section(rows) {
        board[section.key()] = rows.into_iter().map(row).collect();
    }
    format!("{board:#}\n")
}

fn row(row: &Row<'_>) -> Value {
    json!({
        "name": row.workload.name,
        "title": row.workload.title,
        "ratio": row.ratio(),
        "fastest": row.best(Role::Ours).map(|ours| &ours.name),
        "set_up_seconds": row.set_up,
        "units": row.units,
        "contenders": row.figures.iter().map(contender).collect::<Value>(),
    })
}

fn contender(figures: &Figures) -> Value {
    json!({
        "name": figures.name,
        "role": format!("{:?}", figures.role).to_lowercase(),
        "median_seconds": figures.median(),
        "seconds": figures.seconds,
        "expansions": figures.expanded,
        "stored": figures.stored,
        "peak_heap_bytes": figures.peak_heap,
        "longest_slice_seconds": figures.longest_slices,
    })
}
