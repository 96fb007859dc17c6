//! Layouts that each take a way of their own through the planner or the shader.

use crate::{Bits, another_gpu, assert_same, each_size, gpu, noise};
use rankwise::gpu::wgpu;
use rankwise::{Permutation, prelude::*};

fn modes<T: Bits>() -> [PadMode<T>; 5] {
    use PadMode::*;
    [Constant(T::scrambled(-1)), Edge, Reflect, Symmetric, Wrap]
}

/// Checks a tensor or a view that is made of `$x` on the device against the same on the CPU.
macro_rules! same {
    ($gpu:expr, $input:expr, |$x:ident| $result:expr) => {{
        let $x = &$input;
        let expected = $result.to_tensor();
        let $x = $gpu.upload($x).unwrap();
        assert_same(&$result.download().unwrap(), &expected, stringify!($result));
    }};
}

#[test]
fn transposes_with_ragged_tiles() {
    fn check<T: Bits>() {
        for extents in [[1, 131, 67], [3, 9, 700], [2, 515, 9], [67, 33, 3]] {
            let input = noise::<T, Rank<3>>(extents);
            for order in
                [[0, 2, 1], [2, 1, 0], [1, 0, 2], [2, 0, 1]].map(|axes| Permutation::new(&axes))
            {
                same!(gpu(), input, |x| x.permute(order));
                same!(gpu(), input, |x| x
                    .flip(1)
                    .permute(order)
                    .pad(pad![0, 2, (1, 4)], PadMode::Wrap));
            }
        }
    }
    each_size!(check());
}

#[test]
fn long_rows_are_folded() {
    fn check<T: Bits>() {
        for pixels in [256, 257, 5000] {
            let input = noise::<T, Rank<2>>([pixels, 3]);
            same!(gpu(), input, |x| x.slice(t![1.., ..]));
            same!(gpu(), input, |x| x.slice(t![.., ::-1]));
            same!(gpu(), input, |x| x.slice(t![::-1, 1..2]));
            same!(gpu(), input, |x| x.transpose());
        }
    }
    each_size!(check());
}

#[test]
fn long_padded_axes_are_cut_into_boxes() {
    fn check<T: Bits>() {
        let (long, short) = (
            noise::<T, Rank<2>>([2, 66_001]),
            noise::<T, Rank<2>>([5, 2]),
        );
        for mode in modes() {
            same!(gpu(), long, |x| x.pad(pad![(1, 0), (3, 70)], mode));
            same!(gpu(), short, |x| x.pad(pad![(40_001, 30_000), 0], mode));
        }
    }
    each_size!(check());
}

#[test]
fn windows_far_from_the_source() {
    let input = noise::<u8, Rank<2>>([5, 7]);
    for mode in modes() {
        for far in [isize::MIN, -(1 << 33) - 1, 1 << 32, isize::MAX - 30] {
            same!(gpu(), input, |x| x.crop_padded(
                [far, -3],
                size![30, 20],
                mode
            ));
        }
        same!(gpu(), input, |x| x
            .slice(t![..1])
            .broadcast([1 << 40, 7])
            .crop_padded([(1 << 40) - 2, -1], size![4, 9], mode));
    }
}

#[test]
fn a_write_of_small_elements_leaves_its_neighbours_alone() {
    fn check<T: Bits>(start: usize, len: usize, step: isize) {
        let (mut cpu, source) = (noise::<T, Rank<2>>([5, 301]), noise::<T, Rank<2>>([9, 310]));
        let (mut on_gpu, from_gpu) = (gpu().upload(&cpu).unwrap(), gpu().upload(&source).unwrap());
        let span = rankwise::Span::range(start..start + len, step);
        let taken = cpu.slice_axis(1, span).extent(1);
        for offset in 0..4 {
            let from = source.slice(t![offset..+5, offset..+taken]);
            cpu.view_mut().slice_axis(1, span).assign(&from);
            let from = from_gpu.slice(t![offset..+5, offset..+taken]);
            on_gpu.view_mut().slice_axis(1, span).assign(&from);
            let what = format!("{len} from {start} by {step}");
            assert_same(&on_gpu.download().unwrap(), &cpu, &what);
        }
    }
    for start in 0..4 {
        for (len, step) in [
            (1, 1),
            (2, 1),
            (17, 1),
            (290, 1),
            (290, -1),
            (290, 2),
            (290, 3),
        ] {
            check::<u8>(start, len, step);
            check::<u16>(start, len, step);
        }
    }
}

#[test]
fn the_highest_rank() {
    // No two axes merge, and the halves of an element take one loop more than there are axes.
    same!(gpu(), noise::<u64, DynRank>([2; DynRank::MAX]), |x| x
        .transpose());
}

#[test]
fn a_new_offset_extent_or_mode_compiles_nothing() {
    let gpu = another_gpu(Default::default());
    let has_compiled = |count: usize| format!("{gpu:?}").contains(&format!("shaders: {count} "));
    let input = noise::<u8, Rank<2>>([70, 90]);
    assert!(has_compiled(0));
    for (start, mode) in modes().into_iter().enumerate() {
        same!(gpu, input, |x| x.slice(t![start.., start + 1..]));
        same!(gpu, input, |x| x.transpose().pad(pad![start, 1], mode));
        assert!(has_compiled(1), "{gpu:?}");
    }
    same!(gpu, input, |x| x.slice(t![0, ::2]));
    assert!(has_compiled(2));
}

#[test]
fn more_workgroups_than_one_dimension_has() {
    let limits = wgpu::Limits {
        max_compute_workgroups_per_dimension: 7,
        ..Default::default()
    };
    let narrow = another_gpu(limits);
    same!(narrow, noise::<u32, Rank<2>>([300, 250]), |x| x.transpose());
}

/// A tile of a transpose has at most 2,048 elements. This square just fits the 128 MiB that every
/// device allows, and has 182 by 363 tiles.
#[test]
fn more_than_65535_workgroups() {
    let (rows, columns) = (11_585, 11_585);
    let line = gpu()
        .upload(&noise::<u8, Rank<1>>([rows + columns]))
        .unwrap();
    let mut square = gpu().zeros::<u8, Rank<2>>([rows, columns]).unwrap();
    square.assign(&line.slice(t![..columns]));
    square.slice_mut(t![-1]).assign(&line.slice(t![rows..]));
    let transposed = square.transpose().to_tensor();

    let line = line.download().unwrap();
    for column in [0, 5000, rows - 2, rows - 1] {
        let start = if column == rows - 1 { rows } else { 0 };
        let expected = line.slice(t![start..+columns, None]).to_tensor().erase();
        let found = transposed
            .slice(t![.., column..+1])
            .erase()
            .download()
            .unwrap();
        assert_same(&found, &expected, "a column");
    }
}
