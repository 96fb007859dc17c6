//! A matrix of weights, in the type that the user chose.

use half::{bf16, f16};
use rankwise::{Error, MaybeNamed, Quantization, Quantized, Rounding, prelude::*};

#[derive(Clone, Copy, Debug)]
pub enum Precision {
    F32,
    F16,
    Bf16,
    /// With a scale for each output.
    I8,
}

/// It has a row for each output.
pub enum Matrix<Out: Dim, In: Dim> {
    F32(Tensor<f32, (Out, In)>),
    F16(Tensor<f16, (Out, In)>),
    Bf16(Tensor<bf16, (Out, In)>),
    I8(Box<Quantized<Tensor<i8, (Out, In)>>>),
}

impl<Out: Dim, In: Dim> Matrix<Out, In> {
    pub fn new(weights: View<f32, (Out, In)>, precision: Precision) -> Result<Self, Error> {
        Ok(match precision {
            Precision::F32 => Self::F32(weights.to_tensor()),
            Precision::F16 => Self::F16(weights.cast()),
            Precision::Bf16 => Self::Bf16(weights.cast()),
            Precision::I8 => {
                let (least, most) = (
                    weights.try_min_axis(Axis::<1>)?,
                    weights.try_max_axis(Axis::<1>)?,
                );
                // A row of zeros still needs a positive scale.
                let scales = (most.maximum(-least) / 127.0).maximum(f32::MIN_POSITIVE);
                let by_row = Quantization::per_axis(0, scales.as_slice(), &[])?;
                Self::I8(by_row.quantize(weights, Rounding::TiesToEven)?.into())
            }
        })
    }

    pub fn apply<Rows: MaybeNamed>(
        &self,
        x: &TensorRef<f32, (Rows, In)>,
    ) -> Tensor<f32, (Rows, Out)> {
        match self {
            Self::F32(weights) => x.matmul(&weights.transpose()),
            Self::F16(weights) => x.matmul(&weights.transpose()),
            Self::Bf16(weights) => x.matmul(&weights.transpose()),
            Self::I8(weights) => x.matmul(&weights.permute(axes![1, 0])),
        }
    }

    /// The rows at `ids`, as real numbers.
    pub fn rows<Rows: MaybeNamed>(
        &self,
        ids: &TensorRef<u32, (Rows,)>,
    ) -> Result<Tensor<f32, (Rows, In)>, Error> {
        Ok(match self {
            Self::F32(weights) => weights.try_gather(Axis::<0>, ids)?,
            Self::F16(weights) => weights.try_gather(Axis::<0>, ids)?.cast(),
            Self::Bf16(weights) => weights.try_gather(Axis::<0>, ids)?.cast(),
            Self::I8(weights) => weights.try_gather(Axis::<0>, ids)?.dequantize(),
        })
    }
}
