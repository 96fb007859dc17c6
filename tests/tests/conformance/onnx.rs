use crate::case::{Case, Verdict};
use rankwise::onnx;

pub fn slice(case: &Case) -> Verdict {
    let (input, starts, ends) = (case.input::<i64>(), case.list("starts"), case.list("ends"));
    let (axes, steps) = (case.optional_list("axes"), case.optional_list("steps"));
    case.expect_out(onnx::slice(
        &input,
        &starts,
        &ends,
        axes.as_deref(),
        steps.as_deref(),
    ))
}

pub fn pad(case: &Case) -> Verdict {
    let (pads, axes) = (case.list("pads"), case.optional_list("axes"));
    case.expect_out(onnx::pad(
        &case.input(),
        &pads,
        axes.as_deref(),
        case.mode(),
    ))
}

pub fn center_crop_pad(case: &Case) -> Verdict {
    let (target, axes) = (case.list("target"), case.optional_list("axes"));
    case.expect_out(onnx::center_crop_pad(
        &case.input::<i64>(),
        &target,
        axes.as_deref(),
    ))
}
