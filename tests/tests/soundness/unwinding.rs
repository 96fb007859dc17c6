//! A closure, a `Clone` or a `Drop` that panics: nothing uninitialized is dropped, and nothing twice.

use rankwise::prelude::*;
use rankwise_tests::counting;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Default)]
struct Log {
    made: usize,
    dropped: Vec<usize>,
    panic_on_drop: Option<usize>,
}

/// Panics when the third is made after `made` is reset.
struct Tracked<'a>(usize, &'a RefCell<Log>);

impl<'a> Tracked<'a> {
    fn new(log: &'a RefCell<Log>) -> Self {
        let number = log.borrow().made;
        assert!(number != 2, "the third of four");
        log.borrow_mut().made += 1;
        Self(number, log)
    }
}

impl Clone for Tracked<'_> {
    fn clone(&self) -> Self {
        Self::new(self.1)
    }
}

impl Drop for Tracked<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().dropped.push(self.0);
        assert!(self.1.borrow().panic_on_drop != Some(self.0), "a bad drop");
    }
}

/// The numbers that were dropped, in order of number.
fn dropped_by(panics: impl FnOnce(&RefCell<Log>)) -> Vec<usize> {
    let log = RefCell::default();
    assert!(catch_unwind(AssertUnwindSafe(|| panics(&log))).is_err());
    let mut dropped = log.into_inner().dropped;
    dropped.sort_unstable();
    dropped
}

fn four(log: &RefCell<Log>) -> Tensor<Tracked<'_>, shape![4]> {
    Tensor::from_fn(shape![4], |[i]| Tracked(10 + i, log))
}

#[test]
fn a_closure_that_panics_drops_what_it_made() {
    assert_eq!(
        dropped_by(|log| _ = Tensor::from_fn(shape![2, 2], |_| Tracked::new(log))),
        [0, 1]
    );
    assert_eq!(
        dropped_by(|log| _ = counting(shape![2, 2])
            .transpose()
            .map(|_| Tracked::new(log))),
        [0, 1]
    );
}

#[test]
fn a_clone_that_panics_drops_each_once() {
    assert_eq!(
        dropped_by(|log| _ = four(log).clone()),
        [0, 1, 10, 11, 12, 13]
    );
    assert_eq!(
        dropped_by(|log| _ = Tensor::full(shape![4], Tracked(10, log))),
        [0, 1, 10]
    );
}

#[test]
fn a_drop_that_panics_still_drops_the_rest() {
    let dropped = dropped_by(|log| {
        log.borrow_mut().panic_on_drop = Some(12);
        drop(four(log));
    });
    assert_eq!(dropped, [10, 11, 12, 13]);
}

#[test]
fn an_update_that_panics_leaves_each_element_old_or_new() {
    let mut x = counting(shape![3000]);
    let interrupted = AssertUnwindSafe(|| {
        x.slice_mut(t![::-1])
            .map_in_place(|x| if x == 100 { panic!("in mid-block") } else { -x })
    });
    assert!(catch_unwind(interrupted).is_err());
    assert_eq!(x.map(i64::abs), counting(shape![3000]));
}

#[test]
fn a_parallel_closure_that_panics_drops_what_it_made() {
    let (x, shared) = (counting(shape![400, 400]), std::sync::Arc::new(()));
    let owners = |last: i64| {
        zip((x.transpose(),)).par().map(|(x,)| {
            assert!(x <= last, "too large");
            (x, shared.clone())
        })
    };
    assert_eq!(owners(i64::MAX).map_ref(|owner| owner.0), x.transpose());
    assert!(catch_unwind(AssertUnwindSafe(|| owners(159_990))).is_err());
    assert_eq!(std::sync::Arc::strong_count(&shared), 1);
}
