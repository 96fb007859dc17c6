//! Random chains of operations give the CPU's bytes, and its errors.
//!
//! `RANKWISE_CHAINS` sets how many chains run for each size of element.

use crate::{Bits, assert_same, dice::Dice, each_size, gpu, noise};
use rankwise::gpu::{self, GpuTensor};
use rankwise::{Error, Permutation, Span, prelude::*};

/// Each rank is another shader to compile, so the chains keep to a few.
const RANKS: [usize; 5] = [1, 2, 3, 3, 4];
const MOST_ELEMENTS: usize = 40_000;

/// A slice with steps, and then an order of the axes.
#[derive(Debug)]
struct Selection {
    spans: Vec<Span>,
    order: Vec<usize>,
}

impl Selection {
    fn new(dice: &mut Dice, extents: &[usize]) -> Self {
        let span = |&extent: &usize| match dice.below(3) {
            0 => Span::from(..),
            _ => {
                let [start, cut] = [(); 2].map(|()| dice.below(extent / 3 + 1));
                Span::range(start..extent - cut, dice.step())
            }
        };
        let spans = extents.iter().map(span).collect();
        let mut order = dice.shuffled(extents.len());
        if dice.one_in(2) {
            order.sort();
        }
        Self { spans, order }
    }
}

/// Applies a selection to a view of either device.
macro_rules! select {
    ($view:expr, $selection:expr) => {
        $view
            .slice_with(|axis, _| $selection.spans[axis])
            .permute(Permutation::new(&$selection.order))
    };
}

fn extents(dice: &mut Dice, rank: usize) -> Vec<usize> {
    let (mut extents, mut room) = (vec![1; rank], MOST_ELEMENTS);
    for axis in dice.shuffled(rank) {
        let most = dice.pick(&[4, 4, 20, 70, 70, 300, 3000]).min(room);
        extents[axis] = usize::from(!dice.one_in(40)) * (1 + dice.below(most));
        room /= extents[axis].max(1);
    }
    extents
}

/// The same tensor on both devices.
struct Twins<T> {
    cpu: Tensor<T, DynRank>,
    gpu: GpuTensor<T, DynRank>,
}

impl<T: Bits> Twins<T> {
    fn new(extents: &[usize]) -> Self {
        let cpu = noise(extents);
        let gpu = gpu().upload(&cpu).unwrap();
        Self { cpu, gpu }
    }

    /// Takes on two results, or checks that both sides give the same error.
    fn replace(
        &mut self,
        cpu: Result<Tensor<T, DynRank>, Error>,
        gpu: Result<GpuTensor<T, DynRank>, Error>,
    ) {
        assert_eq!(gpu.as_ref().err(), cpu.as_ref().err());
        if let (Ok(cpu), Ok(gpu)) = (cpu, gpu) {
            *self = Self { cpu, gpu };
        }
    }

    fn step(&mut self, dice: &mut Dice) {
        let part = Selection::new(dice, &self.cpu.extents());
        let (cpu, gpu) = (select!(self.cpu, part), select!(self.gpu, part));
        let (extents, rank) = (cpu.extents().to_vec(), cpu.rank());
        let value = T::scrambled(dice.below(1000) as i64);
        let mode = dice.pick(&[
            PadMode::Constant(value),
            PadMode::Edge,
            PadMode::Reflect,
            PadMode::Symmetric,
            PadMode::Wrap,
        ]);
        match dice.below(7) {
            0 => self.replace(cpu.try_to_tensor(), gpu.try_to_tensor()),
            1 => {
                let most = dice.pick(&[2, 4, 40 / rank.pow(2) + 2]);
                let widths =
                    Vec::from_iter((0..rank).map(|_| (dice.below(most), dice.below(most))));
                let widths = |axis: usize, _| widths[axis];
                self.replace(
                    cpu.try_pad_with(widths, mode),
                    gpu.try_pad_with(widths, mode),
                );
            }
            2 => {
                let axis = dice.below(rank);
                let (cpu, gpu) = ([cpu, cpu.flip(0)], [gpu, gpu.flip(0)]);
                self.replace(rankwise::try_concat(axis, cpu), gpu::try_concat(axis, gpu));
            }
            3 => {
                select!(self.cpu.view_mut(), part).fill(value);
                select!(self.gpu.view_mut(), part).fill(value);
            }
            4 => {
                // The source is stored in another order, and some of its axes are stretched.
                let order = dice.shuffled(rank);
                let mut stored = vec![1; rank];
                for (axis, &extent) in extents.iter().enumerate() {
                    stored[order[axis]] = if dice.one_in(5) { 1 } else { extent };
                }
                let (source, order) = (Self::new(&stored), Permutation::new(&order));
                select!(self.cpu.view_mut(), part).assign(&source.cpu.permute(order));
                select!(self.gpu.view_mut(), part).assign(&source.gpu.permute(order));
            }
            _ => {
                let source = Self::new(&self::extents(dice, rank));
                let from = Selection::new(dice, &source.cpu.extents());
                let (cpu, gpu) = (select!(source.cpu, from), select!(source.gpu, from));
                let near = |&extent: &usize| dice.below(extent + 16).cast_signed() - 12;
                let origin = Vec::from_iter(cpu.extents().iter().map(near));
                assert_eq!(
                    gpu.try_crop_padded_into(
                        &mut select!(self.gpu.view_mut(), part),
                        &origin,
                        mode
                    ),
                    cpu.try_crop_padded_into(
                        &mut select!(self.cpu.view_mut(), part),
                        &origin,
                        mode
                    ),
                );
            }
        }
    }
}

#[test]
fn random_chains_match_the_cpu() {
    fn check<T: Bits>(chain: u64) {
        let mut dice = Dice(chain << 4 | size_of::<T>() as u64);
        let rank = dice.pick(&RANKS);
        let mut twins = Twins::<T>::new(&extents(&mut dice, rank));
        for step in 0..4 {
            twins.step(&mut dice);
            let what = format!("step {step} of chain {chain}");
            assert_same(&twins.gpu.download().unwrap(), &twins.cpu, &what);
        }
    }
    let chains = std::env::var("RANKWISE_CHAINS").map_or(150, |count| count.parse().unwrap());
    (0..chains).for_each(|chain| each_size!(check(chain)));
}
