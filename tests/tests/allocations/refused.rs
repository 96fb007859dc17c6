//! When memory runs out, a `try_` function returns an error. It neither aborts nor panics.

use crate::within;
use half::f16;
use rankwise::prelude::*;
use rankwise::{Error, Filter, Quantization, Quantized};

const LEN: usize = 1 << 17;

/// Gives `operation` more and more memory until it succeeds, and returns how often it was refused.
#[track_caller]
fn refusals<R>(mut operation: impl FnMut() -> Result<R, Error>) -> usize {
    let budgets = std::iter::successors(Some(1 << 16), |bytes| Some(bytes + bytes / 4));
    for (refusals, bytes) in budgets.enumerate() {
        match within(bytes, &mut operation) {
            Ok(_) => return refusals,
            Err(error) => assert!(matches!(error, Error::OutOfMemory { .. }), "{error}"),
        }
    }
    unreachable!("the budgets do not end")
}

macro_rules! are_refused {
    ($($operation:expr;)*) => {$(assert!(refusals(|| $operation) > 0, "{}", stringify!($operation));)*};
}

#[test]
fn operations_along_an_axis() {
    let (narrow, zero) = (f16::ONE, -0.0_f64);
    let x = View::scalar(&1.0_f32).broadcast([LEN]);
    let halves = View::scalar(&narrow).broadcast([LEN, 2]);
    let zeros = View::scalar(&zero).broadcast([LEN, 1]);
    let rising = Tensor::arange(0, LEN as i32, 1);
    are_refused! {
        x.try_softmax(0);
        halves.try_softmax(0);
        zeros.try_log_softmax(0);
        zeros.try_sort(0);
        x.try_argsort(0);
        rising.try_top_k(0, LEN / 8 + 1);
        halves.try_var_axis(1, 0);
        halves.try_cumsum(1);
        try_einsum!(halves, "i j -> j");
        try_einsum!(halves, "i j -> j i");
    }
    let endless = View::scalar(&narrow).broadcast([1_usize << 56, 2]);
    assert!(try_einsum!(endless, "i j -> j").is_err());
}

#[test]
fn borders_and_resizes() {
    let (pair, long) = (Tensor::from([1_u8, 9]), Tensor1::<u16>::zeros([LEN]));
    let rows = Tensor2::<f32>::zeros([2, LEN]);
    are_refused! {
        pair.try_pad(pad![LEN], ComputedPad::LinearRamp(0, 0));
        rows.try_pad(pad![1, 0], ComputedPad::LinearRamp(0.0, 0.0));
        rows.try_pad(pad![1, 0], ComputedPad::Mean(None));
        rows.try_pad(pad![0, 1], ComputedPad::Median(None));
        pair.try_resize(size![LEN], Filter::Bilinear);
        pair.cast::<f32>().try_resize(size![LEN], Filter::Lanczos);
        long.try_resize(size![3], Filter::Bicubic);
    }
}

#[test]
fn a_refused_border_writes_nothing() {
    let mut x = Tensor2::from_fn([3, LEN], |[i, _]| i as u32);
    let before = x.clone();
    let border = (PadMode::Edge, ComputedPad::Median(None));
    assert!(within(LEN, || x.try_fill_border(pad![1, 1], border)).is_err());
    assert_eq!(x, before);
}

#[test]
fn a_border_in_place_needs_no_copy_of_the_tensor() {
    let mut x = Tensor2::<u32>::zeros([4, 2 * LEN]);
    for mode in [
        ComputedPad::Median(None),
        ComputedPad::Maximum(None),
        ComputedPad::LinearRamp(1, 1),
    ] {
        assert_eq!(
            within(1 << 19, || x.try_fill_border(pad![1, 0], mode)),
            Ok(())
        );
    }
}

#[test]
fn quantized_tensors() {
    let (bytes, scales) = (vec![0; 4 * LEN], vec![1.0; LEN]);
    let each = Quantization::per_axis(0, &scales, &[]).unwrap();
    are_refused! {
        Quantization::<i32>::per_axis(0, &scales, &[]);
        Quantized::<Tensor1<i32>>::from_bytes(&bytes, [LEN], &each);
    }
}

#[test]
fn a_product_does_without_the_buffers_that_it_cannot_have() {
    let (left, right) = (Tensor2::full([2, 512], 1.0), Tensor2::full([512, 600], 0.5));
    let (mut product, expected) = (Tensor2::zeros([2, 600]), Tensor2::full([2, 600], 256.0));
    let result = within(0, || left.try_matmul_into(&mut product, &right));
    assert_eq!((result, product), (Ok(()), expected));
}
