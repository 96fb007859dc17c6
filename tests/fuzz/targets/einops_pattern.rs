//! Any text is refused, or is a pattern that obeys the rules of its operation.
#![no_main]

#[path = "../../../macros/src/einops/pattern.rs"]
mod pattern;

use pattern::{AxisLabel, Factor, MOST_AXES, Operation, parts};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for operation in [Operation::Rearrange, Operation::Repeat, Operation::Reduce] {
        let Ok(pattern) = pattern::parse(text, operation) else {
            continue;
        };
        assert!(pattern.axes.len() <= MOST_AXES);
        for (position, axis) in pattern.axes.iter().enumerate() {
            let count = |side| parts(side).filter(|&p| p == Factor::Axis(position)).count();
            match (count(&pattern.left), count(&pattern.right), operation) {
                (1, 1, _) | (0, 1, Operation::Repeat) | (1, 0, Operation::Reduce) => {}
                uses => panic!("{axis:?} is used as {uses:?}"),
            }
            if let AxisLabel::Named(name) = axis {
                assert_eq!(pattern.find(name), Some(position));
            }
        }
        assert_eq!(pattern.check_sizes(|_| true), Ok(()));
        if pattern.check_sizes(|_| false).is_ok() {
            assert!(parts(&pattern.right).all(|new| parts(&pattern.left).any(|old| old == new)));
        }
    }
});
