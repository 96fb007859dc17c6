//! Printing, with NumPy's columns and notation, and Rust's digits and `i`.

use super::c;
use rankwise::prelude::*;

#[test]
fn each_part_has_its_column() {
    let z = Tensor::from([
        [c(1.5, 2.5), c(-10.25, -0.5)],
        [c(0.5, -30.5), c(2.5, 0.25)],
    ]);
    assert_eq!(
        z.to_string(),
        "[[  1.5  +2.5i  -10.25 -0.5i ]\n [  0.5 -30.5i    2.5  +0.25i]]"
    );
    let z = Tensor::from([c(1.0, -0.0), c(f32::NAN, f32::INFINITY)]);
    assert_eq!(format!("{z:.1}"), "[1.0-0.0i NaN+infi]");
    assert_eq!(format!("{z:10.1}"), "[  1.0-0.0i   NaN+infi]");
    assert_eq!(
        format!("{:?}", Tensor::from([c(1.0, -2.0)])),
        "[1.0-2.0i], extents = [1]"
    );
    assert_eq!(Tensor::full((), c(-1.0, 2.0)).to_string(), "-1+2i");
}

#[test]
fn each_part_has_its_notation() {
    let z = Tensor::from([c(1.5, 1.2e-17), c(2.5, -1.0)]);
    assert_eq!(z.to_string(), "[1.5+1.2e-17i 2.5-1.0e+00i]");
}

#[test]
fn strings_are_left_as_they_are() {
    let words = Tensor::from(vec!["1e9+2i", "1e0-3i"]);
    assert_eq!(words.to_string(), "[1e9+2i 1e0-3i]");
}
