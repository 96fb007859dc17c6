//! The macros work inside other macros, closures and `async`, and leave the caller clean.
#![forbid(unsafe_code, unused)]
#![deny(clippy::pedantic)]

use rankwise::prelude::{
    Crop, PadMode, Reshape, Tensor, View, axes, axis_names, pad, shape, size, t,
};
use std::task::{Context, Poll, Waker};

const SIDE: usize = 2;
axis_names!(Rows);

macro_rules! pick {
    ($x:expr, $($item:expr),*) => { $x.slice(t![$($item),*]) };
}

macro_rules! between {
    ($x:expr, $start:expr, $len:expr, $int:ty) => {
        ($x.slice(t![$start..+$len]), $x.slice(t![$start:<$int>::MAX:$len]))
    };
}

macro_rules! framed {
    ($x:expr, $width:expr, [$($extent:tt),*], $($axis:expr),*) => {{
        let framed: Tensor<i32, shape![$($extent),*]> = $x.pad(pad![$width, ($width, 0)], PadMode::Edge);
        framed.permute(axes![$($axis),*]).to_vec()
    }};
}

#[test]
fn inside_macro_rules() {
    let x = Tensor::from([[1, 2, 3], [4, 5, 6]]);
    let typed: View<i32, shape![1, 1]> = pick!(x, -1, None, 1..-1);
    assert_eq!(typed.to_vec(), [5]);
    assert_eq!(pick!(x, .., 1 + 1).to_vec(), [3, 6]);

    let row = Tensor::from([0, 1, 2, 3, 4]);
    let (window, every_other): (View<i32, shape![2]>, _) = between!(row, 2 - 1, 2, u8);
    assert_eq!(
        (window.to_vec(), every_other.to_vec()),
        (vec![1, 2], vec![1, 3])
    );
    assert_eq!(framed!(Tensor::from([[7]]), 1, [3, 2], 1, 0), [7; 6]);
}

#[test]
fn beside_the_callers_own_names() {
    #[derive(Debug, PartialEq)]
    struct Some(usize);
    let (cursor, x) = (Some(1), Tensor::from([1, 2, 3, 4]));
    assert_eq!(x.slice(t![cursor.0:(cursor.0 + 2)]).to_vec(), [2, 3]);
    assert_eq!(
        x.slice(t![(cursor.0 + 1)..+{ SIDE }]),
        x.slice(t![..;-1]).slice(t![..{ SIDE };-1])
    );
    assert_eq!(x.center_crop(size![{ SIDE }]), x.trim(pad![cursor.0]));
    assert_eq!(
        Tensor::<u8, shape![Rows: SIDE, { SIDE + 1 }]>::default().extent(Rows),
        2
    );
}

#[test]
fn inside_closures_and_async() {
    let x = Tensor::from([[1, 2], [3, 4]]);
    let row = |i: Option<usize>| Some(x.slice(t![i?, ..]).to_vec());
    assert_eq!((row(Some(1)), row(None)), (Some(vec![3, 4]), None));

    let future = async { x.slice(t![1.., async { 0 }.await]).to_vec() };
    let sendable: &mut (dyn Future<Output = _> + Send + Unpin) = &mut Box::pin(future);
    assert_eq!(
        std::pin::pin!(sendable).poll(&mut Context::from_waker(Waker::noop())),
        Poll::Ready(vec![3])
    );
}

/// Part of each expansion can never run, and that must need no `allow`.
#[test]
#[forbid(unreachable_code, unused_variables, unused_assignments)]
fn where_unreachable_code_is_forbidden() {
    use rankwise::prelude::{PadMode, Tensor, pad, t};

    let (x, row) = (Tensor::from([[1, 2], [3, 4]]), 1);
    assert_eq!(
        x.slice(t![row, ..1]).pad(pad![1], PadMode::Edge).to_vec(),
        [3, 3, 3]
    );
}
