//! The buffers of `image`, as rows, columns and channels.

use crate::error::or_panic;
use crate::shape::{same_extent, same_rank};
use crate::{Const, Error, Shape, Tensor, View, ViewMut};
use alloc::{format, vec::Vec};
use core::ops::{Deref, DerefMut};
use image::{ImageBuffer, Pixel};

const OP: &str = "to image";

type Pixels<const C: usize> = (usize, usize, Const<C>);

/// The shape of the image, and its number of elements. The image's container may be longer than
/// that.
fn measure<P: Pixel, B: Deref<Target = [P::Subpixel]>, const C: usize>(
    image: &ImageBuffer<P, B>,
) -> (Pixels<C>, usize) {
    const {
        let agree = P::CHANNEL_COUNT as usize == C;
        assert!(agree, "the pixel has another number of channels");
    }
    let (height, width) = (image.height() as usize, image.width() as usize);
    ((height, width, Const), C * width * height)
}

/// The pixels as `shape![_, _, C]`, with no copy.
///
/// ```
/// use image::{Rgb, RgbImage};
/// use rankwise::prelude::*;
///
/// let image = RgbImage::from_pixel(4, 2, Rgb([1, 2, 3]));
/// let pixels: View<u8, shape![_, _, 3]> = View::from(&image);
/// assert_eq!(pixels.extents(), [2, 4, 3]);
///
/// let swapped = RgbImage::try_from(pixels.slice(t![.., .., ::-1]).to_tensor())?;
/// assert_eq!(swapped[(0, 0)], Rgb([3, 2, 1]));
/// # Ok::<(), rankwise::Error>(())
/// ```
impl<'a, T, P, B, const C: usize> From<&'a ImageBuffer<P, B>> for View<'a, T, Pixels<C>>
where
    P: Pixel<Subpixel = T> + From<[T; C]>,
    B: Deref<Target = [T]>,
{
    fn from(image: &'a ImageBuffer<P, B>) -> Self {
        let (shape, len) = measure(image);
        or_panic(Self::from_slice(&image.as_raw()[..len], shape))
    }
}

/// The pixels as `shape![_, _, C]`, with no copy.
impl<'a, T, P, B, const C: usize> From<&'a mut ImageBuffer<P, B>> for ViewMut<'a, T, Pixels<C>>
where
    P: Pixel<Subpixel = T> + From<[T; C]>,
    B: DerefMut<Target = [T]>,
{
    fn from(image: &'a mut ImageBuffer<P, B>) -> Self {
        let (shape, len) = measure(image);
        or_panic(Self::from_slice(&mut (**image)[..len], shape))
    }
}

/// The pixels as `shape![_, _, C]`, with no copy.
impl<T, P, const C: usize> From<ImageBuffer<P, Vec<T>>> for Tensor<T, Pixels<C>>
where
    P: Pixel<Subpixel = T> + From<[T; C]>,
{
    fn from(image: ImageBuffer<P, Vec<T>>) -> Self {
        let (shape, len) = measure(&image);
        let mut data = image.into_raw();
        data.truncate(len);
        or_panic(Self::from_vec(data, shape))
    }
}

/// Builds an image of these `extents` over `data`. The caller passes `None` if the elements are not
/// in row-major order, which is an error.
fn to_image<P: Pixel, B: Deref<Target = [P::Subpixel]>>(
    extents: &[usize],
    data: Option<B>,
) -> Result<ImageBuffer<P, B>, Error> {
    same_rank(OP, 3, extents.len())?;
    same_extent(OP, 2, P::CHANNEL_COUNT.into(), extents[2])?;
    let invalid = |reason| Error::InvalidArgument { op: OP, reason };
    let side = |axis: usize| {
        let (extent, limit) = (extents[axis], u32::MAX);
        u32::try_from(extent).map_err(|_| {
            invalid(format!(
                "extent {extent} on axis {axis} is above an image's limit of {limit}"
            ))
        })
    };
    let (height, width) = (side(0)?, side(1)?);
    let data = data.ok_or_else(|| {
        invalid("the view is not contiguous, so this needs a copy: call `to_tensor()` first".into())
    })?;
    Ok(ImageBuffer::from_raw(width, height, data).expect("the elements fill the extents"))
}

/// The same buffer, with no copy. It fails unless the axes are rows, columns and the channels of
/// `P`, and the first two fit `u32`.
impl<T, S: Shape, P: Pixel<Subpixel = T>> TryFrom<Tensor<T, S>> for ImageBuffer<P, Vec<T>> {
    type Error = Error;

    fn try_from(tensor: Tensor<T, S>) -> Result<Self, Error> {
        to_image(&tensor.extents(), Some(tensor.into_vec()))
    }
}

/// Borrows the same elements, with no copy. It fails unless the axes are rows, columns and the
/// channels of `P`, the first two fit `u32`, and the elements lie side by side in row-major order.
impl<'a, T, S: Shape, P: Pixel<Subpixel = T>> TryFrom<View<'a, T, S>> for ImageBuffer<P, &'a [T]> {
    type Error = Error;

    fn try_from(view: View<'a, T, S>) -> Result<Self, Error> {
        to_image(&view.extents(), view.as_slice())
    }
}

/// Mutably borrows the same elements, with no copy. It fails unless the axes are rows, columns and
/// the channels of `P`, the first two fit `u32`, and the elements lie side by side in row-major
/// order.
impl<'a, T, S: Shape, P: Pixel<Subpixel = T>> TryFrom<ViewMut<'a, T, S>>
    for ImageBuffer<P, &'a mut [T]>
{
    type Error = Error;

    fn try_from(view: ViewMut<'a, T, S>) -> Result<Self, Error> {
        to_image(&view.extents(), view.into_contiguous())
    }
}
