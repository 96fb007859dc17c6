//! Divides a product among threads.

use crate::kernel::threads::{Threads, each_share};
use crate::plan::loops::positions;
use crate::plan::product::ProductPlan;

/// Waking a thread costs about as much as this many multiplications.
const SHARE: usize = 1 << 19;

/// Calls `job` with parts of `plan` that together write each element of its result once.
#[inline]
pub fn in_shares(threads: Threads, plan: &ProductPlan, job: &(dyn Fn(&ProductPlan) + Sync)) {
    let [rows, columns, terms] = plan.extents();
    let results = positions(&plan.batches) * rows * columns;
    match threads
        .shares(results.saturating_mul(terms), SHARE)
        .min(results)
    {
        shares @ 2.. => divide(plan, shares, job),
        _ => job(plan),
    }
}

fn divide(plan: &ProductPlan, shares: usize, job: &(dyn Fn(&ProductPlan) + Sync)) {
    let whole = *plan.clone().loop_to_share(shares);
    let len = whole.extent.div_ceil(shares);
    each_share(whole.extent.div_ceil(len), &|share| {
        let (mut part, first) = (*plan, share * len);
        part.loop_to_share(shares).extent = len.min(whole.extent - first);
        part.start = whole.advance(plan.start, first);
        job(&part);
    });
}
