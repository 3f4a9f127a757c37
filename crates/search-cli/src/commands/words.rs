//! `statespace words`.

use clap::Args;
use space_ladder::{Facts, PuzzleOptions, WordList};

use super::ladder::route;
use super::word_list::WordListOptions;
use crate::context::Context;
use crate::failure::{Failure, Result, Status};
use crate::output::{json::Object, terminal, text};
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

fn show_facts(facts: &Facts, context: &Context) -> Result<Status> {
    let mut json = Object::new().field("outcome", Status::Found.name());
    let mut lines = Vec::new();
    for (key, name, number) in [
        ("words", "words", facts.words as u64),
        ("edges", "edges", facts.edges),
        ("components", "components", facts.components as u64),
        ("isolated", "isolated words", facts.isolated as u64),
        ("largest_component", "largest component", facts.largest_component as u64),
    ] {
        json = json.field(key, number);
        lines.push((name, count(number)));
    }
    let hardest = facts.hardest.as_ref().map_or("none".into(), |(a, b)| format!("{a} to {b}"));
    lines.extend([("diameter", counted(facts.diameter, "move")), ("hardest pair", hardest)]);
    let json = || json.field("diameter", facts.diameter).field("hardest", &facts.hardest);
    let text = || lines.iter().map(|(name, value)| format!("{name:17}  {value}\n")).collect();
    context.print(json, text).map(|()| Status::Found)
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
    let objects = ladders.clone().map(|(from, to, ladder)| {
        Object::new().field("from", from).field("to", to).route(Some(&route(ladder.clone())))
    });
    // These lines are a file for `ladder --pairs`, in which the solution is a comment.
    let comment = |ladder| terminal::paint(terminal::FAINT, format!("# {ladder}"));
    let lines = ladders.map(|(from, to, ladder)| format!("{from} {to}  {}\n", comment(ladder)));
    let json = Object::new().field("outcome", status.name()).optional("reason", reason.as_ref());
    context.print(|| json.field("puzzles", objects.collect::<Vec<_>>()), || lines.collect())?;
    terminal::notes(reason.as_slice());
    Ok(status)
}
