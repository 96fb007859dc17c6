//! Draws captioned grids of cells, at a width that suits a phone.

use rankwise::prelude::*;

const WIDTH: usize = 360;
const COLUMN: usize = WIDTH / 2;
const CELL: usize = 23;
const LINE: usize = 14;
const GAP: usize = 16;

pub struct Cell {
    pub text: String,
    pub is_highlighted: bool,
}

pub struct Panel {
    /// One or more lines.
    pub caption: String,
    pub cells: Tensor2<Cell>,
}

impl Panel {
    fn caption_height(&self) -> usize {
        self.caption.lines().count() * LINE + 6
    }

    fn draw(&self, svg: &mut Vec<String>, left: usize, top: usize) {
        for (number, line) in self.caption.lines().enumerate() {
            let y = top + (number + 1) * LINE;
            svg.push(format!(r#"<text x="{left}" y="{y}">{line}</text>"#));
        }
        let columns = self.cells.extent(1);
        for (number, cell) in self.cells.iter().enumerate() {
            let x = left + number % columns * CELL;
            let y = top + self.caption_height() + number / columns * CELL;
            // A translucent tint stands out on light and dark pages alike.
            let fill = if cell.is_highlighted {
                r##"fill="#2f8fef" fill-opacity=".45""##
            } else {
                r#"fill="none""#
            };
            svg.push(format!(
                r##"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" stroke="#888" {fill}/>"##
            ));
            if !cell.text.is_empty() {
                let (x, y, text) = (x + CELL / 2, y + CELL / 2 + 4, &cell.text);
                svg.push(format!(
                    r#"<text x="{x}" y="{y}" text-anchor="middle">{text}</text>"#
                ));
            }
        }
    }
}

/// The panels in two columns, or in one if they are wide.
pub fn draw(description: &str, panels: &[Panel]) -> String {
    let is_wide = panels
        .iter()
        .any(|panel| panel.cells.extent(1) * CELL > COLUMN);
    let (mut body, mut top) = (Vec::new(), 0);
    for row in panels.chunks(if is_wide { 1 } else { 2 }) {
        let mut height = 0;
        for (column, panel) in row.iter().enumerate() {
            panel.draw(&mut body, 1 + column * COLUMN, top);
            height = height.max(panel.caption_height() + panel.cells.extent(0) * CELL);
        }
        top += height + GAP;
    }
    let (height, body) = (top - GAP + 1, body.join("\n"));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{description}" fill="currentColor" font-family="monospace" font-size="11">
{body}
</svg>
"#
    )
}
