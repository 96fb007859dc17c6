//! Times a few rows by the [50257, 768] weights of distilgpt2's last layer, on one thread, beside one
//! read of those weights. With the feature `candle` it times candle too, which needs
//! `RUSTFLAGS=-Ctarget-cpu=native` and `RAYON_NUM_THREADS=1`.

#[cfg(feature = "candle")]
mod candle;

use half::{bf16, f16};
use rankwise::{Quantization, Quantized, Weights, prelude::*};
use rankwise_product_benches::one_pass::one_passes;
use rankwise_product_benches::table::{format_ratio, print_heading, print_line};
use rankwise_product_benches::timing::{format_time, race};
use rankwise_product_benches::whole_numbers;
use std::{hint::black_box, time::Duration};

const INPUTS: usize = 768;
const OUTPUTS: usize = 50257;
const ROWS: [usize; 4] = [1, 2, 3, 4];

/// Prints the time of one read of `bytes`, and that of each product as a multiple of it.
fn contest(
    name: &str,
    bytes: &[u8],
    weights: &impl Weights<f32, Shape = Rank<2>>,
    expected: &Tensor2<f32>,
) {
    let (x, reads) = (whole_numbers::<Rank<2>>([4, INPUTS]), one_passes());
    assert_eq!(x.matmul(weights), *expected);
    let times = race(
        ROWS.len() + reads.len(),
        4,
        Duration::from_millis(4),
        |i| match ROWS.get(i) {
            Some(&rows) => drop(black_box(x.slice(t![..rows]).matmul(weights))),
            None => reads[i - ROWS.len()](&[bytes], &mut []),
        },
    );
    let (products, reads) = times.split_at(ROWS.len());
    let read = reads.iter().copied().fold(f64::INFINITY, f64::min);
    let ratios = products.iter().map(|time| format_ratio(Some(time / read)));
    print_line(name, [format_time(read)].into_iter().chain(ratios));
}

fn main() {
    let by_output = whole_numbers::<Rank<2>>([OUTPUTS, INPUTS]);
    let x = whole_numbers::<Rank<2>>([4, INPUTS]);
    let expected = Tensor2::from_fn([4, OUTPUTS], |[row, output]| {
        (x.slice(t![row]) * by_output.slice(t![output])).sum()
    });

    print_heading(
        "Weights",
        ["One read", "1 row", "2 rows", "3 rows", "4 rows"],
    );
    for (layout, order) in [("[N, K]", [1, 0]), ("[K, N]", [0, 1])] {
        let order = || rankwise::Permutation::new(&order);
        let stored = by_output.transpose().permute(order()).to_tensor();
        macro_rules! floats {
            ($($float:ident)*) => {$(
                let weights = stored.cast::<$float>();
                let (name, bytes) = (format!("{} {layout}", stringify!($float)), bytemuck::cast_slice(weights.as_slice()));
                contest(&name, bytes, &weights.permute(order()), &expected);
            )*};
        }
        floats!(f32 f16 bf16);

        let weights = stored.cast::<i8>();
        let by_column = Quantization::per_axis(1, &vec![0.5; OUTPUTS], &[]).unwrap();
        let quantized = Quantized::new(weights.permute(order()), &by_column).unwrap();
        contest(
            &format!("i8 {layout}"),
            bytemuck::cast_slice(weights.as_slice()),
            &quantized,
            &(&expected * 0.5),
        );
    }
    #[cfg(feature = "candle")]
    candle::contest(&by_output).unwrap();
}
