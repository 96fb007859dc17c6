//! Prints tensors as NumPy does: columns lined up, long rows wrapped, and large tensors elided.

use super::cells::{Cells, Style, Walk};
#[cfg(feature = "complex")]
use super::complex_cells;
use crate::Shape;
use crate::tensor::{Tensor, TensorRef, View, ViewMut};
use alloc::{format, string::String, vec::Vec};
use core::fmt::{self, Debug, Display, Formatter};

/// A tensor with more elements shows only both ends of each long axis.
const MOST_ELEMENTS: usize = 1000;
/// How many positions are shown at each end.
const EDGE: usize = 3;
/// At a high rank, even the ends of all the axes can be very many elements. If they are more than
/// this, the outer axes show fewer positions.
const MOST_AT_EDGES: usize = 10_000;
const LINE_WIDTH: usize = 75;

/// The part of an axis that is printed: the first `head` positions, and the last `tail`.
#[derive(Clone, Copy)]
struct Shown {
    extent: usize,
    head: usize,
    tail: usize,
}

impl Shown {
    fn new(extent: usize, head: usize, tail: usize) -> Self {
        let head = head.min(extent);
        let tail = tail.min(extent - head);
        Self { extent, head, tail }
    }

    /// The positions in order. `None` is the gap.
    fn positions(self) -> impl Iterator<Item = Option<usize>> {
        let resume = self.extent - self.tail;
        let gap = (self.head < resume).then_some(None);
        let tail = (resume..self.extent).map(Some);
        (0..self.head).map(Some).chain(gap).chain(tail)
    }
}

/// What to print of each axis. Unless `in_full`, that is a bounded number of elements at any rank.
fn choose_shown(extents: &[usize], in_full: bool) -> Vec<Shown> {
    let count = |axes: &[Shown]| -> usize { axes.iter().map(|a| a.head + a.tail).product() };
    let elide = !in_full && extents.iter().product::<usize>() > MOST_ELEMENTS;
    let edge = if elide { EDGE } else { usize::MAX };
    let mut axes: Vec<_> = extents.iter().map(|&n| Shown::new(n, edge, edge)).collect();
    if elide && count(&axes) > MOST_AT_EDGES {
        // Shorten one axis after another, starting with the outermost, until few enough elements
        // remain. The first round keeps an axis's first and last positions, and the second keeps
        // only its first.
        for tail in [1, 0] {
            for axis in 0..axes.len() - 2 {
                if count(&axes) > MOST_ELEMENTS {
                    axes[axis] = Shown::new(extents[axis], 1, tail);
                }
            }
        }
    }
    axes
}

/// Calls `visit` with the index of each element that is shown.
fn each_index(axes: &[Shown], index: &mut Vec<usize>, visit: &mut dyn FnMut(&[usize])) {
    let Some(axis) = axes.get(index.len()) else {
        return visit(index);
    };
    for position in axis.positions().flatten() {
        index.push(position);
        each_index(axes, index, visit);
        index.pop();
    }
}

/// Writes the part of the tensor whose indices start with `index`.
fn write_block(
    f: &mut Formatter,
    axes: &[Shown],
    index: &mut Vec<usize>,
    cell: &dyn Fn(&[usize]) -> String,
) -> fmt::Result {
    let (inner, indent) = (axes.len() - index.len() - 1, index.len() + 1);
    let mut column = indent;
    f.write_str("[")?;
    for (i, position) in axes[index.len()].positions().enumerate() {
        index.extend(position);
        if inner > 0 {
            if i > 0 {
                write!(f, "{:\n<inner$}{:indent$}", "", "")?;
            }
            match position {
                Some(_) => write_block(f, axes, index, cell)?,
                None => f.write_str("...")?,
            }
        } else {
            let text = position.map_or_else(|| "...".into(), |_| cell(index));
            let width = text.chars().count();
            // The closing brackets need room too.
            if i > 0 && column + 1 + width + axes.len() > LINE_WIDTH {
                write!(f, "\n{:indent$}", "")?;
                column = indent;
            } else if i > 0 {
                f.write_str(" ")?;
                column += 1;
            }
            f.write_str(&text)?;
            column += width;
        }
        index.truncate(indent - 1);
    }
    f.write_str("]")
}

/// `text` gives the element at an index, with a precision if there is one.
fn print(
    f: &mut Formatter,
    (extents, strides): (&[usize], &[isize]),
    style: Style,
    text: &dyn Fn(&[usize], Option<usize>) -> String,
) -> fmt::Result {
    if extents.contains(&0) {
        return f.write_str("[]");
    }
    let axes = choose_shown(extents, style.in_full);
    // The columns are measured before anything is written, so no text has to be stored. A broadcast
    // axis repeats one element, so one position of it is enough for that.
    let mut distinct = axes.clone();
    for (axis, _) in distinct.iter_mut().zip(strides).filter(|(_, s)| **s == 0) {
        *axis = Shown::new(1, 1, 0);
    }
    let walk: Walk = &|visit| each_index(&distinct, &mut Vec::new(), visit);
    let mut write = |cell: &dyn Fn(&[usize]) -> String| match axes[..] {
        [] => f.write_str(&cell(&[])),
        _ => write_block(f, &axes, &mut Vec::new(), cell),
    };
    #[cfg(feature = "complex")]
    if complex_cells::are_complex(text, walk) {
        return complex_cells::with_cells(style, text, walk, write);
    }
    let cells = Cells::measure(style, text, walk);
    write(&|index| cells.cell(index))
}

/// As NumPy prints an array, and `{:#}` elides nothing. A width, a precision and `+` apply to each
/// element. Without a precision, floats have exponents if they are very large, very small, or far
/// apart in size.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[1.0, -2.5], [30.0, 4.0]]);
/// assert_eq!(format!("{x:.1}"), "[[ 1.0 -2.5]\n [30.0  4.0]]");
/// assert_eq!(Tensor::arange(0, 2000, 1).to_string(), "[   0    1    2 ... 1997 1998 1999]");
/// assert_eq!(Tensor::from([1.8e-35, 1.0]).to_string(), "[1.8e-35 1.0e+00]");
/// ```
impl<T: Display, S: Shape> Display for TensorRef<T, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (layout, style) = ((&*self.extents(), self.strides()), Style::display(f));
        print(f, layout, style, &|index, precision| match precision {
            Some(precision) => format!("{:.precision$}", self[index]),
            None => format!("{}", self[index]),
        })
    }
}

/// The elements as `Display` lays them out, and then the extents. `{:#?}` elides them too.
impl<T: Debug, S: Shape> Debug for TensorRef<T, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (layout, style) = ((&*self.extents(), self.strides()), Style::debug(f));
        print(f, layout, style, &|index, precision| match precision {
            Some(precision) => format!("{:.precision$?}", self[index]),
            None => format!("{:?}", self[index]),
        })?;
        write!(f, ", extents = {:?}", self.extents())
    }
}

macro_rules! forward {
    ($($kind:ty),*) => {$(
        impl<T: Display, S: Shape> Display for $kind {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(&**self, f)
            }
        }

        impl<T: Debug, S: Shape> Debug for $kind {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Debug::fmt(&**self, f)
            }
        }
    )*};
}
forward!(Tensor<T, S>, View<'_, T, S>, ViewMut<'_, T, S>);
