//! What symbols change at run time: a type never lies, and a symbol never stretches.

use rankwise::prelude::*;
use rankwise::{Error, try_broadcast_together};

axis_names!(H, W, N);

type Line = shape![dyn H];
type Grid = shape![dyn H, dyn W];

fn line(extent: usize) -> Tensor<f32, Line> {
    Tensor::full([extent], 1.0)
}

#[track_caller]
fn assert_no_stretch<T>(result: Result<T, Error>, axis: usize, extent: usize) {
    let message = result.err().expect("a 1 was stretched").to_string();
    let what = format!("cannot broadcast extent 1 to extent {extent} on axis {axis}");
    let why = ": a symbol never stretches, and only a static 1 stretches to a symbol";
    assert!(
        message.contains(&what) && message.ends_with(why),
        "{message}"
    );
}

#[test]
fn a_slice_that_would_clamp_below_its_formula_is_refused() {
    assert_eq!(
        line(1).try_slice(t![1:-1]).unwrap_err().to_string(),
        "slice: the symbol's extent on axis 0 is 1, and must be at least 2"
    );
    assert!(line(2).slice(t![1:-1]).is_empty());
    assert!(line(1).erase().slice(t![1:-1]).is_empty());
    assert!(line(2).try_slice_mut(t![3:]).is_err());

    // The axis is that of the input, and new axes do not confuse it.
    let grid = Tensor::<f32, Grid>::zeros([4, 1]);
    let error = grid.try_slice(t![None, 0, None, :-2]).unwrap_err();
    assert!(matches!(
        error,
        Error::TooSmall {
            axis: 1,
            value: 1,
            min: 2,
            ..
        }
    ));

    // These give `_`, which promises nothing.
    assert_eq!(line(1).slice(t![:5]).len(), 1);
    assert_eq!(line(1).slice(t![100:]).len(), 0);
}

#[test]
fn generic_code_refuses_a_constant_that_is_too_short() {
    fn inner<N: Extent>(x: View<f32, shape![type N]>) -> Result<usize, Error> {
        Ok(x.try_slice(t![1:-1])?.len())
    }
    assert!(inner(Tensor::zeros(shape![1]).view()).is_err());
    assert_eq!(inner(Tensor::zeros(shape![2]).view()), Ok(0));
}

#[test]
fn one_symbol_has_one_value_in_a_shape() {
    let x = Tensor2::<f32>::zeros([3, 4]);
    let error = x
        .view()
        .try_into_shape::<shape![dyn N, dyn N]>()
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "try_into_shape: expected extent 3 on axis 1, found 4"
    );
    assert!(
        x.view()
            .try_into_shape::<shape![dyn N, dyn N + 1]>()
            .is_ok()
    );
    assert!(
        x.view()
            .try_into_shape::<shape![dyn N - 1, dyn N]>()
            .is_ok()
    );
    assert!(
        x.view()
            .try_into_shape::<shape![dyn N, dyn N - 1]>()
            .is_err()
    );
    assert!(
        x.view()
            .try_into_shape::<shape![dyn N + 5, dyn N]>()
            .is_err()
    );
    assert!(Tensor::<f32, shape![dyn N, 2, dyn N]>::try_zeros([3, 2, 1]).is_err());
}

#[test]
fn only_a_static_one_stretches_to_a_symbol() {
    let x = line(5);
    assert_eq!((&x + x.slice(t![..1])).to_vec(), [2.0; 5]);
    assert_eq!((&x + x.slice(t![0])).to_vec(), [2.0; 5]);
    assert_eq!((&x + x.view().erase()).to_vec(), [2.0; 5]);

    // `:1` for `:-1`.
    let add = zip((x.slice(t![1:]), x.slice(t![:1])));
    assert_no_stretch(add.try_map(|(a, b)| a + b), 0, 4);
    assert_no_stretch(line(5).try_assign(line(1).into_dyn()), 0, 5);
    assert_no_stretch(line(5).try_copy_within(t![:1], t![1:]), 0, 4);
    assert_no_stretch(line(1).erase().try_broadcast(x.shape()), 0, 5);
}

#[test]
#[should_panic(expected = "a symbol never stretches")]
fn an_operator_does_not_stretch_a_symbol() {
    let _ = line(5) + line(1);
}

#[test]
fn a_symbol_stretches_nowhere() {
    let one = line(1);
    assert_no_stretch(line(5).try_assign(&one), 0, 5);
    assert_no_stretch(line(5).erase().try_assign(&one), 0, 5);
    assert_no_stretch(line(5).into_dyn().try_assign(&one), 0, 5);
    assert_no_stretch(Tensor::zeros(shape![2, 5]).try_assign(&one), 1, 5);
    assert_no_stretch(line(5).par_mut().try_assign(&one), 0, 5);
    assert_no_stretch(one.try_broadcast([5]), 0, 5);

    assert_no_stretch(try_broadcast_together(&one, &line(5)), 0, 5);
    assert_no_stretch(try_broadcast_together(&line(5).erase(), &one), 0, 5);
    assert_no_stretch(try_broadcast_together(&one.view().erase(), &line(5)), 0, 5);
    assert_no_stretch(try_broadcast_together(&line(5), &one.view().erase()), 0, 5);
}

#[test]
fn products_indices_and_borders_keep_the_rule() {
    let batch = |extent| Tensor::<f32, shape![dyn N, 2, 2]>::zeros([extent, 2, 2]);
    assert_no_stretch(batch(3).try_matmul(&batch(1)), 0, 3);
    assert_no_stretch(
        batch(3).try_matmul_into(&mut batch(3), &batch(1).erase()),
        0,
        3,
    );
    assert!(
        batch(3)
            .try_matmul(&Tensor::<f32, _>::zeros(shape![1, 2, 2]))
            .is_ok()
    );

    let mut grid = Tensor::<f32, Grid>::zeros([3, 4]);
    let (first, erased_one) = (Tensor::from([0]), Tensor1::full([1], 1.0));
    assert_no_stretch(grid.try_scatter(Axis::<0>, &first, &erased_one), 1, 4);
    assert_no_stretch(grid.try_scatter_add(Axis::<0>, &first, &erased_one), 1, 4);
    let mask = Tensor::<bool, Line>::full([3], true);
    assert_no_stretch(grid.try_assign_where(&mask, &erased_one), 1, 4);
    assert_no_stretch(
        grid.try_gather_along(Axis::<1>, &Tensor2::<u8>::zeros([1, 2])),
        0,
        3,
    );
    assert_no_stretch(grid.try_pad(pad![1, 0], &erased_one), 1, 4);

    let fixed_one = Tensor::from([1.0]);
    assert!(grid.try_scatter(Axis::<0>, &first, &fixed_one).is_ok());
    assert!(grid.try_assign_where(&mask, &fixed_one).is_ok());
    assert!(
        grid.try_gather_along(Axis::<1>, &Tensor::from([[0, 1]]))
            .is_ok()
    );
    assert!(grid.try_pad(pad![1, 0], &fixed_one).is_ok());
}

/// Operations that are built from others must not stretch a run-time 1 to a symbol inside.
#[test]
fn each_operation_gives_what_it_gives_without_symbols() {
    macro_rules! same {
        ($x:ident: $($operation:expr;)*) => {
            for extents in [[3, 4], [1, 4], [3, 1]] {
                let plain = Tensor2::from_fn(extents, |[i, j]| (i * 7 + j * j) as f32 % 5.0);
                let symbolic = plain.clone().into_shape::<Grid>();
                $(
                    let expected = { let $x = &plain; $operation };
                    let found = { let $x = &symbolic; $operation };
                    assert_eq!(found, expected, "{}", stringify!($operation));
                )*
            }
        };
    }
    same! { x:
        x.softmax(0);
        x.log_softmax(Axis::<1>);
        x.var(0);
        x.var_axis(Keep(0), 0);
        x.var_axis(Keep(Axis::<1>), 0);
        x.product_axis(0);
        x.fold_axis(Keep(Axis::<0>), 0.0, |sum, x| sum + x);
        x - x.mean_axis(Keep(Axis::<1>));
        x.cumsum(0);
        x.sort(0);
        x.argsort(Axis::<1>);
        x.top_k(Axis::<0>, Const::<1>).1;
        x.roll(Axis::<1>, 1);
        x.gather(Axis::<0>, &Tensor::from([0, 0]));
        x.select(&x.greater(1.0));
        x.select(&x.greater(1.0).any_axis(Axis::<1>));
        x.pad(pad![1, 2], ComputedPad::Mean(None));
        x.pad(pad![1, 2], ComputedPad::LinearRamp(1.0, 2.0));
        x.pad_to_multiple([2, 8], Sides::End, PadMode::Edge);
        x.crop_padded([-1, 0], size![2, _], PadMode::Edge);
        x.resize(size![5, _], rankwise::Filter::Bilinear);
        x.matmul(&x.transpose());
        einsum!(x, x, "i j, k j -> i k");
        rankwise::grad::pad(x.shape(), pad![1, 0], PadMode::Edge, &x.pad(pad![1, 0], PadMode::Edge));
        x.to_string();
    }
}

#[test]
fn scales_for_each_axis_stretch_to_symbols() -> Result<(), Error> {
    let real = Tensor::from([[2.0, 4.0], [6.0, 12.0], [0.0, -4.0]]).into_shape::<Grid>();
    let quantization = rankwise::Quantization::<i8>::per_axis(1, &[2.0, 4.0], &[0, 0])?;
    let quantized = quantization.quantize(&real, rankwise::Rounding::TiesToEven)?;
    assert_eq!(quantized.values().to_vec(), [1, 1, 3, 3, 0, -1]);

    let turned = quantized.slice(t![1:]).permute(axes![1, 0]).dequantize();
    let _: &Tensor<f32, shape![dyn W, dyn H - 1]> = &turned;
    assert_eq!(turned.to_vec(), [6.0, 0.0, 12.0, -4.0]);

    let mut target = Tensor::<f32, shape![dyn W, dyn H]>::zeros([2, 3]);
    quantized.dequantize_into(&mut target.view_mut().transpose());
    assert_eq!(target.transpose(), real);
    Ok(())
}
