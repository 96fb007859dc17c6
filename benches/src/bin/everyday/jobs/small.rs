//! Operations on a few elements. The loops stand for any work on one small view after another, so
//! the Rust peers loop too. NumPy's users would not, and it has one call.

use ndarray::{Array2, Zip, s};
use rankwise::prelude::*;
use strided_basic::Exec;

use super::add_widely;
use crate::input::Input;
use crate::job::Job;
use crate::strided;

pub fn add_assign<const LEN: usize>() -> Job {
    let [w, v] = [0, 1].map(|seed| Input::<f32, 1>::random(seed, [LEN]));
    let (for_rankwise, for_ndarray, for_strided) = (
        v.rankwise().to_tensor(),
        v.ndarray().to_owned(),
        v.strided(),
    );
    Job::in_place(w.rankwise().to_tensor(), move |w| *w += &for_rankwise)
        .reads("v", v)
        .changes("w", w)
        .ndarray_in_place(w.ndarray().to_owned(), move |w| *w += &for_ndarray)
        .strided_in_place(strided::copy(&w.strided()), move |w| {
            strided_basic::add(&mut w.view_mut(), &for_strided, Exec::serial()).unwrap();
        })
        .numpy("w += v\nreturn w")
}

pub fn row_sums() -> Job {
    const ROWS: usize = 100_000;
    let x = Input::<f32, 2>::random(0, [ROWS, 3]);
    let strided_rows = move || (0..ROWS as isize).map(move |row| x.strided_as(&[3], &[1], 3 * row));
    Job::new(move || Vec::from_iter(x.rankwise().axis_iter(Axis::<0>).map(|row| row.sum())))
        .reads("x", x)
        .ndarray(move || {
            Vec::from_iter(
                x.ndarray()
                    .outer_iter()
                    .map(|row| row.fold(0.0, add_widely) as f32),
            )
        })
        .strided(move || {
            Vec::from_iter(strided_rows().map(|row| strided::sum::<_, f64>(&row) as f32))
        })
        .numpy("return x.sum(axis=1, dtype=np.float64).astype(np.float32)")
        .in_their_own_type()
        .ndarray(move || Vec::from_iter(x.ndarray().outer_iter().map(|row| row.sum())))
        .strided(move || Vec::from_iter(strided_rows().map(|row| strided::sum::<_, f32>(&row))))
        .numpy("return x.sum(axis=1)")
}

/// The sum of each 3×3 window.
pub fn window_sums() -> Job {
    const SIDE: usize = 256;
    const SUMS: [usize; 2] = [SIDE - 2; 2];
    let x = Input::<f32, 2>::random(0, [SIDE, SIDE]);
    let (for_rankwise, for_ndarray) = (x.rankwise(), x.ndarray());
    let strided_windows = move || {
        let corners = (0..SUMS[0]).flat_map(|i| (0..SUMS[1]).map(move |j| i * SIDE + j));
        corners.map(move |corner| x.strided_as(&[3, 3], &[SIDE as isize, 1], corner as isize))
    };
    Job::new(move || Tensor2::from_fn(SUMS, |[i, j]| for_rankwise.slice(t![i..i + 3, j..j + 3]).sum()))
        .reads("x", x)
        .ndarray(move || {
            Array2::from_shape_fn(SUMS, |(i, j)| for_ndarray.slice(s![i..i + 3, j..j + 3]).fold(0.0, add_widely) as f32)
        })
        .ndarray(move || Zip::from(for_ndarray.windows([3, 3])).map_collect(|window| window.fold(0.0, add_widely) as f32))
        .strided(move || Vec::from_iter(strided_windows().map(|window| strided::sum::<_, f64>(&window) as f32)))
        .numpy("windows = np.lib.stride_tricks.sliding_window_view(x, (3, 3))\nreturn windows.sum(axis=(2, 3), dtype=np.float64).astype(np.float32)")
        .in_their_own_type()
        .ndarray(move || Zip::from(for_ndarray.windows([3, 3])).map_collect(|window| window.sum()))
        .strided(move || Vec::from_iter(strided_windows().map(|window| strided::sum::<_, f32>(&window))))
        .numpy("return np.lib.stride_tricks.sliding_window_view(x, (3, 3)).sum(axis=(2, 3))")
}
