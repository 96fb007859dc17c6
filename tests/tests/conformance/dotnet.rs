use crate::case::{Case, Plain, Verdict, scalar};
use rankwise::prelude::*;
use rankwise::{AnyElement, AnyTensor};

macro_rules! by_type {
    ($name:expr, $function:ident($($argument:expr),*)) => {
        match $name {
            "bool" => $function::<bool>($($argument),*),
            "u8" => $function::<u8>($($argument),*),
            "i32" => $function::<i32>($($argument),*),
            "i64" => $function::<i64>($($argument),*),
            "f32" => $function::<f32>($($argument),*),
            "f64" => $function::<f64>($($argument),*),
            other => panic!("unknown type {other}"),
        }
    };
}

pub fn check(case: &Case) -> Verdict {
    let input = by_type!(case.text("from"), input(case));
    by_type!(case.text("to"), read(case, &input))
}

fn input<T: AnyElement + Plain>(case: &Case) -> AnyTensor {
    Tensor::full((), scalar::<T>(&case["value"])).into()
}

/// Compares as text, in which NaN equals NaN and the two zeros differ.
fn read<T: AnyElement + Plain>(case: &Case, input: &AnyTensor) -> Verdict {
    let converted = input.convert::<T>().map(|all| all.as_slice()[0]);
    [input.to_scalar::<T>(), converted]
        .into_iter()
        .try_for_each(|found| {
            let found = found.map(|found| found.to_string());
            case.expect("result", |result| scalar::<T>(result).to_string(), found)
        })
}
