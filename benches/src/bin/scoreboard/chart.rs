//! Draws the scoreboard as an SVG dot plot.

use std::fmt::Write;

/// One line of the chart. Times are multiples of the limit's.
#[derive(Debug)]
pub struct Line {
    /// The workload.
    pub name: &'static str,
    /// rankwise's time.
    pub rankwise: f64,
    /// The fastest peer's time.
    pub peer: f64,
}

// Mid tones on no background, to be legible on light and dark pages alike.
const INK: &str = "#7d8590";
const OURS: &str = "#2f81f7";
const THEIRS: &str = "#d9730d";

/// Narrow enough to stay legible on a phone.
const WIDTH: f64 = 420.0;
const LEFT: f64 = 130.0;
const TOP: f64 = 84.0;
const PITCH: f64 = 20.0;

/// The chart, with time on a logarithmic axis.
pub fn draw(lines: &[Line]) -> String {
    let times = || lines.iter().flat_map(|line| [line.rankwise, line.peer]);
    let low = times().fold(1.0, f64::min).log2() - 0.6;
    let high = times().fold(2.0, f64::max).log2() + 0.6;
    let x = |time: f64| (LEFT + (time.log2() - low) / (high - low) * (WIDTH - LEFT)).round();
    let bottom = TOP + PITCH * lines.len() as f64;

    let mut svg = String::new();
    let mut put = |element: String| writeln!(svg, "{element}").expect("a string takes any text");
    let dot = |x: f64, y: f64| format!(r#"<circle cx="{x}" cy="{y}" r="5" fill="{OURS}"/>"#);
    let ring = |x: f64, y: f64| {
        format!(
            r#"<circle cx="{x}" cy="{y}" r="4.5" fill="none" stroke="{THEIRS}" stroke-width="2"/>"#
        )
    };
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!(
            r#"<text x="{x}" y="{}" text-anchor="{anchor}">{words}</text>"#,
            y + 4.0
        )
    };
    let rule = |x1: f64, y1: f64, x2: f64, y2: f64, opacity: f64| {
        format!(r#"<path d="M{x1} {y1}L{x2} {y2}" stroke="{INK}" opacity="{opacity}"/>"#)
    };

    put(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}" width="520" font-family="sans-serif" font-size="13" fill="{INK}">"#,
        bottom + 8.0
    ));
    put(
        "<title>Time of rankwise and of the fastest peer, as multiples of a plain copy</title>"
            .into(),
    );
    put(text(
        8.0,
        14.0,
        "start",
        "Time as a multiple of a plain copy (lower is better)",
    ));
    put(dot(14.0, 36.0) + &text(24.0, 36.0, "start", "rankwise"));
    put(ring(114.0, 36.0) + &text(124.0, 36.0, "start", "fastest peer"));
    for tick in (0..=high as i32).map(|power| 2f64.powi(power)) {
        put(rule(
            x(tick),
            TOP - 10.0,
            x(tick),
            bottom,
            if tick == 1.0 { 0.9 } else { 0.25 },
        ));
        put(text(x(tick), TOP - 22.0, "middle", &format!("{tick}×")));
    }
    for (row, line) in lines.iter().enumerate() {
        let y = TOP + PITCH * (row as f64 + 0.5);
        let (ours, theirs) = (x(line.rankwise), x(line.peer));
        put(text(LEFT - 10.0, y, "end", line.name));
        put(rule(ours, y, theirs, y, 0.7) + &dot(ours, y) + &ring(theirs, y));
    }
    put("</svg>".into());
    svg
}
