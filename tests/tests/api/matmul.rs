//! The matrix product.

use proptest::prelude::*;
use rankwise::Error;
use rankwise::prelude::*;
use rankwise_tests::{counting, seeded};

proptest! {
    #![proptest_config(seeded(150))]

    /// Small whole numbers multiply exactly, in any order.
    #[test]
    fn any_strides_agree_with_three_loops(m in 0..20_usize, k in 0..20_usize, n in 0..20_usize) {
        let (a, b) = (counting::<Rank<2>>([k, m]).cast::<f32>(), counting::<Rank<2>>([1, 2 * n]).cast::<f32>());
        let (a, b) = (a.transpose().flip(1), b.slice(t![.., ::-2]).broadcast([k, n]));
        let expected = Tensor2::from_fn([m, n], |[i, j]| (0..k).map(|l| a[[i, l]] * b[[l, j]]).sum::<f32>());
        prop_assert_eq!(&a.matmul(&b), &expected);
        prop_assert_eq!(a.cast::<f64>().into_dyn().matmul(&b.cast::<f64>().into_dyn()), expected.cast::<f64>());

        let mut canvas = Tensor2::full([n, 2 * m], f32::NAN);
        a.matmul_into(&mut canvas.slice_mut(t![::-1, ::2]).transpose(), &b);
        prop_assert_eq!(canvas.slice(t![::-1, ::2]).transpose(), expected);
        prop_assert!(canvas.slice(t![.., 1::2]).iter().all(|x| x.is_nan()));
    }
}

#[test]
fn the_outer_dims_are_kept_and_the_inner_ones_checked() {
    let (a, b) = (
        Tensor::<f32, _>::zeros(shape![2, 5000]),
        Tensor::<f32, shape![_, 3]>::zeros([5000, 3]),
    );
    let _: Tensor<f32, shape![2, 3]> = a.matmul(&b);
    assert!(matches!(
        a.try_matmul(&b.slice(t![1..])),
        Err(Error::ExtentMismatch {
            expected: 5000,
            found: 4999,
            ..
        })
    ));
    assert!(
        a.view()
            .into_dyn()
            .try_matmul(&b.slice(t![.., 0]).into_dyn())
            .is_err()
    );
}
