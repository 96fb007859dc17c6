//! Walks several strided operands together, and hands them to the caller's loop as contiguous
//! slices.
//!
//! [The plan](crate::plan::zip) divides the elements into rows and bands. An operand whose rows are
//! contiguous is passed as it is. Any other is staged in a buffer by the copy kernels, so the
//! caller's loop vectorizes whatever the strides are.

use super::addresses::Addresses;
use super::contract::{Source, Target};
use super::copy::copier::Usage;
use super::stage::{BlockSize, Buffer, Stage, pack, turn_around};
use crate::plan::loops::{
    CACHE_LINE, Loop, Loops, Order, Pair, each_offset, loop_at, loops_from, positions,
};
use crate::plan::zip::{Freedom, HEAP_BUFFER, MAX_OPERANDS, STACK_BUFFER, ZipBands, pitch};
use crate::shape::List;
use alloc::vec::Vec;

/// What the caller's loop does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// It writes every element, and reads none.
    Write,
    /// Like `Write`, but the elements may hold padding or pointers, so they must not be moved
    /// through vectors.
    WriteUntyped,
    /// It reads every element, and may change it.
    Update,
}

/// The order in which the caller's loop needs the elements.
///
/// The `Allocating` variants also allow a larger buffer on the heap. They are for operations that
/// allocate their result anyway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequence {
    /// The elements may come in whichever order is fastest.
    Any,
    AnyAllocating,
    /// The order of the first operand's memory.
    Memory,
    RowMajor,
    RowMajorAllocating,
}

impl Sequence {
    /// The variant that allows any order, and allows allocation if this one does.
    #[inline(always)]
    pub fn reordered(self) -> Self {
        match self {
            Self::Any | Self::Memory | Self::RowMajor => Self::Any,
            Self::AnyAllocating | Self::RowMajorAllocating => Self::AnyAllocating,
        }
    }
}

/// One input or output.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a> {
    /// The element at index 0.
    pub ptr: *mut u8,
    /// The stride of each axis, counted in elements.
    pub strides: &'a [isize],
    pub size: usize,
    pub align: usize,
    pub access: Access,
}

impl Strided<'_> {
    fn is_valid(&self, extents: &[usize]) -> bool {
        let Self {
            ptr, strides, size, ..
        } = *self;
        let fits = match self.access {
            Access::Read => Source { ptr, strides }.is_valid(size, extents),
            _ => Target { ptr, strides }.is_valid(size, extents),
        };
        fits && ptr.addr().is_multiple_of(self.align)
    }
}

/// The first element of a row, for each operand.
pub type Pointers = [*mut u8; MAX_OPERANDS];

/// Calls `body(pointers, len)` for each row. Each pointer is aligned, and leads to the next `len`
/// elements of its operand, side by side.
///
/// # Safety
///
/// There are at most [`MAX_OPERANDS`] operands, whose elements are aligned. Each meets
/// [the contract](super#the-contract) as a source if it is read, and as a destination if it is
/// written. Only the first is written, and `body` keeps to each [`Access`].
pub unsafe fn for_each_row(
    extents: &[usize],
    operands: &[Strided],
    sequence: Sequence,
    body: &mut dyn FnMut(&Pointers, usize),
) {
    debug_assert!(operands.iter().all(|operand| operand.is_valid(extents)));
    debug_assert!(
        operands[1..]
            .iter()
            .all(|operand| operand.access == Access::Read)
    );
    let mut loops = Loops::<MAX_OPERANDS>::new();
    for axis in (0..extents.len()).rev() {
        let mut next = Loop::ONCE.with_extent(extents[axis]);
        if next.extent == 0 {
            return;
        }
        for (stride, operand) in next.strides.iter_mut().zip(operands) {
            *stride = operand.strides[axis];
        }
        loops.push(next);
    }
    if sequence == Sequence::Memory {
        loops.arrange(Order::MemoryOf(0));
    }
    let mut freedom = Freedom {
        reorder: sequence == sequence.reordered(),
        // Following an input's order means that the output is staged and transposed. Untyped
        // elements cannot be transposed with vectors, so for them that would be slow.
        follow_input: operands[0].access != Access::WriteUntyped,
        stage: true,
        allocate: sequence.reordered() == Sequence::AnyAllocating,
    };
    let (mut sizes, mut origins) = ([0; MAX_OPERANDS], [core::ptr::null_mut(); MAX_OPERANDS]);
    for (k, operand) in operands.iter().enumerate() {
        (sizes[k], origins[k]) = (operand.size, operand.ptr);
        freedom.stage &= operand.align <= CACHE_LINE;
    }
    let bands = ZipBands::plan(&mut loops, &sizes[..operands.len()], freedom);

    let (cols, rows) = (
        loop_at(&loops, bands.row.axis),
        loop_at(&loops, bands.row.axis + 1),
    );
    let locate = |offsets: [isize; MAX_OPERANDS]| {
        let mut pointers: Pointers = origins;
        for k in 0..operands.len() {
            pointers[k] =
                origins[k].wrapping_offset(offsets[k].wrapping_mul(sizes[k].cast_signed()));
        }
        pointers
    };
    let mut next_row = [0; MAX_OPERANDS];
    let (mut staged, mut needed) = (Staged::NONE, 0);
    for (k, operand) in operands.iter().enumerate() {
        next_row[k] = rows.strides[k].wrapping_mul(operand.size.cast_signed());
        if operand.size > 0 && !bands.row.is_dense(&loops, k) {
            let row_bytes = bands.row.len() * operand.size;
            // If the operand is broadcast across the rows, one staged row serves the whole band.
            let repeats = rows.strides[k] == 0 || bands.height == 1;
            next_row[k] = if repeats {
                0
            } else {
                pitch(row_bytes).cast_signed()
            };
            staged[k] = Some(Staged::at(needed));
            needed += (row_bytes + (bands.height - 1) * next_row[k].cast_unsigned())
                .next_multiple_of(CACHE_LINE);
        }
    }
    let mut show = |mut pointers: Pointers, [part, height]: BlockSize| {
        for _ in 0..height {
            body(&pointers, bands.row.inner * part);
            for k in 0..MAX_OPERANDS {
                pointers[k] = pointers[k].wrapping_offset(next_row[k]);
            }
        }
    };
    let each_band = |visit: &mut dyn FnMut(Pointers, BlockSize)| {
        each_offset(
            loops_from(&loops, bands.row.axis + 2),
            loops.start,
            &mut |plane| {
                let mut row = 0;
                while row < rows.extent {
                    let (height, mut col) = (bands.height.min(rows.extent - row), 0);
                    while col < cols.extent {
                        let part = bands.row.part.min(cols.extent - col);
                        visit(
                            locate(cols.advance(rows.advance(plane, row), col)),
                            [part, height],
                        );
                        col += part;
                    }
                    row += height;
                }
            },
        );
    };
    if needed == 0 {
        return each_band(&mut show);
    }

    let mut heap = Vec::<Buffer<CACHE_LINE>>::new();
    debug_assert!(
        needed
            <= if freedom.allocate {
                HEAP_BUFFER
            } else {
                STACK_BUFFER
            }
    );
    if needed > STACK_BUFFER && heap.try_reserve_exact(needed / CACHE_LINE).is_err() {
        // SAFETY: the caller guarantees that the operands meet the contract, and that `body` keeps
        // to their access. Nothing has been visited yet.
        return unsafe { for_each_row(extents, operands, Sequence::RowMajor, body) };
    }
    let staging = Staging {
        operands,
        loops: &loops,
        bands,
        next_row,
    };
    let heap = (needed > STACK_BUFFER).then(|| heap.as_mut_ptr().cast());
    // SAFETY: the caller guarantees that the operands meet the contract, and that `body` keeps to
    // their access. The buffer has the `needed` bytes.
    unsafe { staging.run(staged, heap, &each_band, &mut show) }
}

/// Where one operand is staged in the buffer, and which of its blocks the buffer holds now.
#[derive(Clone, Copy)]
struct Staged {
    /// The offset in bytes from the start of the buffer.
    place: usize,
    origin: *mut u8,
    block: BlockSize,
}

impl Staged {
    const NONE: [Option<Self>; MAX_OPERANDS] = [None; MAX_OPERANDS];

    fn at(place: usize) -> Self {
        Self {
            place,
            origin: core::ptr::null_mut(),
            block: [0; 2],
        }
    }
}

type VisitBand<'a> = &'a mut dyn FnMut(Pointers, BlockSize);

/// A zip in which some operands go through the buffer.
struct Staging<'a> {
    operands: &'a [Strided<'a>],
    loops: &'a [Loop<MAX_OPERANDS>],
    bands: ZipBands,
    /// The bytes from one row of a band to the next, as the caller's loop sees them.
    next_row: [isize; MAX_OPERANDS],
}

impl Staging<'_> {
    /// For each band, copies the staged inputs into the buffer, calls `show`, and copies a staged
    /// output back. It is not inlined, so that a zip that stages nothing does not reserve the
    /// buffer on its stack.
    ///
    /// # Safety
    ///
    /// As for [`for_each_row`]. The places of the staged operands lie apart in `heap`, or in
    /// [`STACK_BUFFER`] bytes if there is none, and each has room for a band.
    #[inline(never)]
    unsafe fn run(
        &self,
        mut staged: [Option<Staged>; MAX_OPERANDS],
        heap: Option<*mut u8>,
        each_band: &dyn Fn(VisitBand),
        show: VisitBand,
    ) {
        let mut stack = Buffer::<STACK_BUFFER>::new();
        let buffer = heap.unwrap_or(stack.start());
        let (mut inward, mut outward) = (List::new(), Stage::new());
        for _ in self.operands {
            inward.push(Stage::new());
        }
        // If there is only one band, each copier runs only once, so little planning is worthwhile.
        let is_alone = self.bands.row.len() * self.bands.height == positions(self.loops);
        let usage = if is_alone {
            Usage::Once
        } else {
            Usage::Repeated
        };
        each_band(&mut |origins, [part, height]| {
            let mut pointers = origins;
            for (k, operand) in self.operands.iter().enumerate() {
                let Some(staged) = &mut staged[k] else {
                    continue;
                };
                pointers[k] = buffer.wrapping_add(staged.place);
                let block = [part, if self.next_row[k] == 0 { 1 } else { height }];
                // A broadcast input often has the same elements in the next band, and then need not
                // be copied again.
                let is_there = staged.origin == origins[k]
                    && staged.block[0] >= block[0]
                    && staged.block[1] >= block[1];
                if matches!(operand.access, Access::Read | Access::Update) && !is_there {
                    (staged.origin, staged.block) = (origins[k], block);
                    let (dst, src) = (pointers[k], origins[k]);
                    let loops = |list: &mut _| self.list_loops(list, k, block);
                    // SAFETY: the band is the caller's elements, and its place has room for it.
                    unsafe {
                        inward[k].copy((operand.size, usage), block, Addresses { dst, src }, &loops)
                    };
                }
            }
            show(pointers, [part, height]);
            let output = &self.operands[0];
            if staged[0].is_some() && output.access != Access::Read {
                let usage = if output.access == Access::WriteUntyped {
                    Usage::Untyped
                } else {
                    usage
                };
                let (dst, src, block) = (origins[0], pointers[0], [part, height]);
                let loops = |list: &mut _| {
                    self.list_loops(list, 0, block);
                    turn_around(list);
                };
                // SAFETY: the band is a part of the output, which the caller guarantees to meet the
                // contract. Its place in the buffer holds it whole, since the caller's loop has
                // written every staged element.
                unsafe {
                    outward.copy((output.size, usage), block, Addresses { dst, src }, &loops)
                };
            }
        });
    }

    /// Lists the loops that copy a band of operand `k` into the buffer.
    fn list_loops(&self, list: &mut List<Pair>, k: usize, [part, height]: BlockSize) {
        let (row, size) = (self.bands.row, self.operands[k].size);
        let block = row.loops(self.loops, part);
        pack(
            list,
            block.iter().map(|axis| (axis.extent, axis.strides[k])),
            size,
            size,
        );
        let rows = (height, loop_at(self.loops, row.axis + 1).strides[k]);
        pack(
            list,
            [rows].into_iter(),
            size,
            self.next_row[k].cast_unsigned(),
        );
    }
}
