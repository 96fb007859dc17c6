//! `copy_within`, against a copy of the source that is then assigned.

use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{Item, Permutation, Slice, Span};
use rankwise_tests::{counting, seeded};

const SIDE: usize = 7;

/// A slice of a cube that has these extents, along the axes that are not `dropped`.
fn slice_of(
    extents: &[usize],
    dropped: usize,
    choices: [(usize, isize); 3],
) -> Slice<DynRank, DynRank> {
    let mut kept = extents.iter();
    let items = choices.iter().enumerate().map(|(axis, &(start, step))| {
        if extents.len() < 3 && axis == dropped {
            return Item::Index(start as i128);
        }
        let gaps = kept.next().unwrap() - 1;
        let pace = step.unsigned_abs().min((SIDE - 1) / gaps.max(1));
        let start = start % (SIDE - gaps * pace);
        Span::range(start..=start + gaps * pace, pace as isize * step.signum()).into()
    });
    Slice::from_items(items).unwrap()
}

/// The larger an element, the more blocks a copy takes.
fn check<const WORDS: usize>(
    order: &[usize],
    from: Slice<DynRank, DynRank>,
    to: Slice<DynRank, DynRank>,
) {
    let mut cube = counting::<DynRank>([SIDE; 3]).map(|n| [n as u16; WORDS]);
    let mut x = cube
        .view_mut()
        .permute(Permutation::<DynRank, DynRank>::new(order));
    let mut expected = x.to_tensor();
    expected.slice_mut(to).assign(&x.slice(from));
    x.copy_within(from, to);
    assert!(x == expected, "{WORDS} words");
}

fn choices() -> impl Strategy<Value = [(usize, isize); 3]> {
    let steps = prop::sample::select(vec![1, 1, -1, -1, 2, -2, 3]);
    prop::array::uniform3((0..SIDE, steps))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn reads_everything_first(
        order in Just(vec![0, 1, 2]).prop_shuffle(), extents in prop::collection::vec(2..=SIDE, 2..=3),
        broadcast in [prop::bool::weighted(0.15); 3], dropped in [0..3_usize, 0..3],
        from in choices(), to in choices(),
    ) {
        let read = extents.iter().zip(broadcast).map(|(&extent, one)| if one { 1 } else { extent });
        let from = slice_of(&read.collect::<Vec<_>>(), dropped[0], from);
        let to = slice_of(&extents, dropped[1], to);
        check::<1>(&order, from, to);
        check::<600>(&order, from, to);
        check::<8200>(&order, from, to);
    }

    /// The large shifts take several blocks.
    #[test]
    fn shifts_and_flips_small_elements(
        side in prop::sample::select(vec![6_usize, 150]), from in [0..3_usize, 0..3], to in [0..3_usize, 0..3],
        flips in [any::<bool>(); 4], transposed: bool,
    ) {
        let [a, b, c, d] = flips.map(|flip| if flip { -1 } else { 1 });
        let (len, mut x) = (side - 2, counting::<Rank<2>>([side, side]));
        let mut x = if transposed { x.view_mut().transpose() } else { x.view_mut() };
        let (source, target) = (t![from[0]..from[0] + len;a, from[1]..from[1] + len;b], t![to[0]..to[0] + len;c, to[1]..to[1] + len;d]);
        let mut expected = x.to_tensor();
        expected.slice_mut(target).assign(&x.slice(source));
        x.copy_within(source, target);
        prop_assert!(x == expected);
    }
}

#[test]
fn reverses_in_place() {
    for [rows, columns] in [[101, 99], [100, 99], [101, 100]] {
        let mut x = counting::<Rank<2>>([rows, columns]);
        x.copy_within(t![::-1, ::-1], t![..]);
        assert!(x.iter().copied().eq((0..(rows * columns) as i64).rev()));
    }
}

#[test]
fn broadcasts_from_inside_its_target() {
    let mut x = counting(shape![3, 3]);
    x.copy_within(t![::-1, 1], t![..]);
    assert_eq!(x, Tensor::from([7, 4, 1]).broadcast([3, 3]));
}
