//! Tests each kernel with each instruction set, against a reference that copies one index at a
//! time.
//!
//! `RANKWISE_KERNEL_CASES` sets how many random cases each test tries.

mod arena;
mod choices;
mod pads;
mod pools;
mod reductions;
mod zips;

use std::vec::Vec;
use std::{format, vec};

use self::arena::{Guarded, Placement, Random, each_index};
use super::vector::Isa;
use super::{Source, Target, compress, copy, gather};

fn seeds() -> impl Iterator<Item = Random> {
    let cases = std::env::var("RANKWISE_KERNEL_CASES").map_or(3000, |n| n.parse().unwrap());
    (0..cases).map(Random)
}

fn on_each_path(mut check: impl FnMut()) {
    #[cfg(feature = "std")]
    Isa::all().for_each(|isa| isa.force(&mut check));
    #[cfg(not(feature = "std"))]
    check();
}

/// Checks that `kernel` gives each destination index the right element, and changes no other byte.
/// `source_of` takes an axis and a position on it, and gives the position in the source, or `None`
/// where the element is `constant`.
fn check(
    random: &mut Random,
    (size, to, from): (usize, &Placement, &Placement),
    constant: &[u8],
    source_of: impl Fn(usize, usize) -> Option<usize>,
    kernel: impl Fn(Target, Source),
) {
    let case = format!("size {size}, to {to:?}, from {from:?}");
    let src = Guarded::new(random, from.len * size);
    let (before, after) = (random.below(70), random.below(2) * random.below(70));
    let mut dst = Guarded::new(random, before + to.len * size + after);
    let untouched = dst.to_vec();
    let (mut expected, mut source) = (untouched.clone(), Vec::new());
    each_index(&to.extents, |index| {
        source.clear();
        source.extend((0..index.len()).map_while(|axis| source_of(axis, index[axis])));
        let element = match source.len() == index.len() {
            true => &src[from.position(&source) * size..][..size],
            false => constant,
        };
        expected[before + to.position(index) * size..][..size].copy_from_slice(element);
    });
    on_each_path(|| {
        dst.copy_from_slice(&untouched);
        kernel(
            Target {
                ptr: dst.as_mut_ptr().wrapping_add(before + to.first * size),
                strides: &to.strides,
            },
            Source {
                ptr: src.as_ptr().wrapping_add(from.first * size),
                strides: &from.strides,
            },
        );
        assert!(*dst == *expected, "{case}");
    });
}

fn check_copy(random: &mut Random, size: usize, to: &Placement, from: &Placement) {
    // SAFETY: `check` provides buffers that hold the placements.
    let kernel = |dst: Target, src: Source| unsafe { copy(size, &to.extents, dst, src) };
    check(random, (size, to, from), &[], |_, at| Some(at), kernel);
}

#[test]
fn copies_between_random_layouts() {
    for mut random in seeds() {
        let (size, extents) = (random.size(), random.extents(3000));
        let to = Placement::random(&mut random, &extents, false);
        let from = Placement::random(&mut random, &extents, true);
        check_copy(&mut random, size, &to, &from);
    }
}

#[test]
fn transposes_around_the_tile_sizes() {
    let mut random = Random(1);
    for size in [1, 2, 3, 4, 6, 8, 12] {
        // Rows are counted in bytes too, so that each width meets the edges of its tiles.
        for (column, row) in [
            (16, 16),
            (21, 31),
            (64, 256),
            (84, 60),
            (275, 148),
            (540, 1100),
        ] {
            let (rows, cols) = ((column / size).max(4), (row / size).max(4));
            // A pitch of 1024 makes the rows or the columns evict each other from the cache, for
            // which the kernel takes other routes.
            for (to, from) in [
                (cols, rows),
                (2048, rows + 1),
                (cols + 1, 1024),
                (2048, 1024),
            ] {
                let to = Placement::new(&[rows, cols], &[to as isize, 1]);
                let from = Placement::new(&[rows, cols], &[random.pick(&[1, -1]), from as isize]);
                check_copy(&mut random, size, &to, &from);
            }
        }
        // The smallest grids fill a vector only in part.
        for side in 4..=9 {
            for (rows, cols) in [(side, 37), (37, side)] {
                let to = Placement::new(&[rows, cols], &[cols as isize + 1, 1]);
                let from = Placement::new(&[rows, cols], &[1, rows as isize]);
                check_copy(&mut random, size, &to, &from);
            }
        }
    }
}

#[test]
fn transposes_rows_that_come_in_pieces() {
    let mut random = Random(5);
    for size in [1, 2, 3, 4, 6, 8, 12] {
        for (rows, bytes, pieces) in [(32, 32, [1, 2]), (81, 40, [3, 5]), (67, 128, [1, 7])] {
            let cols = bytes / size;
            let extents = [rows, pieces[0], pieces[1], cols];
            let [rows, cols, inner] = [rows, cols, pieces[1]].map(|extent| extent as isize);
            // With a gap of 1, the pieces along the outer loop are not adjacent in the destination.
            for (gap, direction) in [(1, 1), (0, 1), (0, -1)] {
                let to = Placement::new(&extents, &[1024, inner * cols + gap, cols, 1]);
                let from = [direction, rows, 3 * rows, 3 * inner * rows];
                check_copy(&mut random, size, &to, &Placement::new(&extents, &from));
            }
        }
    }
}

#[test]
fn splits_and_joins_planes() {
    let mut random = Random(3);
    for size in [1, 2, 4, 8] {
        for (channels, pixels) in [(2, 128), (3, 161), (4, 255), (5, 130)] {
            for (channel_order, plane_order) in [(1, 1), (-1, 1), (1, -1)] {
                let extents = [channels, pixels];
                let packed = Placement::new(&extents, &[channel_order, channels as isize]);
                let planar = Placement::new(&extents, &[plane_order * (pixels as isize + 3), 1]);
                check_copy(&mut random, size, &planar, &packed);
                check_copy(&mut random, size, &packed, &planar);
            }
        }
    }
}

#[test]
fn shuffles_rows_of_any_length() {
    for mut random in seeds().step_by(4) {
        let (size, channels) = (random.pick(&[1, 1, 2, 4, 8]), 1 + random.below(4));
        let pixels = random.pick(&[4, 20, 60, 1100]) + random.below(40);
        // Enough runs for a shuffle to be planned.
        let extents = [1100_usize.div_ceil(pixels), pixels, channels];
        let pitch = channels + random.below(2) * random.below(2 * channels + 2);
        let [row, pixel, channel] = [pixels * pitch + random.below(2), pitch, 1]
            .map(|stride| stride as isize * random.pick(&[1, 1, -1]));
        let from = Placement::new(&extents, &[row, pixel, channel]);
        let row = pixels * channels + random.below(2);
        let to = Placement::new(&extents, &[row as isize, channels as isize, 1]);
        check_copy(&mut random, size, &to, &from);
    }
}

#[test]
fn shuffles_into_destinations_with_gaps() {
    for mut random in seeds().step_by(4) {
        let (size, channels) = (random.pick(&[1, 1, 2, 4]), 1 + random.below(3));
        let pixels = random.pick(&[20, 60, 1100]) + random.below(40);
        let extents = [1100_usize.div_ceil(pixels), pixels, channels];
        let [to, from] = [1 + random.below(3), random.below(2)].map(|gap| {
            let channel = 1 + random.below(2) * random.below(gap + 1);
            let pitch = channels * channel + gap;
            let strides = [pixels * pitch + random.below(2), pitch, channel];
            Placement::new(
                &extents,
                &strides.map(|stride| stride as isize * random.pick(&[1, 1, -1])),
            )
        });
        check_copy(&mut random, size, &to, &from);
    }
}

#[test]
fn spreads_a_dense_source_over_some_channels() {
    let mut random = Random(8);
    for size in 1..=2 {
        for (channels, pitch) in [(1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)] {
            for pixels in 31..=41 {
                let extents = [3, pixels as usize, channels as usize];
                let to = Placement::new(&extents, &[pixels * pitch + 1, pitch, 1]);
                let from = Placement::new(&extents, &[pixels * channels, channels, 1]);
                check_copy(&mut random, size, &to, &from);
            }
        }
    }
}

#[test]
fn copies_runs_at_each_alignment() {
    // The two sides drift apart by a byte with each run.
    let (to, from) = (Placement::new(&[40], &[1]), Placement::new(&[40], &[2]));
    for size in (1..=130).chain([511, 513, 575, (32 << 10) + 1]) {
        check_copy(&mut Random(4), size, &to, &from);
    }
}

#[test]
fn fills_long_rows_at_each_alignment() {
    let mut random = Random(7);
    for size in [1, 2, 4, 8, 16] {
        for len in 250 / size..350 / size {
            let (to, from) = (Placement::new(&[len], &[1]), Placement::new(&[len], &[0]));
            check_copy(&mut random, size, &to, &from);
        }
    }
}

#[test]
fn streams_large_copies() {
    let mut random = Random(2);
    let rows = Placement::new(&[4200, 1], &[1, 1]);
    check_copy(
        &mut random,
        4001,
        &rows,
        &Placement::new(&rows.extents, &[-1, 1]),
    );
    let to = Placement::new(&[2050, 1027], &[1027, 1]);
    check_copy(
        &mut random,
        8,
        &to,
        &Placement::new(&to.extents, &[1, 2050]),
    );
}

#[test]
fn gathers_runs_of_any_length() {
    let indices = [2, 0, 2, 1, 3];
    let (to, from) = (Placement::new(&[5], &[1]), Placement::new(&[4], &[1]));
    for size in (1..=33).flat_map(|lines| [64 * lines - 1, 64 * lines, 64 * lines + 1]) {
        let source_of = |_, at: usize| Some(indices[at]);
        // SAFETY: `check` provides buffers that hold the placements.
        let kernel =
            |dst: Target, src: Source| unsafe { gather(size, &[5], dst, src, 0, &indices) };
        check(&mut Random(6), (size, &to, &from), &[], source_of, kernel);
    }
}

#[test]
fn gathers_columns_of_several_rows() {
    for mut random in seeds().step_by(10) {
        let (size, rows, available) = (
            random.pick(&[1, 2, 4, 8]),
            1 + random.below(12),
            1 + random.below(50),
        );
        let indices: Vec<_> = (0..1 + random.below(40))
            .map(|_| random.below(available))
            .collect();
        let extents = [rows, indices.len()];
        let to = Placement::new(&extents, &[(indices.len() + random.below(2)) as isize, 1]);
        let from = Placement::random(&mut random, &[rows, available], true);
        let source_of = |axis, at| Some(if axis == 1 { indices[at] } else { at });
        // SAFETY: `check` provides buffers that hold the placements.
        let kernel =
            |dst: Target, src: Source| unsafe { gather(size, &extents, dst, src, 1, &indices) };
        check(&mut random, (size, &to, &from), &[], source_of, kernel);
    }
}

#[test]
fn gathers_along_any_axis() {
    for mut random in seeds() {
        let (size, extents) = (random.size(), random.extents(600));
        if extents.is_empty() {
            continue;
        }
        let axis = random.below(extents.len());
        let mut available = extents.clone();
        available[axis] = 1 + random.below(9);
        let indices: Vec<_> = (0..extents[axis])
            .map(|_| random.below(available[axis]))
            .collect();
        let to = Placement::random(&mut random, &extents, false);
        let from = Placement::random(&mut random, &available, true);
        let source_of = |k, at| Some(if k == axis { indices[at] } else { at });
        // SAFETY: `check` provides buffers that hold the placements.
        let kernel =
            |dst: Target, src: Source| unsafe { gather(size, &extents, dst, src, axis, &indices) };
        check(&mut random, (size, &to, &from), &[], source_of, kernel);
    }
}

#[test]
fn compresses_within_its_room() {
    for mut random in seeds() {
        let size = if random.one_in(10) {
            100
        } else {
            random.size()
        };
        let density = random.below(11);
        let mask: Vec<_> = (0..random.below(200))
            .map(|_| random.below(10) < density)
            .collect();
        let src = Guarded::new(&mut random, mask.len() * size);
        let selected: Vec<_> = (0..mask.len()).filter(|&item| mask[item]).collect();
        let expected: Vec<_> = selected
            .iter()
            .flat_map(|item| &src[item * size..][..size])
            .copied()
            .collect();
        let room = selected.len() + random.below(2) * random.below(12);
        on_each_path(|| {
            let mut dst = vec![0xa5; room * size + 64];
            // SAFETY: the source has an item for each flag, and the destination has the room.
            let kept = unsafe { compress(size, &mask, dst.as_mut_ptr(), room, src.as_ptr()) };
            assert_eq!(kept, selected.len());
            assert_eq!(dst[..kept * size], expected);
            assert_eq!(dst[room * size..], [0xa5; 64]);
        });
    }
}
