//! Prints tensors as NumPy does: columns lined up, long rows wrapped, and large tensors elided.

use crate::Shape;
use crate::tensor::{Tensor, TensorRef, View, ViewMut};
use alloc::{format, string::String, vec::Vec};
use core::fmt::{self, Debug, Display, Formatter};

/// A tensor with more elements shows only both ends of each long axis.
const MOST_ELEMENTS: usize = 1000;
/// How many positions are shown at each end.
const EDGE: usize = 3;
const LINE_WIDTH: usize = 75;

/// The positions shown along one axis. `None` is the gap.
fn shown(extent: usize, elide: bool) -> impl Iterator<Item = Option<usize>> {
    let (head, tail) = if elide && extent > 2 * EDGE {
        (EDGE, extent - EDGE)
    } else {
        (extent, extent)
    };
    let gap = (head < tail).then_some(None);
    (0..head)
        .map(Some)
        .chain(gap)
        .chain((tail..extent).map(Some))
}

/// The text of each element that is shown, in row-major order.
fn collect(
    extents: &[usize],
    elide: bool,
    index: &mut Vec<usize>,
    cell: &dyn Fn(&[usize]) -> String,
    cells: &mut Vec<String>,
) {
    let Some(&extent) = extents.get(index.len()) else {
        return cells.push(cell(index));
    };
    for position in shown(extent, elide).flatten() {
        index.push(position);
        collect(extents, elide, index, cell, cells);
        index.pop();
    }
}

/// Pads the cells to one width, with the decimal points of numbers in one column, and the rest at the
/// right.
fn align(cells: &mut [String]) {
    let fraction = |cell: &str| {
        let digits = cell.trim_start_matches(['-', '+']);
        let point = cell.find('.').unwrap_or(cell.len());
        let is_number = digits.starts_with(|c: char| c.is_ascii_digit());
        is_number.then(|| cell[point..].chars().count())
    };
    let longest = cells.iter().filter_map(|cell| fraction(cell)).max();
    for cell in cells.iter_mut() {
        let missing = longest
            .zip(fraction(cell))
            .map_or(0, |(all, own)| all - own);
        cell.extend(core::iter::repeat_n(' ', missing));
    }
    let width = cells
        .iter()
        .map(|cell| cell.chars().count())
        .max()
        .unwrap_or(0);
    for cell in cells {
        cell.insert_str(0, &" ".repeat(width - cell.chars().count()));
    }
}

fn write_block(
    f: &mut Formatter,
    extents: &[usize],
    depth: usize,
    elide: bool,
    cells: &mut dyn Iterator<Item = String>,
) -> fmt::Result {
    let (inner, indent) = (extents.len() - depth - 1, depth + 1);
    let mut column = indent;
    f.write_str("[")?;
    for (i, position) in shown(extents[depth], elide).enumerate() {
        if inner > 0 {
            if i > 0 {
                write!(f, "{:\n<inner$}{:indent$}", "", "")?;
            }
            match position {
                Some(_) => write_block(f, extents, depth + 1, elide, cells)?,
                None => f.write_str("...")?,
            }
            continue;
        }
        let cell = position
            .and_then(|_| cells.next())
            .unwrap_or_else(|| "...".into());
        let width = cell.chars().count();
        // The closing brackets need room too.
        if i > 0 && column + 1 + width + extents.len() > LINE_WIDTH {
            write!(f, "\n{:indent$}", "")?;
            column = indent;
        } else if i > 0 {
            f.write_str(" ")?;
            column += 1;
        }
        f.write_str(&cell)?;
        column += width;
    }
    f.write_str("]")
}

fn print(f: &mut Formatter, extents: &[usize], cell: &dyn Fn(&[usize]) -> String) -> fmt::Result {
    if extents.contains(&0) {
        return f.write_str("[]");
    } else if extents.is_empty() {
        return f.write_str(&cell(&[]));
    }
    let elide = !f.alternate() && extents.iter().product::<usize>() > MOST_ELEMENTS;
    let mut cells = Vec::new();
    collect(extents, elide, &mut Vec::new(), cell, &mut cells);
    align(&mut cells);
    write_block(f, extents, 0, elide, &mut cells.into_iter())
}

/// As NumPy prints an array. A precision applies to each element, and `{:#}` elides nothing.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[1.0, -2.5], [30.0, 4.0]]);
/// assert_eq!(format!("{x:.1}"), "[[ 1.0 -2.5]\n [30.0  4.0]]");
/// assert_eq!(Tensor::arange(0, 2000, 1).to_string(), "[   0    1    2 ... 1997 1998 1999]");
/// ```
impl<T: Display, S: Shape> Display for TensorRef<T, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        print(f, &self.extents(), &|index| match precision {
            Some(precision) => format!("{:.precision$}", self[index]),
            None => format!("{}", self[index]),
        })
    }
}

/// The elements as `Display` lays them out, and then the extents.
impl<T: Debug, S: Shape> Debug for TensorRef<T, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        let elements = fmt::from_fn(|f| {
            print(f, &self.extents(), &|index| match precision {
                Some(precision) => format!("{:.precision$?}", self[index]),
                None => format!("{:?}", self[index]),
            })
        });
        // Fresh options, so that `{:#?}` on a struct of large tensors still elides them.
        write!(f, "{elements}, extents = {:?}", self.extents())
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
