//! The random inputs, and each library's view of them.

use std::sync::LazyLock;

use bytemuck::{NoUninit, cast_slice};
use ndarray::{ArrayView, Ix1, Ix2, Ix3};
use rankwise::{Rank, View};
use rankwise_benches::workload::random_bits;
use strided_basic::{StridedView, row_major_strides};

/// An element that inputs are made of.
pub trait Random: NoUninit + rankwise::Element {
    /// NumPy's name for the type.
    const DTYPE: &str;

    fn from_bits(bits: u32) -> Self;
}

macro_rules! random {
    ($($element:ty, $dtype:literal, |$bits:ident| $value:expr;)*) => {$(
        impl Random for $element {
            const DTYPE: &str = $dtype;

            fn from_bits($bits: u32) -> Self {
                $value
            }
        }
    )*};
}

random! {
    // Sums of these fractions are exact in an `f64`, whatever the order, so they can be compared
    // exactly.
    f32, "float32", |bits| (bits >> 8) as f32 / (1 << 24) as f32;
    f64, "float64", |bits| f64::from(bits) / (1_u64 << 32) as f64;
    half::f16, "float16", |bits| half::f16::from_f32((bits >> 22) as f32 / 1024.0);
    // A million of these add up without overflow in their own type.
    i32, "int32", |bits| (bits >> 22) as i32;
    i64, "int64", |bits| (bits >> 22).into();
    u8, "uint8", |bits| (bits >> 24) as u8;
    bool, "bool", |bits| bits >> 31 == 1;
}

/// Elements in row-major order, which live as long as the program.
#[derive(Clone, Copy)]
pub struct Input<T: 'static, const R: usize> {
    pub data: &'static [T],
    pub extents: [usize; R],
}

/// An [`Input`] of any type, for the limit and for NumPy.
pub struct RawInput {
    pub dtype: &'static str,
    pub extents: Vec<usize>,
    pub bytes: &'static [u8],
}

impl<T: Random, const R: usize> Input<T, R> {
    pub fn new(data: impl IntoIterator<Item = T>, extents: [usize; R]) -> Self {
        let len = extents.iter().product();
        // rankwise and NumPy both ask for huge pages when they allocate, so all the inputs have them.
        let mut buffer = rankwise::Tensor1::full([len], T::from_bits(0)).into_vec();
        buffer
            .iter_mut()
            .zip(data)
            .for_each(|(to, from)| *to = from);
        Self {
            data: buffer.leak(),
            extents,
        }
    }

    /// Inputs with different `seed`s have different elements.
    pub fn random(seed: usize, extents: [usize; R]) -> Self {
        Self::new(random_bits().skip(1000 * seed).map(T::from_bits), extents)
    }

    pub fn raw(self) -> RawInput {
        RawInput {
            dtype: T::DTYPE,
            extents: self.extents.to_vec(),
            bytes: cast_slice(self.data),
        }
    }

    pub fn strided(self) -> StridedView<'static, T> {
        self.strided_as(&self.extents, &row_major_strides(&self.extents), 0)
    }

    /// strided-kernel has no slicing, so its users give the strides.
    pub fn strided_as(
        self,
        extents: &[usize],
        strides: &[isize],
        offset: isize,
    ) -> StridedView<'static, T> {
        StridedView::new(self.data, extents, strides, offset).unwrap()
    }
}

macro_rules! views {
    ($($rank:literal $dimension:ty),*) => {$(
        impl<T: Random> Input<T, $rank> {
            pub fn rankwise(self) -> View<'static, T, Rank<$rank>> {
                View::from_slice(self.data, self.extents).unwrap()
            }

            pub fn ndarray(self) -> ArrayView<'static, T, $dimension> {
                ArrayView::from_shape(self.extents, self.data).unwrap()
            }
        }
    )*};
}
views!(1 Ix1, 2 Ix2, 3 Ix3);

pub const HEIGHT: usize = 1080;
pub const WIDTH: usize = 1920;

type Shared<T, const R: usize> = LazyLock<Input<T, R>>;

pub static FRAME: Shared<f32, 3> = LazyLock::new(|| Input::random(0, [HEIGHT, WIDTH, 3]));
pub static IMAGE: Shared<u8, 3> = LazyLock::new(|| Input::random(0, [HEIGHT, WIDTH, 3]));
pub static MATRIX: Shared<f32, 2> = LazyLock::new(|| Input::random(0, [1000, 1000]));
pub static WIDE_MATRIX: Shared<f64, 2> = LazyLock::new(|| Input::random(0, [1000, 1000]));
/// Far larger than the caches.
pub static TABLE: Shared<f32, 2> = LazyLock::new(|| Input::random(0, [20_000, 2000]));
