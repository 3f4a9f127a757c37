//! Lines of cells as aligned text or Markdown. The first line is the header.

use comfy_table::{CellAlignment, Table, presets};

/// Columns two spaces apart, with no line end after the last line.
pub fn text(lines: &[Vec<String>], is_left: impl Fn(usize) -> bool) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(lines);
    for column in table.column_iter_mut() {
        let side = if is_left(column.index) { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((0, 2)).set_cell_alignment(side);
    }
    table.trim_fmt()
}

/// Text that Markdown shows as it is.
pub fn escape(text: &str) -> String {
    let special = |symbol| "\\`*_[]<>|&~".contains(symbol);
    let symbols = text.chars().map(|symbol| if symbol.is_control() { ' ' } else { symbol });
    symbols.flat_map(|symbol| special(symbol).then_some('\\').into_iter().chain([symbol])).collect()
}

/// A table of cells that are Markdown already, padded so that it also reads well in a terminal.
pub fn markdown(lines: impl IntoIterator<Item = Vec<String>>) -> String {
    let (mut table, mut lines) = (Table::new(), lines.into_iter());
    table.load_style(presets::ASCII_MARKDOWN).set_header(lines.next().unwrap_or_default());
    format!("{}\n", table.add_rows(lines))
}
