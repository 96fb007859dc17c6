//! The pad kernels, against a reference that folds each index back.

use std::vec;

use super::arena::{Guarded, Placement, Random};
use super::{check, seeds};
use crate::kernel::{Padding, Source, Target, pad};
use crate::plan::border::Extension;

/// Where position `at` of an extended axis comes from, by folding it back one border at a time.
fn fold_back(mut at: isize, extent: usize, border: Extension) -> Option<usize> {
    let last = extent as isize - 1;
    while at < 0 || at > last {
        at = match border {
            Extension::Constant => return None,
            Extension::Edge => at.clamp(0, last),
            Extension::Wrap => at - at.signum() * (last + 1),
            Extension::Reflect if last == 0 => 0,
            Extension::Reflect if at < 0 => -at,
            Extension::Reflect => 2 * last - at,
            Extension::Symmetric if at < 0 => -at - 1,
            Extension::Symmetric => 2 * last + 1 - at,
        };
    }
    Some(at as usize)
}

fn any_border(random: &mut Random) -> Extension {
    random.pick(&[
        Extension::Constant,
        Extension::Edge,
        Extension::Reflect,
        Extension::Symmetric,
        Extension::Wrap,
    ])
}

/// `constant` is one element.
fn check_pad(
    random: &mut Random,
    (to, from): (&Placement, &Placement),
    origin: &[isize],
    border: Extension,
    constant: &[u8],
) {
    let (size, inner) = (constant.len(), &from.extents);
    let source_of = |k: usize, at: usize| fold_back(origin[k] + at as isize, inner[k], border);
    // SAFETY: `check` provides buffers that hold the placements.
    let kernel = |dst: Target, src: Source| unsafe {
        pad(
            size,
            &to.extents,
            dst,
            inner,
            src,
            origin,
            Padding { border, constant },
        )
    };
    check(random, (size, to, from), constant, source_of, kernel);
}

#[test]
fn pads_random_windows() {
    for mut random in seeds() {
        let size = random.size();
        let budget = random.pick(&[500, 500, 500, 20_000]);
        let extents = random.extents(budget);
        let constant = Guarded::new(&mut random, size);
        let border = any_border(&mut random);
        let least = usize::from(!matches!(border, Extension::Constant));
        let (mut inner, mut origin) = (vec![], vec![]);
        for &len in &extents {
            let (before, after) = (random.below(4), random.below(4));
            let (extent, start) = match random.below(5) {
                0 | 1 => (len, 0),
                2 | 3 => (len.saturating_sub(before + after), -(before as isize)),
                _ => (random.below(6), random.below(41) as isize - 20),
            };
            inner.push(
                if inner.len() < 5 {
                    extent
                } else {
                    extent.min(2)
                }
                .max(least),
            );
            origin.push(start);
        }
        let to = Placement::random(&mut random, &extents, false);
        let from = Placement::random(&mut random, &inner, true);
        check_pad(&mut random, (&to, &from), &origin, border, &constant);
    }
}

#[test]
fn pads_long_rows_by_borders_of_about_a_vector() {
    for mut random in seeds().step_by(2) {
        let (size, channels) = (
            random.pick(&[1, 1, 2, 3, 4, 8, 16, 20]),
            1 + random.below(3),
        );
        let constant = Guarded::new(&mut random, size);
        let border = any_border(&mut random);
        let cell = size * channels;
        let inner = [
            1 + random.below(3),
            90 / cell + 2 + random.below(40),
            channels,
        ];
        // A negative width crops.
        let mut width = |most: usize| random.below(most + 2) as isize - 1;
        let (before, after) = (width(16 / cell + 1), width(16 / cell + 1));
        let pixels = inner[1].saturating_add_signed(before + after);
        let extents = [inner[0] + random.below(4), pixels, channels];
        let origin = [-(random.below(3) as isize), -before, 0];
        let [to, from] = [extents, inner].map(|extents| {
            let row = (extents[1] * channels + random.below(2)) as isize * random.pick(&[1, -1]);
            Placement::new(&extents, &[row, channels as isize, 1])
        });
        check_pad(&mut random, (&to, &from), &origin, border, &constant);
    }
}

#[test]
fn pads_windows_at_the_ends_of_the_integers() {
    // Both 2^31 and 2^63 leave 2 when divided by 3 or 6, and 0 when divided by 4.
    for (border, origin, expected) in [
        (Extension::Wrap, isize::MIN, [1, 2, 0, 1]),
        (Extension::Reflect, isize::MIN, [0, 1, 2, 1]),
        (Extension::Symmetric, isize::MIN, [1, 0, 0, 1]),
        (Extension::Symmetric, isize::MAX - 4, [2, 1, 0, 0]),
        (Extension::Edge, isize::MAX - 4, [2; 4]),
    ] {
        let mut out = [9u8; 4];
        let dst = Target {
            ptr: out.as_mut_ptr(),
            strides: &[1],
        };
        let src = Source {
            ptr: [0u8, 1, 2].as_ptr(),
            strides: &[1],
        };
        // SAFETY: both arrays have the extents given.
        unsafe {
            pad(
                1,
                &[4],
                dst,
                &[3],
                src,
                &[origin],
                Padding {
                    border,
                    constant: &[],
                },
            )
        };
        assert_eq!(out, expected);
    }
}
