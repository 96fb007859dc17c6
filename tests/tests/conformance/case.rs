//! One line of the corpus: its fields, and the comparison with its recorded answer.
//!
//! Recorded answers are read and compared as plain Rust values, so that a fault in rankwise's casts
//! or in its `==` cannot hide one in the operation under test.

use rankwise::prelude::*;
use rankwise::{AsView, Error};
use serde_json::Value;
use std::fmt::Debug;

/// `Err` says how the answer differs from the recorded one.
pub type Verdict = Result<(), String>;

/// It derefs to the JSON object.
pub struct Case(Value);

impl std::ops::Deref for Case {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

/// A type of the values in the corpus.
pub trait Plain: Copy + Debug {
    /// `None` if `value` is of another kind, or does not fit.
    fn read(value: &Value) -> Option<Self>;
}

impl Plain for bool {
    fn read(value: &Value) -> Option<Self> {
        value.as_bool()
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Plain for $type {
            fn read(value: &Value) -> Option<Self> {
                value.as_number()?.as_i128()?.try_into().ok()
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 usize i8 i16 i32 i64);

/// A float is a number, or one of `"nan"`, `"inf"` and `"-inf"`.
impl Plain for f64 {
    fn read(value: &Value) -> Option<Self> {
        value.as_f64().or_else(|| value.as_str()?.parse().ok())
    }
}

impl Plain for f32 {
    fn read(value: &Value) -> Option<Self> {
        f64::read(value).map(|real| real as f32)
    }
}

impl Plain for half::f16 {
    fn read(value: &Value) -> Option<Self> {
        f64::read(value).map(Self::from_f64)
    }
}

pub fn scalar<T: Plain>(value: &Value) -> T {
    T::read(value).unwrap_or_else(|| panic!("{value} is no {}", std::any::type_name::<T>()))
}

pub fn list<T: Plain>(value: &Value) -> Vec<T> {
    let values = value
        .as_array()
        .unwrap_or_else(|| panic!("{value} is not a list"));
    values.iter().map(scalar).collect()
}

/// The extents of a tensor, and its elements in row-major order.
#[derive(Debug)]
pub struct Listed<T> {
    pub extents: Vec<usize>,
    pub data: Vec<T>,
}

impl<T: Plain> Listed<T> {
    /// The tensor in the fields `shape` and `data`. With no `data`, it holds 0, 1, 2 and so on.
    pub fn read(value: &Value) -> Self {
        let extents = list::<usize>(&value["shape"]);
        let counting = || (0..extents.iter().product::<usize>()).map(|i| scalar(&i.into()));
        let data = value.get("data").map_or_else(|| counting().collect(), list);
        Self { extents, data }
    }

    pub fn of(tensor: impl AsView<Elem = T>) -> Self {
        Self {
            extents: tensor.as_view().extents().to_vec(),
            data: tensor.as_view().iter().copied().collect(),
        }
    }
}

/// Compares as text, in which NaN equals NaN and the two zeros differ.
impl<T: Debug> PartialEq for Listed<T> {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

#[test]
fn the_comparison_tells_zeros_and_shapes_apart() {
    let recorded = Listed::<f32>::read(&Case::parse(r#"{"shape":[2],"data":[-0.0,"nan"]}"#));
    assert_eq!(Listed::of(Tensor::from([-0.0, f32::NAN])), recorded);
    assert_ne!(Listed::of(Tensor::from([0.0, f32::NAN])), recorded);
    assert_ne!(Listed::of(Tensor::from([[-0.0, f32::NAN]])), recorded);
}

impl Case {
    pub fn parse(line: &str) -> Self {
        Self(serde_json::from_str(line).expect("each line is JSON"))
    }

    pub fn text(&self, field: &str) -> &str {
        self[field]
            .as_str()
            .unwrap_or_else(|| panic!("`{field}` is not text"))
    }

    pub fn list<T: Plain>(&self, field: &str) -> Vec<T> {
        list(&self[field])
    }

    pub fn optional_list<T: Plain>(&self, field: &str) -> Option<Vec<T>> {
        self.get(field).map(list)
    }

    pub fn input<T: Plain>(&self) -> Tensor<T, DynRank> {
        let Listed { extents, data } = Listed::read(self);
        Tensor::from_vec(data, &extents).expect("the data fits the shape")
    }

    /// The mode of a padding case.
    pub fn mode(&self) -> PadMode<i64> {
        match self.text("mode") {
            "constant" => PadMode::Constant(self.get("value").map_or(0, scalar)),
            "edge" => PadMode::Edge,
            "reflect" => PadMode::Reflect,
            "symmetric" => PadMode::Symmetric,
            "wrap" => PadMode::Wrap,
            other => panic!("unknown mode {other}"),
        }
    }

    /// Passes if both sides refuse, or `found` is what `read` makes of `field`.
    pub fn expect<F: PartialEq<E> + Debug, E: Debug>(
        &self,
        field: &str,
        read: impl FnOnce(&Value) -> E,
        found: Result<F, Error>,
    ) -> Verdict {
        match (self.get("error"), found) {
            (Some(_), Err(_)) => Ok(()),
            (Some(label), Ok(found)) => Err(format!("expected the error {label}, found {found:?}")),
            (None, Err(error)) => Err(format!("refused: {error}")),
            (None, Ok(found)) => match read(&self[field]) {
                expected if found == expected => Ok(()),
                expected => Err(format!("expected {expected:?}, found {found:?}")),
            },
        }
    }

    /// As `expect`, for the tensor `out`.
    pub fn expect_out<T: Plain>(&self, found: Result<impl AsView<Elem = T>, Error>) -> Verdict {
        self.expect("out", Listed::read, found.map(Listed::of))
    }
}
