//! Jobs so short that planning and checking are much of their time. The views are made once, and
//! hidden from the optimizer at each repeat.

use std::hint::black_box as hide;

use mdarray::Const;
use ndarray::s;
use rankwise::t;
use strided_view::row_major_strides;

use super::views::*;
use rankwise_benches::workload::Contestant::*;
use rankwise_benches::workload::{Builder, Workload, batch};

pub fn cache_write(name: &'static str) -> Workload {
    const TOKEN: [usize; 4] = [1, 32, 1, 128];
    const CACHE: [usize; 4] = [1, 32, 2048, 128];
    let position = || hide(777usize);
    enter_rankwise!(Builder::<f32, f32>::new(name, &TOKEN, &CACHE), [1, 32, 1, 128] => [1, 32, 2048, 128], |x, out| {
        batch(|| hide(&mut out).slice_mut(t![.., .., hide(777usize)..+1]).assign(hide(&x)))
    })
    .enter(Ndarray, move |x, out| {
        let (x, mut out) = (nd(x, TOKEN), nd_mut(out, CACHE));
        batch(|| {
            let at = position();
            hide(&mut out).slice_mut(s![.., .., at..at + 1, ..]).assign(hide(&x));
        });
    })
    .enter(Mdarray, move |x, out| {
        let (x, mut out) = (md(x, TOKEN), md_mut(out, CACHE));
        batch(|| {
            let at = position();
            hide(&mut out).view_mut(.., .., at..at + 1, ..).assign(hide(&x));
        });
    })
    .enter(Rten, move |x, out| {
        let (x, mut out) = (rt(x, TOKEN), rt_mut(out, CACHE));
        batch(|| {
            let at = position();
            hide(&mut out).slice_mut((.., .., at..at + 1)).copy_from(hide(&x));
        });
    })
    .enter(StridedPerm, move |x, out| {
        let (x, strides) = (sp(x, &nd(x, TOKEN)), row_major_strides(&CACHE));
        batch(|| sp_assign(hide(&mut *out), &strides, position() * 128, hide(&x)));
    })
    .enter_eigen::<u8>(&[])
    .batched()
    .against_copy_of(32 * 128)
}

/// With static shapes, for the two libraries that have them.
pub fn tiny_copy(name: &'static str) -> Workload {
    Builder::<f32, f32>::new(name, &[8, 8], &[4, 4])
        .enter(Rankwise, |x, out| {
            let (x, mut out) = (rw!(x, [8, 8]), rw!(mut out, [4, 4]));
            batch(|| hide(&mut out).assign(&hide(&x).slice(t![2:6, 2:6])));
        })
        .enter(Mdarray, |x, out| {
            let (x, mut out) = (
                md(x, (Const::<8>, Const::<8>)),
                md_mut(out, (Const::<4>, Const::<4>)),
            );
            batch(|| hide(&mut out).assign(&hide(&x).view(2..6, 2..6)));
        })
        .batched()
        .finish()
}

pub fn tiny_copy_run_time(name: &'static str) -> Workload {
    Builder::<f32, f32>::new(name, &[8, 8], &[4, 4])
        .enter(Rankwise, |x, out| {
            let (x, mut out) = (rw!(x, [8, 8]).erase(), rw!(mut out, [4, 4]).erase());
            batch(|| hide(&mut out).assign(&hide(&x).slice(t![2:6, 2:6])));
        })
        .enter(Ndarray, |x, out| {
            let (x, mut out) = (nd(x, [8, 8]), nd_mut(out, [4, 4]));
            batch(|| hide(&mut out).assign(&hide(&x).slice(s![2..6, 2..6])));
        })
        .enter(Mdarray, |x, out| {
            let (x, mut out) = (md(x, [8, 8]), md_mut(out, [4, 4]));
            batch(|| hide(&mut out).assign(&hide(&x).view(2..6, 2..6)));
        })
        .enter(Rten, |x, out| {
            let (x, mut out) = (rt(x, [8, 8]), rt_mut(out, [4, 4]));
            batch(|| hide(&mut out).copy_from(&hide(&x).slice((2..6, 2..6))));
        })
        .enter_eigen::<u8>(&[])
        .batched()
        .finish()
}

const BATCH_OF_PLANES: [usize; 4] = [2, 8, 32, 32];

/// Makes a view from `x` in a batch, and gives one of its elements to compare.
macro_rules! viewing {
    (|$data:ident| $whole:expr, |$x:ident| $view:expr) => {
        move |$data, out| {
            let whole = &$whole;
            batch(|| {
                let $x = hide(whole);
                hide(&$view);
            });
            let $x = whole;
            out[0] = $view[[1, 2, 3, 4]];
        }
    };
}

/// With static shapes, for the two libraries that have them. A tensor's type gives its strides.
pub fn make_view(name: &'static str) -> Workload {
    let shape = (Const::<2>, Const::<8>, Const::<32>, Const::<32>);
    let builder = Builder::<f32, f32>::new(name, &BATCH_OF_PLANES, &[1]);
    let ours = rw!(builder.input(), [2, 8, 32, 32]).to_tensor();
    let theirs = md(builder.input(), shape).to_array();
    builder
        .enter(
            Rankwise,
            viewing!(|_input| ours, |x| x.slice(t![.., 1..7, 4..28, 4..28])),
        )
        .enter(
            Mdarray,
            viewing!(|_input| theirs, |x| x.view(.., 1..7, 4..28, 4..28)),
        )
        .batched()
        .finish()
}

/// As [`make_view`], from a view. Only mdarray's says in its type that it is dense.
pub fn make_view_of_view(name: &'static str) -> Workload {
    let shape = (Const::<2>, Const::<8>, Const::<32>, Const::<32>);
    Builder::<f32, f32>::new(name, &BATCH_OF_PLANES, &[1])
        .enter(
            Rankwise,
            viewing!(|x| rw!(x, [2, 8, 32, 32]), |x| x.slice(t![
                ..,
                1..7,
                4..28,
                4..28
            ])),
        )
        .enter(
            Mdarray,
            viewing!(|x| md(x, shape), |x| x.view(.., 1..7, 4..28, 4..28)),
        )
        .batched()
        .finish()
}

pub fn make_view_run_time(name: &'static str) -> Workload {
    Builder::<f32, f32>::new(name, &BATCH_OF_PLANES, &[1])
        .enter(
            Rankwise,
            viewing!(|x| rw!(x, [2, 8, 32, 32]).erase(), |x| x.slice(t![
                ..,
                1..7,
                4..28,
                4..28
            ])),
        )
        .enter(
            Ndarray,
            viewing!(|x| nd(x, BATCH_OF_PLANES), |x| x.slice(s![
                ..,
                1..7,
                4..28,
                4..28
            ])),
        )
        .enter(
            Mdarray,
            viewing!(|x| md(x, BATCH_OF_PLANES), |x| x.view(
                ..,
                1..7,
                4..28,
                4..28
            )),
        )
        .enter(
            Rten,
            viewing!(|x| rt(x, BATCH_OF_PLANES), |x| x.slice((
                ..,
                1..7,
                4..28,
                4..28
            ))),
        )
        .batched()
        .finish()
}
