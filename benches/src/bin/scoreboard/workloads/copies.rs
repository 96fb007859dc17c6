//! Copies of a sliced or permuted view.

use mdarray::step;
use ndarray::s;
use rankwise::{Reshape, axes, t};
use rten_tensor::SliceRange;
use rten_tensor::prelude::*;
use strided_view::row_major_strides;

use super::views::*;
use rankwise_benches::one_pass::bytes_of_lines;
use rankwise_benches::workload::Contestant::*;
use rankwise_benches::workload::{Builder, Workload};

/// Copies each library's view of `x` into a dense output. rten-tensor has no views with negative
/// steps, so there it is left out, and enters in other ways.
macro_rules! copy_of {
    (
        $name:expr, $element:ty, $from:tt => $to:tt, |$x:ident|
        rankwise: $rankwise:expr, ndarray: $ndarray:expr, mdarray: $mdarray:expr, $(rten: $rten:expr,)?
    ) => {
        enter_rankwise!(Builder::<$element, $element>::new($name, &$from, &$to), $from => $to, |$x, out| out.assign(&$rankwise))
            .enter(Ndarray, |x, out| {
                let $x = nd(x, $from);
                nd_mut(out, $to).assign(&$ndarray);
            })
            .enter(StridedPerm, |x, out| {
                let $x = nd(x, $from);
                sp_assign(out, &row_major_strides(&$to), 0, &sp(x, &$ndarray));
            })
            .enter(Mdarray, |x, out| {
                let $x = md(x, $from);
                md_mut(out, $to).assign(&$mdarray);
            })
            $(.enter(Rten, |x, out| {
                let $x = rt(x, $from);
                rt_mut(out, $to).copy_from(&$rten);
            }))?
            .enter_eigen::<u8>(&[])
            .reading(|x| {
                let $x = nd(x, $from);
                bytes_of_lines($ndarray)
            })
    };
}

/// Enters each peer again, with one copy for each of the three channels `c` of an RGB frame. That
/// gives it a long inner loop, and is several times faster than one copy with an inner axis of 3.
macro_rules! by_channel {
    (
        $builder:expr, $from:tt, |$x:ident, $c:ident|
        ndarray: $ndarray:expr, mdarray: $mdarray:expr, $(rten: $rten:expr,)?
    ) => {
        $builder
            .enter(Ndarray, |x, out| {
                let ($x, mut out) = (nd(x, $from), nd_mut(out, FRAME));
                (0..3usize).for_each(|$c| out.slice_mut(s![.., .., $c]).assign(&$ndarray));
            })
            .enter(StridedPerm, |x, out| {
                let $x = nd(x, $from);
                (0..3usize).for_each(|$c| sp_assign(out, &[1920 * 3, 3], $c, &sp(x, &$ndarray)));
            })
            .enter(Mdarray, |x, out| {
                let ($x, mut out) = (md(x, $from), md_mut(out, FRAME));
                (0..3usize).for_each(|$c| out.view_mut(.., .., $c).assign(&$mdarray));
            })
            $(.enter(Rten, |x, out| {
                let ($x, mut out) = (rt(x, $from), rt_mut(out, FRAME));
                for $c in 0..3usize {
                    let (mut to, from) = (out.slice_mut((.., .., $c)), $rten);
                    for (to, from) in to.lanes_mut(1).zip(from.lanes(1)) {
                        to.zip(from).for_each(|(to, from)| *to = *from);
                    }
                }
            }))?
    };
}

const FRAME: [usize; 3] = [1080, 1920, 3];

fn every(step: isize) -> SliceRange {
    SliceRange::new(0, None, step)
}

pub fn crop_planes(name: &'static str) -> Workload {
    copy_of! { name, f32, [1, 64, 112, 112] => [1, 64, 96, 96], |x|
        rankwise: x.slice(t![..., 8:104, 8:104]),
        ndarray: x.slice(s![.., .., 8..104, 8..104]),
        mdarray: x.view(.., .., 8..104, 8..104),
        rten: x.slice((.., .., 8..104, 8..104)),
    }
    .against_one_pass()
}

pub fn crop_image(name: &'static str) -> Workload {
    copy_of! { name, u8, [1080, 1920, 3] => [224, 224, 3], |x|
        rankwise: x.slice(t![428..+224, 848..+224]),
        ndarray: x.slice(s![428..652, 848..1072, ..]),
        mdarray: x.view(428..652, 848..1072, ..),
        rten: x.slice((428..652, 848..1072, ..)),
    }
    // These two do not see that a row of pixels is contiguous, unless it is one axis.
    .enter(Ndarray, |x, out| {
        nd_mut(out, [224, 224 * 3])
            .assign(&nd(x, [1080, 1920 * 3]).slice(s![428..652, 848 * 3..1072 * 3]));
    })
    .enter(Mdarray, |x, out| {
        md_mut(out, [224, 224 * 3])
            .assign(&md(x, [1080, 1920 * 3]).view(428..652, 848 * 3..1072 * 3));
    })
    .against_one_pass()
}

pub fn pick_channel(name: &'static str) -> Workload {
    copy_of! { name, u8, [1080, 1920, 3] => [1080, 1920], |x|
        rankwise: x.slice(t![..., 1]),
        ndarray: x.slice(s![.., .., 1]),
        mdarray: x.view(.., .., 1),
        rten: x.slice((.., .., 1)),
    }
    .against_one_pass()
}

pub fn rgb_to_bgr(name: &'static str) -> Workload {
    let whole = copy_of! { name, u8, [1080, 1920, 3] => [1080, 1920, 3], |x|
        rankwise: x.slice(t![..., ::-1]),
        ndarray: x.slice(s![.., .., ..;-1]),
        mdarray: x.view(.., .., step(.., -1)),
    };
    by_channel! { whole, FRAME, |x, c|
        ndarray: x.slice(s![.., .., 2 - c]),
        mdarray: x.view(.., .., 2 - c),
        rten: x.slice((.., .., 2 - c)),
    }
    .against_one_pass()
}

pub fn mirror(name: &'static str) -> Workload {
    let whole = copy_of! { name, u8, [1080, 1920, 3] => [1080, 1920, 3], |x|
        rankwise: x.slice(t![:, ::-1]),
        ndarray: x.slice(s![.., ..;-1, ..]),
        mdarray: x.view(.., step(.., -1), ..),
    };
    by_channel! { whole, FRAME, |x, c|
        ndarray: x.slice(s![.., ..;-1, c]),
        mdarray: x.view(.., step(.., -1), c),
    }
    .enter(Rten, |x, out| {
        let (x, mut out) = (rt(x, FRAME), rt_mut(out, FRAME));
        for c in 0..3usize {
            let (mut to, from) = (out.slice_mut((.., .., c)), x.slice((.., .., c)));
            for (to, from) in to.lanes_mut(1).zip(from.lanes(1)) {
                to.zip(from.rev()).for_each(|(to, from)| *to = *from);
            }
        }
    })
    .against_one_pass()
}

pub fn drop_alpha(name: &'static str) -> Workload {
    let whole = copy_of! { name, u8, [1080, 1920, 4] => [1080, 1920, 3], |x|
        rankwise: x.slice(t![..., :3]),
        ndarray: x.slice(s![.., .., ..3]),
        mdarray: x.view(.., .., ..3),
        rten: x.slice((.., .., ..3)),
    };
    by_channel! { whole, [1080, 1920, 4], |x, c|
        ndarray: x.slice(s![.., .., c]),
        mdarray: x.view(.., .., c),
        rten: x.slice((.., .., c)),
    }
    .against_one_pass()
}

pub fn stride_2(name: &'static str) -> Workload {
    copy_of! { name, f32, [1, 3, 640, 640] => [1, 3, 320, 320], |x|
        rankwise: x.slice(t![..., ::2, ::2]),
        ndarray: x.slice(s![.., .., ..;2, ..;2]),
        mdarray: x.view(.., .., step(.., 2), step(.., 2)),
        rten: x.slice((.., .., every(2), every(2))),
    }
    .against_one_pass()
}

pub fn trim_rank_6(name: &'static str) -> Workload {
    copy_of! { name, f32, [4, 6, 8, 10, 12, 14] => [2, 4, 6, 8, 10, 12], |x|
        rankwise: x.slice(t![1:-1, 1:-1, 1:-1, 1:-1, 1:-1, 1:-1]),
        ndarray: x.slice(s![1..3, 1..5, 1..7, 1..9, 1..11, 1..13]),
        mdarray: x.view(1..3, 1..5, 1..7, 1..9, 1..11, 1..13),
        rten: (0..6).fold(x, |x, axis| x.slice_axis(axis, 1..x.size(axis) - 1)),
    }
    .against_one_pass()
}

pub fn to_nhwc(name: &'static str) -> Workload {
    copy_of! { name, f32, [1, 64, 112, 112] => [1, 112, 112, 64], |x|
        rankwise: x.permute(axes![0, 2, 3, 1]),
        ndarray: x.permuted_axes([0, 2, 3, 1]),
        mdarray: x.permute([0, 2, 3, 1]),
        rten: x.permuted([0, 2, 3, 1]),
    }
    .against_one_pass()
}

pub fn to_chw(name: &'static str) -> Workload {
    copy_of! { name, u8, [1080, 1920, 3] => [3, 1080, 1920], |x|
        rankwise: x.permute(axes![2, 0, 1]),
        ndarray: x.permuted_axes([2, 0, 1]),
        mdarray: x.permute([2, 0, 1]),
        rten: x.permuted([2, 0, 1]),
    }
    .against_one_pass()
}

pub fn transpose(name: &'static str) -> Workload {
    copy_of! { name, f32, [2048, 2048] => [2048, 2048], |x|
        rankwise: x.transpose(),
        ndarray: x.t(),
        mdarray: x.transpose(),
        rten: x.transposed(),
    }
    .enter_two_threads(|x, out| {
        rw!(mut out, [2048, 2048])
            .par_mut()
            .assign(&rw!(x, [2048, 2048]).transpose())
    })
    .against_one_pass()
}

pub fn cache_read(name: &'static str) -> Workload {
    copy_of! { name, f32, [1, 32, 2048, 128] => [1, 32, 512, 128], |x|
        rankwise: x.slice(t![:, :, :512]),
        ndarray: x.slice(s![.., .., ..512, ..]),
        mdarray: x.view(.., .., ..512, ..),
        rten: x.slice((.., .., ..512, ..)),
    }
    .against_one_pass()
}

pub fn crop_large(name: &'static str) -> Workload {
    copy_of! { name, f32, [64, 1024, 1024] => [64, 992, 992], |x|
        rankwise: x.slice(t![..., 16:-16, 16:-16]),
        ndarray: x.slice(s![.., 16..1008, 16..1008]),
        mdarray: x.view(.., 16..1008, 16..1008),
        rten: x.slice((.., 16..1008, 16..1008)),
    }
    .enter_two_threads(|x, out| {
        let crop = rw!(x, [64, 1024, 1024]).slice(t![..., 16:-16, 16:-16]);
        rw!(mut out, [64, 992, 992]).par_mut().assign(&crop);
    })
    .against_one_pass()
}

pub fn crop_large_alloc(name: &'static str) -> Workload {
    const FROM: [usize; 3] = [64, 1024, 1024];
    Builder::<f32, f32>::new(name, &FROM, &[64, 992, 992])
        .enter_allocating(Rankwise, |x| {
            rw!(x, [64, 1024, 1024])
                .slice(t![..., 16:-16, 16:-16])
                .to_vec()
        })
        .enter_allocating(Ndarray, |x| {
            nd(x, FROM)
                .slice(s![.., 16..1008, 16..1008])
                .to_owned()
                .into_raw_vec_and_offset()
                .0
        })
        .enter_allocating(Mdarray, |x| {
            md(x, FROM)
                .view(.., 16..1008, 16..1008)
                .to_array()
                .into_vec()
        })
        .enter_allocating(Rten, |x| {
            rt(x, FROM).slice((.., 16..1008, 16..1008)).to_vec()
        })
        .finish()
}
