#![doc = include_str!("../README.md")]

mod allocator;
mod batch;
mod commands;
mod compare;
mod context;
mod engine;
mod failure;
mod input;
mod interrupt;
mod memory;
mod output;
mod report;
mod solver;
mod units;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use context::{Context, Settings};
use failure::Status;
use output::{progress, terminal};
use report::Report;

const EXAMPLES: &str = "\
Examples:
  statespace ladder cold warm
  statespace lock 0202 --dead 0201,0101,0102,1212,2002 --compare
  statespace tiles \"1 2 3 4 0 6 7 5 8\" --json
  statespace grid maze.txt --svg maze.svg
  statespace plan domain.pddl problem.pddl
  statespace words --length 4
  statespace census tiles --width 3 --height 3

Exit status: 0 found, 1 unreachable, 2 bad input, 3 stopped at a limit or by Ctrl-C.
A file named - is standard input.";

/// Solves puzzles by search: the best path, a proof that there is none, or why it stopped
#[derive(Parser)]
#[command(name = "statespace", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    settings: Settings,
}

fn main() -> ExitCode {
    let Cli { command, settings } = Cli::try_parse().unwrap_or_else(|error| {
        // The message repeats arguments, which may be the names of files.
        let arguments = std::env::args_os().map(|it| terminal::printable(it.display()));
        Cli::try_parse_from(arguments).err().unwrap_or(error).exit()
    });
    let context = Context::new(settings);
    memory::guard(&context);
    interrupt::survive_long_files();
    // A stop is shown like any other outcome; bad input stays a failure.
    let status = command.run(&context).or_else(|it| context.show(&Report::from_failure(it)?));
    let status = status.unwrap_or_else(|failure| {
        terminal::error(failure.into_message());
        Status::BadInput
    });
    progress::finish();
    ExitCode::from(status as u8)
}
