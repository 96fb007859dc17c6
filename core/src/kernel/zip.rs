//! Walks several strided operands together, and shows them to a loop as plain slices.
//!
//! The walk goes in row-major order, a block at a time. An operand that is contiguous within a
//! block is passed as it is. Any other is staged in a buffer that stays in the first-level cache,
//! by the copy kernels, so the caller's loop vectorizes whatever the strides are.

use super::{MAX_RANK, Path, Plan};
use core::mem::MaybeUninit;

/// Six inputs and an output.
pub(crate) const MAX_OPERANDS: usize = 7;
/// Shorter rows are gathered into blocks, to spread the cost of a call.
const LONG_ROW: usize = 32;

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
        if inner_strides().all(|stride| stride == 1) && (row >= LONG_ROW || merged.rank == 1) {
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
        let by_rows = row >= LONG_ROW && inner_strides().all(|stride| stride == 0 || stride == 1);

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
/// [the module](super) as a source if it is read, and as a destination if it is written, and one
/// that is not row-major has no padding in its elements. `body` keeps to each [`Access`].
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
            *stage = Some(Stage {
                place: free,
                plans: Default::default(),
                holds: (core::ptr::null_mut(), 0),
            });
            let bytes = block.inner * block.rows * operand.element.size();
            free = free.wrapping_add(bytes.next_multiple_of(align_of::<Buffer>()));
        }
    }

    let mut index = [0; MAX_RANK];
    loop {
        let rows = block
            .rows
            .min(merged.extents[block.axis] - index[block.axis]);
        let mut pointers = starts;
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
            }
        }
        body(&pointers, rows * block.inner);
        for (k, operand) in operands.iter().enumerate() {
            if let (Some(stage), Access::Write | Access::Update) = (&mut stages[k], operand.access)
            {
                // SAFETY: as above, and `body` has left every staged element initialized.
                unsafe {
                    stage
                        .plan(&merged, block, rows, operand, true)
                        .run(starts[k], pointers[k])
                };
            }
        }

        let (mut axis, mut step) = (block.axis, rows);
        loop {
            let carries = index[axis] + step == merged.extents[axis];
            let moved = if carries {
                -index[axis].cast_signed()
            } else {
                step.cast_signed()
            };
            index[axis] = index[axis].wrapping_add_signed(moved);
            for (start, operand) in starts.iter_mut().zip(operands) {
                *start = start.wrapping_offset(
                    moved * merged.stride(operand, axis) * operand.element.size().cast_signed(),
                );
            }
            if !carries {
                break;
            } else if axis + 1 == merged.rank {
                return;
            }
            (axis, step) = (axis + 1, 1);
        }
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
