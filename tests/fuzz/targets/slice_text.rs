//! Any text is refused, or is a slice that takes each element at most once.
#![no_main]

use rankwise::{Error, Item, prelude::*};

const SHAPES: [&[usize]; 5] = [&[], &[7], &[2, 0, 3], &[3, 4, 5], &[1; 16]];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = text.parse::<Slice<DynRank, DynRank>>();
    if let Ok(item) = text.parse::<Item>() {
        assert_eq!(parsed, Slice::from_items([item]));
    }
    match parsed {
        Ok(slice) => SHAPES.iter().for_each(|shape| apply(slice, shape)),
        Err(Error::Syntax { position, .. }) => assert!(text.is_char_boundary(position)),
        Err(other) => panic!("not a syntax error: {other}"),
    }
});

fn apply(slice: Slice<DynRank, DynRank>, extents: &[usize]) {
    let len = extents.iter().product();
    let x = Tensor::<usize, DynRank>::from_vec((0..len).collect(), extents).unwrap();
    match x.try_slice(slice) {
        Ok(view) => {
            let mut taken = view.to_vec();
            assert!(view.iter().eq(&taken));
            taken.sort_unstable();
            taken.push(len);
            assert!(taken.is_sorted_by(|a, b| a < b));
        }
        Err(error) => assert!(error.to_string().contains("slice")),
    }
}
