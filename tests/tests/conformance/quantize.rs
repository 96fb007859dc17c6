use crate::case::{Case, Plain, Verdict, scalar};
use rankwise::{Quantization, Quantized, QuantizedElement, Rounding};

pub fn check(case: &Case) -> Verdict {
    check_with(case, Rounding::TiesToEven)
}

pub fn check_with(case: &Case, rounding: Rounding) -> Verdict {
    match case.text("dtype") {
        "u8" => check_as::<u8>(case, rounding),
        "i8" => check_as::<i8>(case, rounding),
        "i32" => check_as::<i32>(case, rounding),
        other => panic!("unknown dtype {other}"),
    }
}

fn check_as<T: QuantizedElement + Plain>(case: &Case, rounding: Rounding) -> Verdict {
    let (scales, zero_points) = (case.list("scale"), case.list::<T>("zero_point"));
    let quantization = match case.get("axis") {
        Some(axis) => Quantization::per_axis(scalar::<i64>(axis), &scales, &zero_points),
        None => Quantization::per_tensor(scales[0], zero_points[0]),
    };
    match case.text("op") {
        "quantize" => {
            let quantized =
                quantization.and_then(|rule| rule.quantize(case.input::<f32>(), rounding));
            case.expect_out(quantized.map(Quantized::into_values))
        }
        "dequantize" => {
            let quantized = quantization.and_then(|rule| Quantized::new(case.input::<T>(), &rule));
            case.expect_out(quantized.map(|quantized| quantized.dequantize()))
        }
        other => panic!("unknown op {other}"),
    }
}
