//! Copies that an index list or a mask steers.

use std::rc::Rc;

use mdarray::expr::Expression;
use ndarray::Zip;
use rankwise::{Axis, ViewMut1};

use super::views::*;
use rankwise_benches::one_pass::bytes_of_lines;
use rankwise_benches::workload::Contestant::*;
use rankwise_benches::workload::{Builder, Workload, random_bits};

pub fn gather_rows(name: &'static str) -> Workload {
    const TABLE: [usize; 2] = [30_000, 384];
    const TO: [usize; 2] = [512, 384];
    let mut bits = random_bits();
    let rows: [usize; 512] = std::array::from_fn(|_| bits.next().unwrap() as usize % 30_000);
    Builder::<f32, f32>::new(name, &TABLE, &TO)
        .enter(Rankwise, move |x, out| {
            rw!(x, [30_000, 384]).gather_into(
                &mut rw!(mut out, [512, 384]),
                Axis::<0>,
                &rw!(&rows, [512]),
            );
        })
        .enter(DynRank, move |x, out| {
            let (x, mut out) = (
                rw!(x, [30_000, 384]).into_dyn(),
                rw!(mut out, [512, 384]).into_dyn(),
            );
            x.gather_into(&mut out, 0, &rw!(&rows, [512]).into_dyn());
        })
        .enter(Ndarray, move |x, out| {
            let (x, mut out) = (nd(x, TABLE), nd_mut(out, TO));
            out.rows_mut()
                .into_iter()
                .zip(&rows)
                .for_each(|(mut to, &row)| to.assign(&x.row(row)));
        })
        .enter(Mdarray, move |x, out| {
            let (x, mut out) = (md(x, TABLE), md_mut(out, TO));
            rows.iter()
                .enumerate()
                .for_each(|(to, &row)| out.at_mut(to).assign(&x.at(row)));
        })
        .enter(Rten, move |x, out| {
            let (x, mut out) = (rt(x, TABLE), rt_mut(out, TO));
            rows.iter()
                .enumerate()
                .for_each(|(to, &row)| out.slice_mut(to).copy_from(&x.slice(row)));
        })
        .enter_eigen(&rows)
        .reading(|x| bytes_of_lines(rows.iter().flat_map(|row| &x[row * TABLE[1]..][..TABLE[1]])))
        .against_one_pass()
}

/// No peer has this operation, so each filters its own iterator. Eigen has none to filter.
pub fn mask_select(name: &'static str) -> Workload {
    const LEN: [usize; 1] = [1_000_000];
    let mask: Rc<[bool]> = random_bits()
        .skip(LEN[0])
        .take(LEN[0])
        .map(|bits| bits >> 31 == 1)
        .collect();
    let count = mask.iter().filter(|&&keep| keep).count();
    let [for_rankwise, for_ndarray, for_mdarray, for_rten, for_loop] =
        [(); 5].map(|()| mask.clone());
    Builder::<f32, f32>::new(name, &LEN, &[count])
        .enter(Rankwise, move |x, out| {
            let mut out = ViewMut1::from_slice(out, [count]).unwrap();
            rw!(x, [1_000_000]).select_into(&mut out, &rw!(&for_rankwise, [1_000_000]));
        })
        .enter(Ndarray, move |x, out| {
            let mut push = pusher(out);
            Zip::from(nd(x, LEN))
                .and(nd(&for_ndarray, LEN))
                .for_each(|&x, &keep| push(x, keep));
        })
        .enter(Mdarray, move |x, out| {
            let mut push = pusher(out);
            md(x, LEN)
                .zip(md(&for_mdarray, LEN))
                .for_each(|(&x, &keep)| push(x, keep));
        })
        .enter(Rten, move |x, out| {
            let mut push = pusher(out);
            rt(x, LEN)
                .iter()
                .zip(rt(&for_rten, LEN).iter())
                .for_each(|(&x, &keep)| push(x, keep));
        })
        .enter(PlainLoop, move |x, out| {
            let mut push = pusher(out);
            x.iter()
                .zip(&*for_loop)
                .for_each(|(&x, &keep)| push(x, keep));
        })
        .reading(|x| {
            let kept = x.iter().zip(&*mask).filter(|&(_, &keep)| keep);
            bytes_of_lines(kept.map(|(x, _)| x)) + bytes_of_lines(&*mask)
        })
        .against_one_pass()
}

/// Appends to `out` the values that are to be kept. It stores each value and lets the next one
/// overwrite it, because a branch on a random mask is mispredicted half the time.
fn pusher(out: &mut [f32]) -> impl FnMut(f32, bool) {
    let mut len = 0;
    move |value, keep| {
        if let Some(next) = out.get_mut(len) {
            *next = value;
        }
        len += usize::from(keep);
    }
}
