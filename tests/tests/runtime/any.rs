use crate::refusal;
use rankwise::prelude::*;
use rankwise::{AnyTensor, Item, Nested, with_rank};
use rankwise_tests::counting;

#[test]
fn a_downcast_checks_type_and_shape_and_copies_nothing() {
    let tensor = Tensor::from([[1_u16, 2]]);
    let address = tensor.as_ptr();
    let any = AnyTensor::from(tensor);
    assert_eq!(
        refusal(any.downcast_ref::<i16, DynRank>()),
        "downcast: expected elements of type i16, found u16"
    );
    assert!(any.downcast_ref::<u16, shape![2, 1]>().is_err());
    assert_eq!(any.to_string(), Tensor::from([[1, 2]]).to_string());
    assert!(any.try_sliced(t![1]).is_err());
    assert_eq!(any.downcast::<u16, Rank<2>>().unwrap().as_ptr(), address);
}

#[test]
fn each_rank_up_to_eight_is_dispatched() {
    fn static_rank<S: Shape>(_: &TensorRef<i64, S>) -> Option<usize> {
        S::RANK
    }
    for rank in 0..=8 {
        let mut x = counting::<DynRank>(&vec![2; rank]);
        with_rank!(x.view_mut(), mut x, const R => x[[1; R]] = -1).unwrap();
        assert_eq!(x.as_slice().last(), Some(&-1));
        assert_eq!(with_rank!(x, x => static_rank(&x)), Ok(Some(rank)));
    }
    assert_eq!(
        refusal(with_rank!(counting::<DynRank>([1; 9]), x => x.len())),
        "with_rank: rank 9 is above the limit of 8"
    );
}

#[test]
fn scalar_reads_check_the_whole_range() {
    assert_eq!(Tensor::from([u64::MAX]).to_scalar::<u64>(), Ok(u64::MAX));
    assert_eq!(
        refusal(Tensor::from([-1]).to_scalar::<u64>()),
        "to_scalar: -1 does not fit u64"
    );
    assert!(Tensor::from([u64::MAX]).to_scalar::<i64>().is_err());
    assert!(Tensor::from([2.0_f64.powi(64)]).to_scalar::<u64>().is_err());
    assert_eq!(Tensor::from([-0.5]).to_scalar::<usize>(), Ok(0));
    assert_eq!(Tensor::from([f32::NAN]).to_scalar::<bool>(), Ok(true));
    assert_eq!(
        refusal(Tensor::from([1, 2]).to_scalar::<i32>()),
        "to_scalar: expected 1 element, found 2"
    );
    assert!(Tensor1::<u8>::zeros([0]).to_scalar::<u8>().is_err());
}

#[test]
fn nesting_follows_the_axes() {
    assert_eq!(counting::<Rank<0>>([]).to_nested(), 0);
    assert_eq!(
        counting::<Rank<3>>([2, 1, 2]).flip(0).to_nested(),
        [[[2, 3]], [[0, 1]]]
    );
    assert_eq!(
        counting::<DynRank>([2, 0, 3]).to_nested(),
        Nested::List(vec![Nested::List(vec![]); 2])
    );
    assert!(
        counting::<Rank<3>>([1 << 28, 1 << 28, 0])
            .try_to_nested()
            .is_err()
    );
}

fn any<T: rankwise::AnyElement, S: Shape>(tensor: Tensor<T, S>) -> AnyTensor {
    tensor.into()
}

#[test]
fn indices_of_any_type_gather_and_floats_round_to_even() {
    let x = any(Tensor::from([[10_u8, 11, 12], [20, 21, 22]]));
    let expected = any(Tensor::from([[10_u8, 12, 12], [20, 22, 22]]));
    for indices in [
        any(Tensor::from([0_u8, 2, 2])),
        any(Tensor::from([0_i64, -1, 2])),
        any(Tensor::from([0.5_f32, 1.5, 2.5])),
        any(Tensor::from([-0.5_f64, -0.6, 1.6])),
    ] {
        assert_eq!(x.gather(-1, &indices).as_ref(), Ok(&expected));
        let columns = indices.convert::<i64>().unwrap();
        let index = [Item::Ellipsis.into(), (&columns).into()];
        assert_eq!(x.index(&index).as_ref(), Ok(&expected));
    }
    assert_eq!(
        refusal(x.gather(0, &any(Tensor::from([0.0, f32::NAN])))),
        "gather: element 1 is NaN, which does not fit i64"
    );
    // Wrapping it would give -1, which is a valid index.
    assert!(x.gather(0, &any(Tensor::from([u64::MAX]))).is_err());
    assert!(x.gather(0, &any(Tensor::from([1.5_f32]))).is_err());
    assert!(x.gather(0, &any(Tensor::from([true]))).is_err());
}

#[test]
fn a_mask_selects_and_assigns_whatever_the_element_type() {
    let mut x = any(Tensor::from([[1_u8, 2], [3, 4]]));
    let mask = Tensor::from([[true, false], [false, true]]);
    assert_eq!(
        x.select(&any(mask.clone())),
        Ok(any(Tensor::from([1_u8, 4])))
    );
    assert_eq!(
        refusal(x.select(&x)),
        "select: expected elements of type bool, found u8"
    );

    x.assign(&[(&mask).into()], &any(Tensor::from([6.5_f64, 7.5])))
        .unwrap();
    x.assign(
        &[Item::index(1).into(), Item::from(..1).into()],
        &any(Tensor::full((), 9_u8)),
    )
    .unwrap();
    let expected = any(Tensor::from([[6_u8, 2], [9, 8]]));
    assert_eq!(x, expected);
    assert_eq!(
        refusal(x.assign(&[(&mask).into()], &any(Tensor::from([0, 256])))),
        "assign: element 1 is 256, which does not fit u8"
    );
    assert!(
        x.assign(&[(&mask).into()], &any(Tensor::from([0_u8; 3])))
            .is_err()
    );
    assert_eq!(x, expected);
}
