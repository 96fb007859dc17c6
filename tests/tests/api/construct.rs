//! Making tensors and views, and taking them apart again.

use rankwise::Error;
use rankwise::prelude::*;
use rankwise_tests::counting;

#[test]
fn extents_come_in_any_form() {
    type Rows = Tensor<u8, shape![_, 3]>;
    let data = || vec![1, 2, 3, 4, 5, 6];
    let first = Rows::from_vec(data(), [2, 3]).unwrap();
    let from_a_model: Vec<i64> = vec![2, 3];
    for other in [
        Rows::from_vec(data(), (2, Const::<3>)),
        Rows::from_vec(data(), first.extents()),
        Rows::from_vec(data(), first.view().into_dyn().extents()),
        Rows::from_vec(data(), &from_a_model),
        Rows::from_vec(data(), from_a_model.as_slice()),
        Rows::from_vec(data(), &[2_u8, 3]),
    ] {
        assert_eq!(other.unwrap(), first);
    }
    assert_eq!(first.shape(), (2, Const::<3>));
    assert_eq!(&*first.extents(), &[2, 3][..]);
}

#[test]
fn extents_that_disagree_are_refused() {
    let build = |extents: &[i64]| {
        Tensor::<u8, shape![_, 3]>::from_vec(vec![0; 6], extents)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        build(&[3, 2]),
        "from_vec: expected extent 3 on axis 1, found 2"
    );
    assert_eq!(build(&[6]), "from_vec: expected rank 2, found rank 1");
    assert_eq!(build(&[3, 3]), "from_vec: expected 9 elements, found 6");
    assert_eq!(
        build(&[-1, 3]),
        "from_vec: the extent on axis 0 is -1, and must be at least 0"
    );
    assert!(matches!(
        Tensor::<u8, DynRank>::try_zeros(&[1; 17]),
        Err(Error::RankTooHigh {
            rank: 17,
            limit: 16,
            ..
        })
    ));
}

#[test]
fn the_buffer_is_never_copied() {
    let data = vec![1, 2, 3, 4];
    let address = data.as_ptr();
    let x = Tensor2::from_vec(data, [2, 2]).unwrap();
    assert_eq!(x.as_slice().as_ptr(), address);
    let x = x
        .into_dyn()
        .try_into_shape::<shape![2, 2]>()
        .unwrap()
        .erase()
        .into_reshaped([4]);
    assert_eq!(
        x.slice(t![1..]).as_slice().unwrap().as_ptr(),
        address.wrapping_add(1)
    );
    let data = x.into_vec();
    assert_eq!(data.as_ptr(), address);
}

#[test]
fn a_shape_type_can_know_more_or_less() {
    let mut x = counting(shape![2, 3]);
    let mut rows: ViewMut<i64, shape![_, 3]> = x.view_mut().into_shape();
    rows.fill(1);
    let columns: View<i64, shape![2, _]> = rows.into_view().into_shape();
    assert_eq!((columns.shape(), columns.sum()), ((Const::<2>, 3), 6));
}

#[test]
fn nested_arrays_go_in_and_out() {
    let nested = [[[1, 2, 3], [4, 5, 6]]];
    let x: Tensor<i32, shape![1, 2, 3]> = nested.into();
    assert_eq!(x[[0, 1, 0]], 4);
    assert_eq!(<[[[i32; 3]; 2]; 1]>::from(x.clone()), nested);
    assert_eq!(
        <[[[i32; 1]; 2]; 3]>::from(x.transpose().to_tensor()),
        [[[1], [4]], [[2], [5]], [[3], [6]]]
    );
    assert_eq!(Tensor::from([[[[[[[[7_u8]]]]]]]]).rank(), 8);
}

#[test]
fn rank_zero_holds_one_element() {
    let mut x = Tensor0::from_vec(vec![5], []).unwrap();
    x[[]] += 1;
    assert_eq!(
        (x.len(), x.to_vec(), x.to_string()),
        (1, vec![6], "6".into())
    );
    assert_eq!(x.slice(t![None, ..., None]).extents(), [1, 1]);
    assert_eq!(x.pad(pad![], PadMode::Reflect), x);
    assert_eq!(x.permute(axes![]).slice(t![]), x);
}

#[test]
fn ranges_match_numpy() {
    assert_eq!(Tensor::arange(0_u8, 255, 100).into_vec(), [0, 100, 200]);
    assert_eq!(
        Tensor::arange(i64::MAX, i64::MIN, i64::MIN).into_vec(),
        [i64::MAX, -1]
    );
    assert_eq!(
        Tensor::arange(u64::MAX - 2, u64::MAX, 1).into_vec(),
        [u64::MAX - 2, u64::MAX - 1]
    );
    assert!(
        Tensor::arange(3, 3, 1).is_empty()
            && Tensor::arange(5, 0, 2).is_empty()
            && Tensor::arange(0.0, 1.0, -1.0).is_empty()
    );
    assert_eq!(Tensor::arange(1.0, -0.25, -0.5).into_vec(), [1.0, 0.5, 0.0]);
    assert_eq!(Tensor::arange(1.0, 1.3, 0.1).len(), 3);
    assert!(
        Tensor::try_arange(0, 1, 0).is_err() && Tensor::try_arange(0.0, f32::NAN, 1.0).is_err()
    );
    assert!(Tensor::try_arange(0.0, 1e300, 1e-300).is_err());

    assert_eq!(
        Tensor::linspace(-1.0, 1.0, 5).into_vec(),
        [-1.0, -0.5, 0.0, 0.5, 1.0]
    );
    assert_eq!(Tensor::linspace(2.0, 3.0, 1).into_vec(), [2.0]);
    assert!(Tensor::linspace(2.0, 3.0, 0).is_empty());
    assert_eq!(Tensor::linspace(0.0_f32, 0.7, 50)[[49]], 0.7);
}

#[test]
fn a_foreign_buffer_is_checked_at_both_ends() {
    let buffer = [0, 1, 2, 3, 4, 5];
    let view = |strides, first| View2::from_strided(&buffer, [2, 2], strides, first);
    assert_eq!(view([-3, 2], 3).unwrap().to_vec(), [3, 5, 0, 2]);
    assert_eq!(view([0, 1], 4).unwrap().to_vec(), [4, 5, 4, 5]);
    assert!(matches!(
        view([-3, 2], 2),
        Err(Error::OutsideBuffer {
            offset: -1,
            len: 6,
            ..
        })
    ));
    assert!(matches!(
        view([3, 2], 1),
        Err(Error::OutsideBuffer {
            offset: 6,
            len: 6,
            ..
        })
    ));
}

#[test]
fn equality_looks_at_extents_and_elements_alone() {
    let x = counting(shape![2, 2]);
    assert_eq!(
        x.transpose().transpose().to_tensor().into_dyn(),
        x.view().erase()
    );
    assert_ne!(x.transpose(), x);
    assert_ne!(x.reshape([4]), x);
    assert_ne!(Tensor2::<u8>::zeros([0, 2]), Tensor2::zeros([0, 3]));
    let nan = Tensor::from([f32::NAN]);
    assert_ne!(nan, nan.view());
}

#[cfg(target_os = "linux")]
#[test]
fn zeros_leave_their_pages_untouched() {
    let resident_kilobytes = || -> usize {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS:"));
        line.unwrap()
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse()
            .unwrap()
    };
    let before = resident_kilobytes();
    let x = Tensor1::<u8>::zeros([1 << 30]);
    assert!(resident_kilobytes() < before + (1 << 18));
    assert_eq!((x[[0]], x[[(1 << 30) - 1]]), (0, 0));
}
