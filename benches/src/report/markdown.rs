//! The scoreboard as Markdown tables.

use super::units::{bytes, count, figure, time};
use super::{by_section, geometric_mean};
use crate::harness::measure::median;
use crate::{Figures, Role, Row, Section};

type Line = Vec<String>;

/// A heading and a table for each section. A pair of figures is ours, then the peer's.
pub fn markdown(rows: &[Row<'_>]) -> String {
    let tables = by_section(rows).map(|(section, in_section)| {
        let (header, lines): (_, fn(&Row<'_>) -> Vec<Line>) = match section {
            Section::Growth => (scaling_header("state"), scaling),
            Section::Indexing => (scaling_header("letter"), scaling),
            Section::Slices => (SLICES.to_owned(), slices),
            _ if section.is_overhead() => (comparison_header("times as long"), comparison),
            _ => (comparison_header("times faster"), comparison),
        };
        let mut lines: Vec<_> = in_section.iter().copied().flat_map(lines).collect();
        if section.has_mean() {
            lines.extend(mean(&in_section));
        }
        format!("### {}\n\n{}", heading(section), table(&header, lines))
    });
    tables.collect::<Vec<_>>().join("\n")
}

fn heading(section: Section) -> &'static str {
    match section {
        Section::Pathfinding => "Against pathfinding",
        Section::SameCode => "Real programs, with the same code",
        Section::Features => "Real programs, with features",
        Section::Packed => "Real programs, packed and lent",
        Section::Steps => "One program, step by step",
        Section::Petgraph => "Against petgraph",
        Section::Rpid => "Against rpid",
        Section::Characters => "Plans for game characters",
        Section::Hand => "Against loops written by hand",
        Section::Textbook => "Against the textbook methods",
        Section::JumpPoints => "Jump points against A*",
        Section::Transpositions => "A transposition table against none",
        Section::Landmarks => "Prepared routes against a heap by hand",
        Section::Repair => "Repairing a flow field against building it",
        Section::Growth => "Growth",
        Section::Indexing => "Indexing a word list",
        Section::Slices => "Slices of 2 ms",
        Section::Limits => "Limits that are set but not hit",
        Section::Threads => "All threads against one",
        Section::Shapes => "Other shapes against pathfinding",
    }
}

fn comparison_header(ratio: &str) -> String {
    format!("workload|ours / peer|median time|expansions|peak heap|set-up|{ratio}")
}

/// A line for each of our contenders with each peer; with features, for the fastest of each side.
fn comparison(row: &Row<'_>) -> Vec<Line> {
    let side = |is_peer: bool| {
        let members = row.figures.iter().filter(|figures| (figures.role == Role::Peer) == is_peer);
        let is_shown = |figures: &&Figures| {
            row.workload.section != Section::Features
                || row.best(figures.role).is_some_and(|best| best.name == figures.name)
        };
        let members: Vec<_> = members.filter(is_shown).map(Some).collect();
        if members.is_empty() { vec![None] } else { members }
    };
    let mut lines = Vec::new();
    for ours in side(false) {
        for peer in side(true) {
            let pair = |cell: fn(&Figures) -> Option<String>| {
                [ours, peer].map(|figures| or_dash(figures.and_then(cell))).join(" / ")
            };
            let once = |cell: String| if lines.is_empty() { cell } else { String::new() };
            lines.push(vec![
                once(row.workload.title.clone()),
                pair(|figures| Some(figures.name.trim_start_matches("pathfinding ").to_owned())),
                pair(|figures| Some(time(figures.median()))),
                pair(|figures| figures.expanded.map(count)),
                pair(|figures| figures.peak_heap.map(bytes)),
                once(time(row.set_up)),
                or_dash(ours.zip(peer).map(|(ours, peer)| figure(row.ratio_of(ours, peer)))),
            ]);
        }
    }
    lines
}

/// The means of the ratios, and of our share of the heap, between the fastest of each side.
fn mean(rows: &[&Row<'_>]) -> Option<Line> {
    let mean = geometric_mean(rows.iter().filter_map(|row| row.ratio()))?;
    let heap = |row: &Row<'_>, role| row.best(role)?.peak_heap.filter(|&bytes| bytes > 0);
    let share =
        |row: &&Row<'_>| Some(heap(row, Role::Ours)? as f64 / heap(row, Role::Peer)? as f64);
    let mut line = vec![String::new(); 6];
    line[0] = format!("**geometric mean of these {} rows**", rows.len());
    line[4] = or_dash(
        geometric_mean(rows.iter().filter_map(share)).map(|it| format!("**{}**", figure(it))),
    );
    line.push(format!("**{}**", figure(mean)));
    Some(line)
}

fn scaling_header(unit: &str) -> String {
    format!("workload|contender|median time|peak heap|time per {unit}|bytes per {unit}")
}

fn scaling(row: &Row<'_>) -> Vec<Line> {
    let each = |total: f64| row.units.map(|units| total / units as f64);
    let line = |figures: &Figures| {
        vec![
            row.workload.title.clone(),
            figures.name.clone(),
            time(figures.median()),
            or_dash(figures.peak_heap.map(bytes)),
            or_dash(each(figures.median()).map(time)),
            or_dash(figures.peak_heap.and_then(|heap| each(heap as f64)).map(figure)),
        ]
    };
    row.figures.iter().map(line).collect()
}

const SLICES: &str = "workload|states stored|expansions|time, paused / whole|\
                      longest slice, median run|longest slice, worst run";

fn slices(row: &Row<'_>) -> Vec<Line> {
    let line = |paused: &Figures| {
        let whole = or_dash(row.best(Role::Peer).map(|whole| time(whole.median())));
        vec![
            row.workload.title.clone(),
            or_dash(paused.stored.map(|stored| count(stored as u64))),
            or_dash(paused.expanded.map(count)),
            format!("{} / {whole}", time(paused.median())),
            time(median(&paused.longest_slices)),
            time(paused.longest_slices.iter().copied().fold(0.0, f64::max)),
        ]
    };
    row.best(Role::Ours).map(line).into_iter().collect()
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "–".to_owned())
}

fn table(header: &str, mut lines: Vec<Line>) -> String {
    lines.iter_mut().flatten().for_each(|cell| *cell = cell.replace('|', "\\|"));
    lines.insert(0, header.split('|').map(str::to_owned).collect());
    search_bench::harness::layout::markdown(lines)
}
