//! `einsum!` against loops, and the types that it gives.

use rankwise::prelude::*;
use rankwise_tests::counting;

axis_names!(Batch, Seq, Key);

/// The definition: a sum over every value of every axis. Each letter is an axis.
fn by_loops(pattern: &str, operands: &[&Tensor<i64, DynRank>]) -> Tensor<i64, DynRank> {
    let pattern = pattern.replace(' ', "");
    let (left, right) = pattern.split_once("->").unwrap();
    let place = |letter: u8| usize::from(letter - b'a');
    let mut extents = [1; 26];
    for (term, operand) in left.split(',').zip(operands) {
        for (letter, &extent) in term.bytes().zip(operand.extents().iter()) {
            extents[place(letter)] = extent;
        }
    }
    let pick = |term: &str, all: &[usize]| Vec::from_iter(term.bytes().map(|x| all[place(x)]));
    let mut result = Tensor::<i64, DynRank>::zeros(&pick(right, &extents));
    for mut number in 0..extents.iter().product() {
        let index = extents.map(|extent| {
            let position = number % extent;
            number /= extent;
            position
        });
        let factors = left.split(',').zip(operands);
        let product: i64 = factors
            .map(|(term, x)| x[&pick(term, &index)[..]])
            .product();
        result[&pick(right, &index)[..]] += product;
    }
    result
}

/// Compares with the loops: on integers, on floats, on threads, and on column-major operands.
macro_rules! assert_agrees {
    ($pattern:literal, $($operand:ident = $extents:expr),+) => {{
        $(let $operand = counting::<DynRank>($extents).map(|x| x * 5 % 7 - 3);)+
        let expected = by_loops($pattern, &[$(&$operand),+]);
        assert_eq!(einsum!($($operand,)+ $pattern), expected, $pattern);
        $(let $operand = $operand.cast::<f32>().transpose().to_tensor();)+
        assert_eq!(einsum!($($operand.transpose(),)+ $pattern), expected.cast::<f32>(), $pattern);
        $(let $operand = $operand.transpose();)+
        assert_eq!(einsum!($($operand.par(),)+ $pattern), expected.cast::<f32>(), $pattern);
    }};
}

#[test]
fn one_operand_is_permuted_summed_or_read_on_its_diagonal() {
    assert_agrees!("i j k -> k i j", a = [2, 3, 4]);
    assert_agrees!("i j k -> j", a = [2, 3, 4]);
    assert_agrees!("i i ->", a = [5, 5]);
    assert_agrees!("i j i -> j i", a = [3, 2, 3]);
}

#[test]
fn two_operands_make_every_kind_of_product() {
    assert_agrees!("i j, j k -> k i", a = [5, 17], b = [17, 9]);
    assert_agrees!("i, j -> i j", a = [3], b = [4]);
    assert_agrees!("i j, i j -> i j", a = [3, 4], b = [3, 4]);
    assert_agrees!("i j, j i ->", a = [3, 4], b = [4, 3]);
    assert_agrees!(
        "b s h d, b t h d -> b h s t",
        a = [2, 3, 4, 5],
        b = [2, 6, 4, 5]
    );
    assert_agrees!("i i j, k l j -> l i", a = [3, 3, 2], b = [4, 5, 2]);
    assert_agrees!(", i -> i", a = [0_usize; 0], b = [3]);
    assert_agrees!("i j, j k -> i k", a = [2, 0], b = [0, 3]);
    assert_agrees!("i j, j k -> i k", a = [0, 2], b = [2, 3]);
}

#[test]
fn three_and_four_operands_are_contracted_in_some_order() {
    assert_agrees!(
        "b i, o i j, b j -> b o",
        a = [2, 3],
        b = [4, 3, 5],
        c = [2, 5]
    );
    assert_agrees!("i j, i j, i j -> i", a = [2, 3], b = [2, 3], c = [2, 3]);
    assert_agrees!(
        "i j, k l, j k, l i ->",
        a = [2, 3],
        b = [4, 5],
        c = [3, 4],
        d = [5, 2]
    );
    assert_agrees!("i, j, k, l -> l j i", a = [2], b = [3], c = [4], d = [5]);
}

#[test]
fn a_chain_is_not_multiplied_from_the_left_when_that_is_too_large() {
    // The product of the first two would take four terabytes.
    let x = Tensor1::full([1 << 20], 1.0_f32);
    assert_eq!(einsum!(x, x, x, "i, j, j -> i").max(), 1_048_576.0);
}

#[test]
fn an_ellipsis_stands_for_the_same_axes_everywhere() {
    let (a, b) = (
        counting::<DynRank>([2, 3, 4, 5]),
        counting::<DynRank>([2, 3, 5]),
    );
    let (typed_a, typed_b) = (
        counting::<Rank<4>>([2, 3, 4, 5]),
        counting::<Rank<3>>([2, 3, 5]),
    );
    let expected = by_loops("a b i j, a b j -> i a b", &[&a, &b]);
    assert_eq!(einsum!(a, b, "... i j, ... j -> i ..."), expected);
    let typed: Tensor3<i64> = einsum!(typed_a, typed_b, "... i j, ... j -> i ...");
    assert_eq!(typed, expected);
    assert_eq!(
        einsum!(typed_a, "... j -> j"),
        by_loops("a b i j -> j", &[&a])
    );
}

#[test]
fn an_axis_is_static_or_named_if_any_operand_says_so() {
    let q = Tensor::<f32, shape![Batch: _, Seq: _, 8]>::zeros([2, 5, 8]);
    let k = Tensor::<f32, shape![2, Key: 7, _]>::zeros([2, 7, 8]);
    assert_shape!(
        einsum!(q, k, "b s d, b t d -> b s t"),
        shape![Batch: 2, Seq: _, Key: 7],
        [2, 5, 7]
    );
    assert_shape!(
        einsum!(k, q, "... t d, ... s d -> d ..."),
        shape![8, Batch: 2],
        [8, 2]
    );
}

#[test]
fn the_pattern_names_axes_of_the_result() {
    let q = Tensor::<f32, shape![_, Seq: 5, 8]>::zeros([2, 5, 8]);
    assert_shape!(
        einsum!(q, q, "b s d, b t d -> Batch: b s Key:t"),
        shape![Batch: _, Seq: 5, Key: 5],
        [2, 5, 5]
    );
    assert_shape!(
        einsum!(q, "... d -> ... Key: d"),
        shape![_, Seq: 5, Key: 8],
        [2, 5, 8]
    );
}

#[test]
fn integers_keep_their_type() {
    let x = Tensor::from([3_u8, 4]);
    let dot: Tensor<u8, shape![]> = einsum!(x, x, "i, i ->");
    assert_eq!(dot[[]], 25);
}

#[test]
fn integers_overflow_as_the_operators_do() {
    let x = Tensor::from([16_u8, 1]);
    let by_operator = std::panic::catch_unwind(|| (&x * &x).to_vec()).ok();
    let by_einsum = std::panic::catch_unwind(|| einsum!(x, x, "i, i -> i").to_vec()).ok();
    assert_eq!(by_einsum, by_operator);
}

#[test]
fn a_mistake_in_run_time_extents_names_the_axis_and_both_extents() {
    let (a, b) = (Tensor2::<f32>::zeros([2, 3]), Tensor2::<f32>::zeros([1, 2]));
    assert_eq!(
        try_einsum!(a, b, "i j, j k -> i k")
            .unwrap_err()
            .to_string(),
        "einsum: axis `j` has extent 3 in operand 1, and 1 in operand 2"
    );
    assert_eq!(
        try_einsum!(a.view().into_dyn(), "i -> i")
            .unwrap_err()
            .to_string(),
        "einsum: the pattern gives operand 1 rank 1, and it has rank 2"
    );
}

#[test]
fn a_convolution_is_a_window_and_an_einsum() {
    let image = counting::<shape![2, 6, 7]>([2, 6, 7]);
    let kernel = counting::<shape![4, 2, 3, 3]>([4, 2, 3, 3]);
    let patches = image.sliding_windows(windows![_, 3, 3;2]);
    let found: Tensor<i64, shape![4, 4, 3]> =
        einsum!(patches, kernel, "c h w i j, o c i j -> o h w");
    let expected = Tensor3::from_fn([4, 4, 3], |[o, h, w]| {
        let terms = kernel.slice(t![o]).indices();
        terms
            .map(|[c, i, j]| kernel[[o, c, i, j]] * image[[c, h + i, 2 * w + j]])
            .sum::<i64>()
    });
    assert_eq!(found, expected);
}

#[test]
fn a_sum_of_integers_that_stays_small_does_not_overflow() {
    let signs = Tensor2::from_fn([2, 33], |[_, j]| [100_i8, -100][j % 2]);
    assert_eq!(
        einsum!(
            signs.slice(t![.., ..32]),
            Tensor2::full([2, 32], 1),
            "i j, i j ->"
        )[[]],
        0
    );
}

#[test]
fn an_infinite_part_of_a_sum_leaves_the_other_part_alone() {
    use num_complex::Complex32;
    let z = Tensor::from([[Complex32::new(f32::INFINITY, 1.0), Complex32::new(1.0, 2.0)]; 3]);
    assert_eq!(
        einsum!(z, "i j -> i").to_vec(),
        [Complex32::new(f32::INFINITY, 3.0); 3]
    );
}
