//! The inner kernels between pixels of two to four channels and a plane for each channel.
//!
//! A shuffle would load every pixel once for each plane. Given a constant channel count, the
//! compiler vectorizes these plain loops so that it is loaded once in all.

use super::grid::Grid;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{VectorSet, with_vectors};

pub(crate) const MAX_CHANNELS: usize = 4;

/// Below this many pixels, the loops' scalar remainder takes much of their time.
const FEW_PIXELS: usize = 128;

/// Calls a kernel for elements of `$size` bytes and `$channels` channels.
macro_rules! specialized {
    ($kernel:ident($size:expr, $channels:expr), $arguments:tt) => {
        match $size {
            1 => specialized!($kernel, u8, $channels, $arguments),
            2 => specialized!($kernel, u16, $channels, $arguments),
            4 => specialized!($kernel, u32, $channels, $arguments),
            _ => specialized!($kernel, u64, $channels, $arguments),
        }
    };
    ($kernel:ident, $word:ty, $channels:expr, $arguments:tt) => {
        match $channels {
            2 => $kernel::<$word, 2> $arguments,
            3 => $kernel::<$word, 3> $arguments,
            _ => $kernel::<$word, 4> $arguments,
        }
    };
}

/// Whether there is a kernel for `channels` channels of `size` bytes.
#[inline]
pub(in crate::kernel) fn takes(size: usize, channels: usize) -> bool {
    matches!(size, 1 | 2 | 4 | 8) && (2..=MAX_CHANNELS).contains(&channels)
}

/// Whether the columns are whole pixels of the source, and the rows are their channels.
fn splits(&Grid { width, cols, rows }: &Grid) -> bool {
    takes(width, rows.extent) && cols.src() == (rows.extent * width).cast_signed()
}

/// Whether the rows are whole pixels of the destination, and the columns are their channels.
fn joins(&Grid { width, cols, rows }: &Grid) -> bool {
    takes(width, cols.extent) && rows.dst() == (cols.extent * width).cast_signed() && rows.src() > 0
}

/// Whether the columns are contiguous in the destination, the rows are contiguous in the source,
/// and either side is many whole pixels.
pub(super) fn fits(grid: &Grid) -> bool {
    let is_crossed = grid.writes_whole_rows() && grid.rows.src().unsigned_abs() == grid.width;
    let pixels = grid.cols.extent.max(grid.rows.extent);
    is_crossed && pixels >= FEW_PIXELS && (splits(grid) || joins(grid))
}

/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract), and [`fits`].
pub(super) unsafe fn copy(set: VectorSet, grid: &Grid, mut at: Addresses) {
    debug_assert!(fits(grid));
    let Grid { width, cols, rows } = *grid;
    if splits(grid) {
        let mut plane = rows.dst();
        if rows.src() < 0 {
            (at, plane) = (at.along(rows, rows.extent - 1), -plane);
        }
        // SAFETY: these are the elements of the grid, with the channels in the source's order.
        unsafe { specialized!(split_as(width, rows.extent), (set, at, plane, cols.extent)) }
    } else {
        let planes = [0, 1, 2, 3].map(|channel| at.along(cols, channel).src);
        // SAFETY: these are the elements of the grid.
        unsafe { join(set, width, at.dst, &planes[..cols.extent], rows.extent) }
    }
}

/// Makes `pixels` pixels at `dst` from a plane for each channel, of elements of `size` bytes.
///
/// # Safety
///
/// There is a kernel that [`takes`] them. Each plane is `pixels` initialized elements side by side,
/// and the destination is apart from them and has room for all.
pub(in crate::kernel) unsafe fn join(
    set: VectorSet,
    size: usize,
    dst: *mut u8,
    planes: &[*const u8],
    pixels: usize,
) {
    debug_assert!(takes(size, planes.len()));
    // SAFETY: the caller's promise.
    unsafe { specialized!(join_as(size, planes.len()), (set, dst, planes, pixels)) }
}

/// # Safety
///
/// The source is `pixels` pixels side by side. The destination is a plane for each channel, and the
/// planes are `plane` bytes apart.
unsafe fn split_as<T, const CHANNELS: usize>(
    set: VectorSet,
    at: Addresses,
    plane: isize,
    pixels: usize,
) {
    let (dst, src) = (at.dst.cast::<T>(), at.src.cast::<T>());
    with_vectors!(set, |_v| for pixel in 0..pixels {
        for channel in 0..CHANNELS {
            // SAFETY: this is one of the caller's elements, on both sides.
            unsafe {
                let element = src.add(pixel * CHANNELS + channel).read_unaligned();
                dst.byte_offset(channel.cast_signed() * plane)
                    .add(pixel)
                    .write_unaligned(element);
            }
        }
    });
}

/// # Safety
///
/// As for [`join`], with `CHANNELS` planes of `T`.
unsafe fn join_as<T, const CHANNELS: usize>(
    set: VectorSet,
    dst: *mut u8,
    planes: &[*const u8],
    pixels: usize,
) {
    let planes: [*const u8; CHANNELS] = *planes
        .first_chunk()
        .expect("there is a plane for each channel");
    with_vectors!(set, |_v| for pixel in 0..pixels {
        for (channel, plane) in planes.iter().enumerate() {
            // SAFETY: this is one of the caller's elements, on both sides.
            unsafe {
                let element = plane.cast::<T>().add(pixel).read_unaligned();
                dst.cast::<T>()
                    .add(pixel * CHANNELS + channel)
                    .write_unaligned(element);
            }
        }
    });
}
