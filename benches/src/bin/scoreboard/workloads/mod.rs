//! The data movement that users of a tensor library really do. Each peer is written the fastest
//! way that its users would write it.

#[macro_use]
mod views;

mod arithmetic;
mod copies;
mod pads;
mod selections;
mod small;

use rankwise_benches::workload::Workload;

/// A workload's name, and the function that sets it up under that name.
pub type Recipe = (&'static str, fn(&'static str) -> Workload);

/// The rows of the scoreboard's geometric means.
pub const IN_MEAN: &[Recipe] = &[
    ("crop-planes", copies::crop_planes),
    ("crop-image", copies::crop_image),
    ("pick-channel", copies::pick_channel),
    ("rgb-to-bgr", copies::rgb_to_bgr),
    ("mirror", copies::mirror),
    ("drop-alpha", copies::drop_alpha),
    ("stride-2", copies::stride_2),
    ("trim-rank-6", copies::trim_rank_6),
    ("pad-zero", pads::zero),
    ("pad-short-rows", pads::short_rows),
    ("pad-reflect", pads::reflect),
    ("pad-edge", pads::edge),
    ("to-nhwc", copies::to_nhwc),
    ("to-chw", copies::to_chw),
    ("transpose", copies::transpose),
    ("cache-write", small::cache_write),
    ("cache-read", copies::cache_read),
    ("gather-rows", selections::gather_rows),
    ("mask-select", selections::mask_select),
    ("dequantize-outer", arithmetic::dequantize_outer),
    ("dequantize-inner", arithmetic::dequantize_inner),
    ("min-max", arithmetic::min_max),
    ("preprocess", arithmetic::preprocess),
    ("crop-large", copies::crop_large),
];

/// Workloads for which a plain copy is no yardstick.
pub const APART: &[Recipe] = &[
    ("tiny-copy", small::tiny_copy),
    ("tiny-copy-run-time", small::tiny_copy_run_time),
    ("make-view", small::make_view),
    ("make-view-of-view", small::make_view_of_view),
    ("make-view-run-time", small::make_view_run_time),
    ("crop-large-alloc", copies::crop_large_alloc),
    ("heat", arithmetic::heat),
];
