//! Prints Markdown tables that line up in a terminal too.

use std::fmt::Display;

/// Starts a table with the headings of its first column and of the others.
pub fn print_heading(first: &str, headings: impl IntoIterator<Item: Display>) {
    let headings = Vec::from_iter(headings);
    println!();
    print_line(first, &headings);
    println!(
        "|{}|{}",
        "-".repeat(24),
        "-------------:|".repeat(headings.len())
    );
}

/// Prints one row.
pub fn print_line(first: &str, cells: impl IntoIterator<Item: Display>) {
    let cells: String = cells
        .into_iter()
        .map(|cell| format!(" {cell:>12} |"))
        .collect();
    println!("| {first:<22} |{cells}");
}

/// A ratio to about three digits, or an empty cell.
pub fn format_ratio(ratio: Option<f64>) -> String {
    match ratio {
        Some(ratio) => format!("{ratio:.*}", if ratio < 10.0 { 2 } else { 1 }),
        None => String::new(),
    }
}
