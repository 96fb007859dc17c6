//! Races four matrix libraries on one thread, on the products of a transformer's widest layer.
//!
//! The weights are stored as PyTorch stores them, with a row for each output.

use gemmkit::{MatMut, MatRef, Parallelism};
use rankwise::prelude::*;
use rankwise_product_benches::table::{print_heading, print_line};
use rankwise_product_benches::timing::{format_time, race};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::NdTensorView;
use std::time::Duration;

const INPUTS: usize = 384;
const OUTPUTS: usize = 1536;

/// Writes `x` times the transposed weights into the last slice.
type Library<'a> = (&'a str, &'a dyn Fn(&[f32], &[f32], &mut [f32]));

fn gemm(x: &[f32], weights: &[f32], out: &mut [f32]) {
    let rows = x.len() / INPUTS;
    let x = View2::from_slice(x, [rows, INPUTS]).unwrap();
    let weights = View2::from_slice(weights, [OUTPUTS, INPUTS]).unwrap();
    let mut out = ViewMut2::from_slice(out, [rows, OUTPUTS]).unwrap();
    x.matmul_into(&mut out, &weights.transpose());
}

fn matrixmultiply(x: &[f32], weights: &[f32], out: &mut [f32]) {
    let (rows, inputs) = (x.len() / INPUTS, INPUTS as isize);
    assert_eq!(
        (weights.len(), out.len()),
        (OUTPUTS * INPUTS, rows * OUTPUTS)
    );
    let (x, weights, out) = (x.as_ptr(), weights.as_ptr(), out.as_mut_ptr());
    // SAFETY: each of the three slices holds its matrix at these strides, as was just checked.
    unsafe {
        matrixmultiply::sgemm(
            rows,
            INPUTS,
            OUTPUTS,
            1.0,
            x,
            inputs,
            1,
            weights,
            1,
            inputs,
            0.0,
            out,
            OUTPUTS as isize,
            1,
        );
    }
}

fn gemmkit(x: &[f32], weights: &[f32], out: &mut [f32]) {
    let rows = x.len() / INPUTS;
    let x = MatRef::from_row_major(x, rows, INPUTS);
    let weights = MatRef::from_col_major(weights, INPUTS, OUTPUTS);
    let out = MatMut::from_row_major(out, rows, OUTPUTS);
    gemmkit::gemm(1.0, x, weights, 0.0, out, Parallelism::Serial);
}

fn main() {
    // rten-gemm runs on rayon's pool.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    pool.use_current_thread().build_global().unwrap();
    let executor = GemmExecutor::default();
    let rten = |x: &[f32], weights: &[f32], out: &mut [f32]| {
        let x = GemmInputA::Unpacked(NdTensorView::from_data([x.len() / INPUTS, INPUTS], x));
        let weights = NdTensorView::from_data([OUTPUTS, INPUTS], weights);
        let weights = GemmInputB::Unpacked(weights.transposed());
        executor
            .gemm(out, x, weights, GemmOptions::default())
            .unwrap();
    };
    let libraries: [Library; 4] = [
        ("gemm (ours)", &gemm),
        ("gemmkit", &gemmkit),
        ("rten-gemm", &rten),
        ("matrixmult.", &matrixmultiply),
    ];

    // Small whole numbers multiply exactly, so the results can be compared for equality.
    let numbers = |len| Vec::from_iter((0..len).map(|i| (i * 7 % 11) as f32 - 5.0));
    let weights = numbers(OUTPUTS * INPUTS);
    print_heading("Rows", libraries.map(|(name, _)| name));
    for rows in [1, 16, 1024] {
        let (x, mut results) = (numbers(rows * INPUTS), vec![vec![0.0; rows * OUTPUTS]; 4]);
        let times = race(libraries.len(), 9, Duration::from_millis(40), |i| {
            libraries[i].1(&x, &weights, &mut results[i]);
        });
        assert!(results.iter().all(|result| *result == results[0]));
        print_line(&rows.to_string(), times.into_iter().map(format_time));
    }
}
