//! One line of the corpus: its fields, and the comparison with its recorded answer.

use rankwise::prelude::*;
use rankwise::{Error, Scalar};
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

/// A number, a `bool`, or one of `"nan"`, `"inf"` and `"-inf"`.
pub fn scalar<T: Scalar>(value: &Value) -> T {
    let real = || value.as_f64().or_else(|| value.as_str()?.parse().ok());
    match (value.as_bool(), value.as_i64(), value.as_u64()) {
        (Some(flag), ..) => flag.cast_to(),
        (_, Some(integer), _) => integer.cast_to(),
        (.., Some(integer)) => integer.cast_to(),
        _ => real()
            .unwrap_or_else(|| panic!("{value} is not a scalar"))
            .cast_to(),
    }
}

pub fn list<T: Scalar>(value: &Value) -> Vec<T> {
    let values = value
        .as_array()
        .unwrap_or_else(|| panic!("{value} is not a list"));
    values.iter().map(scalar).collect()
}

/// The tensor in the fields `shape` and `data`. With no `data`, it holds 0, 1, 2 and so on.
pub fn tensor<T: Scalar>(value: &Value) -> Tensor<T, DynRank> {
    let extents = list::<usize>(&value["shape"]);
    match value.get("data") {
        Some(data) => Tensor::from_vec(list(data), &extents).expect("the data fits the shape"),
        None => rankwise_tests::counting(&extents).cast(),
    }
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

    pub fn list<T: Scalar>(&self, field: &str) -> Vec<T> {
        list(&self[field])
    }

    pub fn optional_list<T: Scalar>(&self, field: &str) -> Option<Vec<T>> {
        self.get(field).map(list)
    }

    pub fn input<T: Scalar>(&self) -> Tensor<T, DynRank> {
        tensor(self)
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
    pub fn expect_out<T: Scalar>(
        &self,
        found: Result<impl rankwise::AsView<Elem = T>, Error>,
    ) -> Verdict {
        self.expect(
            "out",
            tensor::<T>,
            found.map(|found| found.as_view().to_tensor()),
        )
    }
}
