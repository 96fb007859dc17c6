//! Random views, and indices that fit them.

use proptest::collection::vec;
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{Item, Permutation, Span};
use rankwise_tests::counting;

/// A tensor of distinct elements, and a way to view it with uneven strides.
#[derive(Clone, Debug)]
pub struct Strided {
    base: Tensor<i64, DynRank>,
    steps: Vec<isize>,
    order: Vec<usize>,
}

impl Strided {
    pub fn view(&self) -> View<'_, i64, DynRank> {
        let stepped = self
            .base
            .slice_with(|axis, _| Span::range(.., self.steps[axis]));
        stepped.permute(Permutation::new(&self.order))
    }

    pub fn view_mut(&mut self) -> ViewMut<'_, i64, DynRank> {
        let stepped = self
            .base
            .view_mut()
            .slice_with(|axis, _| Span::range(.., self.steps[axis]));
        stepped.permute(Permutation::new(&self.order))
    }
}

/// A view with these extents. One in four is contiguous.
pub fn strided_as(extents: Vec<usize>) -> impl Strategy<Value = Strided> {
    let (rank, identity) = (extents.len(), Vec::from_iter(0..extents.len()));
    let uneven = (
        vec(prop::sample::select(&[1_isize, 1, -1, 2][..]), rank),
        Just(identity.clone()).prop_shuffle(),
    );
    prop_oneof![1 => Just((vec![1; rank], identity)), 3 => uneven].prop_map(
        move |(steps, order)| {
            let mut base = vec![0; rank];
            for (&axis, extent) in order.iter().zip(&extents) {
                base[axis] = extent * steps[axis].unsigned_abs();
            }
            Strided {
                base: counting(&base),
                steps,
                order,
            }
        },
    )
}

/// Extents of rank 1 to 4. A few are 0.
pub fn extents() -> impl Strategy<Value = Vec<usize>> {
    vec(prop_oneof![1 => Just(0), 15 => 1..6_usize], 1..5)
}

/// Extents, one of their axes, and a tensor of rank 0 to 2 of indices that fit it.
pub fn gathering() -> impl Strategy<Value = (Vec<usize>, usize, Tensor<i64, DynRank>)> {
    (
        extents(),
        0..12_usize,
        vec(0..4_usize, 0..3),
        vec(0..120_i64, 9),
    )
        .prop_map(|(mut extents, axis, shape, raw)| {
            let axis = axis % extents.len();
            extents[axis] = extents[axis].max(1);
            let extent = extents[axis] as i64;
            let indices = counting(&shape).map(|i| raw[i as usize] % (2 * extent) - extent);
            (extents, axis, indices)
        })
}

/// Extents, and a mask over none, some or all of them.
pub fn masking() -> impl Strategy<Value = (Vec<usize>, Tensor<bool, DynRank>)> {
    (extents(), 0..60_usize, vec(any::<bool>(), 61)).prop_map(|(extents, covered, flags)| {
        let mask = counting(&extents[..covered % (extents.len() + 1)])
            .map(|i| flags[i as usize % flags.len()]);
        (extents, mask)
    })
}

/// Extents, and a slice that fits them, with steps, dropped axes and new ones.
pub fn slicing() -> impl Strategy<Value = (Vec<usize>, Slice<DynRank, DynRank>)> {
    let bound = || prop::option::weighted(0.3, -5..6_i64);
    let item = (
        0..6,
        bound(),
        bound(),
        prop::sample::select(&[1_i64, -1, 2, -3][..]),
    );
    (extents(), vec(item, 4)).prop_map(|(extents, raw)| {
        let items = extents
            .iter()
            .zip(raw)
            .flat_map(|(&extent, (kind, start, end, step))| match kind {
                0 if extent > 0 => vec![Item::index(step % extent as i64)],
                1 => vec![Item::NewAxis, Item::from(..)],
                _ => vec![Span::numpy(start, end, step).into()],
            });
        let slice = Slice::from_items(items).expect("there is no `...`");
        (extents, slice)
    })
}
