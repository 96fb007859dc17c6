use crate::case::{Case, Verdict, list, scalar};
use rankwise::{Rounding, armnn};

pub fn check(case: &Case) -> Verdict {
    let extents = case.list::<usize>("shape");
    let (rank, axis) = (extents.len(), &case["axis"]);
    let number = match case.text("op") {
        "quantize" => return crate::quantize::check_with(case, Rounding::TiesAway),
        "expand_dims" => {
            return case.expect(
                "result",
                list::<usize>,
                armnn::expand_dims(&extents, scalar(axis)),
            );
        }
        "elements_between" => {
            armnn::elements_between(&extents, scalar(&case["first"]), scalar(&case["last"]))
        }
        "elements_from" => armnn::elements_between(&extents, scalar(axis), rank),
        "unsigned_axis" => armnn::unsigned_axis(rank, scalar(axis)),
        other => panic!("unknown op {other}"),
    };
    case.expect("result", scalar::<usize>, number)
}
