//! The one call to fast_image_resize.
//!
//! It is always asked to change the height of an image with one channel. That serves any axis and
//! any number of channels, and each further pixel type would compile its kernels again.

use super::filter::Filter;
use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer, pixels};

/// The convolution of a filter, if it is one.
pub fn kernel(filter: Filter) -> Option<FilterType> {
    match filter {
        Filter::Nearest => None,
        Filter::Bilinear => Some(FilterType::Bilinear),
        Filter::Bicubic => Some(FilterType::CatmullRom),
        Filter::Lanczos => Some(FilterType::Lanczos3),
    }
}

/// At most how many bytes fast_image_resize allocates to take an axis `from` one extent `to` another.
pub fn bytes_of_weights(kernel: FilterType, from: usize, to: usize) -> usize {
    /// Each weight is an `f64`, and for integers also an `i16` or an `i32`.
    const FOR_WEIGHT: u64 = 12;
    /// Each new position has its bounds, and for integers an allocation of its own.
    const FOR_POSITION: u64 = 80;
    let radius = match kernel {
        FilterType::Bilinear => 1,
        FilterType::CatmullRom => 2,
        _ => 3,
    };
    let window = 2 * (radius * from.max(to)).div_ceil(to) as u64 + 1;
    usize::try_from(to as u64 * (window * FOR_WEIGHT + FOR_POSITION)).unwrap_or(usize::MAX)
}

/// An element that fast_image_resize has kernels for.
pub trait Convolve: Sized {
    /// Resamples each column of `source` to fill that of `target`. Both are row-major matrices of
    /// `width` columns, and have extents that fit a `u32`.
    #[doc(hidden)]
    fn convolve_columns(source: &[Self], target: &mut [Self], width: usize, kernel: FilterType);
}

// These are not generic, so the kernels are compiled here and not again in each user's crate.
macro_rules! convolve {
    ($($element:ty: $pixel:ty),*) => {$(
        impl Convolve for $element {
            #[inline(never)]
            fn convolve_columns(
                source: &[Self],
                target: &mut [Self],
                width: usize,
                kernel: FilterType,
            ) {
                let [from, to, width] = [source.len() / width, target.len() / width, width]
                    .map(|extent| u32::try_from(extent).expect("the caller limits the extents"));
                let (source, target) = (bytemuck::cast_slice(source), bytemuck::cast_slice_mut(target));
                let whole = "the buffer holds whole rows of aligned elements";
                let source = TypedImageRef::<$pixel>::from_buffer(width, from, source).expect(whole);
                let mut target = TypedImage::from_buffer(width, to, target).expect(whole);
                let options = ResizeOptions::new()
                    .resize_alg(ResizeAlg::Convolution(kernel))
                    .use_alpha(false);
                Resizer::new()
                    .resize_typed(&source, &mut target, &options)
                    .expect("only a crop can be refused, and there is none");
            }
        }
    )*};
}
convolve!(u8: pixels::U8, u16: pixels::U16, f32: pixels::F32);
