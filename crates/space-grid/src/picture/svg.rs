//! The layout and colours of a picture.

use std::fmt::{self, Formatter};

use search_core::Outcome;

use super::recorder::{BACKWARD, FORWARD, Recorder};
use super::shapes::{arrows, line, region};
use crate::cell::Cell;
use crate::field::flow::FlowField;
use crate::grid::Grid;
use crate::terrain::Terrain;

// The picture brings its own background, so it reads the same on light and dark pages.
const CARD: &str = "#eef1f5";
const FLOOR: &str = "#fff";
const INK: &str = "#1f2933";
const WALL: &str = "#46505c";
const FROM_START: &str = "#9ccbf2";
const FROM_TARGET: &str = "#fbd38d";
const PATH: &str = "#d11141";
const WAYPOINTS: &str = "#111";
const START: &str = "#087f5b";
const TARGET: &str = "#6b2fbf";
const BAND: &str = "#b2e5d4";
const SWAMP: &str = "#5c940d";
const WATER: &str = "#1450dc";
const COSTLY: &str = "#7a4a12";

// Lengths are in pixels.
const MAP_SIDE: f64 = 512.0;
const LARGEST_CELL: f64 = 24.0;
const NARROWEST_PANEL: f64 = 260.0;
const GAP: f64 = 16.0;
const CAPTION: f64 = 44.0;
const LEGEND_LINE: f64 = 20.0;
/// A generous guess at the width of a letter of the legend.
const LETTER: f64 = 7.0;
const SHADES: u8 = 8;
/// A field's costs are cut into this many bands, and every other one is coloured.
const BANDS: f64 = 16.0;
const SMALLEST_CELL_WITH_ARROW: f64 = 8.0;

/// An SVG picture of searches on a grid, which `to_string` gives: one panel a search, with the map,
/// the cells expanded, the path and a caption. Its look may change.
///
/// ```
/// use search_core::{AStar, Query};
/// use space_grid::{Cell, Grid, Movement, Picture, Recorder, Terrain};
///
/// let grid = Grid::from_fn(9, 9, Movement::FourWay, |_| Terrain::OPEN)?;
/// let (start, target) = (Cell::new(1, 1), Cell::new(7, 5));
/// let recorder = Recorder::new(&grid);
/// let outcome = AStar::new().search(&recorder, Query::new(start, target))?;
///
/// let mut picture = Picture::new(&grid, start, target);
/// picture.add_panel("A*", &recorder, &outcome);
/// assert!(picture.to_string().contains("cost 10, 10 expanded"));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    grid: &'a Grid,
    start: Cell,
    target: Cell,
    panels: Vec<Panel>,
}

#[derive(Clone, Debug, Default)]
struct Panel {
    title: String,
    summary: String,
    from_start: String,
    from_target: String,
    path: String,
    waypoints: Vec<Cell>,
    is_partial: bool,
    bands: String,
    arrows: String,
}

/// Cells of one terrain, drawn over the expanded ones.
struct Layer {
    name: &'static str,
    colour: &'static str,
    opacity: f64,
    cells: String,
}

impl<'a> Picture<'a> {
    /// A picture of `grid` with `start` and `target` marked. Without panels it shows the bare map.
    pub fn new(grid: &'a Grid, start: Cell, target: Cell) -> Self {
        Self { grid, start, target, panels: Vec::new() }
    }

    /// Adds the panel of a search of `recorder`, which should view this picture's grid. Its caption
    /// is `title`, above the cost and the number of expansions. A partial path is dashed.
    pub fn add_panel<A>(
        &mut self,
        title: &str,
        recorder: &Recorder<'_>,
        outcome: &Outcome<Cell, A, f64>,
    ) -> &mut Self {
        let (ending, path) = match outcome {
            Outcome::Found { path, .. } => {
                (format!("cost {}", rounded(path.cost(), 2)), Some(path))
            }
            Outcome::Unreachable { .. } => ("unreachable".into(), None),
            Outcome::Stopped { partial, .. } => ("stopped".into(), partial.as_ref()),
        };
        let expanded_by = |side| region(self.grid, |cell| recorder.sides(cell) & side != 0);
        self.panels.push(Panel {
            title: escaped(title),
            summary: format!("{ending}, {} expanded", grouped(outcome.stats().expanded)),
            from_start: expanded_by(FORWARD),
            from_target: expanded_by(BACKWARD),
            path: path.map_or_else(String::new, |path| line(path.states())),
            is_partial: outcome.path().is_none(),
            ..Panel::default()
        });
        self
    }

    /// Adds a panel that shows `field`, which should be of this picture's grid: its costs as
    /// bands, the path of the start, and each cell's next move if the cells are large enough.
    pub fn add_field(&mut self, title: &str, field: &FlowField) -> &mut Self {
        let highest = field.iter().map(|(_, cost)| cost).fold(0.0, f64::max);
        let width = (highest / BANDS).ceil().max(1.0);
        let is_coloured = |cell| field.cost(cell).is_some_and(|cost| cost / width % 2.0 < 1.0);
        let moves = field.iter().filter_map(|(cell, _)| Some((cell, field.next(cell)?)));
        let has_arrows = self.scale() >= SMALLEST_CELL_WITH_ARROW;
        let cells = grouped(field.iter().count() as u64);
        self.panels.push(Panel {
            title: escaped(title),
            summary: format!("{cells} cells, in bands of cost {width}"),
            path: field.path(self.start).map_or_else(String::new, |path| line(path.states())),
            bands: region(self.grid, is_coloured),
            arrows: if has_arrows { arrows(moves) } else { String::new() },
            ..Panel::default()
        });
        self
    }

    /// Draws `waypoints`, such as those of [`Grid::smooth`], and the lines between them on the
    /// panel that was added last, or else on the bare map.
    pub fn add_waypoints(&mut self, waypoints: &[Cell]) -> &mut Self {
        if self.panels.is_empty() {
            self.panels.push(Panel::default());
        }
        let last = self.panels.len() - 1;
        self.panels[last].waypoints = waypoints.to_vec();
        self
    }

    /// Pixels a cell: a whole number where the map is small enough, to keep edges sharp.
    fn scale(&self) -> f64 {
        let fit = MAP_SIDE / self.grid.width().max(self.grid.height()) as f64;
        if fit < 1.0 { fit } else { fit.round().min(LARGEST_CELL) }
    }

    fn layers(&self) -> Vec<Layer> {
        let grid = self.grid;
        let layer = |name, colour, opacity, is_in: &dyn Fn(Terrain) -> bool| {
            let cells = region(grid, |cell| grid.get(cell).is_some_and(is_in));
            Layer { name, colour, opacity, cells }
        };
        let (least, most) = (grid.counts().lowest_cost(), grid.counts().highest_cost());
        let mut layers = Vec::new();
        if least < most {
            let shade_of = |terrain: Terrain| {
                let above = u32::from(terrain.cost().saturating_sub(least));
                (above * u32::from(SHADES)).div_ceil(u32::from(most - least))
            };
            layers.extend((1..=SHADES).rev().map(|shade| {
                let is_in = |terrain| terrain != Terrain::Wall && shade_of(terrain) == shade.into();
                layer("costly", COSTLY, 0.5 * f64::from(shade) / f64::from(SHADES), &is_in)
            }));
        }
        layers.push(layer("swamp", SWAMP, 0.4, &|terrain| terrain == Terrain::Swamp));
        layers.push(layer("water", WATER, 0.5, &|terrain| terrain == Terrain::Water));
        layers.push(layer("wall", WALL, 1.0, &|terrain| terrain == Terrain::Wall));
        layers.retain(|layer| !layer.cells.is_empty());
        layers
    }

    /// The legend's markup for a picture `width` wide, and its height.
    fn legend(&self, layers: &[Layer], width: f64) -> (String, f64) {
        let swatch = |colour, opacity| {
            format!(r#"<path d="M0-10h12v12H0z" fill="{colour}" opacity="{opacity}"/>"#)
        };
        let dot = |colour| format!(r#"<circle cx="6" cy="-4" r="5" fill="{colour}"/>"#);
        let mut keys = vec![("start", dot(START)), ("target", dot(TARGET))];
        if !self.panels.is_empty() {
            keys.push(("path", format!(r#"<path d="M0-4h12" stroke="{PATH}" stroke-width="3"/>"#)));
        }
        if self.panels.iter().any(|panel| !panel.from_start.is_empty()) {
            keys.push(("expanded", swatch(FROM_START, 1.0)));
        }
        if self.panels.iter().any(|panel| !panel.bands.is_empty()) {
            keys.push(("cost band", swatch(BAND, 1.0)));
        }
        if self.panels.iter().any(|panel| !panel.waypoints.is_empty()) {
            keys.push(("waypoints", dot(WAYPOINTS)));
        }
        if self.panels.iter().any(|panel| !panel.from_target.is_empty()) {
            keys.push(("expanded backward", swatch(FROM_TARGET, 1.0)));
        }
        keys.extend(layers.iter().map(|layer| (layer.name, swatch(layer.colour, layer.opacity))));
        keys.dedup_by_key(|(name, _)| *name);

        let (mut markup, mut x, mut y) = (String::new(), GAP, 10.0);
        for (name, key) in keys {
            let length = 18.0 + LETTER * name.len() as f64;
            if x + length > width - GAP {
                (x, y) = (GAP, y + LEGEND_LINE);
            }
            markup += &format!(
                r#"<g transform="translate({x} {y})">{key}<text x="18">{name}</text></g>"#
            );
            x += length + GAP;
        }
        (markup, y + GAP)
    }

    fn write_panel(&self, f: &mut Formatter<'_>, panel: &Panel) -> fmt::Result {
        let Panel { title, summary, from_start, from_target, path, waypoints, is_partial, .. } =
            panel;
        let (scale, width, height) = (self.scale(), self.grid.width(), self.grid.height());
        let in_cells = |pixels: f64| rounded(pixels / scale, 3);
        writeln!(f, r#"<text y="14" font-size="15" font-weight="bold">{title}</text>"#)?;
        writeln!(f, r#"<text y="34" font-size="13">{summary}</text>"#)?;
        writeln!(
            f,
            r#"<g transform="translate(0 {CAPTION}) scale({scale}) translate(.5 .5)" fill="none">"#
        )?;
        writeln!(f, r#"<path d="M-.5-.5h{width}v{height}H-.5z" fill="{FLOOR}"/>"#)?;
        for (cells, colour) in
            [(from_start, FROM_START), (from_target, FROM_TARGET), (&panel.bands, BAND)]
        {
            if !cells.is_empty() {
                writeln!(f, r#"<path stroke="{colour}" d="{cells}"/>"#)?;
            }
        }
        writeln!(f, r##"<use href="#terrain"/>"##)?;
        if !panel.arrows.is_empty() {
            let (arrows, thickness) = (&panel.arrows, in_cells(1.0));
            writeln!(f, r#"<path stroke="{INK}" stroke-width="{thickness}" d="{arrows}"/>"#)?;
        }
        if !path.is_empty() {
            let thickness = in_cells((scale / 4.0).max(2.5));
            let dashes = if *is_partial { (2.0 * thickness).to_string() } else { "none".into() };
            writeln!(
                f,
                r#"<path stroke="{PATH}" stroke-width="{thickness}" stroke-dasharray="{dashes}" stroke-linejoin="round" d="{path}"/>"#
            )?;
        }
        if !waypoints.is_empty() {
            let (lines, thickness, radius) = (line(waypoints), in_cells(1.5), in_cells(3.0));
            writeln!(f, r#"<path stroke="{WAYPOINTS}" stroke-width="{thickness}" d="{lines}"/>"#)?;
            for Cell { x, y } in waypoints {
                writeln!(f, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{WAYPOINTS}"/>"#)?;
            }
        }
        let (radius, rim) = (in_cells((scale / 3.0).max(6.0)), in_cells(1.5));
        for (Cell { x, y }, colour) in [(self.start, START), (self.target, TARGET)] {
            writeln!(
                f,
                r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}" stroke="{FLOOR}" stroke-width="{rim}"/>"#
            )?;
        }
        writeln!(f, "</g>")
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let bare = [Panel::default()];
        let panels = if self.panels.is_empty() { &bare } else { &self.panels[..] };
        let columns = if panels.len() == 4 { 2 } else { panels.len().min(3) };
        let pixels = |cells: usize| (cells as f64 * self.scale()).ceil();
        let across = pixels(self.grid.width()).max(NARROWEST_PANEL) + GAP;
        let down = CAPTION + pixels(self.grid.height()) + GAP;
        let width = GAP + across * columns as f64;
        let legend_top = GAP + down * panels.len().div_ceil(columns) as f64;
        let layers = self.layers();
        let (legend, legend_height) = self.legend(&layers, width);
        let height = legend_top + legend_height;

        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">"#
        )?;
        writeln!(f, "<title>Searches from {} to {}</title>", self.start, self.target)?;
        writeln!(f, r#"<defs><g id="terrain">"#)?;
        for Layer { colour, opacity, cells, .. } in &layers {
            writeln!(f, r#"<path stroke="{colour}" stroke-opacity="{opacity}" d="{cells}"/>"#)?;
        }
        writeln!(f, "</g></defs>")?;
        writeln!(f, r#"<rect width="{width}" height="{height}" rx="8" fill="{CARD}"/>"#)?;
        for (place, panel) in panels.iter().enumerate() {
            let (column, row) = ((place % columns) as f64, (place / columns) as f64);
            let (x, y) = (GAP + across * column, GAP + down * row);
            writeln!(f, r#"<g transform="translate({x} {y})">"#)?;
            self.write_panel(f, panel)?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, r#"<g transform="translate(0 {legend_top})">{legend}</g>"#)?;
        writeln!(f, "</svg>")
    }
}

fn rounded(number: f64, decimals: i32) -> f64 {
    let unit = 10_f64.powi(decimals);
    (number * unit).round() / unit
}

/// `1234567` as `1,234,567`.
fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// `text` as XML character data. XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unwritable, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
