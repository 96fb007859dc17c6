//! The arithmetic of `f16` and `bf16`, held to the bits that the crate `half` gives for one element.

use bytemuck::bytes_of;
use half::{bf16, f16};
use rankwise::{Float, prelude::*};

fn every_value() -> Tensor1<f16> {
    Tensor1::from_fn([1 << 16], |[i]| f16::from_bits(i as u16))
}

#[test]
fn one_element_converts_as_half_does() {
    for &x in &every_value() {
        let wide = x.to_f32().to_bits();
        assert_eq!(f32::cast(x).to_bits(), wide);
        // These lie on each value, halfway to the next, and just beside both.
        for offset in [-1, 0, 1, 0xfff, 0x1000, 0x1001, 0x2000, 1 << 22, 1 << 23] {
            let near = f32::from_bits(wide.wrapping_add_signed(offset));
            let found = f16::cast(near);
            assert_eq!(found.to_bits(), f16::from_f32(near).to_bits(), "{near:e}");
        }
    }
}

#[test]
fn operators_give_the_bits_that_half_gives() {
    fn check<T: Float>(x: Tensor1<T>) {
        let y = Tensor1::from_fn([x.len()], |[i]| x[[i * 12_345 % x.len()]]);
        let operators = [T::add, T::sub, T::mul, T::div];
        for (found, operator) in [&x + &y, &x - &y, &x * &y, &x / &y].iter().zip(operators) {
            for ((&x, &y), &found) in x.as_slice().iter().zip(y.as_slice()).zip(found.as_slice()) {
                let expected = operator(x, y);
                let is_same = bytes_of(&found) == bytes_of(&expected);
                assert!(is_same || found.is_nan() && expected.is_nan(), "{x} {y}");
            }
        }
    }
    check(every_value());
    check(every_value().map(|x| bf16::from_bits(x.to_bits())));
}

#[test]
fn a_standard_deviation_fits_where_its_variance_does_not() {
    let x = Tensor::from([-1000.0, 1000.0]).cast::<f16>();
    assert_eq!(x.std(0), f16::from_f32(1000.0));
}
