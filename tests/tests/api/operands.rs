//! Each kind of tensor is accepted wherever another kind is.

use rankwise::Viewable;
use rankwise::prelude::*;

#[test]
fn a_scalar_comes_before_any_kind_of_tensor() {
    let (x, mut y) = (Tensor::from([1.0_f32, 4.0]), Tensor::from([1.0_f32, 4.0]));
    let (elements, view, view_mut): (&TensorRef<f32, _>, _, _) = (&x, &x.view(), &y.view_mut());
    for result in [8.0 / elements, 8.0 / view, 8.0 / view_mut, 8.0 / *view] {
        assert_eq!(result.to_vec(), [8.0, 2.0]);
    }
}

#[test]
fn a_scalar_comes_before_any_operator() {
    let x = Tensor::from([2_u8, 3]);
    assert_eq!((7 % &x).to_vec(), [1, 1]);
    assert_eq!((6 & &x).to_vec(), [2, 2]);
    assert_eq!((4 | &x).to_vec(), [6, 7]);
    assert_eq!((1 ^ &x).to_vec(), [3, 2]);
    assert_eq!((1 << &x).to_vec(), [4, 8]);
    assert_eq!((64 >> x).to_vec(), [16, 8]);
    assert_eq!((true ^ Tensor::from([true, false])).to_vec(), [false, true]);
}

#[test]
fn shifts_take_a_scalar_or_a_tensor() {
    let mut x = Tensor::from([[1, 2], [-4, 8]]);
    assert_eq!((&x << 1).to_vec(), [2, 4, -8, 16]);
    assert_eq!((x.view() >> Tensor::from([1, 2])).to_vec(), [0, 0, -2, 2]);
    x <<= 2;
    x >>= Tensor::from([[1], [2]]);
    assert_eq!(x.to_vec(), [2, 4, -4, 8]);
}

#[test]
fn a_shared_reference_to_any_kind_is_viewable() {
    fn flipped<V: Viewable>(x: V) -> V::View<V::Shape> {
        x.flip(0)
    }
    let x = Tensor::from([1, 2]);
    let borrowed: &View<i32, shape![2]> = &x.view();
    for view in [flipped(&x), flipped(&*x), flipped(borrowed)] {
        assert_eq!(view.to_vec(), [2, 1]);
    }
}

#[test]
fn a_reference_gives_a_shared_view_that_lives_as_long_as_it_can() {
    fn outlives_the_reference<'a>(x: &View2<'a, u8>) -> View2<'a, u8> {
        x.transpose()
    }
    fn is_shared(x: &mut Tensor2<u8>) -> [View2<'_, u8>; 2] {
        [x.transpose(), x.transpose()]
    }
    let mut x = Tensor2::zeros([1, 2]);
    assert_eq!(outlives_the_reference(&x.view()).extents(), [2, 1]);
    assert_eq!(is_shared(&mut x)[1].extents(), [2, 1]);
}

#[test]
fn a_mutable_reference_reaches_the_methods_that_read() {
    let x: &mut TensorRef<i32, _> = &mut Tensor::from([1, 2]);
    x.map_in_place(|x| x + 1);
    assert_eq!(x.map(|x| x * 2).to_vec(), [4, 6]);
    assert_eq!(x.to_vec(), [2, 3]);
}

#[test]
fn assign_takes_what_an_operator_takes() {
    let (mut x, y) = (Tensor::zeros(shape![2, 2]), Tensor::from([1, 2]));
    x.assign(&y * 2);
    assert_eq!(x.to_vec(), [2, 4, 2, 4]);
    x.assign(y.slice(t![::-1]));
    assert_eq!(x.to_vec(), [2, 1, 2, 1]);
    x.assign(7);
    assert_eq!(x.to_vec(), [7; 4]);
}

#[test]
fn an_owned_right_side_is_reused_if_it_has_the_extents_of_the_result() {
    let x = Tensor::from([[10, 20], [30, 40]]);
    let right = Tensor::from([[1, 2], [3, 4]]).into_dyn();
    let address = right.as_ptr();
    let result: Tensor<i32, shape![2, 2]> = x.transpose() - right;
    assert_eq!(
        (result.as_ptr(), result.to_vec()),
        (address, vec![9, 28, 17, 36])
    );
    let result = x.par() - result;
    assert_eq!(
        (result.as_ptr(), result.to_vec()),
        (address, vec![1, -8, 13, 4])
    );

    assert_eq!((&x / Tensor::from([[10], [5]])).to_vec(), [1, 2, 6, 8]);
    assert_eq!(
        (&x - Tensor::from([[[1, 2], [3, 4]]]).into_dyn()).extents(),
        [2, 2]
    );
}

#[test]
#[should_panic(expected = "sub: ")]
fn an_owned_right_side_with_as_many_elements_must_still_broadcast() {
    let _ = &Tensor2::<u8>::zeros([2, 3]) - Tensor2::zeros([3, 2]);
}
