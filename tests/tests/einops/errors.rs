//! What only the run-time checks can refuse.

use rankwise::{Error, prelude::*};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}

#[test]
fn sizes_must_fit_the_extents() {
    let x = Tensor2::<u8>::zeros([2, 5]);
    let (zero, negative, huge) = (0, -2_i8, u64::MAX);
    assert_refused(
        try_rearrange!(x, "a (b c) -> a b c", c = 2),
        "rearrange: the extent of axis 1 is 5, which is not a multiple of 2",
    );
    assert_refused(
        try_repeat!(x, "a b -> a b 2", b = 4),
        "repeat: expected extent 4 on axis 1, found 5",
    );
    assert_refused(
        try_reduce!(x, "1 b -> b", sum),
        "reduce: expected extent 1 on axis 0, found 2",
    );
    assert_refused(
        try_rearrange!(x, "a (b c) -> a b c", c = zero),
        "rearrange: axis 1, whose extent is 5, cannot be divided by a size of 0",
    );
    let limit = format!("and must be from 0 to {}", isize::MAX);
    assert_refused(
        try_repeat!(x, "a b -> a b n", n = negative),
        &format!("repeat: the size of `n` is -2, {limit}"),
    );
    assert_refused(
        try_repeat!(x, "a b -> a b n", n = huge),
        &format!("repeat: the size of `n` is {huge}, {limit}"),
    );
}

#[test]
fn a_run_time_rank_must_fit_the_pattern() {
    let x = Tensor2::<u8>::zeros([2, 5]).into_dyn();
    assert_refused(
        try_rearrange!(x, "a -> a"),
        "rearrange: expected rank 1, found rank 2",
    );
    assert_refused(
        try_rearrange!(x, "a b ... c -> c ... b a"),
        "rearrange: too many items: 3 for a tensor of rank 2",
    );
    let x = Tensor::<u8, DynRank>::zeros(&[1; 16]);
    assert_refused(
        try_repeat!(x, "... -> (2 ...)"),
        "repeat: rank 17 is above the limit of 16",
    );
    assert_refused(
        try_rearrange!(x, "... -> 1 ..."),
        "rearrange: rank 17 is above the limit of 16",
    );
}

#[test]
fn a_result_that_is_too_large_is_refused() {
    let (x, n) = (Tensor::from([1_u32, 2]), isize::MAX / 4);
    let is_too_large = |error| matches!(error, Error::TooLarge { op: "repeat", .. });
    assert!(is_too_large(try_repeat!(x, "a -> a n", n = n).unwrap_err()));
    assert!(is_too_large(
        try_repeat!(x, "a -> a n m", n = n, m = n).unwrap_err()
    ));
    assert!(is_too_large(
        try_repeat!(x, "a -> (a n m)", n = n, m = n).unwrap_err()
    ));
    assert!(is_too_large(
        try_repeat!(x, "a -> (a 4096 4096 4096 4096 4096 4096)").unwrap_err()
    ));
}

#[test]
fn only_min_and_max_need_an_element() {
    let x = Tensor2::<f32>::zeros([3, 0]);
    assert_refused(
        try_reduce!(x, "(a n) b -> n a", max, n = 3),
        "reduce: needs an element of axis 1, whose extent is 0",
    );
    assert_eq!(reduce!(x, "a b -> b", min).extents(), [0]);
    assert_eq!(reduce!(x, "a b -> a", sum).to_vec(), [0.0; 3]);
}

#[test]
#[should_panic = "rearrange: the extent of axis 0 is 5, which is not a multiple of 2"]
fn the_plain_form_panics() {
    let _ = rearrange!(Tensor1::<u8>::zeros([5]), "(a b) -> a b", b = 2);
}
