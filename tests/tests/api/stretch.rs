//! A static 1 stretches to any extent, wherever a side broadcasts.

use rankwise::prelude::*;
use rankwise_tests::counting;

axis_names!(Row, Column);

/// Stretches a static 1 over the second axis of `$x`, which holds the rows 0 to n and n to 2n.
macro_rules! stretch_everywhere {
    ($x:ident) => {{
        let n = $x.extent(1) as i64;
        let least = $x.min_axis(Keep(Axis::<-1>));
        let rows = Tensor2::from_fn([2, n as usize], |[i, _]| i as i64 * n);
        let ramps = Tensor2::from_fn([2, n as usize], |[_, j]| j as i64);

        assert_eq!($x - &least, ramps);
        assert_eq!(zip(($x, &least)).map(|(x, least)| x - least), ramps);
        assert_eq!(least.broadcast($x.shape()), rows);
        assert_eq!($x.equal(&least), ramps.equal(0));

        let mut y = $x.to_tensor();
        y -= &least;
        assert_eq!(y, ramps);
        y.assign(&least);
        assert_eq!(y, rows);
        zip((&least,)).update(&mut y, |y, (least,)| *y -= least);
        y.scatter_add(Axis::<0>, &Tensor::from([0, 1]), &least);
        assert_eq!(y, rows);
        y.assign_where(&Tensor::from([true, true]), Tensor::from([7]));
        assert!(y.iter().all(|&y| y == 7));
        y.assign($x.as_ref());
        y.copy_within(t![.., 0, None], t![..]);
        assert_eq!(y, rows);
    }};
}

#[test]
fn to_a_generic_constant() {
    fn check<const N: usize>(x: View<i64, shape![_, N]>) {
        stretch_everywhere!(x);
    }
    check::<1>(counting([2, 1]).view());
    check::<5>(counting([2, 5]).view());
}

#[test]
fn to_a_generic_dim() {
    fn check<D: Dim>(x: View<i64, shape![2, type D]>) {
        stretch_everywhere!(x);
    }
    fn named<R: Dim, D: Dim>(x: View<i64, shape![Row: type R, Column: type D]>) -> Vec<i64> {
        (x - x.min_axis(Keep(Column)) + x.max_axis(Keep(Row))).into_vec()
    }
    check::<usize>(counting([2, 5]).view());
    check::<Const<1>>(counting([2, 1]).view());
    assert_eq!(
        named::<usize, Const<2>>(counting([2, 2]).view()),
        [2, 4, 2, 4]
    );
}

#[test]
fn to_an_extent_past_the_table() {
    let x = counting::<shape![_, 30522]>([2, 30522]);
    let x = x.view();
    stretch_everywhere!(x);
}
