//! The largest and smallest numbers as bounds, steps, widths and extents, and unusual elements.

use rankwise::prelude::*;
use rankwise::{Error, Permutation, Span, try_concat};
use rankwise_tests::{counting, on_each_path};

const MOST: usize = isize::MAX.unsigned_abs();

#[test]
fn bounds_and_steps_match_pythons_rule() {
    let extremes = [
        i128::MIN,
        isize::MIN as i128,
        -(MOST as i128),
        -6,
        -5,
        -1,
        0,
        1,
        4,
        5,
        MOST as i128,
        usize::MAX as i128,
        i128::MAX,
    ];
    let x = counting::<Rank<2>>([5, 2]);
    for (start, end, step) in extremes.iter().flat_map(|&a| {
        extremes
            .iter()
            .flat_map(move |&b| extremes.map(|c| (a, b, c)))
    }) {
        let view = x.try_slice(t![start:end:step, 1]);
        if step == 0 {
            assert!(view.is_err());
            continue;
        }
        let (low, high) = if step > 0 { (0, 5) } else { (-1, 4) };
        let [first, stop] =
            [start, end].map(|bound| if bound < 0 { bound + 5 } else { bound }.clamp(low, high));
        let positions = std::iter::successors(Some(first), |i| i.checked_add(step))
            .take_while(|&i| if step > 0 { i < stop } else { i > stop });
        assert_eq!(
            view.unwrap().to_vec(),
            positions.map(|i| 2 * i as i64 + 1).collect::<Vec<_>>(),
            "{start}:{end}:{step}"
        );

        let inside = |bound: i128| (-5..=5).contains(&bound);
        assert!(inside(start) && inside(end) || x.try_slice(t![start..end;step]).is_err());
        assert!(inside(start) && inside(end) || x.try_slice(t![start..+end]).is_err());
    }
}

#[test]
fn a_huge_step_leaves_a_stride_that_nothing_uses() {
    let x = counting(shape![3, 3]);
    let one = x
        .slice(t![::isize::MIN, ..;isize::MAX])
        .slice(t![::isize::MAX, ::-1]);
    assert_eq!(
        (one.to_vec(), one.sum(), one.as_slice()),
        (vec![6], 6, Some(&[6][..]))
    );
    assert_eq!(
        one.pad(pad![1, 9], PadMode::Symmetric),
        Tensor::full(shape![3, 19], 6)
    );
    assert_eq!(
        one.broadcast([70, 1, 1]).reshape([7, 10]) + one,
        Tensor::full(shape![7, 10], 12)
    );

    let wild = View3::from_strided(
        &[0_u8; 0],
        [4, 0, 4],
        [isize::MAX, isize::MIN, isize::MIN],
        0,
    )
    .unwrap();
    assert!(
        wild.slice(t![3, .., ::-3]).to_tensor().is_empty()
            && wild.axis_iter(2).all(|lane| lane.iter().count() == 0)
    );
    assert_eq!(wild.pad(pad![0, (1, 0), 0], PadMode::Constant(1)).sum(), 16);
    assert!(View2::from_strided(&[0_u8; 4], [2, 2], [isize::MIN, isize::MIN], 0).is_err());
    assert!(View1::from_strided(&[0_u8; 4], [0], [1], usize::MAX).is_err());
}

#[test]
fn sizes_that_overflow_are_errors() {
    let x = counting::<Rank<2>>([2, 2]);
    for huge in [MOST / 2, MOST, usize::MAX] {
        assert!(matches!(
            x.try_pad(pad![huge, 0], PadMode::Edge),
            Err(Error::TooLarge { .. })
        ));
        assert!(
            x.try_pad_with(|_, _| (huge, huge), PadMode::Constant(0))
                .is_err()
        );
        assert!(
            x.try_trim(pad![huge, 0]).is_err() && x.try_crop([huge, 0], size![huge, 1]).is_err()
        );
        assert!(x.try_broadcast([huge, 2, 2]).is_err() && x.try_reshape([huge, huge]).is_err());
        assert!(
            x.try_split_axis(0, [huge, huge, 2]).is_err() && x.try_windows(0, huge, 1).is_err()
        );
        assert!(Tensor1::<u32>::try_zeros([huge]).is_err() && x.get([huge, 0]).is_none());
        assert!(
            x.try_permute(Permutation::new(&[huge, 0])).is_err()
                && x.try_insert_axis(huge).is_err()
        );
        assert_eq!(x.tiles([huge, huge]).count(), 1);
    }
    assert!(x.try_pad(pad![isize::MIN, 0], PadMode::Edge).is_err());

    let endless = View::scalar(&1_u8).broadcast([MOST]);
    assert!(endless.try_windows(0, 3, 1).is_err() && try_concat(0, (endless, endless)).is_err());
    assert_eq!(
        (
            endless.iter().nth(MOST - 1),
            endless.slice_axis(0, Span::range(.., MOST / 2)).len()
        ),
        (Some(&1), 3)
    );
}

#[test]
fn a_window_may_lie_anywhere() {
    let x = counting(shape![3]);
    // `isize::MIN` is 1 modulo 3, 0 modulo 4 and 4 modulo 6.
    for (mode, expected) in [
        (PadMode::Wrap, [1, 2]),
        (PadMode::Reflect, [0, 1]),
        (PadMode::Symmetric, [1, 0]),
        (PadMode::Edge, [0, 0]),
        (PadMode::Constant(9), [9, 9]),
    ] {
        assert_eq!(
            x.crop_padded([isize::MIN], size![2], mode).to_vec(),
            expected,
            "{mode:?}"
        );
    }
    assert_eq!(
        x.crop_padded([isize::MAX - 2], size![2], PadMode::Wrap)
            .to_vec(),
        [2, 0]
    );
    assert!(
        x.try_crop_padded([isize::MAX], size![2], PadMode::Wrap)
            .is_err()
    );
}

#[test]
fn a_pad_too_large_to_allocate_is_an_error() {
    let error = Tensor::from([1_u8])
        .try_pad(pad![1_usize << 60], PadMode::Edge)
        .unwrap_err();
    assert!(
        matches!(error, Error::OutOfMemory { size: 1, .. }),
        "{error}"
    );
    assert!(
        View::scalar(&1_u8)
            .broadcast([1 << 61])
            .try_to_tensor()
            .is_err()
    );
}

#[test]
fn zero_sized_elements_cost_nothing() {
    let mut x = Tensor2::from_vec(vec![(); 1 << 62], [1 << 31, 1 << 31]).unwrap();
    let copy = x
        .slice(t![::-1, 1..])
        .transpose()
        .pad(pad![(1, 0), 0], PadMode::Reflect);
    x.assign(&copy);
    x.copy_within(t![1..], t![..-1]);
    assert_eq!(
        (x[[7, 9]], x.iter().len(), copy.into_vec().len()),
        ((), 1 << 62, 1 << 62)
    );
    assert!(View1::from_slice(&[(); usize::MAX], [usize::MAX]).is_err());
    assert_eq!(
        Tensor::full(shape![40, 3], ())
            .transpose()
            .map(|()| 1_u8)
            .sum(),
        120
    );
}

#[test]
fn elements_that_are_not_copy_are_viewed_and_moved() {
    let mut x = Tensor::from_fn(shape![2, 2], |[i, j]| format!("{i}{j}"));
    x.slice_mut(t![.., -1])
        .iter_mut()
        .for_each(|text| text.push('!'));
    assert!(x.transpose().iter().eq(["00", "10", "01!", "11!"]));
    assert_eq!(x.clone().into_iter().collect::<String>(), "0001!1011!");
}

#[test]
fn elements_larger_or_more_aligned_than_any_buffer() {
    #[derive(Clone, Copy)]
    #[repr(C, align(256))]
    struct Aligned([u8; 256]);
    // SAFETY: its one field fills it, so it has no padding.
    unsafe impl bytemuck::NoUninit for Aligned {}

    on_each_path(|| {
        let mut x = Tensor::from_fn(shape![3, 2], |[i, j]| Aligned([(2 * i + j) as u8; 256]));
        x.copy_within(t![..-1], t![1..]);
        zip((View::scalar(&1),)).update(&mut x.view_mut().transpose(), |x, (one,)| {
            assert!(std::ptr::from_ref(x).is_aligned());
            x.0[255] += one;
        });
        assert_eq!(x.transpose().map(|x| x.0[255]).to_vec(), [1, 1, 3, 2, 2, 4]);

        let mut x = Tensor::from_fn(shape![3], |[i]| [i as u8; 30_000]);
        x.copy_within(t![1..], t![..-1]);
        assert_eq!(x.flip(0).map(|x| x[29_999]).to_vec(), [2, 2, 1]);
    });
}
