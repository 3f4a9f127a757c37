//! The rows against `pathfinding` as a bar chart.

use super::units::figure;
use super::{geomean, headline};
use crate::Row;

const WIDTH: f64 = 900.0;
/// Where the bars begin, and how far the longest reaches.
const LEFT: f64 = 400.0;
const SPAN: f64 = 430.0;
const TOP: f64 = 54.0;
const PITCH: f64 = 27.0;
const BAR: &str = "#2b6cb0";
const INK: &str = "#1a202c";
const FAINT: &str = "#5a6577";

struct Bar<'a> {
    title: &'a str,
    ratio: f64,
}

/// An SVG of each row's ratio, and their geometric mean.
pub fn chart(rows: &[Row<'_>]) -> String {
    let bars = headline(rows).map(|(row, ratio)| Bar { title: &row.workload.title, ratio });
    let mean = geomean(rows).map(|ratio| Bar { title: "geometric mean", ratio });
    let bars: Vec<_> = bars.chain(mean).collect();
    let most = bars.iter().map(|bar| bar.ratio).fold(1.0, f64::max);
    let x = |ratio: f64| LEFT + SPAN * ratio / most;
    let bottom = TOP + PITCH * bars.len() as f64;
    let height = bottom + 36.0;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
         font-size=\"13\">\n"
    );
    svg += &rectangle(0.0, 0.0, WIDTH, height, "#fff");
    let large = "font-size=\"18\" font-weight=\"bold\"";
    svg += &text(20.0, 32.0, INK, large, "Times faster than pathfinding");
    svg += &rectangle(x(1.0), TOP - 4.0, 1.0, bottom - TOP + 8.0, "#a0aec0");
    svg += &text(x(1.0), bottom + 20.0, FAINT, "text-anchor=\"middle\"", "1× = pathfinding");
    for (at, bar) in bars.iter().enumerate() {
        let y = TOP + PITCH * at as f64;
        let weight = if at + 1 == bars.len() { "font-weight=\"bold\"" } else { "" };
        svg +=
            &text(LEFT - 10.0, y + 18.0, INK, &format!("text-anchor=\"end\" {weight}"), bar.title);
        svg += &rectangle(LEFT, y + 5.0, x(bar.ratio) - LEFT, 17.0, BAR);
        let end = x(bar.ratio);
        svg += &text(end + 7.0, y + 18.0, INK, weight, &format!("{}×", figure(bar.ratio)));
    }
    svg + "</svg>\n"
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(
        "<rect x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{height}\" fill=\"{colour}\"/>\n"
    )
}

fn text(x: f64, y: f64, colour: &str, style: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<text x=\"{x:.1}\" y=\"{y}\" fill=\"{colour}\" {style}>{words}</text>\n")
}
