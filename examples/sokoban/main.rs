//! Sokoban in the fewest pushes, by A* with dead squares, frozen boxes, corrals and a matching bound.
//!
//! `cargo run --release --example sokoban -- FILE` solves the levels of an XSB file instead.

mod bound;
mod level;
mod pushes;

use std::error::Error;
use std::time::{Duration, Instant};

use search_core::{AStar, Limits, Outcome, Query, Symmetric};
use statespace_text::{Reader, Text};

use self::bound::Bound;
use self::level::{Cell, Level};
use self::pushes::{Position, Pushes};

const LEVELS: &str = "
; Round the pillar
#######
#@    #
# $#  #
#   # #
#    .#
#######

; Fill the far end first
#########
#    ####
# $   ..#
#  $ ####
#@   ####
#########

; Four in a yard
 ########
##   #  #
#  $  $ #
# #..#  #
#  ..   #
# $##$  #
#  @    #
#########

; Two boxes that freeze each other
#######
#.$$ .#
#  @  #
#######
";

const TIME_FOR_A_LEVEL: Duration = Duration::from_secs(2);

type Solution = Outcome<Position, (Cell, usize), u32>;

fn solve(level: &Level, limits: Limits) -> Result<Solution, search_core::Error> {
    let bound = Bound::new(level)?;
    let pushes = Pushes { level, live: bound.live };
    // Walking is free, so positions are alike if the player can walk from one to the other.
    let space = Symmetric::in_place(&pushes, |position: &mut Position| {
        position.player = pushes.region(position).pop().expect("it holds the player");
    });
    let query = Query::from_start(Position { boxes: level.boxes, player: 0 })
        .goal(|position| position.boxes == level.goals)
        .heuristic_or_dead_end(|position| bound.estimate(position))
        .limits(limits);
    AStar::new().search(&space, query)
}

/// The fewest pushes for each level, or `None` where there is no solution or a limit was met.
pub fn solve_all(text: &Text, limits: Limits) -> Result<Vec<Option<u32>>, Box<dyn Error>> {
    let mut answers = Vec::new();
    for (number, level) in (1..).zip(Level::read_all(text)?) {
        let began = Instant::now();
        let outcome = solve(&level, limits.clone())?;
        let answer = match &outcome {
            Outcome::Found { path, .. } => format!("{} pushes", path.cost()),
            Outcome::Unreachable { .. } => "no solution".into(),
            Outcome::Stopped { lower_bound, .. } => {
                format!("stopped, at least {} pushes", lower_bound.unwrap_or(0))
            }
        };
        let expanded = outcome.stats().expanded;
        println!("level {number}: {answer} ({expanded} expanded, {:.1?})", began.elapsed());
        answers.push(outcome.path().map(|path| path.cost()));
    }
    Ok(answers)
}

fn main() -> Result<(), Box<dyn Error>> {
    // Under `cargo test`, the arguments are meant for the tests.
    if let Some(file) = std::env::args_os().nth(1).filter(|_| !cfg!(test)) {
        return solve_all(&Reader::new().open(file)?, Limits::none().max_time(TIME_FOR_A_LEVEL))
            .map(drop);
    }
    let answers = solve_all(&LEVELS.into(), Limits::none())?;
    assert_eq!(answers, [Some(5), Some(9), Some(8), None]);
    Ok(())
}
