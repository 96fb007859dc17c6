//! Results on strided inputs and at sizes that the corpus does not reach, against plain loops.

use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise_tests::{counting, seeded};

#[test]
fn sixteen_axes_reverse_the_bits_of_an_index() {
    let x = counting::<Rank<2>>([256, 256]);
    #[rustfmt::skip]
    let y = rearrange!(
        x, "(a b c d e f g h) (i j k l m n o p) -> (p o n m l k j i h g f e d c b a)",
        a = 2, b = 2, c = 2, d = 2, e = 2, f = 2, g = 2, i = 2, j = 2, k = 2, l = 2, m = 2, n = 2, o = 2,
    );
    let expected: Vec<i64> = (0..=u16::MAX).map(|i| i.reverse_bits().into()).collect();
    assert_eq!(y.as_slice(), expected);
}

#[test]
fn reductions_have_the_element_types_of_the_methods() {
    let x = Tensor::from([[200_u8, 101], [1, 2]]);
    assert_eq!(reduce!(x, "a b -> a", sum), Tensor::from([301_u64, 3]));
    assert_eq!(reduce!(x, "a b -> a", mean), Tensor::from([150.5_f64, 1.5]));
    let x = Tensor::from([[1.0, f32::NAN], [3.0, 2.0]]);
    let largest = reduce!(x, "a b -> a", max);
    assert!(largest[[0]].is_nan() && largest[[1]] == 3.0);
}

/// The sums of `x` into `len` slots, with `slot` giving that of each index.
fn sums(x: View3<i64>, len: usize, slot: impl Fn(usize, usize, usize) -> usize) -> Vec<i64> {
    let (mut sums, (first, second, third)) = (vec![0; len], x.shape());
    for i in 0..first {
        for j in 0..second {
            for k in 0..third {
                sums[slot(i, j, k)] += x[[i, j, k]];
            }
        }
    }
    sums
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn strided_inputs_match_plain_loops(c in 0..20_usize, h in 0..12_usize, w in 0..20_usize, p in 1..4_usize, q in 1..4_usize, layout in 0..3) {
        let (rows, columns) = (h * p, w * q);
        let planes = counting::<Rank<3>>([c, rows, columns]);
        let pixels = counting::<Rank<3>>([rows, columns, c]);
        let x = [planes.view(), planes.slice(t![::-1, .., ::-1]), pixels.permute(axes![2, 0, 1])][layout as usize];

        let patches = sums(x, x.len(), |i, j, k| (((j / p * w + k / q) * p + j % p) * q + k % q) * c + i);
        prop_assert_eq!(rearrange!(x, "c (h p) (w q) -> (h w) (p q c)", p = p, q = q).into_vec(), patches);
        let pooled = sums(x, c * h * w, |i, j, k| (i * h + j / p) * w + k / q);
        prop_assert_eq!(reduce!(x, "c (h p) (w q) -> c h w", sum, p = p, q = q).into_vec(), pooled);
        prop_assert_eq!(reduce!(x, "c ... -> c", sum).into_vec(), sums(x, c, |i, _, _| i));
        prop_assert_eq!(reduce!(x, "c h w -> h", sum).into_vec(), sums(x, rows, |_, j, _| j));
        prop_assert_eq!(reduce!(x, "c h w -> w c", sum).into_vec(), sums(x, columns * c, |i, _, k| k * c + i));

        let twice: Vec<i64> = x.iter().flat_map(|&value| [value; 2]).collect();
        prop_assert_eq!(repeat!(x, "... w -> n ... (w 2)", n = p).into_vec(), twice.repeat(p));
    }
}
