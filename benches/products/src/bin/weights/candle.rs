//! One row by the same weights, beside candle's f16 and Q8_0.
//!
//! candle uses its vector kernels for Q8_0 only if it is built with `-Ctarget-cpu=native`. It takes its
//! number of threads from `RAYON_NUM_THREADS`.

use candle_core::quantized::{GgmlDType, QMatMul, QTensor};
use candle_core::{DType, Device, Module};
use half::f16;
use rankwise::{Quantization, Quantized, prelude::*};
use rankwise_product_benches::table::{format_ratio, print_heading, print_line};
use rankwise_product_benches::timing::{format_time, race};
use rankwise_product_benches::whole_numbers;
use std::{error::Error, hint::black_box, time::Duration};

/// `weights` has a row for each output.
pub fn contest(weights: &Tensor2<f32>) -> Result<(), Box<dyn Error>> {
    if candle_core::utils::get_num_threads() != 1 {
        return Err("set RAYON_NUM_THREADS=1, so that candle runs on one thread too".into());
    }
    let x = whole_numbers::<Rank<2>>([1, weights.extent(1)]);
    let halves = weights.cast::<f16>();
    let by_row = Quantization::per_axis(0, &vec![1.0; weights.extent(0)], &[])?;
    let bytes = Quantized::new(weights.cast::<i8>(), &by_row)?;

    let convert =
        |x: &Tensor2<f32>| candle_core::Tensor::from_slice(x.as_slice(), x.shape(), &Device::Cpu);
    let (their_x, their_weights) = (convert(&x)?, convert(weights)?);
    let their_halves = their_weights.to_dtype(DType::F16)?;
    let their_bytes = QMatMul::from_qtensor(QTensor::quantize(&their_weights, GgmlDType::Q8_0)?)?;
    let by_halves = || their_x.to_dtype(DType::F16)?.matmul(&their_halves.t()?);

    // candle rounds the row and the sums as well as the weights.
    let expected = convert(&x.matmul(&halves.transpose()))?;
    for found in [
        by_halves()?.to_dtype(DType::F32)?,
        their_bytes.forward(&their_x)?,
    ] {
        assert!((found - &expected)?.abs()?.max_all()?.to_scalar::<f32>()? < 10.0);
    }
    let times = race(
        4,
        6,
        Duration::from_millis(4),
        |contestant| match contestant {
            0 => drop(black_box(x.matmul(&halves.transpose()))),
            1 => drop(black_box(by_halves())),
            2 => drop(black_box(x.matmul(&bytes.permute(axes![1, 0])))),
            _ => drop(black_box(their_bytes.forward(&their_x))),
        },
    );
    print_heading("One row", ["rankwise", "candle", "ratio"]);
    for (name, times) in ["f16", "i8 and Q8_0"].into_iter().zip(times.chunks(2)) {
        let ratio = format_ratio(Some(times[0] / times[1]));
        print_line(name, [format_time(times[0]), format_time(times[1]), ratio]);
    }
    Ok(())
}
