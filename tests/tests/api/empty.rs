//! A tensor with no elements is answered or refused at once, however long its other axes are. If one
//! of these operations visited each position, its test would not end.

use half::f16;
use rankwise::prelude::*;
use rankwise::{Quantization, Quantized, Rounding, grad, numpy, try_concat, try_stack};

const HUGE: usize = 1 << 56;

fn repeated<T>(value: &T, count: usize) -> View1<'_, T> {
    View::scalar(value).broadcast([count])
}

/// Each empty layout, with the number of its long axis.
fn empties() -> [(Tensor3<f32>, usize); 4] {
    [
        ([HUGE, 0, 2], 0),
        ([HUGE, 2, 0], 0),
        ([0, HUGE, 2], 1),
        ([2, 0, HUGE], 2),
    ]
    .map(|(extents, long)| (Tensor3::zeros(extents), long))
}

macro_rules! assert_empty {
    ($($result:expr;)*) => {$(assert!($result.unwrap().is_empty(), "{}", stringify!($result));)*};
}

#[test]
fn many_positions_pick_from_an_empty_tensor() {
    let many = repeated(&1_i64, HUGE);
    for (extents, axis) in [([2, 0], 0), ([0, 2], 1)] {
        let mut x = Tensor2::<u8>::zeros(extents);
        let mut picked = x.try_gather(axis, &many).unwrap();
        assert_eq!((picked.len(), picked.extent(axis)), (0, HUGE));
        x.try_gather_into(&mut picked, axis, &many).unwrap();
        x.try_scatter(axis, &many, 1).unwrap();
        x.try_scatter_add(axis, &many, &picked).unwrap();
        assert!(x.try_gather(axis, &repeated(&2, HUGE)).is_err());
        assert!(x.try_gather(1 - axis, &many).is_err());

        let mut index = [rankwise::Item::from(..).into(), many.into()];
        index.swap(axis, 1);
        numpy::assign(&mut x, &index, 1).unwrap();
        let quantized = Quantized::new(x.view(), &Quantization::per_tensor(1.0, 0).unwrap());
        assert_empty! {
            numpy::index(&x, &index);
            grad::try_gather(x.shape(), axis, &many, &picked);
            x.try_gather_along(axis, &many.insert_axis(1 - axis));
            quantized.unwrap().try_gather(axis, &many).unwrap().try_dequantize();
        }
    }
}

#[test]
fn a_long_mask_selects_from_an_empty_tensor() {
    let mut x = Tensor2::<u8>::zeros([HUGE, 0]);
    for (flag, count) in [(false, 0), (true, HUGE)] {
        let mask = repeated(&flag, HUGE);
        let mut selected = x.try_select(&mask).unwrap();
        assert_eq!(selected.extents(), [count, 0]);
        assert_eq!(x.try_select_into(&mut selected, &mask), Ok(count));
        x.try_assign_where(&mask, 1).unwrap();
        x.try_assign_where(&mask, &selected).unwrap();
        numpy::assign(&mut x, &[mask.into()], 1).unwrap();
        let index = [rankwise::Item::NewAxis.into(), mask.into()];
        assert_eq!(numpy::index(&x, &index).unwrap().extents(), [1, count, 0]);
    }
    assert_eq!(repeated(&0, HUGE).nonzero().extents(), [0, 1]);
}

#[test]
fn operations_along_each_axis() {
    for (x, long) in empties() {
        for axis in 0..3 {
            assert_empty! {
                x.try_sort(axis);
                x.try_argsort(axis);
                x.try_top_k(axis, x.extent(axis)).map(|(values, _)| values);
                x.try_cumsum(axis);
                x.try_softmax(axis);
                x.cast::<f16>().try_log_softmax(axis);
                x.try_roll(axis, 1);
                try_concat(axis, [&x, &x]);
                try_stack(axis, [&x, &x]);
            }
            // Reducing the empty axis would give more results than fit in memory.
            let lens = [
                x.try_sum_axis(axis).map(|y| y.len()),
                x.par().try_mean_axis(axis).map(|y| y.len()),
                x.try_argmax_axis(axis).map(|y| y.len()),
                x.try_var_axis(axis, 0).map(|y| y.len()),
                x.try_product_axis(axis).map(|y| y.len()),
                x.try_any_axis(axis).map(|y| y.len()),
                x.try_fold_axis(axis, 0, |n, _| n + 1).map(|y| y.len()),
            ];
            let expected = (x.extent(axis) > 0).then_some(0);
            assert_eq!(lens.map(Result::ok), [expected; 7], "{long} {axis}");
        }
        assert_eq!((x.sum(), x.product(), x.all()), (0.0, 1.0, true));
        assert!(x.try_mean().unwrap().is_nan() && x.var(0).is_nan());
    }
}

#[test]
fn operations_on_each_element() {
    for (mut x, long) in empties() {
        let [a, b, c] = [0, 1, 2].map(|axis| usize::from(axis == long));
        let scale = Quantization::per_tensor(1.0, 0_i8).unwrap();
        assert_empty! {
            x.transpose().par().try_to_tensor();
            zip((&x, x.flip(long))).try_map(|(x, y)| x + y);
            x.try_pad(pad![a, b, c], PadMode::Constant(1.0));
            x.try_pad(pad![a, b, c], ComputedPad::Median(None));
            x.try_pad(pad![a, b, c], (PadMode::Constant(1.0), PadMode::Constant(2.0), PadMode::Constant(3.0)));
            scale.quantize(&x, Rounding::TiesToEven).unwrap().try_dequantize();
            try_rearrange!(x, "a b c -> c (a b)");
            try_einsum!(x, x, "a b c, a b c -> c b a");
        }
        x.try_fill_border(pad![a, b, c], PadMode::Constant(1.0))
            .unwrap();
        x += 1.0;
        assert!(x.exp().is_empty() && x.nonzero().is_empty() && x == x.flip(long));
    }
}

#[test]
fn products_with_no_results_or_no_terms() {
    let (wide, tall) = (
        Tensor2::<f32>::zeros([0, HUGE]),
        Tensor2::<f32>::zeros([HUGE, 0]),
    );
    let ones = View::scalar(&1.0).broadcast([HUGE, 2]);
    assert_empty! {
        wide.try_matmul(&tall);
        wide.par().try_matmul(&ones);
        ones.transpose().try_matmul(&tall);
    }
    assert!(tall.try_matmul(&Tensor2::<f32>::zeros([0, 2])).is_err());
    assert_eq!(
        try_einsum!(wide, ones, "i j, j k -> k").unwrap().to_vec(),
        [0.0; 2]
    );
}
