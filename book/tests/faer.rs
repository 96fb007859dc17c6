//! Views pass to faer and back with no copy.

use faer::{Mat, MatMut, MatRef};
use rankwise::prelude::*;

// ANCHOR: fit
use faer::linalg::solvers::SolveLstsq;

/// The `x` for which `a.matmul(&x)` is nearest to `b`.
fn fit(a: View<f64, shape![_, 2]>, b: View<f64, shape![_, 1]>) -> Tensor<f64, shape![2, 1]> {
    let x = MatRef::from(a).qr().solve_lstsq(MatRef::from(b));
    View::from(x.as_ref()).to_tensor().into_shape()
}
// ANCHOR_END: fit

#[test]
fn a_line_is_fitted() {
    // The points lie off `1 + 2 t` by (1, -1, -1, 1), which no line can reduce.
    let table = Tensor::from([
        [2.0, 1.0, 0.0],
        [2.0, 1.0, 1.0],
        [4.0, 1.0, 2.0],
        [8.0, 1.0, 3.0],
    ]);
    let (a, b) = (table.slice(t![::-1, 1:]), table.slice(t![::-1, :1]));
    let x = fit(a.into_shape(), b.into_shape());
    assert!((x - Tensor::from([[1.0], [2.0]])).map(f64::abs).max() < 1e-12);
}

fn numbered() -> Tensor2<f64> {
    Tensor2::from_fn([4, 6], |[i, j]| (10 * i + j) as f64)
}

const SLICES: [&str; 8] = [
    ":",
    "::-1",
    "1::2, ::-2",
    "::-3, 4:",
    "2:3",
    ":, 5:",
    ":0",
    ":, 3:3",
];

#[test]
fn views_keep_their_addresses_with_any_strides() {
    let x = numbered();
    let sliced = SLICES.map(|text| {
        x.view()
            .into_dyn()
            .slice(text.parse::<Slice<DynRank, DynRank>>().unwrap())
            .into_shape()
    });
    let repeated = x.slice(t![1, ::-1]).broadcast(shape![3, 6]).erase();
    let wild = View::from_strided(x.as_slice(), [1, 3], [isize::MIN, 2], 0).unwrap();
    let views: Vec<View2<f64>> = [&sliced[..], &[repeated, wild]].concat();
    for view in views.iter().flat_map(|view| [*view, view.transpose()]) {
        let matrix: MatRef<f64> = view.into();
        let back = View::from(matrix.reverse_rows()).flip(0);
        assert!(
            view.extents() == [matrix.nrows(), matrix.ncols()] && back.extents() == view.extents()
        );
        for [i, j] in view.indices() {
            assert!(std::ptr::eq(&matrix[(i, j)], &view[[i, j]]));
            assert!(std::ptr::eq(&back[[i, j]], &view[[i, j]]));
        }
        let gram = matrix * matrix.transpose();
        assert_eq!(
            View::from(gram.as_ref()).to_tensor(),
            view.matmul(&view.transpose())
        );
    }
}

#[test]
fn writes_go_through_both_ways() {
    for text in SLICES {
        let slice: Slice<DynRank, DynRank> = text.parse().unwrap();
        let (mut x, mut expected) = (numbered().into_dyn(), numbered().into_dyn());
        let mut matrix = MatMut::try_from(x.slice_mut(slice)).unwrap();
        matrix *= 2.0;
        ViewMut::from(matrix.transpose_mut()).map_in_place(|x| x + 1.0);
        expected.slice_mut(slice).map_in_place(|x| 2.0 * x + 1.0);
        assert_eq!(x, expected, "{text}");
    }
    let mut matrix = Mat::<f64>::zeros(3, 2);
    ViewMut::from(matrix.as_mut().reverse_rows_mut())
        .slice_mut(t![0])
        .fill(1.0);
    assert_eq!(matrix, faer::mat![[0.0, 0.0], [0.0, 0.0], [1.0, 1.0]]);
}

#[test]
fn any_shape_of_rank_2_converts() {
    axis_names!(Rows, N);
    let mut x: Tensor<f64, shape![Rows: dyn N, 6]> = numbered().into_shape();
    MatMut::from(x.view_mut())[(3, 5)] = -1.0;
    assert_eq!(MatRef::from(x.view())[(3, 5)], -1.0);
    assert_eq!(
        MatRef::try_from(x.view().into_dyn()).unwrap().shape(),
        (4, 6)
    );
    let error = MatRef::try_from(x.slice(t![0]).into_dyn()).unwrap_err();
    assert!(
        error.to_string().starts_with("to faer: expected rank 2"),
        "{error}"
    );
    assert_eq!(
        View::from(MatRef::from_repeated_ref(&7, 2, 2)).to_vec(),
        [7; 4]
    );
    assert!(ViewMut::from(Mat::<f64>::new().as_mut()).is_empty());
}
