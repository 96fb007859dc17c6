//! Pads. Of the peers only Eigen has one, so the others assign the interior and then each border.

use mdarray::step;
use ndarray::s;
use rankwise::{PadMode, pad};

use super::views::*;
use rankwise_benches::workload::Contestant::*;
use rankwise_benches::workload::{Builder, Workload};

pub fn zero(name: &'static str) -> Workload {
    enter_rankwise!(zero_by_peers::<64, 56>(name), [1, 64, 56, 56] => [1, 64, 58, 58], |x, out| {
        x.pad_into(&mut out, pad![..., 1, 1], PadMode::Constant(0.0))
    })
    .against_one_pass()
}

pub fn short_rows(name: &'static str) -> Workload {
    enter_rankwise!(zero_by_peers::<512, 7>(name), [1, 512, 7, 7] => [1, 512, 9, 9], |x, out| {
        x.pad_into(&mut out, pad![..., 1, 1], PadMode::Constant(0.0))
    })
    .against_one_pass()
}

/// Each peer enters twice: it zeroes only the borders, or everything, which may be faster for short
/// rows.
fn zero_by_peers<const C: usize, const N: usize>(name: &'static str) -> Builder<f32, f32> {
    let (from, to) = ([1, C, N, N], [1, C, N + 2, N + 2]);
    let mut builder = Builder::new(name, &from, &to);
    for only_borders in [true, false] {
        builder = builder
            .enter(Ndarray, move |x, out| {
                let mut out = nd_mut(out, to);
                if only_borders {
                    for edge in [0, N + 1] {
                        out.slice_mut(s![0, .., edge, ..]).fill(0.0);
                        out.slice_mut(s![0, .., 1..=N, edge]).fill(0.0);
                    }
                } else {
                    out.fill(0.0);
                }
                out.slice_mut(s![.., .., 1..=N, 1..=N]).assign(&nd(x, from));
            })
            .enter(Mdarray, move |x, out| {
                let mut out = md_mut(out, to);
                if only_borders {
                    for edge in [0, N + 1] {
                        out.view_mut(0, .., edge, ..).fill(0.0);
                        out.view_mut(0, .., 1..=N, edge).fill(0.0);
                    }
                } else {
                    out.fill(0.0);
                }
                out.view_mut(.., .., 1..=N, 1..=N).assign(&md(x, from));
            })
            .enter(Rten, move |x, out| {
                let mut out = rt_mut(out, to);
                if only_borders {
                    for edge in [0, N + 1] {
                        out.slice_mut((0, .., edge, ..)).fill(0.0);
                        out.slice_mut((0, .., 1..N + 1, edge)).fill(0.0);
                    }
                } else {
                    out.fill(0.0);
                }
                out.slice_mut((.., .., 1..N + 1, 1..N + 1))
                    .copy_from(&rt(x, from));
            });
    }
    builder.enter_eigen::<u8>(&[])
}

pub fn reflect(name: &'static str) -> Workload {
    const FROM: [usize; 4] = [1, 3, 224, 224];
    const TO: [usize; 4] = [1, 3, 230, 230];
    /// Each border position of the output, and the position in the output that it mirrors.
    const MIRRORED: [(usize, usize); 6] =
        [(0, 6), (1, 5), (2, 4), (227, 225), (228, 224), (229, 223)];
    enter_rankwise!(Builder::<f32, f32>::new(name, &FROM, &TO), [1, 3, 224, 224] => [1, 3, 230, 230], |x, out| {
        x.pad_into(&mut out, pad![..., 3, 3], PadMode::Reflect)
    })
    .enter_allocating(Ndarray, |x| {
        let widths = [[0, 0], [0, 0], [3, 3], [3, 3]];
        let padded = ndarray_ndimage::pad(&nd(x, FROM), &widths, ndarray_ndimage::PadMode::Reflect);
        padded.into_raw_vec_and_offset().0
    })
    .enter(Ndarray, |x, out| {
        let (x, mut out) = (nd(x, FROM), nd_mut(out, TO));
        out.slice_mut(s![.., .., 3..227, 3..227]).assign(&x);
        for (to, from) in MIRRORED {
            out.slice_mut(s![.., .., 3..227, to]).assign(&x.slice(s![.., .., .., from - 3]));
        }
        for (to, from) in MIRRORED {
            let (mut to, from) = out.multi_slice_mut((s![.., .., to, ..], s![.., .., from, ..]));
            to.assign(&from);
        }
    })
    .enter(Mdarray, |x, out| {
        let (x, mut out) = (md(x, FROM), md_mut(out, TO));
        let bands = [(0..3, step(1..4, -1)), (3..227, step(0..224, 1)), (227..230, step(220..223, -1))];
        for (to, from) in bands {
            let (mut out, x) = (out.view_mut(.., .., to, ..), x.view(.., .., from, ..));
            out.view_mut(.., .., .., 3..227).assign(&x);
            for (to, from) in MIRRORED {
                out.view_mut(.., .., .., to).assign(&x.view(.., .., .., from - 3));
            }
        }
    })
    .enter(Rten, |x, out| {
        let (x, mut out) = (rt(x, FROM), rt_mut(out, TO));
        let borders = MIRRORED.map(|(to, from)| (to..to + 1, from - 3..from - 2));
        for (to, from) in borders.into_iter().chain([(3..227, 0..224)]) {
            let (mut out, x) = (out.slice_mut((.., .., to)), x.slice((.., .., from)));
            out.slice_mut((.., .., .., 3..227)).copy_from(&x);
            for (to, from) in MIRRORED {
                out.slice_mut((.., .., .., to)).copy_from(&x.slice((.., .., .., from - 3)));
            }
        }
    })
    .enter_eigen::<u8>(&[])
    .against_one_pass()
}

pub fn edge(name: &'static str) -> Workload {
    const FROM: [usize; 3] = [480, 640, 3];
    const TO: [usize; 3] = [512, 672, 3];
    // The peers work row by row, because a whole row is contiguous to them and a block is not.
    let rows = || (0..512).map(|row: usize| (row, row.clamp(16, 495) - 16));
    const SIDES: [(usize, usize); 2] = [(0, 0), (656, 639)];
    enter_rankwise!(Builder::<u8, u8>::new(name, &FROM, &TO), [480, 640, 3] => [512, 672, 3], |x, out| {
        x.pad_into(&mut out, pad![16, 16, 0], PadMode::Edge)
    })
    .enter(Ndarray, move |x, out| {
        let (x, mut out) = (nd(x, FROM), nd_mut(out, TO));
        for (to, from) in rows() {
            out.slice_mut(s![to, 16..656, ..]).assign(&x.slice(s![from, .., ..]));
            for (start, edge) in SIDES {
                out.slice_mut(s![to, start..start + 16, ..]).assign(&x.slice(s![from, edge, ..]));
            }
        }
    })
    .enter(Mdarray, move |x, out| {
        let (x, mut out) = (md(x, FROM), md_mut(out, TO));
        for (to, from) in rows() {
            out.view_mut(to, 16..656, ..).assign(&x.view(from, .., ..));
            for (start, edge) in SIDES {
                out.view_mut(to, start..start + 16, ..).assign(&x.view(from, edge, ..));
            }
        }
    })
    .enter(Rten, move |x, out| {
        let (x, mut out) = (rt(x, FROM), rt_mut(out, TO));
        for (to, from) in rows() {
            out.slice_mut((to, 16..656)).copy_from(&x.slice(from));
            for (start, edge) in SIDES {
                out.slice_mut((to, start..start + 16)).copy_from(&x.slice((from, edge)).broadcast([16, 3]));
            }
        }
    })
    .enter_eigen::<u8>(&[])
    .against_one_pass()
}
