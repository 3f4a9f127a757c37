//! The flags of `statespace grid`, and what the library calls them.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use space_grid::{Cell, Error, MazeOptions, Movement};
use statespace_text::Encoding;

use crate::failure::Failure;
use crate::input;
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
    /// A Moving AI .map file, a PNG or PGM picture, a matrix, or an ASCII maze: # for walls, S and G or E for the ends, digits for costs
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
    /// The characters that are walls, or a matrix's numbers, such as 57,58; all else is then open ground
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    walls: Option<String>,
    /// Read each number that is not a wall as the cost to enter its cell, from 0 to 255
    #[arg(long)]
    costs: bool,
    /// The two characters that mark the maze's start and target [default: S, and G or E]
    #[arg(long, value_name = "AB", allow_hyphen_values = true, value_parser = parse_marks)]
    marks: Option<(char, char)>,
    /// Read spaces as separators between the maze's cells
    #[arg(long)]
    separators: bool,
    /// Read every character of the maze as a cell, even spaces and commas
    #[arg(long, conflicts_with = "separators")]
    no_separators: bool,
    /// Read the maze's first line as a row, even if its numbers are the size of the rest
    #[arg(long)]
    no_size_line: bool,
    /// Print and draw the path as waypoints, to walk between in straight lines
    #[arg(long)]
    pub smooth: bool,
    /// Draw the map, the path and the cells expanded; with --compare, a panel for each engine
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Answer every row of a Moving AI scenario, and check it against its published cost
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg"])]
    pub scen: Option<PathBuf>,
    /// The encoding of the files, such as windows-1252 or utf-16le [default: utf-8]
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
        if self.costs {
            options = options.costs();
        }
        if self.separators {
            options = options.separators();
        }
        if self.no_separators {
            options = options.no_separators();
        }
        if self.no_size_line { options.no_size_line() } else { options }
    }
}

pub fn failure(error: Error) -> Failure {
    let advice = if let Error::Unmarked { .. } = error { ", or a maze's --marks" } else { "" };
    Failure::bad_input(input::with_flags(error).into_message() + advice)
}
