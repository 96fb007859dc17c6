//! Threads give one thread's results, and no kernel touches what another thread owns.

use crate::dice::Dice;
use crate::model::any_mode;
use proptest::prelude::*;
use rankwise::Permutation;
use rankwise::prelude::*;
use rankwise_tests::{counting, on_each_path, seeded};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::{Barrier, Mutex};

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_pool_gives_the_same_results(seed in any::<u64>().no_shrink()) {
        let dice = &mut Dice(seed);
        let x = counting::<Rank<3>>(dice.pick(&[[1, 3, 40_001], [2, 257, 259], [131, 33, 31]]));
        let view = x.slice(t![::dice.pick(&[1, -1]), .., ::dice.pick(&[1, -1])]).permute(Permutation::new(&dice.shuffled(3)));
        let (widths, mode) = (pad![(dice.below(2), 0), (0, dice.below(2)), (dice.below(2), 1)], any_mode(dice, -1));
        pool(1 + dice.below(5)).install(|| on_each_path(|| {
            assert!(view.par().to_tensor() == view);
            let padded = view.pad(widths, mode);
            assert!(view.par().pad(widths, mode) == padded);
            let mut canvas = Tensor3::zeros(padded.transpose().extents());
            view.par().pad_into(&mut canvas.view_mut().transpose(), widths, mode);
            assert!(canvas.transpose() == padded);

            let mut y = zip((view, view.slice(t![0]))).par().map(|(a, b)| a - b);
            zip((view.slice(t![0]),)).par().update(&mut y, |y, (b,)| *y += b);
            assert!(y == view);
            zip((view,)).par().map_into(&mut y.view_mut().flip(1), |(a,)| a);
            assert!(y.flip(1) == view);
            y.par_mut().assign(&view.slice(t![.., ..1]));
            assert!(y == view.slice(t![.., ..1]).broadcast(view.extents()));
            y.par_mut().fill(3);
            assert!(y.min() == 3 && y.max() == 3);
        }));
    }
}

#[test]
fn small_work_stays_on_the_calling_thread_and_large_work_is_shared() {
    let threads_used = |len: usize, parties: usize| {
        let (seen, meet) = (Mutex::new(HashSet::new()), Barrier::new(parties));
        let x = Tensor::arange(0, len as u64, 1);
        // Each half waits at its first element, so a lone thread cannot finish both.
        let _ = zip((&x,)).par().map(|(i,)| {
            if i.is_multiple_of(len as u64 / 2) {
                meet.wait();
                seen.lock().unwrap().insert(std::thread::current().id());
            }
        });
        seen.into_inner().unwrap()
    };
    assert_eq!(
        threads_used(1 << 10, 1),
        HashSet::from([std::thread::current().id()])
    );
    assert_eq!(pool(2).install(|| threads_used(1 << 17, 2)).len(), 2);
}

#[test]
fn axes_and_tiles_iterate_in_parallel() {
    let mut x = Tensor2::<usize>::zeros([37, 23]);
    x.view_mut()
        .tiles([5, 4])
        .into_par_iter()
        .for_each(|([top, left], mut tile)| tile += 100 * top + left);
    assert_eq!(
        x,
        Tensor2::from_fn([37, 23], |[i, j]| 100 * (i / 5 * 5) + j / 4 * 4)
    );
    let sums: Vec<_> = x
        .axis_iter(1)
        .into_par_iter()
        .rev()
        .map(|column| column.sum())
        .collect();
    assert_eq!(sums, x.sum_axis(0).flip(0).to_vec());
}

/// A kernel that wrote back the bytes between its elements would undo the other thread's counting.
#[test]
fn the_interleaved_half_belongs_to_the_other_thread() {
    fn race<const N: usize>(run: usize) {
        const ROUNDS: u8 = 200;
        let mut x = Tensor3::<[u8; N]>::zeros([300, 2, run]);
        let source = Tensor2::full([300, run], [0xee; N]);
        let mut halves = x.view_mut().axis_iter(Axis::<1>);
        let (mut written, mut counted) = (halves.next().unwrap(), halves.next().unwrap());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                (0..ROUNDS).for_each(|_| counted.iter_mut().for_each(|x| *x = [x[0] + 1; N]))
            });
            on_each_path(|| {
                for _ in 0..ROUNDS / 4 {
                    written.fill([0x11; N]);
                    source
                        .trim(pad![1, 0])
                        .pad_into(&mut written, pad![1, 0], PadMode::Edge);
                    written.assign(&source.flip(1));
                    assert!(written.to_tensor() == source);
                }
            });
        });
        assert!(
            counted.iter().all(|&x| x == [ROUNDS; N]),
            "{N}-byte elements in runs of {run}"
        );
    }
    for run in [1, 3, 5] {
        race::<1>(run);
        race::<2>(run);
        race::<4>(run);
    }
}

#[test]
fn slabs_of_an_inner_axis_take_results_with_padding_and_pointers() {
    // Only the last axis divides among two threads, so no slab of the result is contiguous.
    let x = counting::<Rank<6>>([7, 7, 7, 7, 15, 2]);
    let boxed = |value: i64| (value as u8, Box::new(value));
    pool(2).install(|| {
        on_each_path(|| {
            let result = zip((&x,)).par().map(|(value,)| boxed(value));
            assert!(result.into_iter().eq(x.iter().copied().map(boxed)));
        })
    });
}

#[test]
fn threads_share_the_windows_of_a_pooling() {
    let x = Tensor3::from_fn([3, 231, 301], |[c, h, w]| (c * 7 + h * h + w * w * w) as u8);
    let planes = x.sliding_windows(windows![_, 3;2, 3;2]);
    let expected = Tensor3::from_fn([3, 115, 150], |[c, h, w]| {
        let element = |nth: usize| u64::from(x[[c, 2 * h + nth / 3, 2 * w + nth % 3]]);
        (0..9).map(element).sum::<u64>()
    });
    let pixels = x.permute(axes![1, 2, 0]).to_tensor();
    let pixels = pixels.sliding_windows(windows![3;2, 3;2, _]);
    pool(3).install(|| {
        on_each_path(|| {
            assert!(reduce!(planes.par(), "c h w i j -> c h w", sum) == expected);
            let sums = reduce!(pixels.par(), "h w c i j -> h w c", sum);
            assert!(sums.permute(axes![2, 0, 1]) == expected);
        });
    });
}
