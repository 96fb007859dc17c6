//! The views that come from `Split` and `broadcast_together`, as sources and as targets.

use crate::{Bits, assert_same, each_size, gpu, noise};
use rankwise::gpu::{ErrorKind, GpuTensor, GpuView};
use rankwise::prelude::*;

axis_names!(Row, Column, Key, P);

/// Runs the statements on a tensor of each device, and compares all of the two afterwards.
macro_rules! same_writes {
    ($input:expr, |$x:ident| $body:block) => {{
        let mut $x = $input;
        let on_gpu = gpu().upload(&$x).unwrap();
        $body;
        let expected = $x;
        let mut $x = on_gpu;
        $body;
        assert_same(&$x.download().unwrap(), &expected, stringify!($body));
    }};
}

#[test]
fn parts_of_one_buffer_are_assigned_from_each_other() {
    fn check<T: Bits>() {
        // With an odd number of columns, the two halves share words at every offset.
        for mid in 1..7 {
            same_writes!(noise::<T, Rank<2>>([5, 7]), |x| {
                let (mut left, mut right) = x.view_mut().split_at(1, mid);
                left.assign(&right.slice(t![::-1, -1..]));
                right.slice_mut(t![1..]).assign(&left.slice(t![..-1, ..1]));
            });
        }
        same_writes!(noise::<T, Rank<2>>([6, 3]), |x| {
            let mut rows = x.view_mut().axis_iter(0);
            let last = rows.next_back().unwrap();
            rows.step_by(2).for_each(|mut row| row.assign(&last));
        });
        // The source repeats its elements, and so is larger than the buffer.
        same_writes!(noise::<T, Rank<2>>([3, 5]), |x| {
            let (mut top, bottom) = x.view_mut().split_at(0, 2);
            let repeated = bottom.broadcast([40, 5]);
            repeated.crop_padded_into(&mut top, [7, -2], PadMode::Reflect);
        });
        same_writes!(noise::<T, Rank<2>>([3, 5]), |x| {
            let (nothing, mut all) = x.view_mut().split_at(0, 0);
            nothing.pad_into(
                &mut all,
                pad![(1, 2), 0],
                PadMode::Constant(T::scrambled(9)),
            );
        });
    }
    each_size!(check());
}

#[test]
fn lanes_and_tiles_write_only_their_own_elements() {
    fn check<T: Bits>() {
        same_writes!(noise::<T, Rank<3>>([2, 3, 3]), |x| {
            for ([i, j], mut lane) in x.view_mut().lanes(Axis::<1>).indexed().step_by(2) {
                lane.fill(T::scrambled((100 + 3 * i + j) as i64));
            }
        });
        same_writes!(noise::<T, Rank<2>>([5, 7]), |x| {
            for ([i, j], mut tile) in x.view_mut().tiles([2, 3]).step_by(2) {
                tile.fill(T::scrambled((100 + 7 * i + j) as i64));
            }
        });
    }
    each_size!(check());
}

#[test]
fn threads_write_bytes_that_share_a_word() {
    same_writes!(noise::<u8, Rank<2>>([50, 3]), |x| {
        std::thread::scope(|scope| {
            for (number, column) in (1..).zip(x.view_mut().axis_iter(1)) {
                scope.spawn(move || {
                    let (mut top, mut bottom) = column.split_at(0, 25);
                    top.assign(&bottom);
                    bottom.fill(number);
                });
            }
        });
    });
}

#[test]
fn overlapping_windows_are_copied_and_padded() {
    fn check<T: Bits>() {
        let cpu = noise::<T, Rank<2>>([37, 70]);
        let on_gpu = gpu().upload(&cpu).unwrap();
        macro_rules! agree {
            (|$x:ident| $($result:expr;)*) => {$(
                let $x = &cpu;
                let expected = $result.to_tensor();
                let $x = &on_gpu;
                assert_same(&$result.download().unwrap(), &expected, stringify!($result));
            )*};
        }
        agree! { |x|
            x.windows(1, 33, 1);
            x.windows(0, 35, 1).flip(0);
            x.windows(1, 5, 2).transpose();
            x.windows(1, 69, usize::MAX / 3).pad(pad![0, 1, 1], PadMode::Wrap);
            x.windows(1, 4, 1).pad(pad![1, 2, 3], PadMode::Reflect);
            x.sliding_windows(windows![3;2, 3]);
            x.sliding_windows(windows![3, 3]).permute(axes![2, 3, 0, 1]);
            x.overlapping_tiles([9, 9], [2, 3]).nth(13).unwrap().1;
            broadcast_together(x.slice(t![.., ..1]), x.slice(t![..1])).0;
            broadcast_together(x.slice(t![.., ..1]), x.slice(t![..1])).1;
        }
    }
    each_size!(check());
}

#[test]
fn windows_reach_the_highest_rank() {
    let cpu = noise::<u64, DynRank>([3, 2, 3, 2, 3, 2, 3, 3]);
    let on_gpu = gpu().upload(&cpu).unwrap();
    let expected = (0..8).fold(cpu.view(), |x, axis| x.windows(axis, 2, 1));
    let found = (0..8).fold(on_gpu.view(), |x, axis| x.windows(axis, 2, 1));
    assert_eq!(found.rank(), DynRank::MAX);
    assert_same(&found.download().unwrap(), &expected.to_tensor(), "rank 16");
    assert_eq!(
        found.try_windows(0, 1, 1).err(),
        Some(expected.try_windows(0, 1, 1).unwrap_err())
    );
}

#[test]
fn windows_are_normalized() {
    let cpu = noise::<u8, Rank<2>>([4, 9]);
    let (scales, offsets) = ([1.0, 2.0, 4.0], [0.5, 0.0, -1.0]);
    let on_gpu = gpu().upload(&cpu).unwrap();
    let found = (on_gpu.windows(1, 3, 2)).normalize(2, &scales, &offsets, pad![...], PadMode::Edge);
    let expected = Tensor3::from_fn([4, 4, 3], |[i, j, c]| {
        f32::from(cpu[[i, 2 * j + c]]) * scales[c] + offsets[c]
    });
    assert_eq!(found.download().unwrap(), expected);
}

#[test]
fn a_failed_write_to_one_part_marks_the_whole() {
    let width = gpu().max_tensor_bytes();
    let mut x = gpu().zeros::<u8, Rank<1>>([4]).unwrap();
    let marked = x.pad(pad![width], PadMode::Edge);
    let (mut front, back) = x.view_mut().split_at(0, 2);
    front.assign(marked.slice(t![..2]));
    assert_eq!(back.download().unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(x.buffer().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn axes_take_new_names_and_extents() {
    let cpu = noise::<u8, shape![Row: _, Column: 6]>([4, 6]);
    let x = gpu().upload(&cpu).unwrap();
    let rows: GpuView<u8, shape![Row: _, Column: 6]> = x.slice_axis(Row, 1..);
    let keys: GpuView<u8, shape![Key: dyn P, Column: 6]> = rows.rename(Row, Key).rebind(Key);
    let extents = (keys.dim(Key), keys.dim(Column));
    let mut copy: GpuTensor<u8, shape![dyn P, 6]> = gpu().zeros(extents).unwrap();
    copy.assign(keys.to_tensor());
    assert_eq!(copy.download().unwrap().to_vec(), cpu.as_slice()[6..]);
}
