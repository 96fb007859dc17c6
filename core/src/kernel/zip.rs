//! Walks several strided operands together, and shows them to a loop as plain slices.
//!
//! The walk goes in row-major order, a block at a time. An operand that is contiguous within a
//! block is passed as it is. Any other is staged in a buffer that stays in the first-level cache,
//! by the copy kernels, so the caller's loop vectorizes whatever the strides are.

#[cfg(target_arch = "x86_64")]
use super::Path;
use super::moves::prefetch;
use super::{MAX_RANK, Plan};
use core::mem::MaybeUninit;

/// Six inputs and an output.
pub(crate) const MAX_OPERANDS: usize = 7;
/// Shorter rows are gathered into blocks, to spread the cost of a call.
const LONG_ROW: usize = 32;
/// In a block of this many elements the cost of a call no longer shows.
const AMPLE_BLOCK: usize = 512;

#[repr(C, align(64))]
struct Buffer([u8; 20 * 1024]);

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

/// The axes that are left after merging, innermost first.
struct Merged {
    rank: usize,
    extents: [usize; MAX_RANK],
    /// The original axis whose strides each one has.
    source: [usize; MAX_RANK],
}

impl Merged {
    fn new(extents: &[usize], operands: &[Operand]) -> Self {
        let mut merged = Self {
            rank: 0,
            extents: [1; MAX_RANK],
            source: [0; MAX_RANK],
        };
        for axis in (0..extents.len()).rev().filter(|&axis| extents[axis] > 1) {
            let continues = merged.rank.checked_sub(1).is_some_and(|last| {
                let (inner, len) = (merged.source[last], merged.extents[last].cast_signed());
                operands.iter().all(|operand| {
                    operand.strides[inner].checked_mul(len) == Some(operand.strides[axis])
                })
            });
            if !continues {
                merged.source[merged.rank] = axis;
                merged.rank += 1;
            }
            merged.extents[merged.rank - 1] *= extents[axis];
        }
        merged
    }

    fn stride(&self, operand: &Operand, axis: usize) -> isize {
        operand.strides[self.source[axis]]
    }
}

/// A block spans the merged axes below `axis`, which hold `inner` elements, and `rows` of `axis`.
#[derive(Clone, Copy)]
struct Block {
    axis: usize,
    inner: usize,
    rows: usize,
}

impl Block {
    fn choose(merged: &Merged, operands: &[Operand]) -> Self {
        let inner_strides = || operands.iter().map(|operand| merged.stride(operand, 0));
        let row = merged.extents[0];
        // Several rows make one block at no cost if each operand runs on or repeats its row.
        let rows_join = merged.rank > 1
            && row < AMPLE_BLOCK
            && operands
                .iter()
                .all(|operand| match merged.stride(operand, 1) {
                    0 => (2..merged.rank).all(|axis| merged.stride(operand, axis) == 0),
                    stride => (merged.stride(operand, 0), stride) == (1, row.cast_signed()),
                });
        let by_rows = !rows_join && row >= LONG_ROW;
        if inner_strides().all(|stride| stride == 1) && (by_rows || merged.rank == 1) {
            return Self {
                axis: 0,
                inner: 1,
                rows: row,
            };
        }
        let bytes = operands.iter().fold(0_usize, |sum, operand| {
            sum.saturating_add(operand.element.size())
        });
        let aligned = operands
            .iter()
            .all(|operand| operand.element.align() <= align_of::<Buffer>());
        let room = size_of::<Buffer>() - MAX_OPERANDS * align_of::<Buffer>();
        // A block of one element is always contiguous, and so needs no buffer.
        let capacity = if aligned {
            (room / bytes.max(1)).max(1)
        } else {
            1
        };
        let in_place_or_constant = inner_strides().all(|stride| stride == 0 || stride == 1);
        // Joining long rows would stage an operand that has gaps between them for nothing.
        let has_gaps = |operand: &Operand| {
            merged.stride(operand, 0) == 1 && merged.stride(operand, 1) != row.cast_signed()
        };
        let by_rows = by_rows
            && (in_place_or_constant
                || (row >= AMPLE_BLOCK / 2 && merged.rank > 1 && operands.iter().any(has_gaps)));

        let (mut axis, mut inner) = (0, 1);
        while !by_rows && axis + 1 < merged.rank && merged.extents[axis] <= capacity / inner / 2 {
            inner *= merged.extents[axis];
            axis += 1;
        }
        let rows = match capacity / inner {
            most if most >= merged.extents[axis] => merged.extents[axis],
            // Whole vectors leave the loop no remainder.
            most @ 64.. => most / 64 * 64,
            most => most,
        };
        Self { axis, inner, rows }
    }

    fn is_contiguous(self, merged: &Merged, operand: &Operand) -> bool {
        let mut expected = 1;
        let spanned = if self.rows == 1 {
            self.axis
        } else {
            self.axis + 1
        };
        (0..spanned).all(|axis| {
            let in_order = merged.stride(operand, axis) == expected;
            expected *= merged.extents[axis].cast_signed();
            in_order
        })
    }
}

/// The place of one operand in the buffer, and the copies between the two.
struct Stage {
    place: *mut u8,
    /// By whether the block is the short last one, and then by whether the copy writes back.
    plans: [[Option<Plan>; 2]; 2],
    /// Where the staged elements came from, and how many rows they are.
    holds: (*mut u8, usize),
    /// The bytes from a block's start that are worth fetching early: all, if it is one dense row.
    span: usize,
}

impl Stage {
    fn plan(
        &mut self,
        merged: &Merged,
        block: Block,
        rows: usize,
        operand: &Operand,
        back: bool,
    ) -> &Plan {
        self.plans[usize::from(rows < block.rows)][usize::from(back)].get_or_insert_with(|| {
            let (mut extents, mut own, mut packed) = ([0; MAX_RANK], [0; MAX_RANK], [0; MAX_RANK]);
            let (rank, mut stride) = (block.axis + 1, 1);
            for axis in 0..rank {
                let at = block.axis - axis;
                extents[at] = if axis == block.axis {
                    rows
                } else {
                    merged.extents[axis]
                };
                (own[at], packed[at]) = (merged.stride(operand, axis), stride);
                stride *= extents[at].cast_signed();
            }
            let (dst, src) = if back {
                (&own, &packed)
            } else {
                (&packed, &own)
            };
            Plan::new(
                operand.element.size(),
                &extents[..rank],
                &dst[..rank],
                &src[..rank],
            )
        })
    }
}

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

    let mut buffer = MaybeUninit::<Buffer>::uninit();
    let mut free = buffer.as_mut_ptr().cast::<u8>();
    let mut stages = [const { None }; MAX_OPERANDS];
    for (stage, operand) in stages.iter_mut().zip(operands) {
        if !block.is_contiguous(&merged, operand) {
            let pitch = merged
                .stride(operand, 0)
                .wrapping_mul(operand.element.size().cast_signed());
            let is_dense_row =
                block.axis == 0 && block.rows == merged.extents[0] && (0..=16).contains(&pitch);
            *stage = Some(Stage {
                span: if is_dense_row {
                    block.rows * pitch.cast_unsigned()
                } else {
                    0
                },
                place: free,
                plans: Default::default(),
                holds: (core::ptr::null_mut(), 0),
            });
            let bytes = block.inner * block.rows * operand.element.size();
            free = free.wrapping_add(bytes.next_multiple_of(align_of::<Buffer>()));
        }
    }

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
                // Memory would idle while the body computes, and then keep the next copy waiting.
                prefetch(starts[k].wrapping_offset(next_line[k]), stage.span);
            }
        }
        body(&pointers, rows * block.inner);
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
