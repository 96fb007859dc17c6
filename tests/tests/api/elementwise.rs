//! Maps, zips, casts, comparisons and operators.

use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise_tests::{counting, on_each_path, seeded};

#[test]
fn operators_take_tensors_views_and_scalars() {
    let x = Tensor::from([[1.0_f32, 2.0], [4.0, 8.0]]);
    assert_eq!(
        (&x + &x - x.view() * 3.0).to_vec(),
        [-1.0, -2.0, -4.0, -8.0]
    );
    assert_eq!(
        (x.transpose() / x.slice(t![0])).to_vec(),
        [1.0, 2.0, 2.0, 4.0]
    );
    assert_eq!((1.0 - 8.0 / &x).to_vec(), [-7.0, -3.0, -1.0, 0.0]);
    assert_eq!((-(&x % 3.0)).to_vec(), [-1.0, -2.0, -1.0, -2.0]);

    let mut y = x.clone();
    let mut column = y.slice_mut(t![.., 1]);
    column -= x.slice(t![0]);
    column *= 2.0;
    *y.slice_mut(t![0]) += 10.0;
    assert_eq!(y.to_vec(), [11.0, 12.0, 4.0, 12.0]);
}

#[test]
fn an_owned_left_side_is_reused() {
    let x = Tensor::from([1, 2]);
    let address = x.as_ptr();
    assert_eq!((-(x * 2 + 1)).as_ptr(), address);
}

#[test]
fn masks_compare_and_combine() {
    let x = Tensor::from([1.0, f32::NAN, 3.0]);
    assert_eq!(
        (x.greater(0.0) & !x.equal(3.0)).to_vec(),
        [true, false, false]
    );
    assert_eq!(
        (x.not_equal(&x) | x.less_equal(x.flip(0))).to_vec(),
        [true, true, false]
    );
}

#[test]
fn casts_follow_as() {
    assert_eq!(Tensor::from([-1_i8, 2]).cast::<u16>().to_vec(), [65535, 2]);
    assert_eq!(
        Tensor::from([u64::MAX]).cast::<f32>().to_vec(),
        [u64::MAX as f32]
    );
    assert_eq!(
        Tensor::from([f32::NAN, -0.0, 1e20, -2.9])
            .cast::<i16>()
            .to_vec(),
        [0, 0, i16::MAX, -2]
    );
    assert_eq!(
        Tensor::from([0, 256]).cast::<bool>().cast::<f64>().to_vec(),
        [0.0, 1.0]
    );
}

#[test]
fn map_visits_in_row_major_order_and_makes_any_type() {
    let mut seen = String::new();
    let names = counting(shape![2, 2]).transpose().map(|x| {
        seen += &x.to_string();
        seen.clone()
    });
    assert_eq!(names.into_vec(), ["0", "02", "021", "0213"]);
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Extents on both sides of a long row and of a staged block.
    #[test]
    fn six_strided_and_broadcast_inputs_agree_with_indexing(
        rows in prop::sample::select(vec![0_usize, 1, 3, 70]), columns in prop::sample::select(vec![1_usize, 3, 31, 32, 300, 1100]),
        step in prop::sample::select(vec![1_isize, -1, 2]),
    ) {
        let shape = [2, rows, columns];
        let (a, b) = (counting::<Rank<3>>(shape), counting::<Rank<3>>([columns, rows, 2]).cast::<i16>());
        let (c, d) = (counting::<Rank<1>>([3 * columns]).cast::<u8>(), counting::<Rank<2>>([rows, 1]).cast::<f32>());
        let e = counting::<Rank<3>>([2, 1, 1]).map(|x| [x as u8; 3]);
        let inputs = (&a, b.transpose(), c.slice(t![::-3]), &d, &e, View::scalar(&5_u32));
        let mix = |(a, b, c, d, e, f): (i64, i16, u8, f32, [u8; 3], u32)| a + 3 * i64::from(b) + 5 * i64::from(c) + 7 * d as i64 + i64::from(e[2]) + i64::from(f);
        let expected = Tensor3::from_fn(shape, |[i, j, k]| mix((a[[i, j, k]], b[[k, j, i]], c[[3 * (columns - k) - 1]], d[[j, 0]], e[[i, 0, 0]], 5)));
        on_each_path(|| {
            assert!(zip(inputs).map(mix) == expected);
            let mut canvas = Tensor3::full([2, rows, columns * step.unsigned_abs()], -1);
            let mut target = canvas.slice_mut(t![.., .., ::step]);
            zip(inputs).map_into(&mut target, mix);
            zip(inputs).update(&mut target, |sum, inputs| *sum += mix(inputs));
            target.map_in_place(|x| x / 2);
            assert!(target == expected);
            let untouched = canvas.equal(-1).sum() - expected.equal(-1).sum();
            assert_eq!(untouched as usize, canvas.len() - expected.len());
        });
    }
}

#[test]
fn a_zip_takes_twelve_inputs() {
    let x = Tensor1::from_fn([14], |[i]| i);
    let [a, b, c, d, e, f, g, h, i, j, k, l] = std::array::from_fn(|start| x.slice(t![start..+3]));
    let sums = zip((a, b, c, d, e, f, g, h, i, j, k, l))
        .map(|all| <[usize; 12]>::from(all).iter().sum::<usize>());
    assert_eq!(sums.to_vec(), [66, 78, 90]);
}

#[test]
fn a_map_by_reference_serves_any_element() {
    let words = Tensor2::from_fn([2, 2], |[i, j]| "ab".repeat(2 * i + j));
    let lengths = words.transpose().map_ref(String::len);
    assert_eq!(lengths, Tensor::from([[0, 4], [2, 6]]));
    assert_eq!(
        lengths.map_ref(usize::to_string).into_vec(),
        ["0", "4", "2", "6"]
    );
}
