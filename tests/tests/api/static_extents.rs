//! The compiler's arithmetic on extents gives the length that the slice has at run time.
//!
//! Applying a slice compares the two, so a wrong static extent makes these calls fail.

use rankwise::prelude::*;

/// Slices each extent with each item, and compares with the same slice of a run-time extent.
macro_rules! agree {
    ([$($extent:literal)*] $items:tt) => { $(agree!(@each $extent $items);)* };
    (@each $extent:literal [$([$($item:tt)*])*]) => {{
        let x = Tensor::<(), _>::zeros(shape![$extent]);
        $(same_length(x.slice(t![$($item)*]).extents(), x.view().erase().slice(t![$($item)*]).len());)*
    }};
}

#[track_caller]
fn same_length<const N: usize>(_: rankwise::Extents<shape![N]>, at_run_time: usize) {
    assert_eq!(N, at_run_time);
}

#[test]
fn numpy_slices_clamp_on_short_axes() {
    agree!([0 1 2 3 4 5 6 7 8 9] [[2:5] [5:2] [2:-3] [-5:-2] [-5:3] [-3:5] [-4:4:3] [5:1:-2] [-2:-6:-1] [6:-7:-3] [-2:1:-1] [3::-1] [:-4:-2]]);
}

#[test]
fn large_extents_subtract_and_divide() {
    agree!([1024 1080 1920 2047 4095 4096] [
        [1..] [1..-1] [513..-511] [..;2] [..;-3] [7..;5] [1..;6] [..;8] [3..;100] [..;1023] [::4096] [::5000]
        [1000:5000] [-4096:4096] [-3000:2000:7] [-5000:1023] [4095:-5000:-9]
    ]);
}

#[test]
fn padded_extents_are_static_up_to_4096() {
    let x = Tensor::<(), _>::zeros(shape![4090]);
    let _: Tensor<(), shape![4096]> = x.pad(pad![3], PadMode::Edge);
    let past: Tensor<(), shape![_]> = x.pad(pad![(3, 4)], PadMode::Edge);
    let far: Tensor<(), shape![_]> = x.pad(pad![9000], PadMode::Edge);
    assert_eq!((past.len(), far.len()), (4097, 22090));

    let large = Tensor::<(), _>::zeros(shape![5000, 2, 5000]);
    let kept: Tensor<(), shape![5000, 3, 5000]> = large.pad(pad![0, (0, 1), ...], PadMode::Edge);
    assert_eq!(kept.extents(), [5000, 3, 5000]);
}
