//! Runs a pad as a set of copies.
//!
//! The window is cut into boxes: the interior, and a strip or a corner for each border. Each box is
//! a plain copy, so it gets the best kernel for its strides. Neighbouring boxes share cache lines,
//! so the output is written in small blocks, and all the boxes of one block are copied before the
//! next. Long rows with narrow borders are instead written whole, by `frame`.

use super::frame::RowFrame;
use crate::kernel::addresses::Addresses;
use crate::kernel::contract::{MAX_RANK, Source, Target};
use crate::kernel::copy::copier::{Copier, Usage};
use crate::kernel::vector::Isa;
use crate::plan::border::{Extension, PadWindow};
use crate::plan::boxes::{Boxes, Corner, PaddedAxis};
use crate::plan::loops::{Pair, positions};
use crate::shape::List;

/// The size of a block of output. It is small enough to stay in the first-level cache together with
/// its source.
const BLOCK: usize = 16 << 10;

/// Up to this many bytes in a row, filling a block with the constant and then overwriting its
/// interior takes fewer stores than writing each border by itself.
const SHORT_ROW: usize = 96;

/// The most boxes that are planned together and then copied block by block. Two padded axes make
/// this many.
const BATCH: usize = 9;

/// What lies past the borders of a source.
#[derive(Clone, Copy, Debug)]
pub struct Padding<'a> {
    /// How the source continues.
    pub border: Extension,
    /// The bytes of one element, if the border is constant.
    pub constant: &'a [u8],
}

/// `dst[i] = extended(src)[origin + i]`. An ordinary pad has `origin = -before`.
///
/// # Safety
///
/// [The contract](crate::kernel#the-contract), for each side's own extents. A constant has `size`
/// bytes, and `origin + dst_extents` fits `isize`. Only a constant border may extend an empty source
/// to a destination that is not empty.
pub(crate) unsafe fn pad(
    size: usize,
    dst_extents: &[usize],
    dst: Target,
    src_extents: &[usize],
    src: Source,
    origin: &[isize],
    padding: Padding,
) {
    let Padding { border, constant } = padding;
    debug_assert!(dst.is_valid(size, dst_extents) && src.is_valid(size, src_extents));
    debug_assert!(src_extents.len() == dst_extents.len() && origin.len() == dst_extents.len());
    if size == 0 || dst_extents.contains(&0) {
        return;
    }
    debug_assert!(match border {
        Extension::Constant => constant.len() == size,
        _ => !src_extents.contains(&0),
    });
    let mut padded = List::new();
    let mut at = Addresses {
        dst: dst.ptr,
        src: src.ptr,
    };
    for k in 0..dst_extents.len() {
        let axis = Pair::scaled(size, dst_extents[k], dst.strides[k], src.strides[k]);
        let window = PadWindow {
            origin: origin[k],
            len: axis.extent,
            extent: src_extents[k],
        };
        if window.len == 1 && window.is_inside() {
            at = at.offset(0, axis.src().wrapping_mul(window.origin));
            continue;
        }
        // The list is kept sorted by the destination's strides, with the largest first.
        padded.push(PaddedAxis { axis, window });
        let mut place = padded.len() - 1;
        while place > 0 && padded[place - 1].axis.dst().unsigned_abs() < axis.dst().unsigned_abs() {
            padded.swap(place - 1, place);
            place -= 1;
        }
    }
    let padder = Padder {
        size,
        border,
        constant: constant.as_ptr(),
        fold_periods: 2 * padded.len() <= MAX_RANK,
    };
    let vectors = Isa::current().vectors;
    // SAFETY: the caller guarantees that each side meets the contract for its own extents, that a
    // constant has `size` bytes, and that any other border has a source element to repeat.
    unsafe {
        match vectors.and_then(|set| RowFrame::plan(set, size, &padded, border, constant)) {
            Some((frame, outer)) => padder.run_framed(&frame, outer, at),
            None => padder.run(&padded, at),
        }
    }
}

struct Padder {
    size: usize,
    border: Extension,
    constant: *const u8,
    fold_periods: bool,
}

impl Padder {
    /// # Safety
    ///
    /// As for [`pad`].
    unsafe fn run(&self, padded: &[PaddedAxis], at: Addresses) {
        // The inner axes are as many of the last ones as fit in one block.
        let (mut split, mut inner_bytes) = (padded.len(), self.size);
        while split > 0 && inner_bytes * padded[split - 1].axis.extent <= BLOCK {
            split -= 1;
            inner_bytes *= padded[split].axis.extent;
        }
        let fits = split == 0;
        if fits || padded[split..].iter().all(|inner| inner.window.is_inside()) {
            split = padded.len();
        }
        let (outer, inner) = padded.split_at(split);
        self.boxes(outer, fits, &mut |axes, corner| {
            let at = self.locate(at, corner);
            if corner.src.is_some() && !inner.is_empty() {
                // SAFETY: a box of the outer axes, in bounds on both sides.
                return unsafe { self.run_blocks(axes, inner, BLOCK / inner_bytes, at) };
            }
            let mut copier = Copier::of_run(self.size);
            for whole in inner.iter().rev() {
                copier.add(whole.axis.with_src(0));
            }
            finish_box(&mut copier, axes, corner, Usage::Once);
            // SAFETY: a box of the window, whose source is in bounds or is the constant.
            unsafe { copier.run(at) };
        });
    }

    /// Pads the `outer` axes, at each position of which `frame` makes a row.
    ///
    /// # Safety
    ///
    /// As for [`pad`].
    unsafe fn run_framed(&self, frame: &RowFrame, outer: &[PaddedAxis], at: Addresses) {
        self.boxes(outer, false, &mut |axes, corner| {
            let at = self.locate(at, corner);
            if corner.src.is_none() {
                let mut copier = Copier::of_run(self.size);
                copier.add(Pair::scaled(self.size, frame.bytes / self.size, 1, 0));
                finish_box(&mut copier, axes, corner, Usage::Once);
                // SAFETY: whole rows of the window, whose source is the constant.
                return unsafe { copier.run(at) };
            }
            let mut loops = axes.iter().rev().filter(|axis| axis.extent > 1);
            let (rows, mut others) = (*loops.next().unwrap_or(&Pair::ONCE), List::new());
            loops.for_each(|&axis| others.push(axis));
            // SAFETY: a box of the outer axes, in bounds on both sides.
            at.walk(&others, |at| unsafe { frame.run(rows, at) });
        });
    }

    /// Pads the `inner` axes at each position of `outer`, taking `depth` positions of the last
    /// outer axis at a time.
    ///
    /// # Safety
    ///
    /// As for [`pad`], and the outer axes at `at` are in bounds.
    unsafe fn run_blocks(&self, outer: &[Pair], inner: &[PaddedAxis], depth: usize, at: Addresses) {
        let (cut, outer) = (outer[outer.len() - 1], &outer[..outer.len() - 1]);
        let (whole, rest) = (cut.extent / depth, cut.extent % depth);
        for (count, depth, first) in [(whole, depth, 0), (1, rest, whole * depth)] {
            if count == 0 || depth == 0 {
                continue;
            }
            let usage = if count > 1 || !outer.is_empty() {
                Usage::Repeated
            } else {
                Usage::Once
            };
            let mut blocks = List::new();
            blocks.push(Pair::scaled(depth, count, cut.dst(), cut.src()));
            outer.iter().rev().for_each(|&axis| blocks.push(axis));
            let run_batch = |batch: &[Option<(Copier, Corner)>], lead: usize| {
                at.along(cut, first).walk(&blocks, |block| {
                    for (copier, corner) in batch[lead..].iter().chain(&batch[..lead]).flatten() {
                        let at = self.locate(block, *corner);
                        // SAFETY: a box of the block, whose source is in bounds or is the constant.
                        unsafe { copier.run(at) };
                    }
                });
            };
            let mut batch = [const { None }; BATCH];
            // The largest box is copied first, so that it is the one that pulls the block into the
            // cache.
            let (mut len, mut lead, mut largest) = (0, 0, 0);
            self.boxes(inner, true, &mut |axes, corner| {
                if len == BATCH {
                    run_batch(&batch, lead);
                    (len, lead, largest) = (0, 0, 0);
                }
                let (copier, _) = batch[len].insert((Copier::of_run(self.size), corner));
                copier.add(Pair::new(
                    depth,
                    cut.dst(),
                    corner.src.map_or(0, |_| cut.src()),
                ));
                finish_box(copier, axes, corner, usage);
                let elements = positions(axes);
                if elements > largest {
                    (lead, largest) = (len, elements);
                }
                len += 1;
            });
            run_batch(&batch[..len], lead);
        }
    }

    /// Calls `visit` for each box of `padded`. If these axes fit a block and have short rows with a
    /// constant border, there are only two: one fills all of it, and the next overwrites the
    /// interior.
    fn boxes(
        &self,
        padded: &[PaddedAxis],
        fit_a_block: bool,
        visit: &mut dyn FnMut(&[Pair], Corner),
    ) {
        let (border, fold_periods) = (self.border, self.fold_periods);
        if !(fit_a_block && border == Extension::Constant && self.row_bytes(padded) <= SHORT_ROW) {
            return Boxes {
                border,
                fold_periods,
                visit,
            }
            .of(padded);
        }
        let (mut whole, mut interior, mut corner) = (List::new(), List::new(), (0isize, 0isize));
        for &PaddedAxis { axis, window } in padded {
            let (start, first, len) = window.overlap();
            whole.push(axis);
            interior.push(axis.with_extent(len));
            corner.0 = corner
                .0
                .wrapping_add(axis.dst().wrapping_mul(start as isize));
            corner.1 = corner
                .1
                .wrapping_add(axis.src().wrapping_mul(first as isize));
        }
        visit(&whole, Corner { dst: 0, src: None });
        visit(
            &interior,
            Corner {
                dst: corner.0,
                src: Some(corner.1),
            },
        );
    }

    /// The size in bytes of a row, which spans the innermost axis with a border and all the axes
    /// inside it. It is `usize::MAX` if no axis has a border.
    fn row_bytes(&self, padded: &[PaddedAxis]) -> usize {
        let mut bytes = self.size;
        for inner in padded.iter().rev() {
            bytes *= inner.axis.extent;
            if !inner.window.is_inside() {
                return bytes;
            }
        }
        usize::MAX
    }

    /// The addresses of a box's corner, from those of index 0.
    #[inline]
    fn locate(&self, at: Addresses, corner: Corner) -> Addresses {
        let moved = at.offset(corner.dst, corner.src.unwrap_or(0));
        let src = corner.src.map_or(self.constant, |_| moved.src);
        Addresses { src, ..moved }
    }
}

/// Completes `copier` with the axes of a box.
fn finish_box(copier: &mut Copier, axes: &[Pair], corner: Corner, usage: Usage) {
    for &axis in axes.iter().rev() {
        copier.add(axis.with_src(corner.src.map_or(0, |_| axis.src())));
    }
    copier.prepare(usage);
}
