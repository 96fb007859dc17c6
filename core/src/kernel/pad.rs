//! Copies a window on a source that is extended past its borders.
//!
//! The window falls into boxes: the interior, and a strip or a corner for each border. Each is a
//! plain copy, so it gets the best kernel for its strides.
//! Boxes that share cache lines take turns, one small block of the output after another. Long
//! rows with narrow borders are made whole instead, by `avx2::frame`.

use super::axes::{Axes, Axis, Cursor};
use super::inner::Usage;
use super::regions::{Corner, PaddedAxis, Regions};
use super::segments::Window;
use super::walk::walk;
use super::{MAX_RANK, Plan, Source, Target};
#[cfg(target_arch = "x86_64")]
use super::{Path, avx2::Frame};

/// The bytes of output that stay in the first-level cache, beside their source.
const BLOCK: usize = 16 << 10;

/// Up to this many bytes in a row, filling a block with the constant and then overwriting its
/// interior takes fewer stores than writing each border by itself.
const SHORT_ROW: usize = 96;

/// How many boxes take turns at most: all those of two padded axes.
const BATCH: usize = 9;

/// How a source continues past its borders, by NumPy's rules.
#[derive(Clone, Copy)]
pub(crate) enum Border {
    /// The address of one element.
    Constant(*const u8),
    Edge,
    Reflect,
    Symmetric,
    Wrap,
}

/// `dst[i] = extended(src)[origin + i]`. An ordinary pad has `origin = -before`.
///
/// # Safety
///
/// The contract of [the module](super), for each side's own extents; a constant counts as a source
/// element. `origin + dst_extents` fits `isize`. Only a constant border may extend an empty source
/// to a destination that is not empty.
pub(crate) unsafe fn pad(
    size: usize,
    dst_extents: &[usize],
    dst: Target,
    src_extents: &[usize],
    src: Source,
    origin: &[isize],
    border: Border,
) {
    if size == 0 || dst_extents.contains(&0) {
        return;
    }
    let unused = PaddedAxis {
        axis: Axis::UNIT,
        window: Window {
            origin: 0,
            len: 1,
            extent: 1,
        },
    };
    let mut padded = [unused; MAX_RANK];
    let mut rank = 0;
    let mut at = Cursor {
        dst: dst.ptr,
        src: src.ptr,
    };
    for k in 0..dst_extents.len() {
        let axis = Axis::scaled(size, dst_extents[k], dst.strides[k], src.strides[k]);
        let window = Window {
            origin: origin[k],
            len: axis.extent,
            extent: src_extents[k],
        };
        if window.len == 1 && window.is_inside() {
            at = at.offset(0, axis.src.wrapping_mul(window.origin));
            continue;
        }
        // Outermost in the destination first.
        let mut place = rank;
        while place > 0 && padded[place - 1].axis.dst.unsigned_abs() < axis.dst.unsigned_abs() {
            padded[place] = padded[place - 1];
            place -= 1;
        }
        padded[place] = PaddedAxis { axis, window };
        rank += 1;
    }
    let job = Job {
        size,
        border,
        fold_periods: 2 * rank <= MAX_RANK,
    };
    let padded = &padded[..rank];
    // SAFETY: the caller's promise. The path proves that the processor has AVX2.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if Path::current() == Path::Avx2
            && let Some((frame, outer)) = Frame::plan(size, padded, border)
        {
            return job.run_framed(&frame, outer, at);
        }
        job.run(padded, at);
    }
}

struct Job {
    size: usize,
    border: Border,
    fold_periods: bool,
}

impl Job {
    /// # Safety
    ///
    /// As for [`pad`].
    unsafe fn run(&self, padded: &[PaddedAxis], at: Cursor) {
        // The inner axes are those that fit a block together.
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
        self.regions(outer, fits, &mut |axes, corner| {
            let at = self.locate(at, corner);
            if corner.src.is_some() && !inner.is_empty() {
                // SAFETY: a box of the outer axes, in bounds on both sides.
                return unsafe { self.run_blocks(axes, inner, BLOCK / inner_bytes, at) };
            }
            let mut plan = Plan::of_run(self.size);
            for whole in inner.iter().rev() {
                plan.add(Axis {
                    src: 0,
                    ..whole.axis
                });
            }
            finish_box(&mut plan, axes, corner, Usage::Once);
            // SAFETY: a box of the window, whose source is in bounds or is the constant.
            unsafe { plan.run(at.dst, at.src) };
        });
    }

    /// Pads the `outer` axes, at each position of which `frame` makes a row.
    ///
    /// # Safety
    ///
    /// As for [`pad`], and the processor has AVX2.
    #[cfg(target_arch = "x86_64")]
    unsafe fn run_framed(&self, frame: &Frame, outer: &[PaddedAxis], at: Cursor) {
        self.regions(outer, false, &mut |axes, corner| {
            let at = self.locate(at, corner);
            if corner.src.is_none() {
                let mut plan = Plan::of_run(self.size);
                plan.add(Axis::scaled(self.size, frame.bytes / self.size, 1, 0));
                finish_box(&mut plan, axes, corner, Usage::Once);
                // SAFETY: whole rows of the window, whose source is the constant.
                return unsafe { plan.run(at.dst, at.src) };
            }
            let mut loops = axes.iter().rev().filter(|axis| axis.extent > 1);
            let (rows, mut others) = (*loops.next().unwrap_or(&Axis::UNIT), Axes::new());
            loops.for_each(|&axis| others.push(axis));
            // SAFETY: a box of the outer axes, in bounds on both sides.
            walk(&others, at, &|at| unsafe { frame.run(rows, at) });
        });
    }

    /// Pads the `inner` axes at each position of `outer`, taking `depth` positions of the last
    /// outer axis at a time.
    ///
    /// # Safety
    ///
    /// As for [`pad`], and the outer axes at `at` are in bounds.
    unsafe fn run_blocks(&self, outer: &[Axis], inner: &[PaddedAxis], depth: usize, at: Cursor) {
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
            let mut blocks = Axes::new();
            blocks.push(Axis::scaled(depth, count, cut.dst, cut.src));
            outer.iter().rev().for_each(|&axis| blocks.push(axis));
            let run_batch = |batch: &[Option<(Plan, Corner)>], lead: usize| {
                walk(&blocks, at.along(cut, first), &|block| {
                    for (plan, corner) in batch[lead..].iter().chain(&batch[..lead]).flatten() {
                        let at = self.locate(block, *corner);
                        // SAFETY: a box of the block, whose source is in bounds or is the constant.
                        unsafe { plan.run(at.dst, at.src) };
                    }
                });
            };
            let mut batch = [const { None }; BATCH];
            // The largest box leads, so that it is the one that pulls the block into the cache.
            let (mut len, mut lead, mut largest) = (0, 0, 0);
            self.regions(inner, true, &mut |axes, corner| {
                if len == BATCH {
                    run_batch(&batch, lead);
                    (len, lead, largest) = (0, 0, 0);
                }
                let (plan, _) = batch[len].insert((Plan::of_run(self.size), corner));
                plan.add(Axis {
                    extent: depth,
                    dst: cut.dst,
                    src: corner.src.map_or(0, |_| cut.src),
                });
                finish_box(plan, axes, corner, usage);
                let elements = axes.iter().map(|axis| axis.extent).product();
                if elements > largest {
                    (lead, largest) = (len, elements);
                }
                len += 1;
            });
            run_batch(&batch[..len], lead);
        }
    }

    /// Lists the boxes of `padded`. If these axes fit a block, later boxes may overwrite the first.
    fn regions(
        &self,
        padded: &[PaddedAxis],
        fit_a_block: bool,
        visit: &mut dyn FnMut(&[Axis], Corner),
    ) {
        let (border, fold_periods) = (self.border, self.fold_periods);
        if !(fit_a_block
            && matches!(border, Border::Constant(_))
            && self.row_bytes(padded) <= SHORT_ROW)
        {
            return Regions {
                border,
                fold_periods,
                visit,
            }
            .of(padded);
        }
        let (mut whole, mut interior, mut corner) = (Axes::new(), Axes::new(), (0isize, 0isize));
        for &PaddedAxis { axis, window } in padded {
            let (start, first, len) = window.overlap();
            whole.push(axis);
            interior.push(axis.with_extent(len));
            corner.0 = corner.0.wrapping_add(axis.dst.wrapping_mul(start as isize));
            corner.1 = corner.1.wrapping_add(axis.src.wrapping_mul(first as isize));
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

    /// The bytes along the innermost axis that has a border, or `usize::MAX` if none has.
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
    fn locate(&self, at: Cursor, corner: Corner) -> Cursor {
        let moved = at.offset(corner.dst, corner.src.unwrap_or(0));
        match (corner.src, self.border) {
            (None, Border::Constant(src)) => Cursor { src, ..moved },
            _ => moved,
        }
    }
}

/// Completes `plan` with the axes of a box.
fn finish_box(plan: &mut Plan, axes: &[Axis], corner: Corner, usage: Usage) {
    for &axis in axes.iter().rev() {
        plan.add(Axis {
            src: corner.src.map_or(0, |_| axis.src),
            ..axis
        });
    }
    plan.finish(usage);
}
