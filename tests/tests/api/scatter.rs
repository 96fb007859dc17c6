//! Scatters and masked fills that are long enough for their own loops.

use rankwise::prelude::*;

#[test]
fn a_scatter_of_elements_adds_as_a_loop_does() {
    let table = Tensor2::from_fn([2, 80], |[i, j]| ((i + j * j) % 10) as i8 - 5);
    let weights = Tensor3::from_fn([3, 2, 80], |[k, i, j]| (k * 1000 + i * 100 + j) as i64);
    let one = Tensor::from([7]);
    for indices in [table.view(), table.slice(t![::-1, ::-1])] {
        for values in [weights.view(), weights.flip(2), one.broadcast([3, 2, 80])] {
            let (mut found, mut expected) = (Tensor2::zeros([5, 3]), Tensor2::zeros([5, 3]));
            found
                .view_mut()
                .transpose()
                .scatter_add(Axis::<1>, &indices, values);
            for ([k, i, j], value) in values.indices().zip(values) {
                expected[[indices[[i, j]].rem_euclid(5) as usize, k]] += value;
            }
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn a_bad_index_among_many_leaves_the_target_untouched() {
    fn check<I: rankwise::Integer + Default>(bad: I) {
        let indices = Tensor1::from_fn([100], |[i]| if i == 70 { bad } else { I::default() });
        let mut counts = Tensor::from([0; 4]);
        let message = counts
            .try_scatter_add(0, &indices, 1)
            .unwrap_err()
            .to_string();
        assert!(message.contains("out of bounds"), "{message}");
        assert_eq!(counts.to_vec(), [0; 4]);
    }
    [4, -5, i64::MIN, i64::MAX].into_iter().for_each(check);
    [4, u64::MAX].into_iter().for_each(check);
    [1_i128 << 64, -1 << 64].into_iter().for_each(check);
    check(-5_i8);
}

#[test]
fn a_mask_fills_short_and_long_rows() {
    let mask = Tensor2::from_fn([3, 5], |[i, j]| (i + j) % 3 == 0);
    for len in [1, 3, 40] {
        let x = Tensor3::from_fn([3, 5, len + 1], |[i, j, k]| i + j + k);
        let mut found = x.clone();
        found.slice_mut(t![..., 1:]).assign_where(&mask, 99);
        let filled = |[i, j, k]: [usize; 3]| {
            if k > 0 && mask[[i, j]] {
                99
            } else {
                x[[i, j, k]]
            }
        };
        assert_eq!(found, Tensor3::from_fn(x.shape(), filled));
    }
}
