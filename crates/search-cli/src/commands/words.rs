//! `statespace words`.

use clap::Args;
use serde::Serialize;
use space_ladder::{Facts, PuzzleOptions, WordList};

use super::ladder::route;
use super::word_list::WordListOptions;
use crate::context::Context;
use crate::failure::{Failure, Result, Status};
use crate::output::{json, terminal, text};
use crate::units::{count, counted};

const EXAMPLES: &str = "\
Examples:
  statespace words --length 5 --words words.txt
  statespace words --length 3 --dot | sfdp -Tsvg > words.svg
  statespace words --length 4 --puzzles 10 --moves 6 --unique --seed 7";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// Use the words of this many letters
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=space_ladder::MAX_LETTERS as i64))]
    length: u16,
    /// Print their graph for Graphviz
    #[arg(long, conflicts_with = "puzzles")]
    dot: bool,
    /// Make this many puzzles
    #[arg(long, value_name = "K", requires = "moves")]
    puzzles: Option<usize>,
    /// The moves that each puzzle's shortest ladder takes
    #[arg(long, value_name = "M", requires = "puzzles", value_parser = clap::value_parser!(u32).range(1..))]
    moves: Option<u32>,
    /// Make only puzzles that have one shortest ladder
    #[arg(long, requires = "puzzles")]
    unique: bool,
    /// The same seed gives the same puzzles
    #[arg(long, value_name = "S", requires = "puzzles", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    list: WordListOptions,
}

pub fn run(options: Options, context: &Context) -> Result<Status> {
    if options.dot {
        context.refuse_json("--dot")?;
    }
    let (list, length) = (options.list.load()?, options.length.into());
    // The work below meets the same limit, and reports it.
    if list.index(length, context.limits("indexing")).is_ok() && list.words(length).next().is_none()
    {
        terminal::note(format!("the list has no words of {}", counted(length, "letter")));
    }
    if let Some((wanted, moves)) = options.puzzles.zip(options.moves) {
        let kind =
            PuzzleOptions::new(length, moves as usize).unique(options.unique).seed(options.seed);
        return puzzles(&list, kind, wanted, context);
    }
    if !options.dot {
        return show_facts(&list.facts(length, context.limits("diameter"))?, context);
    }
    match list.dot(length, context.limits("graph")).map_err(Failure::from) {
        Ok(dot) => terminal::print(&dot).map(|()| Status::Found),
        Err(Failure::Stopped { reason, .. }) => {
            terminal::aside(text::stopped(&reason));
            Ok(Status::Stopped)
        }
        Err(bad_input) => Err(bad_input),
    }
}

#[derive(Serialize)]
struct FactsJson<'a> {
    outcome: &'static str,
    words: usize,
    edges: u64,
    components: usize,
    isolated: usize,
    largest_component: usize,
    diameter: usize,
    hardest: &'a Option<(String, String)>,
}

fn show_facts(facts: &Facts, context: &Context) -> Result<Status> {
    let Facts {
        words, edges, components, isolated, largest_component, diameter, ref hardest, ..
    } = *facts;
    let outcome = Status::Found.name();
    let json = || FactsJson {
        outcome,
        words,
        edges,
        components,
        isolated,
        largest_component,
        diameter,
        hardest,
    };
    let lines = [
        ("words", count(words)),
        ("edges", count(edges)),
        ("components", count(components)),
        ("isolated words", count(isolated)),
        ("largest component", count(largest_component)),
        ("diameter", counted(diameter, "move")),
        ("hardest pair", hardest.as_ref().map_or("none".into(), |(a, b)| format!("{a} to {b}"))),
    ];
    let text = || lines.iter().map(|(name, value)| format!("{name:17}  {value}\n")).collect();
    context.print(json, text).map(|()| Status::Found)
}

#[derive(Serialize)]
struct PuzzlesJson<'a> {
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    puzzles: Vec<PuzzleJson<'a>>,
}

#[derive(Serialize)]
struct PuzzleJson<'a> {
    from: &'a str,
    to: &'a str,
    #[serde(flatten)]
    route: json::Route<'a>,
}

fn puzzles(
    list: &WordList,
    kind: PuzzleOptions,
    wanted: usize,
    context: &Context,
) -> Result<Status> {
    let puzzles = list.puzzles(kind.count(wanted), context.limits("puzzles"))?;
    let made = puzzles.ladders().len();
    let too_few =
        || format!("the list has {}, not {}", counted(made, "such puzzle"), count(wanted));
    let stopped = |reason| format!("stopped after {}: {reason}", counted(made, "puzzle"));
    let (status, reason) = match puzzles.stopped() {
        Some(reason) => (Status::Stopped, Some(stopped(reason))),
        None if made < wanted => (Status::Unreachable, Some(too_few())),
        None => (Status::Found, None),
    };
    let ladders = puzzles.ladders().iter().map(|it| (&it.words()[0], &it.words()[it.moves()], it));
    let routes: Vec<_> = puzzles.ladders().iter().cloned().map(route).collect();
    let objects = ladders.clone().zip(&routes).map(|((from, to, _), route)| PuzzleJson {
        from,
        to,
        route: json::Route::new(Some(route)),
    });
    // These lines are a file for `ladder --pairs`, in which the solution is a comment.
    let comment = |ladder| terminal::paint(terminal::FAINT, format!("# {ladder}"));
    let lines = ladders.map(|(from, to, ladder)| format!("{from} {to}  {}\n", comment(ladder)));
    let json = || PuzzlesJson {
        outcome: status.name(),
        reason: reason.as_deref(),
        puzzles: objects.collect(),
    };
    context.print(json, || lines.collect())?;
    terminal::notes(reason.as_slice());
    Ok(status)
}
