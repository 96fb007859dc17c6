//! The inner kernels between pixels of two to four channels and a plane for each channel.
//!
//! A shuffle would load every pixel once for each plane. Given a constant channel count, the
//! compiler vectorizes these loops so that it is loaded once in all.
//!
//! Each unsafe function here is a [`GridKernel`], or says what it needs.

use crate::kernel::axes::{Cursor, Grid, GridKernel};

/// Below this many pixels, the loops' scalar remainder takes much of their time.
const FEW_PIXELS: usize = 128;

/// The kernel for a grid whose columns are contiguous in the destination and whose rows are
/// contiguous in the source, if either side is whole pixels.
pub(in crate::kernel) fn planes_kernel(grid: &Grid) -> Option<GridKernel> {
    match grid.width {
        1 => of_element::<u8>(grid),
        2 => of_element::<u16>(grid),
        4 => of_element::<u32>(grid),
        8 => of_element::<u64>(grid),
        _ => None,
    }
}

fn of_element<T>(&Grid { width, cols, rows }: &Grid) -> Option<GridKernel> {
    if cols.dst != width as isize || cols.extent.max(rows.extent) < FEW_PIXELS {
        return None;
    }
    let splits = cols.src == (rows.extent * width) as isize;
    let joins = rows.dst == (cols.extent * width) as isize && rows.src > 0;
    Some(match (rows.extent, cols.extent) {
        (2, _) if splits => split::<T, 2>,
        (3, _) if splits => split::<T, 3>,
        (4, _) if splits => split::<T, 4>,
        (_, 2) if joins => join::<T, 2>,
        (_, 3) if joins => join::<T, 3>,
        (_, 4) if joins => join::<T, 4>,
        _ => return None,
    })
}

/// Columns are pixels, and rows are channels, in either order.
#[target_feature(enable = "avx2")]
unsafe fn split<T, const CHANNELS: usize>(grid: &Grid, mut at: Cursor) {
    let (pixels, mut plane) = (grid.cols.extent, grid.rows.dst);
    if grid.rows.src < 0 {
        (at, plane) = (at.along(grid.rows, CHANNELS - 1), -plane);
    }
    for pixel in 0..pixels {
        for channel in 0..CHANNELS {
            // SAFETY: an element of the grid, on both sides.
            unsafe {
                let from = at.src.add((pixel * CHANNELS + channel) * size_of::<T>());
                let to = at
                    .dst
                    .offset(channel as isize * plane)
                    .add(pixel * size_of::<T>());
                to.cast::<T>()
                    .write_unaligned(from.cast::<T>().read_unaligned());
            }
        }
    }
}

/// Rows are pixels, and columns are channels.
#[target_feature(enable = "avx2")]
unsafe fn join<T, const CHANNELS: usize>(grid: &Grid, at: Cursor) {
    let (pixels, plane) = (grid.rows.extent, grid.cols.src);
    for pixel in 0..pixels {
        for channel in 0..CHANNELS {
            // SAFETY: an element of the grid, on both sides.
            unsafe {
                let from = at
                    .src
                    .offset(channel as isize * plane)
                    .add(pixel * size_of::<T>());
                let to = at.dst.add((pixel * CHANNELS + channel) * size_of::<T>());
                to.cast::<T>()
                    .write_unaligned(from.cast::<T>().read_unaligned());
            }
        }
    }
}
