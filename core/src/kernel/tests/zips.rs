//! The walk behind zips, against a reference that goes index by index.

use std::vec::Vec;

use super::arena::{Placement, Random, each_index};
use super::{on_each_path, seeds};
use crate::kernel::zip::{Access, Sequence, Strided, for_each_row};

const SEQUENCES: [Sequence; 5] = [
    Sequence::Memory,
    Sequence::Any,
    Sequence::AnyAllocating,
    Sequence::RowMajor,
    Sequence::RowMajorAllocating,
];

fn operand<'a>(data: &mut [u32], place: &'a Placement, access: Access) -> Strided<'a> {
    Strided {
        ptr: data.as_mut_ptr().wrapping_add(place.first).cast(),
        strides: &place.strides,
        size: 4,
        align: 4,
        access,
    }
}

/// Updates the first placement from the other two.
fn check(random: &mut Random, places: &[Placement; 3]) {
    let sequence = random.pick(&SEQUENCES);
    check_in(sequence, random, places);
}

fn check_in(sequence: Sequence, random: &mut Random, places: &[Placement; 3]) {
    // The new value depends on the old one and on both inputs. If the order is fixed, it also
    // depends on how many elements were visited before, so that a wrong order shows.
    let combine = |old: u32, a: u32, b: u32, visited: u32| {
        old ^ a.rotate_left(7)
            ^ b.rotate_left(17)
            ^ if sequence == sequence.reordered() {
                1
            } else {
                visited
            }
    };
    let extents = &places[0].extents;
    let [old, mut a, mut b] = places.each_ref().map(|place| {
        (0..place.len)
            .map(|_| random.below(1 << 31) as u32)
            .collect::<Vec<_>>()
    });
    let (mut expected, mut order) = (old.clone(), Vec::new());
    each_index(extents, |index| {
        order.push(places.each_ref().map(|place| place.position(index)));
    });
    if sequence == Sequence::Memory {
        order.sort_unstable();
    }
    for ([to, in_a, in_b], visited) in order.into_iter().zip(0..) {
        expected[to] = combine(old[to], a[in_a], b[in_b], visited);
    }
    on_each_path(|| {
        let (mut out, mut visited) = (old.clone(), 0);
        let operands = [
            operand(&mut out, &places[0], Access::Update),
            operand(&mut a, &places[1], Access::Read),
            operand(&mut b, &places[2], Access::Read),
        ];
        // SAFETY: each buffer holds its placement, and each pointer leads to `len` elements.
        unsafe {
            for_each_row(extents, &operands, sequence, &mut |pointers, len| {
                for i in 0..len {
                    let [to, a, b] = [0, 1, 2].map(|k| pointers[k].cast::<u32>().add(i));
                    *to = combine(*to, *a, *b, visited);
                    visited += 1;
                }
            });
        }
        assert!(out == expected, "{sequence:?} {places:?}");
    });
}

#[test]
fn visits_each_index_once_in_the_order_asked_for() {
    for mut random in seeds().step_by(2) {
        let budget = random.pick(&[300, 300, 8000]);
        let extents = random.extents(budget);
        let places = [false, true, true]
            .map(|is_source| Placement::random(&mut random, &extents, is_source));
        check(&mut random, &places);
    }
}

#[test]
fn stages_long_rows_beside_rows_with_gaps() {
    let mut random = Random(1);
    // The longest rows fill the buffer alone, and the last is too long for it.
    for (rows, row) in [(70, 40), (11, 300), (3, 1705), (3, 1706), (2, 1707)] {
        let (extents, len) = ([2, rows, row], row as isize);
        let place = |between: isize, step: isize| {
            let plane = (between * rows as isize).abs().max(1) + 5;
            Placement::new(&extents, &[plane, between, step])
        };
        // Rows with gaps, stepped, reversed, repeated, and constant.
        let kinds = [(len + 3, 1), (3 * len, 3), (len, -1), (0, 2), (1, 0)];
        for out in &kinds[..3] {
            for (k, a) in kinds.iter().enumerate() {
                for b in &kinds[k..] {
                    let places = [out, a, b].map(|&(between, step)| place(between, step));
                    check(&mut random, &places);
                }
            }
        }
    }
}

#[test]
fn stages_bands_of_transposed_operands() {
    let mut random = Random(2);
    // These sizes cover each place for a band: several rows fit the buffer on the stack, they fit
    // only the one on the heap, or they fit neither.
    for (rows, cols) in [
        (3, 700),
        (37, 33),
        (70, 257),
        (67, 1024),
        (110, 2500),
        (2, 70_000),
    ] {
        let place = |transposed: bool, direction: isize| match transposed {
            true => Placement::new(&[rows, cols], &[direction, rows as isize]),
            false => Placement::new(&[rows, cols], &[cols as isize, direction]),
        };
        for transposed in [
            [false, true, false],
            [false, true, true],
            [true, false, true],
            [true, true, true],
        ] {
            for sequence in SEQUENCES {
                let places =
                    transposed.map(|transposed| place(transposed, random.pick(&[1, 1, -1])));
                check_in(sequence, &mut random, &places);
            }
        }
    }
}
