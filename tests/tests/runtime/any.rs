use crate::refusal;
use rankwise::prelude::*;
use rankwise::{AnyTensor, Extract, Nested, with_rank};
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
