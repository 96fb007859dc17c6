//! Printing. The expected text is what NumPy prints for the same array.

use rankwise::prelude::*;
use rankwise_tests::counting;

#[test]
fn columns_line_up_and_blocks_stand_apart() {
    let expected = "[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]";
    assert_eq!(counting(shape![2, 2, 3]).to_string(), expected);
    assert_eq!(Tensor2::<u8>::zeros([2, 0]).to_string(), "[]");
}

#[test]
fn large_tensors_show_three_positions_at_each_end() {
    let expected = "\
[[   0    1    2 ...   97   98   99]
 [ 100  101  102 ...  197  198  199]
 [ 200  201  202 ...  297  298  299]
 ...
 [ 800  801  802 ...  897  898  899]
 [ 900  901  902 ...  997  998  999]
 [1000 1001 1002 ... 1097 1098 1099]]";
    let x = counting(shape![11, 100]);
    assert_eq!(x.to_string(), expected);
    assert!(!x.slice(t![..10]).to_string().contains("...") && !format!("{x:#}").contains("..."));
    assert!(format!("{x:#?}").contains("..."));
    assert!(
        View::scalar(&1)
            .broadcast([1 << 30, 1 << 30])
            .to_string()
            .len()
            < 200
    );
}

#[test]
fn long_rows_wrap() {
    let expected = "\
[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
 24 25 26 27 28 29]";
    assert_eq!(counting(shape![30]).to_string(), expected);
}

#[test]
fn decimal_points_line_up() {
    assert_eq!(
        Tensor::from([[1.5, -10.25], [100.125, 2.5]]).to_string(),
        "[[  1.5   -10.25 ]\n [100.125   2.5  ]]"
    );
}

#[test]
fn what_is_not_a_number_stands_at_the_right() {
    let x = Tensor::from([[f32::NAN], [12.5], [f32::NEG_INFINITY]]);
    assert_eq!(format!("{x:.2}"), "[[  NaN]\n [12.50]\n [ -inf]]");
}

#[test]
fn floats_have_exponents_where_numpy_uses_them() {
    let text = |values: &[f64]| values.iter().copied().collect::<Tensor1<_>>().to_string();
    assert_eq!(text(&[1.8e-35, 4.2e-18, 1.0]), "[1.8e-35 4.2e-18 1.0e+00]");
    assert_eq!(text(&[1e8, -2e8]), "[ 1.e+08 -2.e+08]");
    assert_eq!(text(&[0.5, 0.0, 501.0]), "[5.00e-01 0.00e+00 5.01e+02]");
    assert_eq!(text(&[1e-300, f64::INFINITY]), "[1.e-300     inf]");
    assert_eq!(text(&[1e-5 / 3.0]), "[3.33333333e-06]");
    assert_eq!(text(&[0.5, 499.5]), "[  0.5 499.5]");
    assert_eq!(View::scalar(&1e-5).to_string(), "1e-05");
    assert_eq!(
        format!("{:?}", Tensor::from([1.5e-9_f32, 1.0])),
        "[1.5e-09 1.0e+00], extents = [2]"
    );
    assert_eq!(
        Tensor::from([1e-5, 1.0])
            .map(half::bf16::from_f32)
            .to_string()
            .matches('e')
            .count(),
        2
    );
}

#[test]
fn integers_and_text_never_have_exponents() {
    assert_eq!(
        Tensor::from([1, 100_000_000]).to_string(),
        "[        1 100000000]"
    );
    assert_eq!(Tensor::full(shape![1], "0.00001").to_string(), "[0.00001]");
}

#[test]
fn the_format_applies_to_each_element() {
    let x = Tensor::from([1.0, -22.5]);
    assert_eq!(format!("{x:8.2}"), "[    1.00   -22.50]");
    assert_eq!(format!("{x:7.1?}"), "[    1.0   -22.5], extents = [2]");
    assert_eq!(format!("{x:+07.1}"), "[+0001.0 -0022.5]");
    assert_eq!(format!("{:*<3}", Tensor::from([1, 20])), "[1** 20*]");
    assert_eq!(format!("{:4}", View::scalar(&1)), "   1");
}

#[test]
fn the_text_is_bounded_at_any_rank() {
    for extents in [&[32; 12][..], &[6; 16], &[2; 16], &[7; 6]] {
        let text = format!("{:?}", View::scalar(&1).broadcast(extents));
        assert!(text.len() < 50_000 && text.contains("..."), "{extents:?}");
    }
}

#[test]
fn printing_in_full_stops_when_the_writer_does() {
    use std::io::Write;
    let (x, mut room) = (View::scalar(&1).broadcast([1 << 30, 1 << 30]), [0; 8]);
    assert!(write!(&mut room[..], "{x:#}").is_err());
    assert_eq!(&room, b"[[1 1 1 ");
}
