//! The inputs and attributes of `slice`, and the positions that they take.

use crate::__ops::{errors, same_extent, same_len};
use crate::frameworks::places;
use crate::{AnyTensor, DynRank, Error, Item, Slice};
use alloc::{format, vec::Vec};
use core::ops::Range;

/// Whose rules to follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Version {
    /// Paddle 1.x. An empty result is an error, and dropping every axis gives the shape `[1]`. In a
    /// gradient, a list of [`Bounds`] overrides a tensor of them.
    V1,
    /// Paddle 3.
    #[default]
    V3,
}

/// The starts or the ends. Each source that is present overrides the ones before it.
///
/// The gradients of Paddle 1.x differ if there is both a list and a tensor. They start where the
/// list says, and take their extents from the output's gradient.
///
/// Paddle turns `x[i]` into a slice from `i` to `i + 1` whose axis is dropped. So when the starts or
/// the ends come from tensors, -1 to 0 on a dropped axis takes its last position.
///
/// ```
/// use rankwise::paddle::{self, SliceParams};
/// use rankwise::{AnyTensor, prelude::*};
///
/// let from_the_graph = AnyTensor::from(Tensor::from([2_i32]));
/// let mut params = SliceParams::new(&[0], &[0], &[4]);
/// params.starts.tensor = Some(&from_the_graph);
/// assert_eq!(paddle::slice(&Tensor::from([5, 6, 7, 8]), &params)?.to_vec(), [7, 8]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds<'a> {
    /// The attribute `starts` or `ends`.
    pub attribute: &'a [i64],
    /// `StartsTensorList` or `EndsTensorList`: an `i32` or `i64` tensor of one element for each axis.
    pub list: &'a [AnyTensor],
    /// `StartsTensor` or `EndsTensor`: one `i32` or `i64` tensor with an element for each axis.
    pub tensor: Option<&'a AnyTensor>,
}

impl Bounds<'_> {
    #[inline]
    fn come_from_tensors(&self) -> bool {
        self.tensor.is_some() || !self.list.is_empty()
    }

    /// Reads the bounds from the source that counts, and checks that there are `count` of them.
    #[inline]
    pub(super) fn read(
        &self,
        op: &'static str,
        what: &'static str,
        count: usize,
    ) -> Result<Vec<i64>, Error> {
        let bounds = match (self.tensor, self.list) {
            (Some(tensor), _) => integers(op, what, tensor, count)?,
            (None, []) => self.attribute.to_vec(),
            (None, list) => {
                let one =
                    |tensor| Ok(integers(op, "element in each tensor of a list", tensor, 1)?[0]);
                list.iter().map(one).collect::<Result<_, Error>>()?
            }
        };
        same_len(op, what, count, bounds.len())?;
        Ok(bounds)
    }
}

#[inline]
fn integers(
    op: &'static str,
    what: &'static str,
    tensor: &AnyTensor,
    count: usize,
) -> Result<Vec<i64>, Error> {
    same_len(op, what, count, tensor.extents().iter().product())?;
    match tensor {
        AnyTensor::I32(bounds) => Ok(bounds
            .as_slice()
            .iter()
            .map(|&bound| bound.into())
            .collect()),
        AnyTensor::I64(bounds) => Ok(bounds.as_slice().to_vec()),
        other => {
            let reason = format!(
                "a tensor of bounds must hold i32 or i64, found {}",
                other.element_type()
            );
            Err(errors::invalid_argument(op, reason))
        }
    }
}

/// The parameters of `slice`. A negative axis counts from the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct SliceParams<'a> {
    /// The axes that the bounds speak of.
    pub axes: &'a [i64],
    /// The first position on each of those axes.
    pub starts: Bounds<'a>,
    /// The position after the last on each of those axes.
    pub ends: Bounds<'a>,
    /// Axes that come out with extent 1, and are dropped.
    pub decrease_axis: &'a [i64],
    /// Whose rules to follow.
    pub version: Version,
}

impl<'a> SliceParams<'a> {
    /// Bounds from attributes, with no axis dropped, by the rules of Paddle 3.
    #[inline]
    pub fn new(axes: &'a [i64], starts: &'a [i64], ends: &'a [i64]) -> Self {
        let [starts, ends] = [starts, ends].map(|attribute| Bounds {
            attribute,
            ..Bounds::default()
        });
        Self {
            axes,
            starts,
            ends,
            ..Self::default()
        }
    }

    /// The start and the end for each of `axes`.
    #[inline]
    pub(super) fn bounds(&self, op: &'static str) -> Result<[Vec<i64>; 2], Error> {
        let count = self.axes.len();
        Ok([
            self.starts.read(op, "starts", count)?,
            self.ends.read(op, "ends", count)?,
        ])
    }

    /// The starts of a gradient, if they may not be those of the slice. Paddle 1.x reads a list
    /// before a tensor there, and does not use the ends.
    #[inline]
    pub(super) fn gradient_starts(&self, op: &'static str) -> Result<Option<Vec<i64>>, Error> {
        let has_both = |bounds: Bounds| bounds.tensor.is_some() && !bounds.list.is_empty();
        if self.version != Version::V1 || !(has_both(self.starts) || has_both(self.ends)) {
            return Ok(None);
        }
        let mut starts = self.starts;
        starts.tensor = starts.tensor.filter(|_| starts.list.is_empty());
        starts.read(op, "starts", self.axes.len()).map(Some)
    }

    /// The slice of an input of `extents` that receives an output's gradient of the extents `given`.
    #[inline]
    pub(crate) fn resolve_gradient(
        &self,
        op: &'static str,
        extents: &[usize],
        given: &[usize],
    ) -> Result<Slice<DynRank, DynRank>, Error> {
        let Some(starts) = self.gradient_starts(op)? else {
            return self.resolve(op, extents);
        };
        let listed = places(op, self.axes, extents.len())?;
        let dropped = places(op, self.decrease_axis, extents.len())?;
        let (mut ends, mut given) = (starts.clone(), given.iter().copied());
        for (axis, &extent) in extents.iter().enumerate() {
            let kept = dropped[axis].is_none().then(|| given.next()).flatten();
            if let Some(i) = listed[axis] {
                ends[i] =
                    (clamp(starts[i], extent) as i64).saturating_add(kept.unwrap_or(1) as i64);
            }
        }
        let window = SliceParams {
            decrease_axis: self.decrease_axis,
            version: self.version,
            ..SliceParams::new(self.axes, &starts, &ends)
        };
        window.resolve(op, extents)
    }

    /// The positions from `start` to `end` on an axis of `extent`.
    #[inline]
    pub(super) fn range(&self, start: i64, end: i64, extent: usize, dropped: bool) -> Range<usize> {
        let from_tensors = self.starts.come_from_tensors() || self.ends.come_from_tensors();
        let is_last = (start, end) == (-1, 0) && from_tensors && dropped;
        clamp(start, extent)..if is_last { extent } else { clamp(end, extent) }
    }

    #[inline]
    pub(crate) fn resolve(
        &self,
        op: &'static str,
        extents: &[usize],
    ) -> Result<Slice<DynRank, DynRank>, Error> {
        let ([starts, ends], rank) = (self.bounds(op)?, extents.len());
        let listed = places(op, self.axes, rank)?;
        let dropped = places(op, self.decrease_axis, rank)?;
        let (mut items, old) = (Vec::new(), self.version == Version::V1);
        for (axis, &extent) in extents.iter().enumerate() {
            let dropped = dropped[axis].is_some();
            let range = listed[axis].map_or(0..extent, |i| {
                self.range(starts[i], ends[i], extent, dropped)
            });
            items.push(if dropped {
                same_extent(op, axis, 1, range.len())?;
                Item::index(range.start)
            } else if old && range.is_empty() {
                let what = "extent of the result";
                return Err(errors::too_small(op, axis, what, 0, 1));
            } else {
                Item::from(range.start..range.end.max(range.start))
            });
        }
        if old && self.decrease_axis.len() == rank {
            items.push(Item::NewAxis);
        }
        Slice::from_items(items)
    }
}

/// The position of a `bound` that counts from the end if it is negative, clamped to the axis.
#[inline]
pub(super) fn clamp(bound: i64, extent: usize) -> usize {
    let distance = usize::try_from(bound.unsigned_abs()).unwrap_or(usize::MAX);
    if bound < 0 {
        extent.saturating_sub(distance)
    } else {
        distance.min(extent)
    }
}
