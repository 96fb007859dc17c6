//! Walks several strided operands together, and shows them to a loop as plain slices.
//!
//! The walk goes in row-major order, a block at a time. An operand that is contiguous within a
//! block is passed as it is. Any other is staged in a buffer that stays in the first-level cache,
//! by the copy kernels, so the caller's loop vectorizes whatever the strides are. Long rows are
//! staged several at a time but shown one by one, so that gaps between rows cost no staging.

mod block;
mod stage;

use super::MAX_RANK;
#[cfg(target_arch = "x86_64")]
use super::Path;
use block::{Block, Merged};
use core::mem::MaybeUninit;
use stage::{Buffer, Stage};

/// Six inputs and an output.
pub(crate) const MAX_OPERANDS: usize = 7;

/// What the caller's loop does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// Writes every element, and reads none.
    Write,
    Update,
}

/// One input or output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand<'a> {
    /// The element at index 0.
    pub ptr: *mut u8,
    /// In elements.
    pub strides: &'a [isize],
    pub element: core::alloc::Layout,
    pub access: Access,
}

impl Operand<'_> {
    /// Fills the unused places of an array.
    pub(crate) const NONE: Self = Self {
        ptr: core::ptr::null_mut(),
        strides: &[],
        element: core::alloc::Layout::new::<()>(),
        access: Access::Read,
    };
}

/// The first element of a block, for each operand.
pub(crate) type Pointers = [*mut u8; MAX_OPERANDS];

/// Calls `body(pointers, len)` for each block, in row-major order. Each pointer is aligned, and
/// leads to the next `len` elements of its operand, side by side.
///
/// # Safety
///
/// At most [`MAX_OPERANDS`] operands, whose elements are aligned. Each meets the contract of
/// [the module](super) as a source if it is read, and as a destination if it is written. Only the
/// first is written, and `body` keeps to each [`Access`].
///
/// An operand may hold padding or pointers only if it is [`Access::Write`], and is row-major or a
/// slab of such a layout. A row-major one is never staged. A slab is written back in runs that are
/// apart in the destination, and for those a plan picks only the untyped copies of `moves`.
pub(crate) unsafe fn for_each_block(
    extents: &[usize],
    operands: &[Operand],
    body: &mut dyn FnMut(&Pointers, usize),
) {
    if extents.contains(&0) {
        return;
    }
    let mut starts: Pointers = [core::ptr::null_mut(); MAX_OPERANDS];
    starts
        .iter_mut()
        .zip(operands)
        .for_each(|(start, operand)| *start = operand.ptr);
    let merged = Merged::new(extents, operands);
    if merged.rank == 0 {
        return body(&starts, 1);
    }
    let block = Block::choose(&merged, operands);

    let steps = |axis: usize, positions: isize| {
        let mut steps = [0; MAX_OPERANDS];
        for (step, operand) in steps.iter_mut().zip(operands) {
            let bytes = operand.element.size().cast_signed();
            *step = merged
                .stride(operand, axis)
                .wrapping_mul(positions)
                .wrapping_mul(bytes);
        }
        steps
    };

    let mut buffer = MaybeUninit::<Buffer>::uninit();
    let mut free = buffer.as_mut_ptr().cast::<u8>();
    let mut stages = [const { None }; MAX_OPERANDS];
    let mut next_row = steps(block.axis, 1);
    for (k, operand) in operands.iter().enumerate() {
        if !block.is_contiguous(&merged, operand) {
            let repeats = block.is_split && merged.stride(operand, 1) == 0;
            let (rows, row_bytes) = (
                if repeats { 1 } else { block.rows },
                block.inner * operand.element.size(),
            );
            next_row[k] = if repeats { 0 } else { row_bytes.cast_signed() };
            stages[k] = Some(Stage::new(free, rows));
            free = free.wrapping_add((rows * row_bytes).next_multiple_of(align_of::<Buffer>()));
        }
    }

    // The two innermost loops are the hot ones, so their steps are worked out once.
    let (extent, line_axis) = (merged.extents[block.axis], block.axis + 1);
    let next_block = steps(block.axis, block.rows.cast_signed());
    let (lines, next_line) = if line_axis < merged.rank {
        (merged.extents[line_axis], steps(line_axis, 1))
    } else {
        (1, [0; MAX_OPERANDS])
    };

    let is_staged = stages.iter().any(Option::is_some);
    let mut visit = |starts: &Pointers, rows: usize| {
        if !is_staged {
            return body(starts, rows * block.inner);
        }
        let mut pointers = *starts;
        for (k, operand) in operands.iter().enumerate() {
            let Some(stage) = &mut stages[k] else {
                continue;
            };
            pointers[k] = stage.place;
            let rows = rows.min(stage.rows);
            // A broadcast input is often the same for the next block.
            if operand.access != Access::Write
                && (stage.holds.0 != starts[k] || stage.holds.1 < rows)
            {
                stage.holds = (starts[k], rows);
                // SAFETY: the block is the caller's elements, and its place has room for it.
                unsafe {
                    stage
                        .plan(&merged, block, rows, operand, false)
                        .run(pointers[k], starts[k])
                };
            }
        }
        if block.is_split {
            let mut row = pointers;
            for _ in 0..rows {
                body(&row, block.inner);
                advance(&mut row, &next_row);
            }
        } else {
            body(&pointers, rows * block.inner);
        }
        if let (Some(stage), Access::Write | Access::Update) = (&mut stages[0], operands[0].access)
        {
            // SAFETY: as above, and `body` has left every staged element initialized.
            unsafe {
                stage
                    .plan(&merged, block, rows, &operands[0], true)
                    .run(starts[0], pointers[0])
            };
        }
    };

    let mut index = [0; MAX_RANK];
    'planes: loop {
        let mut line = starts;
        for _ in 0..lines {
            let (mut at, mut left) = (line, extent);
            while left > 0 {
                let rows = left.min(block.rows);
                visit(&at, rows);
                advance(&mut at, &next_block);
                left -= rows;
            }
            advance(&mut line, &next_line);
        }
        for (axis, index) in index[..merged.rank]
            .iter_mut()
            .enumerate()
            .skip(line_axis + 1)
        {
            if *index + 1 < merged.extents[axis] {
                *index += 1;
                advance(&mut starts, &steps(axis, 1));
                continue 'planes;
            }
            advance(&mut starts, &steps(axis, -index.cast_signed()));
            *index = 0;
        }
        return;
    }
}

#[inline]
fn advance(pointers: &mut Pointers, steps: &[isize; MAX_OPERANDS]) {
    for k in 0..MAX_OPERANDS {
        pointers[k] = pointers[k].wrapping_offset(steps[k]);
    }
}

/// As [`vectorized`](super::vectorized), for a loop that writes `out`. As an argument of its own,
/// `out` is known not to alias what the loop reads.
#[inline(always)]
pub(crate) fn vectorized_into<O>(out: &mut [O], f: impl FnOnce(&mut [O])) {
    #[cfg(target_arch = "x86_64")]
    if Path::current() == Path::Avx2 {
        #[target_feature(enable = "avx2")]
        fn with_avx2<O>(out: &mut [O], f: impl FnOnce(&mut [O])) {
            f(out);
        }
        // SAFETY: the path proves that the processor has AVX2.
        return unsafe { with_avx2(out, f) };
    }
    #[inline(never)]
    fn portable<O>(out: &mut [O], f: impl FnOnce(&mut [O])) {
        f(out);
    }
    portable(out, f);
}
