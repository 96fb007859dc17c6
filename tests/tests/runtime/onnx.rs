//! What the corpus leaves out.

use crate::refusal;
use rankwise::onnx;
use rankwise::prelude::*;
use rankwise_tests::counting;

#[test]
fn negative_steps_clamp_as_the_specification_says() {
    let x = counting::<Rank<1>>([4]);
    let slice = |start, end, step| {
        onnx::slice(&x, &[start], &[end], None, Some(&[step]))
            .unwrap()
            .to_vec()
    };
    assert_eq!(slice(-1, i64::MIN, -1), [3, 2, 1, 0]);
    assert_eq!(slice(i64::MIN, i64::MIN, -1), [0]);
    assert_eq!(slice(3, i64::MAX, -1), [0; 0]);
    assert_eq!(slice(i64::MAX, i64::MIN, i64::MIN), [3]);
}

#[test]
fn lists_of_axes() {
    let x = counting::<Rank<1>>([4]);
    assert_eq!(
        refusal(onnx::slice(&x, &[0, 0], &[1, 1], Some(&[0, -1]), None)),
        "onnx::slice: axis 0 is listed twice"
    );
    assert_eq!(
        refusal(onnx::slice(&x, &[0], &[], None, None)),
        "onnx::slice: expected 1 ends, found 0"
    );
    assert_eq!(
        onnx::slice(&View::scalar(&7), &[], &[], None, None)
            .unwrap()
            .to_vec(),
        [7]
    );
    assert_eq!(
        onnx::pad(&x, &[5, -1, 2, 0], Some(&[0, 0]), PadMode::Edge)
            .unwrap()
            .to_vec(),
        [1, 2, 3]
    );
    assert!(onnx::pad(&x, &[0, 0], Some(&[-2]), PadMode::Edge).is_err());
    assert!(onnx::center_crop_pad(&x, &[2, 6], Some(&[0, 0])).is_err());
    assert!(onnx::center_crop_pad(&x, &[2], Some(&[i64::MIN])).is_err());
}

#[test]
fn extreme_pads_do_not_overflow() {
    let x = counting::<Rank<1>>([4]);
    let pad = |pads: [i64; 2]| onnx::pad(&x, &pads, None, PadMode::Constant(9));
    assert_eq!(pad([i64::MIN, i64::MAX]).unwrap().to_vec(), [9; 3]);
    assert_eq!(pad([i64::MAX, i64::MIN]).unwrap().to_vec(), [9; 3]);
    assert!(pad([i64::MAX; 2]).is_err() && pad([i64::MIN; 2]).is_err());
    assert!(onnx::center_crop_pad(&x, &[i64::MAX], None).is_err());
    assert!(onnx::center_crop_pad(&x, &[-1], None).is_err());
}

/// The shapes are those that ONNX Runtime 1.32 gives with `reflect` and `edge`, and NumPy with
/// every mode.
#[test]
fn an_empty_input_is_padded_on_its_other_axes() {
    for mode in [
        PadMode::Reflect,
        PadMode::Edge,
        PadMode::Wrap,
        PadMode::Constant(0),
    ] {
        let pad = |extents: [usize; 2], pads: [i64; 4]| {
            let padded = onnx::pad(&counting::<Rank<2>>(extents), &pads, None, mode);
            padded.map(|padded| padded.extents().to_vec())
        };
        assert_eq!(pad([0, 4], [0, 1, 0, 1]), Ok(vec![0, 6]));
        assert_eq!(pad([0, 2], [0, 3, 0, 3]), Ok(vec![0, 8]));
        assert_eq!(pad([2, 0], [3, 0, 1, 0]), Ok(vec![6, 0]));
        assert_eq!(pad([0, 0], [0, 0, 0, 0]), Ok(vec![0, 0]));
        assert_eq!(
            pad([0, 4], [1, 0, 0, 0]).is_ok(),
            mode == PadMode::Constant(0)
        );
    }
}
