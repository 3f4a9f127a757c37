//! `cargo bench --bench scoreboard`: the workloads against their peers.

use std::error::Error;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use statespace_benches::{
    CountingAllocator, Settings, Size, Workload, chart, json, markdown, measure, workloads,
};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Runs the workloads against their peers, checks that the answers agree, and prints the figures.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench scoreboard --")]
struct Arguments {
    /// A section, a row, or else a part of rows' names [default: every row]
    filters: Vec<String>,
    /// List the rows and run nothing
    #[arg(long)]
    list: bool,
    /// How often each contender is timed
    #[arg(long, default_value = "5")]
    rounds: NonZero<usize>,
    /// For profilers: run only `ours`, `peer` or the named contender, once a round, uncounted
    #[arg(long, value_name = "CONTENDER")]
    only: Option<String>,
    /// Also run the other engines that apply
    #[arg(long)]
    all_engines: bool,
    /// Use the small forms of the workloads, as the tests do
    #[arg(long)]
    small: bool,
    /// Print JSON instead of Markdown
    #[arg(long)]
    json: bool,
    /// Also write a chart of the rows against pathfinding, relative to the workspace's root
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// `cargo bench` passes this and `cargo test --all-targets` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let all = workloads();
    let chosen = choose(&all, &arguments.filters)?;
    if arguments.list {
        let line = |w: &&Workload| format!("{:12} {:28} {}\n", w.section.key(), w.name, w.title);
        return print(&chosen.iter().map(line).collect::<String>());
    }
    let is_test = cfg!(debug_assertions) && !arguments.bench;
    let settings = Settings {
        size: if arguments.small || is_test { Size::Small } else { Size::Full },
        rounds: arguments.rounds.get(),
        extras: arguments.all_engines,
        only: arguments.only,
    };
    let mut rows = Vec::new();
    for (at, workload) in chosen.iter().enumerate() {
        eprintln!("[{}/{}] {}", at + 1, chosen.len(), workload.name);
        rows.push(measure(workload, &settings)?);
    }
    rows.retain(|row| !row.figures.is_empty());
    if let (Some(name), true) = (&settings.only, rows.is_empty()) {
        return Err(format!("none of these rows has a contender named `{name}`").into());
    }
    print(&if arguments.json { json(&rows) } else { markdown(&rows) })?;
    if let Some(file) = arguments.svg {
        // Cargo runs a benchmark in its package's folder.
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&file);
        std::fs::write(path, chart(&rows))
            .map_err(|cause| format!("{}: {cause}", file.display()))?;
    }
    Ok(())
}

fn choose<'a>(all: &'a [Workload], filters: &[String]) -> Result<Vec<&'a Workload>, String> {
    let names = |filter: &str, row: &Workload| row.name == filter || row.section.key() == filter;
    let matches = |filter: &str, row: &Workload| {
        let is_exact = all.iter().any(|row| names(filter, row));
        if is_exact { names(filter, row) } else { row.name.contains(filter) }
    };
    if let Some(idle) = filters.iter().find(|filter| !all.iter().any(|row| matches(filter, row))) {
        return Err(format!("no row matches `{idle}`; --list names them"));
    }
    let is_chosen = |row: &&Workload| filters.is_empty() || filters.iter().any(|f| matches(f, row));
    Ok(all.iter().filter(is_chosen).collect())
}

fn print(text: &str) -> Result<(), Box<dyn Error>> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
