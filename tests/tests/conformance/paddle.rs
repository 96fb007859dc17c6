use crate::case::{Case, Listed, Verdict};
use rankwise::paddle::{self, SliceParams};
use rankwise::prelude::*;

pub fn check(case: &Case) -> Verdict {
    let [axes, starts, ends, dropped] =
        ["axes", "starts", "ends", "decrease_axis"].map(|field| case.list(field));
    let params = SliceParams {
        decrease_axis: &dropped,
        ..SliceParams::new(&axes, &starts, &ends)
    };
    let input = case.input::<i64>();
    let output = paddle::slice(&input, &params);
    case.expect_out(output.clone())?;

    let extents = output.map_or(input.extents(), |output| output.extents());
    let out_grad = rankwise_tests::counting::<DynRank>(extents) + 1;
    case.expect(
        "grad",
        Listed::read,
        paddle::slice_grad(input.shape(), &params, &out_grad).map(Listed::of),
    )
}
