//! Times resizing and padding beside Pillow and NumPy, on one thread, and checks that they agree.
//!
//! `cargo run --release -p rankwise-python-benches`
//!
//! It takes turns with a Python process, and prints the least CPU time of each. Pillow starts from
//! an image of its own, whose making is not timed.
//!
//! With the argument `complex`, it times sums and products of complex numbers instead.

mod complex;
mod peer;

use peer::Peer;
use rankwise::{AnyElement, Border, Filter, Number, prelude::*};
use serde_json::json;
use std::error::Error;

/// Values from 0 up to 256 that no branch predictor can learn.
fn noise<T: Number>(extents: &[usize]) -> Tensor<T, DynRank> {
    let mut state = 1_u64;
    Tensor::from_fn(extents, |_| {
        state = state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        T::cast_from_f64((state >> 40) as f64 / 65536.0)
    })
}

fn model_input(
    frame: View<u8, shape![_, _, 3]>,
    filter: Filter,
) -> Tensor<f32, shape![3, 224, 224]> {
    let mean = Tensor::from([[[0.485]], [[0.456]], [[0.406]]]);
    let deviation = Tensor::from([[[0.229]], [[0.224]], [[0.225]]]);
    let small = frame.resize(size![224, 224, _], filter);
    zip((small.permute(axes![2, 0, 1]), mean, deviation))
        .map(|(x, mean, deviation)| (f32::from(x) / 255.0 - mean) / deviation)
}

/// Races each mode on `source`, whose axes are all padded by `width` but for a last one of colours.
fn pads<T: Number + AnyElement>(
    peer: &mut Peer,
    source: &Tensor<T, DynRank>,
    width: usize,
    tolerance: f64,
) -> Result<(), Box<dyn Error>> {
    let (widths, pairs): (Pad<DynRank, DynRank>, _) = match source.extents()[..] {
        [_, _] => (pad![width, width], vec![[width; 2]; 2]),
        [_, _, 3] => (pad![width, width, 0], vec![[width; 2], [width; 2], [0; 2]]),
        _ => (pad![width, width, width], vec![[width; 2]; 3]),
    };
    let (zero, near) = (T::default(), Some((4, 4)));
    let modes: [(_, _, &dyn Border<T, DynRank>); _] = [
        ("maximum", None, &ComputedPad::Maximum(None)),
        ("minimum", None, &ComputedPad::Minimum(None)),
        ("mean", None, &ComputedPad::Mean(None)),
        ("median", None, &ComputedPad::Median(None)),
        (
            "maximum",
            Some(("stat_length", json!(4))),
            &ComputedPad::Maximum(near),
        ),
        (
            "mean",
            Some(("stat_length", json!(4))),
            &ComputedPad::Mean(near),
        ),
        (
            "median",
            Some(("stat_length", json!(4))),
            &ComputedPad::Median(near),
        ),
        ("linear_ramp", None, &ComputedPad::LinearRamp(zero, zero)),
        (
            "reflect",
            Some(("reflect_type", json!("odd"))),
            &ComputedPad::OddReflect,
        ),
        (
            "symmetric",
            Some(("reflect_type", json!("odd"))),
            &ComputedPad::OddSymmetric,
        ),
        ("wrap", None, &vec![PadMode::Wrap; source.rank()]),
    ];
    for (mode, option, border) in modes {
        let (element, extents) = (std::any::type_name::<T>(), source.extents());
        let mut name = format!("{element} {extents:?} by {width}, {mode}");
        let mut arguments = json!({"pad_width": pairs, "mode": mode});
        if let Some((key, value)) = option {
            name += &format!(", {key}={value}");
            arguments[key] = value;
        }
        peer.race(&name, (source, arguments), tolerance, &|| {
            source.pad(widths, border)
        })?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut peer = Peer::start()?;
    println!("| Job | rankwise | Python | Ratio |\n|---|--:|--:|--:|");
    if std::env::args().any(|argument| argument == "complex") {
        complex::race::<f32>(&mut peer)?;
        return complex::race::<f64>(&mut peer);
    }
    let frame = noise::<u8>(&[1080, 1920, 3]);
    let typed = frame.view().try_into_shape()?;
    for filter in [
        Filter::Nearest,
        Filter::Bilinear,
        Filter::Bicubic,
        Filter::Lanczos,
    ] {
        let name = format!("1080p to a normalized [3, 224, 224], {filter:?}");
        let job = (&frame, json!({"filter": format!("{filter:?}")}));
        let one_level = 1.001 / 255.0 / 0.224;
        peer.race(&name, job, one_level, &|| {
            model_input(typed, filter).into_dyn()
        })?;
    }
    pads(&mut peer, &frame, 16, 0.0)?;
    pads(&mut peer, &noise::<f32>(&[1024, 1024]), 16, 1e-3)?;
    pads(&mut peer, &noise::<f32>(&[64, 64, 64]), 2, 1e-3)?;
    pads(&mut peer, &noise::<f32>(&[32, 32]), 40, 1e-2)
}
