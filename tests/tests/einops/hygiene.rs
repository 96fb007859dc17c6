//! The macros in strict and unusual surroundings, with nothing imported.
#![forbid(unused, unsafe_code)]
#![deny(clippy::pedantic)]

use rankwise::Tensor;

#[test]
fn the_input_is_only_borrowed_and_may_be_of_any_kind() {
    let (mut x, expected) = (Tensor::from([[1, 2]]), Tensor::from([[1], [2]]));
    assert_eq!(rankwise::rearrange!(x, "a b -> b a"), expected);
    assert_eq!(rankwise::rearrange!(&x, "a b -> b a"), expected);
    assert_eq!(rankwise::rearrange!(&mut x, "a b -> b a"), expected);
    assert_eq!(rankwise::rearrange!(x.view_mut(), "a b -> b a"), expected);
    assert_eq!(
        rankwise::rearrange!(Box::new(x.clone()), "a b -> b a"),
        expected
    );
    assert_eq!(rankwise::rearrange!(&x * 2 - &x, r"a b->b a",), expected);
    assert_eq!(
        rankwise::reduce!(rankwise::repeat!(x, "a b -> b a 3"), "b a 3 -> b a", min),
        expected
    );
}

#[test]
fn arguments_pass_through_macro_rules() {
    macro_rules! pool {
        ($x:expr, $pattern:literal, $how:ident, $name:ident = $size:expr) => {
            rankwise::reduce!($x, $pattern, $how, $name = $size)
        };
    }
    let x = Tensor::from([1, 2, 3, 4]);
    let pooled: Tensor<i32, rankwise::shape![2]> = pool!(x, "(a n) -> a", max, n = 2);
    assert_eq!(pooled, pool!(x, "(a n) -> a", max, n = 1 + 1));
    assert_eq!(pooled.to_vec(), [2, 4]);
}

#[test]
fn names_may_be_keywords_or_not_ascii() {
    let x = Tensor::from([1, 2]);
    let y =
        rankwise::repeat!(x, "in_1 -> höhe 宽 type in in_1", höhe = 1, 宽 = 2, r#type = 1, in = 3);
    assert_eq!(y.extents(), [1, 2, 1, 3, 2]);
}

#[test]
fn arguments_are_evaluated_once_from_left_to_right() {
    let mut log = Vec::new();
    let mut note = |n: usize| {
        log.push(n);
        n
    };
    let y = rankwise::repeat!(
        Tensor::from([note(1)]),
        "a -> b c a",
        c = note(2),
        b = note(3)
    );
    assert_eq!(y.extents(), [3, 2, 1]);
    assert_eq!(log, [1, 2, 3]);
}
