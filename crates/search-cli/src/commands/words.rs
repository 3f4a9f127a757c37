//! `statespace words`.

use clap::Args;
use space_ladder::{Facts, Ladder, PuzzleOptions, WordList};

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
    if list.words(length).next().is_none() {
        terminal::note(format!("the list has no words of {}", counted(length, "letter")));
    }
    if let Some((wanted, moves)) = options.puzzles.zip(options.moves) {
        let recipe =
            PuzzleOptions::new(length, moves as usize).unique(options.unique).seed(options.seed);
        return puzzles(&list, recipe, wanted, context);
    }
    if !options.dot {
        let facts = list.facts(length, context.limits("diameter"))?;
        context.print(|| facts_as_json(&facts), || facts_as_text(&facts))?;
        return Ok(Status::Found);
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

fn facts_as_json(facts: &Facts) -> Object {
    Object::new()
        .field("outcome", Status::Found.name())
        .field("words", facts.words)
        .field("edges", facts.edges)
        .field("components", facts.components)
        .field("isolated", facts.isolated)
        .field("largest_component", facts.largest_component)
        .field("diameter", facts.diameter)
        .field("hardest", &facts.hardest)
}

fn facts_as_text(facts: &Facts) -> String {
    let hardest =
        facts.hardest.as_ref().map_or("none".into(), |(from, to)| format!("{from} to {to}"));
    let lines = [
        ("words", count(facts.words)),
        ("edges", count(facts.edges)),
        ("components", count(facts.components)),
        ("isolated words", count(facts.isolated)),
        ("largest component", count(facts.largest_component)),
        ("diameter", counted(facts.diameter, "move")),
        ("hardest pair", hardest),
    ];
    lines.map(|(name, value)| format!("{name:17}  {value}\n")).concat()
}

fn puzzles(
    list: &WordList,
    recipe: PuzzleOptions,
    wanted: usize,
    context: &Context,
) -> Result<Status> {
    let puzzles = list.puzzles(recipe.count(wanted), context.limits("puzzles"))?;
    let made = puzzles.ladders().len();
    let (status, reason) = match puzzles.stopped() {
        Some(reason) => {
            (Status::Stopped, Some(format!("stopped after {}: {reason}", counted(made, "puzzle"))))
        }
        None if made < wanted => (
            Status::Unreachable,
            Some(format!("the list has {}, not {}", counted(made, "such puzzle"), count(wanted))),
        ),
        None => (Status::Found, None),
    };
    let ends =
        |ladder: &Ladder| (ladder.words()[0].clone(), ladder.words()[ladder.moves()].clone());
    let object = |ladder: &Ladder| {
        let (from, to) = ends(ladder);
        Object::new().field("from", from).field("to", to).route(Some(&route(ladder.clone())))
    };
    // These lines are a file for `ladder --pairs`, in which the solution is a comment.
    let line = |ladder: &Ladder| {
        let (from, to) = ends(ladder);
        format!("{from} {to}  {}\n", terminal::paint(terminal::FAINT, format!("# {ladder}")))
    };
    let json = || {
        let outcome =
            Object::new().field("outcome", status.name()).optional("reason", reason.as_ref());
        outcome.objects("puzzles", puzzles.ladders().iter().map(object))
    };
    context.print(json, || puzzles.ladders().iter().map(line).collect())?;
    terminal::notes(reason.as_slice());
    Ok(status)
}
