//! Whether the spaces and commas of a maze are cells, or separate them.

use super::options::MazeOptions;
use super::rows::{Line, Row, SEPARATORS, fields, is_blank, length};
use super::symbol::Symbol;

/// Whether half of the lines are lists. One with a stray `N/A` still is, so that it is reported and
/// does not turn the separators into cells.
pub fn are_lists(lines: &[Line<'_>], options: &MazeOptions) -> bool {
    let lines = || lines.iter().map(|(_, line)| line.trim()).filter(|line| !is_blank(line));
    let mostly = |test: &dyn Fn(&str) -> bool| {
        2 * lines().filter(|line| test(line)).count() >= lines().count()
    };
    // The comma in `#,@` names no wall.
    let lists_walls = options.walls.as_ref().is_some_and(|it| it.trim_matches(',').contains(','));
    if !lists_walls && SEPARATORS.into_iter().chain([' ']).any(|it| options.names(it)) {
        return false;
    } else if mostly(&|line| line.contains(SEPARATORS)) {
        return true;
    }
    // Spaces are the floor, unless something else is and no wall touches its neighbour.
    let is_floor = |symbol| !options.is_wall(symbol) && options.role_of(symbol).is_none();
    let is_drawn = |field: &str| {
        Symbol::parse(field).is_none()
            && field.contains(|it| options.is_wall(Symbol::Character(it)))
    };
    mostly(&|line| line.contains(' ') && fields(line).any(|field| Symbol::parse(field).is_some()))
        && lines().flat_map(fields).filter_map(Symbol::parse).any(is_floor)
        && !lines().flat_map(fields).any(is_drawn)
}

/// The rows without their even or their odd columns, if those hold only spaces.
pub fn every_other_column<'a>(lines: &[Line<'_>]) -> Option<Vec<Row<'a>>> {
    let has_gaps = |first| {
        lines.iter().all(|(_, line)| line.chars().skip(first).step_by(2).all(|it| it == ' '))
    };
    let first = [0, 1].into_iter().find(|first| has_gaps(1 - first))?;
    let thin = |&(line, row): &Line<'_>| Row {
        line,
        text: row.chars().skip(first).step_by(2).collect(),
        is_list: false,
    };
    Some(lines.iter().map(thin).collect())
}

/// Whether those rows have walls side by side, which the spaces between would break up.
pub fn has_spaced_walls(rows: &[Row<'_>], options: &MazeOptions) -> bool {
    let has_two = |row: &Row<'_>| {
        let walls = row.text.chars().map(|it| options.is_wall(Symbol::Character(it)));
        length(&row.text) > 2 && walls.clone().zip(walls.skip(1)).any(|(a, b)| a && b)
    };
    !options.names(' ') && rows.iter().any(has_two)
}
