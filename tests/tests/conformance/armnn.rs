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
        // The recorded product includes `axis`. With one more axis in front, that is the product
        // after `axis`.
        "elements_from" => armnn::elements_after(&[&[7], &extents[..]].concat(), scalar(axis)),
        "unsigned_axis" => armnn::unsigned_axis(rank, scalar(axis)),
        other => panic!("unknown op {other}"),
    };
    case.expect("result", scalar::<usize>, number)
}
