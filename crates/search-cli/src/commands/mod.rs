//! The commands: each parses its options, calls its puzzle's crate and prints.

mod census;
mod grid;
mod ladder;
mod lock;
mod plan;
mod tiles;
mod word_list;
mod words;
mod work_dir;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::{Result, Status};
use crate::output::terminal;

#[derive(Subcommand)]
pub enum Command {
    /// Open a combination lock in the fewest turns, avoiding its dead ends
    Lock(lock::Options),
    /// Turn one word into another, a letter at a time
    Ladder(ladder::Options),
    /// Describe the ladders of a word list, or make puzzles from it
    Words(words::Options),
    /// Solve a sliding-tile puzzle, from 2×2 to 5×5
    Tiles(tiles::Options),
    /// Find the cheapest path across a map or a maze
    Grid(grid::Options),
    /// Find a plan for a task in PDDL, or check one
    Plan(plan::Options),
    /// Count a puzzle's states at each distance from its start
    Census(census::Options),
    /// Print the terms of this program and of its built-in word list
    #[command(alias = "licence")]
    License,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Lock(options) => lock::run(options, context),
            Self::Ladder(options) => ladder::run(options, context),
            Self::Words(options) => words::run(options, context),
            Self::Tiles(options) => tiles::run(options, context),
            Self::Grid(options) => grid::run(options, context),
            Self::Plan(options) => plan::run(options, context),
            Self::Census(options) => census::run(options, context),
            Self::License => {
                let (own, list) =
                    (env!("CARGO_PKG_LICENSE"), space_ladder::WordList::ENGLISH_LICENSE);
                terminal::print(&format!("statespace is licensed under {own}.\n\n{list}"))?;
                Ok(Status::Found)
            }
        }
    }
}
