//! The error type of all run-time checks, and the helpers that turn an error into a panic.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

/// Why an operation refused its arguments. A failed operation has written nothing.
///
/// In every variant, `op` is the name of the operation, and `axis` counts from 0. Variants may gain
/// fields, so end each pattern with `..`.
///
/// ```
/// use rankwise::{Error, prelude::*};
///
/// let x = Tensor2::<u8>::zeros([4, 6]);
/// let error = x.try_slice(t![.., 6]).unwrap_err();
/// assert!(matches!(error, Error::IndexOutOfBounds { axis: 1, index: 6, extent: 6, .. }));
/// assert_eq!(error.to_string(), "slice: index 6 is out of bounds for axis 1, whose extent is 6");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment names its fields")]
#[rustfmt::skip]
pub enum Error {
    /// `index` is not a position on an axis of `extent`.
    #[non_exhaustive] IndexOutOfBounds { op: &'static str, axis: usize, index: i128, extent: usize },
    /// A Rust range has a `bound` past an axis of `extent`.
    #[non_exhaustive] RangeOutOfBounds { op: &'static str, axis: usize, bound: i128, extent: usize },
    /// A Rust range has its `start` after its `end`, both as they were written.
    #[non_exhaustive] StartAfterEnd { op: &'static str, axis: usize, start: i128, end: i128, extent: usize },
    /// `len` positions from `start` do not fit an axis of `extent`.
    #[non_exhaustive] WindowOutOfBounds { op: &'static str, axis: usize, start: i128, len: i128, extent: usize },
    /// The widths `before` and `after` add up to more than the `extent` to trim.
    #[non_exhaustive] TrimTooWide { op: &'static str, axis: usize, before: i128, after: i128, extent: usize },
    /// The step is zero.
    #[non_exhaustive] ZeroStep { op: &'static str, axis: usize },
    /// The `what` (a width, an extent, a size) is `value`, and must be at least `min`.
    #[non_exhaustive] TooSmall { op: &'static str, axis: usize, what: &'static str, value: i128, min: usize },
    /// The `extent` takes the tensor past `isize::MAX` elements or bytes.
    #[non_exhaustive] TooLarge { op: &'static str, axis: usize, extent: i128 },
    /// The allocator has no room for `len` elements of `size` bytes.
    #[non_exhaustive] OutOfMemory { op: &'static str, len: usize, size: usize },
    /// The axis is empty, and the operation needs an element of it.
    #[non_exhaustive] EmptyAxis { op: &'static str, axis: usize },
    /// A tensor of `rank` has no such `axis`.
    #[non_exhaustive] AxisOutOfRange { op: &'static str, axis: i128, rank: usize },
    /// The axis is listed twice.
    #[non_exhaustive] RepeatedAxis { op: &'static str, axis: usize },
    /// `count` items each need an axis, and the tensor has only `rank`.
    #[non_exhaustive] TooManyItems { op: &'static str, count: usize, rank: usize },
    /// The item at `position` is a second `...`.
    #[non_exhaustive] SecondEllipsis { op: &'static str, position: usize },
    /// There must be `expected` axes, or values for axes, and there are `found`. For a broadcast,
    /// `shapes` has the extents of what was to stretch and of its target.
    #[non_exhaustive] RankMismatch { op: &'static str, expected: usize, found: usize, shapes: Option<Box<[Vec<usize>; 2]>> },
    /// The `rank` is above the `limit`.
    #[non_exhaustive] RankTooHigh { op: &'static str, rank: usize, limit: usize },
    /// The extent must be `expected`, and is `found`.
    #[non_exhaustive] ExtentMismatch { op: &'static str, axis: usize, expected: usize, found: usize },
    /// The extent `from` is neither 1 nor `to`, or it is a 1 that a symbol keeps from stretching.
    /// `name` is that of the axis, and `shapes` has the extents of what was to stretch and of its target.
    #[non_exhaustive] Broadcast { op: &'static str, axis: usize, from: usize, to: usize, name: Option<&'static str>, shapes: Box<[Vec<usize>; 2]> },
    /// The `extent` is not a multiple of `divisor`.
    #[non_exhaustive] NotDivisible { op: &'static str, axis: usize, extent: usize, divisor: usize },
    /// There must be `expected` of `what` (elements, bytes), and there are `found`.
    #[non_exhaustive] LengthMismatch { op: &'static str, what: &'static str, expected: usize, found: usize },
    /// The axis does not follow on from the next one in memory, so no view can merge them.
    #[non_exhaustive] NeedsCopy { op: &'static str, axis: usize },
    /// The strides reach the element at `offset`, outside a buffer of `len` elements.
    #[non_exhaustive] OutsideBuffer { op: &'static str, offset: i128, len: usize },
    /// The `stride` must be at least `min` in size, or two positions could share an element.
    #[non_exhaustive] Aliased { op: &'static str, axis: usize, stride: isize, min: usize },
    /// The mutable slices numbered `first` and `second`, from 0, share an element.
    #[non_exhaustive] Overlap { op: &'static str, first: usize, second: usize },
    /// The text is malformed at the byte `position`. `expected` says what could stand there, and
    /// quotes what does.
    #[non_exhaustive] Syntax { op: &'static str, position: usize, expected: String },
    /// An argument is wrong in a way that concerns no axis. `reason` gives the value and the rule.
    #[non_exhaustive] InvalidArgument { op: &'static str, reason: String },
}

/// Gives an error the name of the operation `name`. An operation that is built from others maps
/// their errors with this, so that the user reads the name that they called.
pub fn reported_as(name: &'static str) -> impl Fn(Error) -> Error {
    macro_rules! rename {
        ($error:ident: $($variant:ident)*) => {{
            let ($(Error::$variant { op, .. })|*) = &mut $error;
            *op = name;
            $error
        }};
    }
    move |mut error| {
        rename!(error: IndexOutOfBounds RangeOutOfBounds StartAfterEnd WindowOutOfBounds TrimTooWide
            ZeroStep TooSmall TooLarge OutOfMemory EmptyAxis AxisOutOfRange RepeatedAxis TooManyItems
            SecondEllipsis RankMismatch RankTooHigh ExtentMismatch Broadcast NotDivisible
            LengthMismatch NeedsCopy OutsideBuffer Aliased Overlap Syntax InvalidArgument)
    }
}

impl fmt::Display for Error {
    #[rustfmt::skip]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IndexOutOfBounds { op, axis, index, extent } =>
                write!(f, "{op}: index {index} is out of bounds for axis {axis}, whose extent is {extent}"),
            Self::RangeOutOfBounds { op, axis, bound, extent } =>
                write!(f, "{op}: range bound {bound} is out of bounds for axis {axis}, whose extent is {extent}"),
            Self::StartAfterEnd { op, axis, start, end, extent } =>
                write!(f, "{op}: the range starts at {start}, after its end at {end}, on axis {axis}, whose extent is {extent}"),
            Self::WindowOutOfBounds { op, axis, start, len, extent } =>
                write!(f, "{op}: a window of {len} from {start} does not fit axis {axis}, whose extent is {extent}"),
            Self::TrimTooWide { op, axis, before, after, extent } =>
                write!(f, "{op}: cannot take {before} and {after} off axis {axis}, whose extent is {extent}"),
            Self::ZeroStep { op, axis } =>
                write!(f, "{op}: the step on axis {axis} is 0"),
            Self::TooSmall { op, axis, what, value, min } =>
                write!(f, "{op}: the {what} on axis {axis} is {value}, and must be at least {min}"),
            Self::TooLarge { op, axis, extent } =>
                write!(f, "{op}: extent {extent} on axis {axis} takes the tensor past the limit of {} elements or bytes", isize::MAX),
            Self::OutOfMemory { op, len, size } =>
                write!(f, "{op}: cannot allocate {len} elements of size {size}"),
            Self::EmptyAxis { op, axis } =>
                write!(f, "{op}: needs an element of axis {axis}, whose extent is 0"),
            Self::AxisOutOfRange { op, axis, rank } =>
                write!(f, "{op}: axis {axis} is out of range for rank {rank}"),
            Self::RepeatedAxis { op, axis } =>
                write!(f, "{op}: axis {axis} is listed twice"),
            Self::TooManyItems { op, count, rank } =>
                write!(f, "{op}: too many items: {count} for a tensor of rank {rank}"),
            Self::SecondEllipsis { op, position } =>
                write!(f, "{op}: item {position} is a second `...`, and the limit is one"),
            Self::RankMismatch { op, expected, found, shapes } => {
                write!(f, "{op}: expected rank {expected}, found rank {found}")?;
                shapes.as_ref().map_or(Ok(()), |shapes| write_shapes(f, op, shapes, true))
            }
            Self::RankTooHigh { op, rank, limit } =>
                write!(f, "{op}: rank {rank} is above the limit of {limit}"),
            Self::ExtentMismatch { op, axis, expected, found } =>
                write!(f, "{op}: expected extent {expected} on axis {axis}, found {found}"),
            Self::Broadcast { op, axis, from, to, name, shapes } => {
                write!(f, "{op}: cannot broadcast extent {from} to extent {to} on axis {axis}")?;
                name.map_or(Ok(()), |name| write!(f, " (`{name}`)"))?;
                write_shapes(f, op, shapes, *to == 1)?;
                match from {
                    1 => f.write_str(": a symbol never stretches, and only a static 1 stretches to a symbol"),
                    _ => Ok(()),
                }
            }
            Self::NotDivisible { op, axis, extent, divisor } =>
                write!(f, "{op}: the extent of axis {axis} is {extent}, which is not a multiple of {divisor}"),
            Self::LengthMismatch { op, what, expected, found } =>
                write!(f, "{op}: expected {expected} {what}, found {found}"),
            Self::NeedsCopy { op, axis } =>
                write!(f, "{op}: axis {axis} is not contiguous with the next, so this needs a copy: call `to_tensor()` first"),
            Self::OutsideBuffer { op, offset, len } =>
                write!(f, "{op}: the view reaches offset {offset}, outside a buffer of {len} elements"),
            Self::Aliased { op, axis, stride, min } =>
                write!(f, "{op}: stride {stride} on axis {axis} lets positions of a mutable view overlap: its size must be at least {min}"),
            Self::Overlap { op, first, second } =>
                write!(f, "{op}: mutable slice {second} shares an element with slice {first}"),
            Self::Syntax { op, position, expected } =>
                write!(f, "{op}: expected {expected} at position {position}"),
            Self::InvalidArgument { op, reason } =>
                write!(f, "{op}: {reason}"),
        }
    }
}

/// Ends the message of a failed broadcast. `is_too_small` says whether its target would have had to
/// stretch, which for most operations is their left side.
fn write_shapes(
    f: &mut fmt::Formatter<'_>,
    op: &str,
    [from, to]: &[Vec<usize>; 2],
    is_too_small: bool,
) -> fmt::Result {
    write!(f, ", from the shape {from:?} to {to:?}")?;
    if is_too_small && !op.starts_with("broadcast") {
        f.write_str(
            ": the left side does not stretch, unless it goes through `broadcast_together`",
        )?;
    }
    Ok(())
}

impl core::error::Error for Error {}

/// Makes errors for the crate `rankwise`, which cannot name all the fields of a variant.
pub mod build {
    use super::Error;
    use alloc::string::String;

    macro_rules! builders {
        ($($name:ident: $variant:ident { $($field:ident: $type:ty),* })*) => {$(
            #[doc = concat!("An [`Error::", stringify!($variant), "`].")]
            pub fn $name(op: &'static str, $($field: $type),*) -> Error {
                Error::$variant { op, $($field),* }
            }
        )*};
    }
    builders! {
        empty_axis: EmptyAxis { axis: usize }
        index_out_of_bounds: IndexOutOfBounds { axis: usize, index: i128, extent: usize }
        invalid_argument: InvalidArgument { reason: String }
        out_of_memory: OutOfMemory { len: usize, size: usize }
        rank_too_high: RankTooHigh { rank: usize, limit: usize }
        repeated_axis: RepeatedAxis { axis: usize }
        too_large: TooLarge { axis: usize, extent: i128 }
        too_many_items: TooManyItems { count: usize, rank: usize }
        too_small: TooSmall { axis: usize, what: &'static str, value: i128, min: usize }
        trim_too_wide: TrimTooWide { axis: usize, before: i128, after: i128, extent: usize }
        window_out_of_bounds: WindowOutOfBounds { axis: usize, start: i128, len: i128, extent: usize }
        zero_step: ZeroStep { axis: usize }
    }
}

/// The value, or a panic at the caller's line with the error's message.
#[inline(always)]
#[track_caller]
pub fn or_panic<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => fail(error),
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn fail(error: Error) -> ! {
    panic!("{error}")
}

/// An error type that has no values, because converting an [`Error`] to it panics at the caller's
/// line.
///
/// A function that is generic over its error type can then serve both a `try_` method and the one
/// that panics. `Result<T, Panic>` has the same layout as `T`, so the second does not pay for
/// moving a large `T` into and out of a `Result`.
pub(crate) enum Panic {}

impl From<Error> for Panic {
    #[inline(always)]
    #[track_caller]
    fn from(error: Error) -> Self {
        fail(error)
    }
}
