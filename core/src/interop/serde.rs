//! Tensors as a struct of `shape` and `data`, in row-major order.

use crate::shape::shape_of;
use crate::{Shape, Tensor, TensorRef, View, ViewMut};
use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tensor", expecting = "a tensor", deny_unknown_fields)]
struct Fields<E, D> {
    shape: E,
    data: D,
}

struct RowMajor<'a, T, S: Shape>(View<'a, T, S>);

impl<T: Serialize, S: Shape> Serialize for RowMajor<'_, T, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serializer.collect_seq(self.0)
    }
}

macro_rules! serialize {
    ($($kind:ty),*) => {$(
        /// A struct of `shape`, the extents, and `data`, the elements in row-major order.
        impl<T: Serialize, S: Shape> Serialize for $kind {
            fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
                Fields { shape: &*self.extents(), data: RowMajor(self.view()) }.serialize(serializer)
            }
        }
    )*};
}
serialize!(TensorRef<T, S>, Tensor<T, S>, View<'_, T, S>, ViewMut<'_, T, S>);

/// It fails if the extents disagree with `S` or with the number of elements.
///
/// ```
/// use rankwise::prelude::*;
///
/// let text = serde_json::to_string(&Tensor::from([[1, 2, 3]]))?;
/// assert_eq!(text, r#"{"shape":[1,3],"data":[1,2,3]}"#);
/// assert!(serde_json::from_str::<Tensor<u8, shape![_, 3]>>(&text).is_ok());
/// assert!(serde_json::from_str::<Tensor<u8, shape![_, 4]>>(&text).is_err());
/// # Ok::<(), serde_json::Error>(())
/// ```
impl<'de, T: Deserialize<'de>, S: Shape> Deserialize<'de> for Tensor<T, S> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let op = "deserialize";
        let Fields::<Vec<usize>, Vec<T>> { shape, data } = Fields::deserialize(deserializer)?;
        shape_of(op, &shape)
            .and_then(|shape| Self::new(op, data, shape))
            .map_err(de::Error::custom)
    }
}
