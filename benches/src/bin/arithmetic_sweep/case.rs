//! What the sweep covers.

use std::fmt;

use ndarray::{ArrayView, Axis, Dimension};

use crate::element::ELEMENTS;

/// No case has more elements. From rank 2 on, each has nearly as many.
pub const MOST_ELEMENTS: usize = 8000;

#[derive(Clone, Copy)]
pub enum Operation {
    /// These three reduce an axis of the view, or all of it.
    Sum(Option<usize>),
    Max(Option<usize>),
    Argmax(Option<usize>),
    /// Adds a view with the same strides.
    Add,
    /// Adds a row-major tensor.
    AddDense,
}

impl Operation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sum(None) => "sum()",
            Self::Sum(Some(_)) => "sum_axis",
            Self::Max(None) => "max()",
            Self::Max(Some(_)) => "max_axis",
            Self::Argmax(None) => "argmax()",
            Self::Argmax(Some(_)) => "argmax_axis",
            Self::Add => "add-alike",
            Self::AddDense => "add-dense",
        }
    }
}

/// A view of a row-major tensor.
pub struct Layout {
    pub name: &'static str,
    /// Below this rank it is the same as another layout.
    least_rank: usize,
    reorder: fn(&mut [usize]),
    /// The axis to walk from its end, given the rank.
    flipped: fn(usize) -> Option<usize>,
}

#[rustfmt::skip]
static LAYOUTS: [Layout; 6] = [
    Layout { name: "row-major", least_rank: 1, reorder: |_| {}, flipped: |_| None },
    Layout { name: "last-reversed", least_rank: 1, reorder: |_| {}, flipped: |rank| Some(rank - 1) },
    Layout { name: "first-reversed", least_rank: 2, reorder: |_| {}, flipped: |_| Some(0) },
    Layout { name: "transposed", least_rank: 2, reorder: |axes| axes.reverse(), flipped: |_| None },
    Layout { name: "last-to-front", least_rank: 3, reorder: |axes| axes.rotate_right(1), flipped: |_| None },
    Layout { name: "first-to-back", least_rank: 3, reorder: |axes| axes.rotate_left(1), flipped: |_| None },
];

pub struct Case {
    pub element: &'static str,
    /// The extents of the tensor in memory, before the layout is applied.
    pub extents: Vec<usize>,
    pub layout: &'static Layout,
    pub operation: Operation,
}

impl Case {
    pub fn view<'a, T, D: Dimension>(&self, data: &'a [T]) -> ArrayView<'a, T, D> {
        let rank = self.extents.len();
        let (mut extents, mut order) = (D::zeros(rank), D::zeros(rank));
        for axis in 0..rank {
            (extents[axis], order[axis]) = (self.extents[axis], axis);
        }
        (self.layout.reorder)(order.slice_mut());
        let mut view = ArrayView::from_shape(extents, data)
            .unwrap()
            .permuted_axes(order);
        if let Some(axis) = (self.layout.flipped)(rank) {
            view.invert_axis(Axis(axis));
        }
        view
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            element,
            extents,
            layout,
            operation,
        } = self;
        write!(
            f,
            "{element} rank-{} {extents:?} {} .{}",
            extents.len(),
            layout.name,
            operation.name()
        )?;
        match operation {
            Operation::Sum(Some(axis))
            | Operation::Max(Some(axis))
            | Operation::Argmax(Some(axis)) => write!(f, "({axis})"),
            _ => Ok(()),
        }
    }
}

/// Extents that end in `inner`, of which the others are about equal.
fn extents(rank: usize, inner: usize) -> Vec<usize> {
    let (mut extents, mut room) = (Vec::new(), MOST_ELEMENTS / inner);
    for axes_left in (1..rank).rev() {
        let extent = (room as f64).powf(1.0 / axes_left as f64).round() as usize;
        extents.push(extent);
        room /= extent;
    }
    extents.push(inner);
    extents
}

fn operations(rank: usize) -> Vec<Operation> {
    let axes = (0..rank).map(Some).chain([None]);
    let reductions = axes.flat_map(|axis| {
        [
            Operation::Sum(axis),
            Operation::Max(axis),
            Operation::Argmax(axis),
        ]
    });
    reductions
        .chain([Operation::Add, Operation::AddDense])
        .collect()
}

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for element in ELEMENTS {
        for rank in 1..=4 {
            for inner in (1..=16).chain([1000]) {
                for layout in LAYOUTS.iter().filter(|layout| rank >= layout.least_rank) {
                    let case = |operation| Case {
                        element,
                        extents: extents(rank, inner),
                        layout,
                        operation,
                    };
                    cases.extend(operations(rank).into_iter().map(case));
                }
            }
        }
    }
    cases
}
