//! Run-time errors name the operation, the axis, the value and the extent, and panics point at
//! the caller.

use rankwise::prelude::*;
use rankwise::{Error, Permutation};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn messages_carry_the_numbers() {
    let (x, minus) = (Tensor2::<u8>::zeros([4, 6]), -1);
    let cases: [(Option<Error>, &str); 14] = [
        (
            x.try_slice(t![None, ..., -7]).err(),
            "slice: index -7 is out of bounds for axis 1, whose extent is 6",
        ),
        (
            x.try_slice(t![2..5]).err(),
            "slice: range bound 5 is out of bounds for axis 0, whose extent is 4",
        ),
        (
            x.try_slice(t![3..-2]).err(),
            "slice: the range starts at 3, after its end at -2, on axis 0, whose extent is 4",
        ),
        (
            x.try_slice(t![.., 4..+3]).err(),
            "slice: a window of 3 from 4 does not fit axis 1, whose extent is 6",
        ),
        (
            x.try_slice(t![.., ::minus + 1]).err(),
            "slice: the step on axis 1 is 0",
        ),
        (
            x.view().into_dyn().try_slice(t![0, 0, 0]).err(),
            "slice: too many items: 3 for a tensor of rank 2",
        ),
        (
            x.try_center_crop(size![5, _]).err(),
            "center_crop: a window of 5 from 0 does not fit axis 0, whose extent is 4",
        ),
        (
            x.try_trim(pad![0, (3, 4)]).err(),
            "trim: cannot take 3 and 4 off axis 1, whose extent is 6",
        ),
        (
            x.try_pad(pad![0, minus], PadMode::Edge).err(),
            "pad: the width on axis 1 is -1, and must be at least 0",
        ),
        (
            x.slice(t![..0]).try_pad(pad![1, 1], PadMode::Wrap).err(),
            "pad: needs an element of axis 0, whose extent is 0",
        ),
        (
            x.try_pad_to(size![3, _], Sides::End, PadMode::Edge).err(),
            "pad_to: the size on axis 0 is 3, and must be at least 4",
        ),
        (
            x.clone().try_assign(&x.slice(t![.., 1..])).err(),
            "assign: cannot broadcast extent 5 to extent 6 on axis 1, from the shape [4, 5] to [4, 6]",
        ),
        (
            x.try_permute(Permutation::new(&[1, -1])).err(),
            "permute: axis 1 is listed twice",
        ),
        (
            x.try_split_at(2, 0).err(),
            "split_at: axis 2 is out of range for rank 2",
        ),
    ];
    for (error, expected) in cases {
        let error: Box<dyn core::error::Error + Send + Sync> = error.expect(expected).into();
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn a_refused_write_leaves_the_target_alone() {
    let (source, mut x) = (Tensor2::full([2, 2], 1), Tensor2::<u8>::zeros([2, 3]));
    assert!(x.try_assign(&source).is_err());
    assert!(
        source
            .try_pad_into(&mut x, pad![0, 1], PadMode::Edge)
            .is_err()
    );
    assert!(zip((&source,)).try_map_into(&mut x, |(one,)| one).is_err());
    assert_eq!(x.to_vec(), [0; 6]);
}

#[test]
fn panics_point_at_the_callers_line() {
    thread_local!(static PLACE: Cell<Option<(bool, u32)>> = const { Cell::new(None) });
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        PLACE.set(
            info.location()
                .map(|place| (place.file() == file!(), place.line())),
        );
        usual(info);
    }));
    macro_rules! panics_here {
        ($call:expr) => {
            assert!(catch_unwind(AssertUnwindSafe(|| _ = &$call)).is_err());
            assert_eq!(PLACE.take(), Some((true, line!())), "{}", stringify!($call));
        };
    }
    let (mut x, row) = (Tensor2::<u8>::zeros([4, 6]), Tensor1::<u8>::zeros([5]));
    panics_here!(x.slice(t![9]));
    panics_here!(x.view().slice(t![9]));
    panics_here!(x.slice_mut(t![9]));
    panics_here!(x[[9, 0]]);
    panics_here!(x.assign(&row));
    panics_here!(x.crop([9, 0], size![1, 1]));
    panics_here!(x.pad(pad![usize::MAX, 0], PadMode::Edge));
    panics_here!(x.slice_with(|_, _| 9..));
    panics_here!(x.reshape([5]));
    panics_here!(x.view().into_shape::<shape![5, _]>());
    panics_here!(&x + &row);
    panics_here!(x.less(&row));
    panics_here!(x.sum_axis(2));
    panics_here!(concat(0, (&x, x.transpose())));
    panics_here!(Tensor::<u8, shape![2]>::zeros([3]));
}

/// The message of the panic in `f`.
fn panic_of<T>(f: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(f)).err().expect("it panics");
    *payload.downcast().expect("the message is formatted")
}

#[test]
fn an_error_names_the_operation_that_was_called() {
    let huge = View::scalar(&1_u8).broadcast([1 << 60, 1]);
    let (deep, small) = (
        Tensor::<u8, DynRank>::zeros([1; 16]),
        Tensor1::<u8>::zeros([2]),
    );
    for (name, message) in [
        ("sum_axis", panic_of(|| huge.sum_axis(1))),
        ("max_axis", panic_of(|| huge.max_axis(1))),
        ("fold_axis", panic_of(|| huge.fold_axis(1, 0, |a, b| a + b))),
        ("reduce", panic_of(|| reduce!(huge, "a b -> a", max))),
        ("stack", panic_of(|| stack(0, [&deep, &deep]))),
        ("cast", panic_of(|| huge.cast::<i8>())),
        ("to_vec", panic_of(|| huge.to_vec())),
        ("roll", panic_of(|| huge.roll(0, 1))),
        ("add", panic_of(|| huge + 1)),
        ("sub", panic_of(|| 1 - huge)),
        ("not", panic_of(|| !huge)),
        ("less", panic_of(|| huge.less(1))),
        (
            "into_shape",
            panic_of(|| small.view().into_shape::<shape![3]>()),
        ),
        (
            "into_reshaped",
            panic_of(|| small.clone().into_reshaped([3])),
        ),
        (
            "grad::slice",
            panic_of(|| rankwise::grad::slice((1_usize << 60,), t![..2], &small)),
        ),
    ] {
        assert!(
            message.starts_with(&format!("{name}: ")),
            "{name}: {message}"
        );
    }
}

#[test]
fn a_matrix_product_panics_with_both_shapes() {
    let (a, b) = (Tensor2::<f32>::zeros([3, 4]), Tensor2::<f32>::zeros([5, 6]));
    let into = panic_of(|| a.matmul_into(&mut Tensor2::zeros([3, 6]), &b));
    for message in [panic_of(|| a.matmul(&b)), into] {
        assert!(message.contains("[3, 4] and [5, 6]"), "{message}");
    }
}

#[test]
fn a_broadcast_mask_is_not_walked() {
    let x = View::scalar(&1_u8).broadcast([1 << 59, 2]);
    let (some, none) = (Tensor::from([true, false]), Tensor::from([false]));
    let (some, none) = (some.broadcast(x.shape()), none.broadcast(x.shape()));
    assert!(matches!(x.try_select(&some), Err(Error::OutOfMemory { len, .. }) if len == 1 << 59));
    assert!(x.try_select_into(&mut Tensor1::zeros([4]), &some).is_err());
    assert!(x.select(&none).is_empty());
    let (empty_rows, all) = (x.slice(t![.., ..0]), some.slice(t![.., 0]));
    assert_eq!(empty_rows.select(&all).extents(), [1 << 59, 0]);
}

#[test]
fn a_failed_broadcast_gives_both_shapes_and_the_name_of_the_axis() {
    axis_names!(Rows, Columns);
    let x = Tensor::<f32, shape![Rows: _, Columns: _]>::zeros([3, 4]);
    assert_eq!(
        panic_of(|| &x + Tensor1::zeros([5])),
        "add: cannot broadcast extent 5 to extent 4 on axis 1 (`Columns`), from the shape [5] to [3, 4]"
    );
    let message = panic_of(|| Tensor2::<f32>::zeros([3, 1]) * &x);
    assert!(
        message.contains("[3, 4] to [3, 1]") && message.contains("`broadcast_together`"),
        "{message}"
    );
}
