//! Any text is refused, or is a pattern that obeys the rules of `einsum!`.
#![no_main]
#![allow(dead_code, reason = "`pattern` also serves other macros")]

#[path = "../../../macros/src/einops/equation.rs"]
mod equation;
#[path = "../../../macros/src/einops/pattern.rs"]
mod pattern;

use pattern::{Factor, MOST_AXES};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(parsed) = equation::parse(text) else {
        return;
    };
    assert!(parsed.axes.len() <= MOST_AXES);
    assert!((1..=equation::MOST_OPERANDS).contains(&parsed.operands.len()));
    for (place, factor) in parsed.result.iter().enumerate() {
        assert!(!parsed.result[..place].contains(factor));
        assert!(parsed.operands.concat().contains(factor));
    }

    let write = |term: &[Factor], names: &[(usize, String)]| {
        let word = |(at, factor): (usize, &Factor)| {
            let name = names.iter().find(|(place, _)| *place == at);
            let name = name.map_or(String::new(), |(_, name)| format!("{name}: "));
            match *factor {
                Factor::Axis(axis) => name + &parsed.axes[axis],
                Factor::Ellipsis => name + "...",
            }
        };
        Vec::from_iter(term.iter().enumerate().map(word)).join(" ")
    };
    let operands = Vec::from_iter(parsed.operands.iter().map(|term| write(term, &[]))).join(", ");
    let written = format!("{operands} -> {}", write(&parsed.result, &parsed.names));
    assert_eq!(equation::parse(&written), Ok(parsed));
});
