//! Which extents and names reach the result.

use rankwise::prelude::*;

axis_names!(Batch, Seq);

#[test]
fn quotients_and_products_are_static_when_their_parts_are() {
    const P: usize = 4;
    let x = Tensor::<u8, shape![_, 3, 8, 12]>::zeros([2, 3, 8, 12]);
    let q = 6_u8;
    assert_shape!(
        rearrange!(x, "b c (h p) (w q) -> b (h w) (c p q)", p = { P }, q = 3),
        shape![_, 8, 36],
        [2, 8, 36]
    );
    assert_shape!(
        rearrange!(x, "b c (h p) (w q) -> (b c) h p w q", p = 4, q = q),
        shape![_, 2, 4, _, _],
        [6, 2, 4, 2, 6]
    );
    assert_shape!(
        rearrange!(x, "b ... -> b (...) () 1"),
        shape![_, 288, 1, 1],
        [2, 288, 1, 1]
    );
    assert_shape!(
        repeat!(x, "... w -> n ... (w 2)", n = 5),
        shape![5, _, 3, 8, 24],
        [5, 2, 3, 8, 24]
    );
    assert_shape!(reduce!(x, "b ... (w 3) -> w", max), shape![4], [4]);
    assert_shape!(reduce!(x, "... ->", min), shape![], [0; 0]);
}

#[test]
fn the_table_ends_at_4096() {
    let x = Tensor::<u8, _>::zeros(shape![64, 64]);
    assert_shape!(rearrange!(x, "a b -> (a b)"), shape![4096], [4096]);
    assert_shape!(repeat!(x, "a b -> (a b 2)"), shape![_], [8192]);
    assert_shape!(
        repeat!(x, "a b -> (n a b 2) (m k l)", n = 0, m = 99, k = 99, l = 0),
        shape![0, 0],
        [0, 0]
    );
    let x = Tensor::<u8, _>::zeros(shape![2, 8400]);
    assert_shape!(
        rearrange!(x, "a b -> b a", b = 8400),
        shape![8400, 2],
        [8400, 2]
    );
    assert_shape!(
        rearrange!(x, "a (b c) -> b c a", c = 100),
        shape![_, 100, 2],
        [84, 100, 2]
    );
}

#[test]
fn an_axis_that_passes_alone_keeps_its_name() {
    let x = Tensor::<f32, shape![Batch: _, Seq: 6, 4]>::zeros([2, 6, 4]);
    assert_shape!(
        rearrange!(x, "b s (h d) -> b h s d", h = 2, s = 6),
        shape![Batch: _, 2, Seq: 6, 2],
        [2, 2, 6, 2]
    );
    assert_shape!(
        rearrange!(x, "... d -> d ..."),
        shape![4, Batch: _, Seq: 6],
        [4, 2, 6]
    );
    assert_shape!(
        rearrange!(x, "b s d -> (b 1) (s d)"),
        shape![Batch: _, 24],
        [2, 24]
    );
}

#[test]
fn generic_code_needs_no_where_clause() {
    fn heads<T: Element, D: Dim, const N: usize, const H: usize>(
        x: View<T, shape![type D, N, 8]>,
    ) -> Tensor<T, shape![H, type D, N, _]> {
        assert_shape!(
            rearrange!(x, "d (a b) c -> (d c) a b", a = 2),
            shape![_, 2, _],
            [24, 2, 3]
        );
        assert_shape!(
            rearrange!(x, "... (a b) -> (...) b a", a = 2),
            shape![_, 4, 2],
            [18, 4, 2]
        );
        rearrange!(x, "d n (h e) -> h d n e", h = { H }, n = 6)
    }
    let x = Tensor::<u8, _>::zeros(shape![3, 6, 8]);
    assert_eq!(heads::<_, _, _, 4>(x.view()).extents(), [4, 3, 6, 2]);
}

#[test]
fn a_run_time_rank_stays_one() {
    let x = Tensor::<u8, _>::zeros(shape![2, 3, 4]).into_dyn();
    assert_shape!(
        rearrange!(x, "a b (c d) -> d (a b c)", d = 2),
        DynRank,
        [2, 12]
    );
    assert_shape!(
        rearrange!(x, "a ... -> (a ...) 1 1 1 1 1 1 1 1"),
        DynRank,
        [24, 1, 1, 1, 1, 1, 1, 1, 1]
    );
    assert_shape!(reduce!(x, "... c -> c ...", sum), DynRank, [4, 2, 3]);
}

#[test]
fn a_pattern_names_the_axes_that_it_makes() {
    axis_names!(Head);
    let x = Tensor::<f32, shape![Batch: _, Seq: 6, 8]>::zeros([2, 6, 8]);
    assert_shape!(
        rearrange!(x, "b s (h d) -> b Head: h s d", h = 2),
        shape![Batch: _, Head: 2, Seq: 6, 4],
        [2, 2, 6, 4]
    );
}
