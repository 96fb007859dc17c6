//! The innermost loop of a large product, which keeps a tile of the result in registers.

use crate::kernel::vector::floats::Floats;

/// The rows of a tile. With more, their addresses would not fit in x86's registers.
pub const ROWS: usize = 6;

/// A few rows of the left side, times a few columns of the right.
pub struct Tile<'a, T> {
    /// Where each row starts. The left side is read in place, one element at a time.
    pub left: [*const T; ROWS],
    /// The offset of each term from the start of a row.
    pub terms: &'a [isize],
    /// The columns, packed: `vectors` vectors for each term.
    pub panel: *const T,
    /// Where each row of the result starts. Its elements are contiguous.
    pub out: [*mut T; ROWS],
    /// How many of the rows are used: 2, 4 or 6.
    pub rows: usize,
    /// From 1 to [`Tiler::vectors`].
    pub vectors: usize,
    /// Whether to add to the result, and not to overwrite it.
    pub adds: bool,
}

/// An instruction set that multiplies tiles. It is used through `dyn`, so that the loops around it
/// are compiled once for all sets.
pub trait Tiler<T> {
    /// The elements in a vector.
    fn lanes(&self) -> usize;

    /// The most vectors in a row of a tile.
    fn vectors(&self) -> usize;

    /// # Safety
    /// The elements that `tile` describes can be read. Those of the result can be written, and are
    /// initialized if it adds to them.
    unsafe fn multiply(&self, tile: &Tile<T>);
}

impl<T: Copy, V: Floats<T>> Tiler<T> for V {
    fn lanes(&self) -> usize {
        V::LEN
    }

    fn vectors(&self) -> usize {
        // Four would fit in 32 registers, but the compiler then moves sums to the stack.
        if V::HAS_MANY_REGISTERS { 3 } else { 2 }
    }

    unsafe fn multiply(&self, tile: &Tile<T>) {
        // SAFETY: the caller guarantees the elements of the tile, and these are its rows.
        unsafe {
            match tile.rows {
                2 => by_width::<T, V, 2>(*self, tile),
                4 => by_width::<T, V, 4>(*self, tile),
                _ => by_width::<T, V, ROWS>(*self, tile),
            }
        }
    }
}

/// # Safety
/// As for [`Tiler::multiply`], and the tile has `R` rows.
#[inline]
unsafe fn by_width<T: Copy, V: Floats<T>, const R: usize>(v: V, tile: &Tile<T>) {
    // SAFETY: the caller guarantees the elements of the tile, and these are its vectors.
    unsafe {
        match tile.vectors {
            1 => in_registers::<T, V, R, 1>(v, tile),
            3 if const { V::HAS_MANY_REGISTERS } => in_registers::<T, V, R, 3>(v, tile),
            _ => in_registers::<T, V, R, 2>(v, tile),
        }
    }
}

/// # Safety
/// As for [`Tiler::multiply`], and the tile has `R` rows of `N` vectors.
#[inline]
unsafe fn in_registers<T: Copy, V: Floats<T>, const R: usize, const N: usize>(
    v: V,
    tile: &Tile<T>,
) {
    v.enable(
        #[inline(always)]
        || {
            let mut sums = [[V::Vector::default(); N]; R];
            let (left, mut panel) = (tile.left, tile.panel);
            for &term in tile.terms {
                // SAFETY: the caller guarantees that the panel has `N` vectors for each term.
                let right = unsafe { panel.cast::<[V::Vector; N]>().read() };
                panel = panel.wrapping_add(N * V::LEN);
                for row in 0..R {
                    // SAFETY: the caller guarantees that each row has an element at each term.
                    let factor = v.splat(unsafe { *left[row].offset(term) });
                    for column in 0..N {
                        sums[row][column] = v.mul_add(factor, right[column], sums[row][column]);
                    }
                }
            }
            for row in 0..R {
                for column in 0..N {
                    let (out, mut sum) = (
                        tile.out[row].wrapping_add(column * V::LEN),
                        sums[row][column],
                    );
                    if tile.adds {
                        // SAFETY: the caller guarantees that a result to add to is initialized.
                        sum = v.add(unsafe { v.load(out) }, sum);
                    }
                    // SAFETY: the caller guarantees that each row has room for `N` vectors.
                    unsafe { v.store(out, sum) };
                }
            }
        },
    );
}
