//! Dequantizes along one channel axis, with no broadcast copy of the scales.

use super::QuantizedElement;
use super::channels::Channels;

/// With fewer channels on the last axis, a loop over them is too short for vectors.
const MANY_CHANNELS: usize = 16;
/// In a row of at least this many values, it is worthwhile to handle the first few separately, so
/// that the vector stores are aligned.
const LONG_ROW: usize = 1024;

/// A cursor that follows the values in row-major order, and knows the channel of the next one.
pub struct Rows<'a, T> {
    scales: &'a [f32],
    zero_points: &'a [T],
    /// How many consecutive values belong to the same channel.
    row_len: usize,
    channel: usize,
    column: usize,
}

impl<'a, T: QuantizedElement> Rows<'a, T> {
    /// A cursor at the first of the values, which have `extents`. It is `None` unless the scales vary
    /// along just one axis, in a way that gives loops long enough for vectors.
    pub fn new(channels: &'a Channels<T>, extents: &[usize]) -> Option<Self> {
        let Channels::Each {
            scales,
            zero_points,
            ..
        } = channels
        else {
            return None;
        };
        let axis = scales
            .extents()
            .iter()
            .position(|&extent| extent == scales.len() && extent > 1)?;
        let row_len = extents[axis + 1..].iter().product();
        let (scales, zero_points) = (scales.as_slice(), zero_points.as_slice());
        (row_len > 1 || scales.len() >= MANY_CHANNELS).then_some(Self {
            scales,
            zero_points,
            row_len,
            channel: 0,
            column: 0,
        })
    }

    /// Dequantizes the next `values` into as many `reals`.
    #[inline(always)]
    pub fn fill(&mut self, mut values: &[T], mut reals: &mut [f32]) {
        while !values.is_empty() {
            let (scales, zero_points) = (
                &self.scales[self.channel..],
                &self.zero_points[self.channel..],
            );
            let len;
            if self.row_len == 1 {
                len = values.len().min(scales.len());
                each_with_its_own(
                    &mut reals[..len],
                    &values[..len],
                    &scales[..len],
                    &zero_points[..len],
                );
                self.channel += len;
            } else {
                len = values.len().min(self.row_len - self.column);
                all_alike(&mut reals[..len], &values[..len], scales[0], zero_points[0]);
                self.column += len;
                if self.column == self.row_len {
                    (self.channel, self.column) = (self.channel + 1, 0);
                }
            }
            if self.channel == self.scales.len() {
                self.channel = 0;
            }
            (values, reals) = (&values[len..], &mut reals[len..]);
        }
    }
}

#[inline(always)]
fn each_with_its_own<T: QuantizedElement>(
    reals: &mut [f32],
    values: &[T],
    scales: &[f32],
    zero_points: &[T],
) {
    for i in 0..reals.len() {
        reals[i] = real((values[i], scales[i], zero_points[i]));
    }
}

#[inline(always)]
fn all_alike<T: QuantizedElement>(reals: &mut [f32], values: &[T], scale: f32, zero_point: T) {
    let head = match reals.len() {
        ..LONG_ROW => 0,
        _ => reals.as_ptr().addr().wrapping_neg() % 32 / size_of::<f32>(),
    };
    for part in [0..head, head..reals.len()] {
        for (place, &value) in reals[part.clone()].iter_mut().zip(&values[part]) {
            *place = real((value, scale, zero_point));
        }
    }
}

#[inline(always)]
pub fn real<T: QuantizedElement>((value, scale, zero_point): (T, f32, T)) -> f32 {
    value.steps_from(zero_point) * scale
}
