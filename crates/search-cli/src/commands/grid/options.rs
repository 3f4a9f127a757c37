//! The flags of `statespace grid`, and what the library calls them.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use space_grid::{Cell, Error, MazeOptions, Movement};
use statespace_text::Encoding;

use crate::failure::Failure;
use crate::output::terminal;
use crate::solver::Choice;

const EXAMPLES: &str = "\
Examples:
  statespace grid maze.txt --four-way
  statespace grid matrix.csv --walls 1 --from 0,0 --to 9,9
  statespace grid arena.map --from 1,11 --to 40,35 --engine jps --smooth
  statespace grid arena.map --from 1,11 --to 40,35 --compare --svg engines.svg
  statespace grid arena.map --scen arena.map.scen --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// A Moving AI .map file, or an ASCII maze: # for walls, S and G or E for the ends, digits for costs
    pub map: PathBuf,
    /// The start, counted from 0 at the top left [default: the maze's S]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    pub from: Option<Cell>,
    /// The target [default: the maze's G or E]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    pub to: Option<Cell>,
    /// Allow no diagonal moves
    #[arg(long)]
    four_way: bool,
    /// What a diagonal move may do at a wall's corner
    #[arg(long, value_name = "RULE", default_value = "avoid", conflicts_with = "four_way")]
    corners: Corners,
    /// The maze's walls; every other character is then open ground of cost 1
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    walls: Option<String>,
    /// The two characters that mark the maze's start and target [default: S, and G or E]
    #[arg(long, value_name = "AB", allow_hyphen_values = true, value_parser = parse_marks)]
    marks: Option<(char, char)>,
    /// Read the maze's first line as a row, even if its numbers are the size of the rest
    #[arg(long)]
    no_size_line: bool,
    /// Print and draw the path as waypoints, to walk between in straight lines
    #[arg(long)]
    pub smooth: bool,
    /// Draw the map, the path and the cells expanded; with --compare, a panel for each engine
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Add the target's flow field to the picture: every cell's cost and next move
    #[arg(long, requires = "svg")]
    pub field: bool,
    /// Answer every row of a Moving AI scenario, and check it against its published cost
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg"])]
    pub scen: Option<PathBuf>,
    /// The encoding of the files, such as utf-16le or latin-1 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    pub choice: Choice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Corners {
    /// Cut no corner
    Avoid,
    /// Cut the corner of one wall
    Cut,
    /// Also pass between two walls that meet at a corner
    PassBetween,
}

fn parse_marks(text: &str) -> Result<(char, char), &'static str> {
    match text.chars().collect::<Vec<_>>()[..] {
        [start, target] => Ok((start, target)),
        _ => Err("expected two characters, such as AB: the start's and then the target's"),
    }
}

impl Options {
    pub fn movement(&self) -> Movement {
        match self.corners {
            _ if self.four_way => Movement::FourWay,
            Corners::Avoid => Movement::EightWay,
            Corners::Cut => Movement::CutCorners,
            Corners::PassBetween => Movement::PassBetweenCorners,
        }
    }

    pub fn maze(&self) -> MazeOptions {
        let mut options = MazeOptions::new();
        if let Some(walls) = &self.walls {
            options = options.walls(walls);
        }
        if let Some((start, target)) = self.marks {
            options = options.marks(start, target);
        }
        if self.no_size_line { options.no_size_line() } else { options }
    }
}

/// The library's `message`, with flags where it names options.
fn with_flags(message: &str) -> String {
    ["walls", "marks", "no_size_line"].iter().fold(message.into(), |message, option| {
        message
            .replace(&format!("the option `{option}`"), &format!("--{}", option.replace('_', "-")))
    })
}

pub fn notes(notes: &[String]) {
    notes.iter().for_each(|note| terminal::note(with_flags(note)));
}

pub fn failure(error: Error) -> Failure {
    let advice = if let Error::Unmarked { .. } = error { ", or a maze's --marks" } else { "" };
    Failure::bad_input(with_flags(&Failure::from(error).into_message()) + advice)
}
