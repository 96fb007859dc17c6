//! Operations whose loops follow the strides, against plain indexing. The sizes reach the unplanned
//! loops, a single band, and several bands with ragged edges.

use rankwise::numpy;
use rankwise::prelude::*;
use rankwise_tests::{counting, on_each_path};

const SIZES: [[usize; 2]; 4] = [[3, 5], [17, 40], [3, 700], [131, 203]];

fn transposed_source([rows, cols]: [usize; 2]) -> Tensor2<i64> {
    counting([cols, rows])
}

#[test]
fn operators_comparisons_and_casts_take_transposed_operands() {
    for extents @ [rows, _] in SIZES {
        let (source, dense) = (transposed_source(extents), counting::<Rank<2>>(extents));
        let x = source.transpose();
        let at = |[i, j]: [usize; 2]| (j * rows + i) as i64;
        on_each_path(|| {
            assert_eq!(x + x, Tensor2::from_fn(extents, |index| 2 * at(index)));
            assert_eq!(
                x.flip(1) * 3,
                Tensor2::from_fn(extents, |[i, j]| 3 * at([i, extents[1] - 1 - j]))
            );
            assert_eq!(
                x.less(&dense),
                Tensor2::from_fn(extents, |index| at(index) < dense[index])
            );
            assert_eq!(
                x.cast::<f32>(),
                Tensor2::from_fn(extents, |index| at(index) as f32)
            );
            let mut target = source.clone();
            let mut view = target.view_mut().transpose();
            view -= &dense;
            assert_eq!(
                view,
                Tensor2::from_fn(extents, |index| at(index) - dense[index])
            );
        });
    }
}

#[test]
fn a_closure_that_can_count_its_calls_gets_them_in_the_order_of_a_row_major_output() {
    for extents in SIZES.into_iter().chain([[40, 3000]]) {
        let source = transposed_source(extents);
        let (x, mut seen) = (source.transpose(), Vec::new());
        let row_major = Vec::from_iter(x.iter().copied());
        x.map(|x| seen.push(x));
        assert_eq!(std::mem::take(&mut seen), row_major);
        zip((x, x)).map(|(x, _)| seen.push(x));
        assert_eq!(std::mem::take(&mut seen), row_major);
        zip((x,)).update(&mut Tensor2::<u8>::zeros(extents), |_, (x,)| seen.push(x));
        assert_eq!(seen, row_major);
    }
}

#[test]
fn map_keeps_row_major_order_even_for_a_closure_that_captures_nothing() {
    thread_local!(static CALLS: std::cell::Cell<i64> = const { std::cell::Cell::new(0) });
    let numbered = transposed_source([131, 203])
        .transpose()
        .map(|_| CALLS.replace(CALLS.get() + 1));
    assert_eq!(numbered, counting::<Rank<2>>([131, 203]));
}

#[test]
fn equality_finds_one_different_element_in_any_pair_of_layouts() {
    for extents @ [rows, cols] in SIZES {
        let source = transposed_source(extents);
        let dense = source.transpose().to_tensor();
        assert!(source.transpose() == dense && dense == source.transpose());
        assert!(source.transpose().flip(0) == dense.flip(0));
        for index in [
            [0, 0],
            [rows - 1, cols - 1],
            [rows / 2, cols - 1],
            [rows - 1, 0],
        ] {
            let mut other = source.clone();
            other.view_mut().transpose()[index] = -1;
            assert!(other.transpose() != dense && other.transpose() != source.transpose());
        }
    }
    let words = Tensor2::from_fn([20, 30], |index| format!("{index:?}"));
    assert!(words.transpose() == Tensor2::from_fn([30, 20], |[i, j]| format!("{:?}", [j, i])));
}

#[test]
fn a_mask_selects_in_row_major_order_from_any_layout() {
    for extents in SIZES {
        let source = transposed_source(extents);
        let (x, flags) = (source.transpose(), source.map(|x| x % 7 < 3));
        let expected = Vec::from_iter(x.iter().copied().filter(|x| x % 7 < 3));
        on_each_path(|| {
            assert_eq!(x.select(&flags.transpose()).to_vec(), expected);
            let mask = flags.transpose().to_tensor();
            assert_eq!(
                numpy::index(&x, &[(&mask).into()]).unwrap().to_vec(),
                expected
            );
        });
    }
}

#[test]
fn channels_are_interleaved_by_stack_and_concat() {
    for [rows, cols] in [[3, 5], [20, 31], [300, 301]] {
        let image = Tensor3::from_fn([rows, cols, 5], |[i, j, c]| (i * 7 + j * 3 + c * 50) as u8);
        let planes = image.permute(axes![2, 0, 1]).to_tensor();
        on_each_path(|| {
            for channels in 2..=5 {
                let parts = Vec::from_iter((0..channels).map(|c| planes.slice(t![c])));
                assert_eq!(stack(Axis::<2>, &parts), image.slice(t![..., ..channels]));
            }
        });
        for (split, end) in [(3, 4), (1, 3), (2, 5), (0, 2)] {
            let wide = image.cast::<u16>();
            let parts = (
                wide.slice(t![..., ..split]),
                wide.slice(t![..., split..end]),
            );
            assert_eq!(concat(2, parts), wide.slice(t![..., ..end]));
        }
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn an_empty_tensor_takes_no_time_however_long_its_other_axes() {
    let x = Tensor2::<f64>::zeros([1 << 61, 0]);
    assert_eq!((&x + &Tensor::from([1.0])).extents(), [1 << 61, 0]);
    assert_eq!(
        concat(0, [x.transpose(), x.transpose()]).extents(),
        [0, 1 << 61]
    );
    assert_eq!((x.sum(), x.sum_axis(0).len()), (0.0, 0));
}
