//! The arithmetic of `f16`, held to the bits that the crate `half` gives for one element.

use half::f16;
use rankwise::prelude::*;

fn every_value() -> Tensor1<f16> {
    Tensor1::from_fn([1 << 16], |[i]| f16::from_bits(i as u16))
}

#[test]
fn one_element_converts_as_half_does() {
    for &x in &every_value() {
        let wide = x.to_f32().to_bits();
        assert_eq!(<f32 as rankwise::Float>::cast(x).to_bits(), wide);
        // These lie on each value, halfway to the next, and just beside both.
        for offset in [-1, 0, 1, 0xfff, 0x1000, 0x1001, 0x2000, 1 << 22, 1 << 23] {
            let near = f32::from_bits(wide.wrapping_add_signed(offset));
            let found = <f16 as rankwise::Float>::cast(near);
            assert_eq!(found.to_bits(), f16::from_f32(near).to_bits(), "{near:e}");
        }
    }
}
