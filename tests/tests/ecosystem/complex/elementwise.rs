//! Literals, parts and operators.

use super::{c, whole};
use num_complex::{Complex32, Complex64};
use rankwise::{Float, Number, Scalar, prelude::*};

#[test]
fn literals_and_zeros() {
    let z: Tensor<Complex32, shape![2, 1]> = Tensor::from([[c(1., 2.)], [c(3., 4.)]]);
    assert_eq!(<[[Complex32; 1]; 2]>::from(z), [[c(1., 2.)], [c(3., 4.)]]);
    assert_eq!(
        Tensor1::<Complex64>::zeros([2]).to_vec(),
        [Complex64::ZERO; 2]
    );
}

#[test]
fn the_parts_are_views_with_any_strides() {
    let mut z = whole::<f64, _>(shape![3, 4]);
    let turned = z.slice(t![::-1, 1::2]).transpose();
    let (real, imag): (View<f64, shape![2, 3]>, _) = (turned.real(), turned.imag());
    assert_eq!(real.to_tensor(), turned.map(|z| z.re));
    assert_eq!(imag.to_tensor(), turned.map(|z| z.im));
    assert!(std::ptr::eq(&imag[[0, 0]], &z[[2, 1]].im));
    assert_eq!(z.broadcast([2, 3, 4]).imag()[[1, 2, 3]], z[[2, 3]].im);
    assert!(Tensor2::<Complex32>::zeros([0, 3]).imag_mut().is_empty());

    let expected = z.map(|z| Complex64::new(7.0, z.im + z.re));
    let (real, mut imag) = z.view_mut().into_real_imag();
    imag += &real;
    z.real_mut().fill(7.0);
    assert_eq!(z, expected);
    z.slice_mut(t![1]).imag_mut().fill(9.0);
    assert_eq!(z.slice(t![1]).to_vec(), [Complex64::new(7.0, 9.0); 4]);
}

#[test]
fn a_real_number_scales_from_either_side() {
    let z = Tensor::from([c(1., 2.), c(-4., 0.)]);
    let (mut assigned, mut threaded) = (z.clone(), z.clone());
    assigned *= 4.0;
    let mut view = assigned.view_mut();
    view /= 2.0;
    let mut handle = threaded.par_mut();
    handle *= 2.0;
    let doubles = [
        &z * 2.0,
        2.0 * &z,
        z.view() / 0.5,
        z.clone() * 2.0,
        2.0 * z.clone(),
        z.par() * 2.0,
        assigned,
        threaded,
    ];
    for doubled in doubles {
        assert_eq!(doubled.to_vec(), [c(2., 4.), c(-8., 0.)]);
    }
    assert_eq!((5.0 / &z).to_vec(), [c(1., -2.), c(-1.25, 0.)]);
    assert_eq!((Complex32::I * &z).to_vec(), [c(-2., 1.), c(0., -4.)]);
    assert_eq!((&z * &z - c(1., 0.)).to_vec(), [c(-4., 4.), c(15., 0.)]);
}

#[test]
fn scaling_keeps_the_parts_apart() {
    let z = Tensor::from([c(f32::INFINITY, 3e30)]);
    assert_eq!((&z * 2.0)[[0]], c(f32::INFINITY, 6e30));
    assert_eq!((z / 3e30)[[0]], c(f32::INFINITY, 1.0));
}

#[test]
fn real_code_keeps_its_bounds_and_its_inference() {
    fn is_heavy<T: Scalar>(x: View1<T>, limit: <T as Scalar>::Sum) -> bool {
        x.sum() + x.product() > limit && x.mean() > T::Mean::default()
    }
    fn gram<T: Float>(x: View2<T>) -> T {
        x.matmul(&x.transpose()).sum().sqrt()
    }
    fn dot<T: Number>(x: View1<T>) -> T {
        einsum!(x, x, "i, i ->")[[]]
    }
    assert!(is_heavy(Tensor1::full([2], 3_u8).view(), 14));
    assert_eq!(gram(Tensor2::full([1, 4], 1.0).view()), 2.0);
    assert_eq!(dot(Tensor1::full([2], 3).view()), 18);
    assert_eq!((Tensor::zeros(shape![1]) + 1.5_f32).max(), 1.5);
}
