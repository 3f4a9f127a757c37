//! Moving AI `.scen` files.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use statespace_text::{Error as FileError, Reader, Record, Table, Text};

use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Grid;

const COLUMNS: &str = "bucket, map, width, height, start x, start y, goal x, goal y and cost";

/// The queries of a Moving AI scenario file, each with its published cost.
///
/// After an optional `version 1` line, a row is: bucket, map, width, height, start x, start y,
/// goal x, goal y, cost. Tabs, spaces, commas or semicolons separate them. The published costs are
/// those of eight-way movement.
///
/// ```
/// use space_grid::{Grid, Movement, Scenario, Terrain};
///
/// let grid = Grid::from_fn(8, 8, Movement::EightWay, |_| Terrain::OPEN)?;
/// let scenario = Scenario::parse(&"version 1\n0 open.map 8 8 0 0 3 1 3.41421".into(), &grid)?;
/// for row in scenario.rows() {
///     let row = row.clone()?;
///     let path = grid.path(row.start(), row.target())?.expect("the grid is open");
///     assert!(row.matches(path.cost()));
/// }
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    rows: Vec<Result<ScenarioRow, FileError>>,
    notes: Vec<String>,
}

impl Scenario {
    /// The most rows that a scenario may have.
    pub const MAX_ROWS: usize = 1_000_000;

    /// Reads the file at `path`, of up to 256 MiB, as [`parse`](Self::parse) does.
    pub fn open(path: impl AsRef<Path>, grid: &Grid) -> Result<Self, Error> {
        Self::parse(&Reader::new().open(path)?, grid)
    }

    /// Reads the queries for `grid`. A bad row keeps its place among the [`rows`](Self::rows); if
    /// there is no good one, the first row's error is the file's. If the rows name several maps, `grid`
    /// is the first of them.
    pub fn parse(text: &Text, grid: &Grid) -> Result<Self, Error> {
        let table = table(text)?;
        Self::from_table(text, &table, &own_map(&table, None), grid)
    }

    /// As [`parse`](Self::parse), but if the rows are for a map of another size, `grid` is first
    /// scaled to that size, as the format prescribes, and a note says so. Each new cell is the one
    /// at its place in the old grid. After an error `grid` is unchanged.
    pub fn parse_and_scale(text: &Text, grid: &mut Grid) -> Result<Self, Error> {
        Self::scale(text, None, grid)
    }

    /// As [`parse_and_scale`](Self::parse_and_scale), for a `grid` that was read from the file
    /// `map`. If any rows give that file's name, the others are errors.
    pub fn parse_for_map(
        text: &Text,
        map: impl AsRef<Path>,
        grid: &mut Grid,
    ) -> Result<Self, Error> {
        Self::scale(text, Some(map.as_ref()), grid)
    }

    fn scale(text: &Text, file: Option<&Path>, grid: &mut Grid) -> Result<Self, Error> {
        let table = table(text)?;
        let own = own_map(&table, file);
        let mut sizes = table.rows().iter().filter_map(|record| {
            let Columns { numbers: [width, height, ..], .. } =
                columns(record).ok().filter(|columns| is_same_map(&columns.map, &own))?;
            whole(record, &width, "width").ok().zip(whole(record, &height, "height").ok())
        });
        let (width, height) = (grid.width(), grid.height());
        let first = sizes.clone().next();
        // Swapped columns, or a few mistyped rows, are more likely errors than another scale.
        let fits = sizes.any(|size| size == (width, height) || size == (height, width));
        let Some((new_width, new_height)) = first.filter(|_| !fits) else {
            return Self::from_table(text, &table, &own, grid);
        };
        let change = format!("from {width}×{height} to {new_width}×{new_height}");
        let refuse = |error| {
            text.error(
                None,
                format!("the rows ask for the map to be scaled {change}, but then {error}"),
            )
        };
        let scaled = grid.scaled(new_width, new_height).map_err(refuse)?;
        let mut scenario = Self::from_table(text, &table, &own, &scaled).map_err(refuse)?;
        scenario
            .notes
            .push(text.note(None, format!("the map was scaled {change}, as the rows ask")));
        *grid = scaled;
        Ok(scenario)
    }

    fn from_table(text: &Text, table: &Table<'_>, map: &str, grid: &Grid) -> Result<Self, Error> {
        let mut notes = table.notes().to_vec();
        let mut rows = Vec::new();
        for record in table.rows() {
            if let Some(version) = version(record) {
                if number(version) != Some(1.0) {
                    return Err(record.error(version, "only version 1 can be read").into());
                }
            } else if rows.is_empty() && is_heading(record) {
                notes.push(record.note("skipped this line as a title or header"));
            } else {
                rows.push(ScenarioRow::parse(record, map, grid));
            }
        }
        match rows.first() {
            None => Err(text.error(None, format!("no row has the columns {COLUMNS}")).into()),
            Some(Err(error)) if rows.iter().all(Result::is_err) => Err(error.clone().into()),
            Some(_) => Ok(Self { rows, notes }),
        }
    }

    /// The rows, in the file's order. One that is malformed, is for another map or size, or
    /// starts or ends on a wall is an error that names its line.
    pub fn rows(&self) -> &[Result<ScenarioRow, FileError>] {
        &self.rows
    }

    /// What was skipped or scaled, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn table(text: &Text) -> Result<Table<'_>, FileError> {
    if let Some(record) = text.records().nth(Scenario::MAX_ROWS + 1) {
        let cause = format!("there are more than the limit of {} rows", Scenario::MAX_ROWS);
        return Err(text.error(record.line(), cause));
    }
    Ok(text.table(|record| version(record).is_none() && is_heading(record)))
}

/// The name that the rows give to the map in `file`, or else the first that they give.
fn own_map(table: &Table<'_>, file: Option<&Path>) -> String {
    let rows = table.rows().iter().filter(|record| !is_heading(record));
    let mut names = rows.filter_map(|record| Some(columns(record).ok()?.map));
    let (mut again, first) = (names.clone(), names.clone().next());
    let named = file.and_then(|file| {
        let same_path = names.find(|name| file.ends_with(name));
        same_path.or_else(|| again.find(|name| Path::new(name).file_name() == file.file_name()))
    });
    named.or(first).unwrap_or_default()
}

/// A name may have more or fewer of its folders in front.
fn is_same_map(a: &str, b: &str) -> bool {
    Path::new(a).ends_with(b) || Path::new(b).ends_with(a)
}

fn version<'a>(record: &Record<'a>) -> Option<&'a str> {
    let mut values = record.values();
    values.next().filter(|word| word.eq_ignore_ascii_case("version"))?;
    Some(values.next().unwrap_or(""))
}

/// A row has eight numbers, so even a mistyped one has more than a title does.
fn is_heading(record: &Record<'_>) -> bool {
    let is_number = |value: &str| number(value).is_some();
    !record.values().next().is_some_and(is_number)
        && record.values().filter(|value| is_number(value)).count() < 4
}

/// A finite number, with a decimal point or a decimal comma.
fn number(value: &str) -> Option<f64> {
    f64::from_str(&value.replace(',', ".")).ok().filter(|number| number.is_finite())
}

/// One query of a [`Scenario`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScenarioRow {
    line: usize,
    bucket: u32,
    start: Cell,
    target: Cell,
    cost: f64,
}

impl ScenarioRow {
    fn parse(record: &Record<'_>, own_map: &str, grid: &Grid) -> Result<Self, FileError> {
        let Columns { bucket, map, numbers } = columns(record)?;
        if !is_same_map(&map, own_map) {
            return Err(record.error(&map, format!("the row is for another map than {own_map:?}")));
        }
        let [width, height, x1, y1, x2, y2, cost] = &numbers;
        let size = (whole(record, width, "width")?, whole(record, height, "height")?);
        if size != (grid.width(), grid.height()) {
            let cause = format!(
                "the row is for a map {} wide and {} high, but this one is {} wide and {} high",
                size.0,
                size.1,
                grid.width(),
                grid.height()
            );
            return Err(record.error(record.text(), cause));
        }
        let start = Cell::new(whole(record, x1, "start x")?, whole(record, y1, "start y")?);
        let target = Cell::new(whole(record, x2, "goal x")?, whole(record, y2, "goal y")?);
        grid.check_ends(start, target).map_err(|error| record.error(record.text(), error))?;
        let cost = number(cost)
            .filter(|&cost| cost >= 0.0)
            .ok_or_else(|| record.error(cost, "the cost must be a number, 0 or more"))?;
        let bucket = whole(record, &bucket, "bucket")?;
        Ok(Self { line: record.line(), bucket, start, target, cost })
    }

    /// Its line in the file, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The group of queries of about the same length that it belongs to.
    pub fn bucket(&self) -> u32 {
        self.bucket
    }

    /// Where the path starts.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Where the path ends.
    pub fn target(&self) -> Cell {
        self.target
    }

    /// The published cost of the cheapest path, as rounded in the file.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether `cost` is the published one, given that files round to six significant digits or to
    /// two decimals.
    pub fn matches(&self, cost: f64) -> bool {
        let has_two_decimals = (self.cost * 100.0).round() / 100.0 == self.cost;
        let rounding = f64::max(5e-6 * self.cost, if has_two_decimals { 0.005 } else { 0.0 });
        // The publishers' own √2 was rounded too.
        (cost - self.cost).abs() <= rounding + 1e-7 * self.cost
    }
}

struct Columns<'a> {
    bucket: Cow<'a, str>,
    map: String,
    /// The map's size, the two cells and the cost.
    numbers: [Cow<'a, str>; 7],
}

fn columns<'a>(record: &Record<'a>) -> Result<Columns<'a>, FileError> {
    let mut cells = record.cells();
    if cells.len() < 9 {
        // Tabs and spaces may be mixed, or the only comma may be the cost's decimal mark.
        cells = record.text().split_whitespace().map(Cow::from).collect();
    }
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    let first = cells.iter().take_while(|cell| cell.is_empty()).count();
    // A map's name may hold spaces, so the numbers are counted from the end.
    match cells[first..].split_last_chunk() {
        Some(([bucket, map @ ..], numbers))
            if map.len() == 1 || map.last().is_some_and(|word| word.ends_with(".map")) =>
        {
            let map = map.join(" ").replace('\\', "/");
            Ok(Columns { bucket: bucket.clone(), map, numbers: numbers.clone() })
        }
        _ => Err(record.error(record.text(), format!("expected 9 columns: {COLUMNS}"))),
    }
}

/// A whole number, which a spreadsheet may have written as `12.0`.
fn whole<N: TryFrom<u32>>(record: &Record<'_>, value: &str, column: &str) -> Result<N, FileError> {
    let digits = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| value.strip_suffix(zeros));
    let number =
        digits.unwrap_or(value).parse::<u32>().map_err(|_| "is not a whole number, 0 or more");
    number
        .and_then(|number| N::try_from(number).map_err(|_| "is outside the map"))
        .map_err(|cause| record.error(value, format!("the {column} {cause}")))
}
