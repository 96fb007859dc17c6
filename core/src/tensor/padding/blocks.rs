//! Cuts a tensor into blocks of whole lanes, so that what is computed for each lane takes little
//! memory however large the tensor is.

use crate::{AsView, DynRank, Split, Viewable};

/// The most lanes in a block.
pub const LANES: usize = 1 << 14;

/// Calls `f` on parts that cover `whole`, which is not empty, in row-major order. Each has all of
/// `axis`, and at most `most_lanes` positions on the other axes. That number is not 0.
pub fn each_block<V: Viewable<Shape = DynRank, View<DynRank> = V> + AsView<Shape = DynRank>>(
    mut whole: V,
    axis: usize,
    most_lanes: usize,
    f: &mut dyn FnMut(V),
) {
    let extents = whole.as_view().extents();
    let lanes = whole.as_view().len() / extents[axis];
    let outermost = (0..extents.len()).find(|&other| other != axis && extents[other] > 1);
    let Some(cut) = outermost.filter(|_| lanes > most_lanes) else {
        return f(whole);
    };
    let step = (most_lanes / (lanes / extents[cut])).max(1);
    for start in (0..extents[cut]).step_by(step) {
        let part;
        (part, whole) = whole.split_at(cut, step.min(extents[cut] - start));
        each_block(part, axis, most_lanes, f);
    }
}
