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
