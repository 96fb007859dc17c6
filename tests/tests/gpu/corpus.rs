//! The recorded answers of NumPy and Paddle, with elements of each size.

use crate::case::{Case, Listed, scalar};
use crate::{Bits, assert_same, each_size, gpu};
use rankwise::gpu::{self, GpuTensor};
use rankwise::{Error, paddle::SliceParams, prelude::*};
use rankwise_tests::counting;

type OnGpu<T> = GpuTensor<T, DynRank>;

fn cases(family: &str) -> Vec<Case> {
    let path = format!("{}/corpus/{family}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let cases = Vec::from_iter(text.lines().map(Case::parse));
    assert!(!cases.is_empty());
    cases
}

fn upload<T: Bits>(numbers: &Tensor<i64, DynRank>) -> OnGpu<T> {
    gpu().upload(&numbers.map(T::scrambled)).unwrap()
}

/// Passes if both sides refuse, or `found` is the tensor in `field`.
#[track_caller]
fn expect<T: Bits>(case: &Case, field: &str, found: Result<OnGpu<T>, Error>) {
    let what = case.to_string();
    assert_eq!(
        found.is_err(),
        case.get("error").is_some(),
        "{what}: {found:?}"
    );
    if let Ok(found) = found {
        let Listed { extents, data } = Listed::read(&case[field]);
        let expected = Tensor::from_vec(data, &extents).unwrap().map(T::scrambled);
        assert_same(&found.download().unwrap(), &expected, &what);
    }
}

#[test]
fn numpy_index() {
    fn check<T: Bits>(case: &Case) {
        let (x, slice) = (upload::<T>(&case.input()), case.text("index").parse());
        expect(
            case,
            "out",
            slice.and_then(|slice| x.try_slice(slice)?.try_to_tensor()),
        );
    }
    cases("numpy_index")
        .iter()
        .for_each(|case| each_size!(check(case)));
}

#[test]
fn numpy_assign() {
    fn check<T: Bits>(case: &Case) {
        let mut x = upload::<T>(&case.input());
        let values = counting::<DynRank>(&case.list::<usize>("value_shape")).map(|i| -1 - i);
        let slice = case.text("index").parse();
        let outcome = slice.and_then(|slice| x.try_slice_mut(slice)?.try_assign(&upload(&values)));
        if outcome.is_err() {
            let untouched = case.input().map(T::scrambled);
            assert_same(&x.download().unwrap(), &untouched, "refused, yet wrote");
        }
        expect(case, "out", outcome.map(|()| x));
    }
    // The other cases index by an array or a mask, which only the CPU does.
    let mut cases = cases("numpy_assign");
    cases.retain(|case| !case.text("index").contains(['[', 'T', 'F']));
    // NumPy refuses `x[1] = [5]`, where `assign` drops the leading axis of extent 1 on both devices.
    cases.retain(|case| {
        let is_unit = case
            .list::<usize>("value_shape")
            .iter()
            .all(|&extent| extent == 1);
        !(is_unit
            && case
                .get("error")
                .is_some_and(|why| why == "value rank too high"))
    });
    assert!(cases.len() > 100);
    cases.iter().for_each(|case| each_size!(check(case)));
}

#[test]
fn numpy_pad() {
    fn check<T: Bits>(case: &Case) {
        let x = upload::<T>(&case.input());
        let mode = match case.mode() {
            PadMode::Constant(value) => PadMode::Constant(T::scrambled(value)),
            PadMode::Edge => PadMode::Edge,
            PadMode::Reflect => PadMode::Reflect,
            PadMode::Symmetric => PadMode::Symmetric,
            _ => PadMode::Wrap,
        };
        let width = |axis: usize, side: usize| scalar::<i64>(&case["pads"][axis][side]);
        macro_rules! by_rank {
            ($($rank:literal: [$($axis:literal)*])*) => {
                match x.rank() {
                    $($rank => x.try_pad(pad![$((width($axis, 0), width($axis, 1))),*], mode),)*
                    rank => panic!("no arm pads {rank} axes"),
                }
            };
        }
        let padded =
            by_rank!(0: [] 1: [0] 2: [0 1] 3: [0 1 2] 4: [0 1 2 3] 5: [0 1 2 3 4] 6: [0 1 2 3 4 5]);
        expect(case, "out", padded);
    }
    cases("numpy_pad")
        .iter()
        .for_each(|case| each_size!(check(case)));
}

#[test]
fn paddle_slice_and_its_gradient() {
    fn check<T: Bits>(case: &Case) {
        let [axes, starts, ends, dropped] =
            ["axes", "starts", "ends", "decrease_axis"].map(|field| case.list(field));
        let params = SliceParams {
            decrease_axis: &dropped,
            ..SliceParams::new(&axes, &starts, &ends)
        };
        let x = upload::<T>(&case.input());
        let output = gpu::paddle::slice(&x, &params);
        expect(case, "out", output.clone().map(|output| output.to_tensor()));

        let extents = output.map_or(x.extents(), |output| output.extents());
        let out_grad = upload::<T>(&(counting::<DynRank>(extents) + 1));
        expect(
            case,
            "grad",
            gpu::paddle::slice_grad(x.shape(), &params, &out_grad),
        );
    }
    cases("paddle_slice")
        .iter()
        .for_each(|case| each_size!(check(case)));
}
