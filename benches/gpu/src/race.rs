//! Runs one job: batches it, checks each side's result against the CPU's, and times each side.

use crate::{Failure, peer::Peer, timer::Timer};
use rankwise::gpu::{CheckedBitPattern, GpuTensor};
use rankwise::{AnyElement, Number, prelude::*};

/// What all the jobs share.
pub struct Race {
    pub timer: Timer,
    pub peer: Option<Peer>,
    /// The size that each output is batched to.
    pub bytes: usize,
}

/// Writes an existing batch of `U` from a batch of `T`.
pub struct Job<T, U> {
    pub name: &'static str,
    /// The extents of one item of the input.
    pub from: &'static [usize],
    /// The extents of one item of the output.
    pub to: &'static [usize],
    /// Whether the job is repeated to fill the output. A single item shows what a call costs the host.
    pub is_batched: bool,
    /// How far an element may be from the CPU's.
    pub tolerance: f64,
    pub on_gpu: fn(&GpuTensor<T, DynRank>, &mut GpuTensor<U, DynRank>),
    pub on_cpu: fn(&Tensor<T, DynRank>, &mut Tensor<U, DynRank>),
}

/// The size of the output, and the seconds that each side takes to write it.
pub struct Times {
    pub bytes: usize,
    pub is_batched: bool,
    pub limit: f64,
    pub ours: f64,
    pub peer: Option<f64>,
}

/// A [`Job`] with any types of element.
pub trait Row {
    fn name(&self) -> &'static str;
    fn run(&self, race: &mut Race) -> Result<Times, Failure>;
}

impl<T: Number + AnyElement, U: Number + AnyElement + CheckedBitPattern> Row for Job<T, U> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn run(&self, Race { timer, peer, bytes }: &mut Race) -> Result<Times, Failure> {
        let item_in = self.from.iter().product::<usize>() * size_of::<T>();
        let item_out = self.to.iter().product::<usize>() * size_of::<U>();
        // A small crop of a large input reaches the device's limit before its output is big enough.
        let most = timer.gpu().max_tensor_bytes() / item_in.max(item_out);
        let wanted = if self.is_batched { *bytes } else { 0 };
        let batch = ((wanted + item_out / 2) / item_out).min(most).max(1);

        let input = noise::<T>(&[&[batch], self.from].concat());
        let mut expected = Tensor::<U, DynRank>::zeros(&[&[batch], self.to].concat());
        (self.on_cpu)(&input, &mut expected);

        let x = timer.gpu().upload(&input)?;
        let mut out = timer.gpu().zeros(expected.extents())?;
        let ours = timer.seconds(|| (self.on_gpu)(&x, &mut out))?;
        self.compare("rankwise", &out.download()?, &expected)?;
        let limit = timer.seconds_to_copy(batch * item_out)?;

        let ask = |peer: &mut Peer| {
            let (seconds, found) = peer.run(self.name, &input.slice(t![-1:]), batch)?;
            self.compare("PyTorch", &found, &expected.slice(t![-1:]).to_tensor())?;
            Ok::<_, Failure>(seconds)
        };
        let peer = peer.as_mut().map(ask).transpose()?;
        let bytes = batch * item_out;
        Ok(Times {
            bytes,
            is_batched: self.is_batched,
            limit,
            ours,
            peer,
        })
    }
}

impl<T, U: Number> Job<T, U> {
    fn compare(
        &self,
        side: &str,
        found: &Tensor<U, DynRank>,
        expected: &Tensor<U, DynRank>,
    ) -> Result<(), Failure> {
        let mut pairs = found.as_slice().iter().zip(expected.as_slice());
        let is_near =
            |(a, b): (&U, &U)| (a.cast_to::<f64>() - b.cast_to::<f64>()).abs() <= self.tolerance;
        if found.shape() == expected.shape() && pairs.all(is_near) {
            return Ok(());
        }
        Err(format!("the result of {side} differs from the CPU's").into())
    }
}

/// Whole numbers below 256, with no short period that could hide a misplaced element.
fn noise<T: Number>(extents: &[usize]) -> Tensor<T, DynRank> {
    let mut tensor = Tensor::zeros(extents);
    for (number, element) in (1_u64..).zip(tensor.as_mut_slice()) {
        *element = T::cast_from_u64(number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56);
    }
    tensor
}
