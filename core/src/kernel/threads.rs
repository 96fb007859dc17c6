//! Divides work among the threads of rayon's current pool.
//!
//! The choice is a value and not a type, so that each operation is written and compiled once.

use crate::Error;
use core::ops::Range;

/// Waking a thread costs about as much as copying this many bytes.
pub const SHARE_BYTES: usize = 256 << 10;

/// Whether an operation may use several threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threads {
    One,
    /// Only `par()` chooses this, and only for elements that are `Send` and `Sync`.
    Pool,
}

impl Threads {
    /// Into how many shares to divide `work`, if `least` of it is worth a thread.
    #[inline]
    pub fn shares(self, work: usize, least: usize) -> usize {
        match self {
            #[cfg(feature = "rayon")]
            Self::Pool if work / 2 >= least => rayon::current_num_threads().min(work / least),
            _ => {
                let _ = (work, least);
                1
            }
        }
    }

    /// Divides `items` into stretches of whole units of `unit` items, and calls `job` with each and
    /// with the numbers of its units. `bytes` is how much memory the whole work goes through.
    #[inline]
    pub fn each_stretch<U: Send>(
        self,
        items: &mut [U],
        (unit, bytes): (usize, usize),
        job: impl Fn(Range<usize>, &mut [U]) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let units = items.len().checked_div(unit).unwrap_or(0);
        match self.shares(bytes, SHARE_BYTES).min(units) {
            #[cfg(feature = "rayon")]
            shares @ 2.. => stretches_on_pool(items, unit, units.div_ceil(shares), &job),
            _ => job(0..units, items),
        }
    }
}

/// Calls `job` with each number below `count`. Only work that `Threads::shares` has divided may
/// come here.
pub fn each_share(count: usize, job: &(dyn Fn(usize) + Sync)) {
    cfg_select! {
        feature = "rayon" => {
            use rayon::prelude::*;
            // The other threads use the instructions that this one has chosen.
            let isa = super::vector::Isa::current();
            (0..count).into_par_iter().for_each(|number| isa.force(|| job(number)));
        }
        _ => (0..count).for_each(job),
    }
}

/// Like [`each_share`], with an item for each call to change.
pub fn each_item<I: Send>(items: &mut [I], job: &(dyn Fn(usize, &mut I) + Sync)) {
    cfg_select! {
        feature = "rayon" => {
            use std::sync::{Mutex, PoisonError};
            // Locks that nobody waits for cost little, and rayon is then compiled only once.
            let items = alloc::vec::Vec::from_iter(items.iter_mut().map(Mutex::new));
            each_share(items.len(), &|number| {
                job(number, &mut items[number].lock().unwrap_or_else(PoisonError::into_inner));
            });
        }
        _ => items.iter_mut().enumerate().for_each(|(number, item)| job(number, item)),
    }
}

#[cfg(feature = "rayon")]
#[allow(clippy::type_complexity, reason = "an alias would hide the job")]
fn stretches_on_pool<U: Send>(
    items: &mut [U],
    unit: usize,
    units_each: usize,
    job: &(dyn Fn(Range<usize>, &mut [U]) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let stretches = items.chunks_mut(units_each * unit);
    let mut shares = alloc::vec::Vec::from_iter(stretches.map(|stretch| (stretch, Ok(()))));
    each_item(&mut shares, &|number, (stretch, result)| {
        let first = number * units_each;
        *result = job(first..first + stretch.len() / unit, stretch);
    });
    shares.into_iter().try_for_each(|(_, result)| result)
}
