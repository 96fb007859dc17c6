use half::{bf16, f16};
use rankwise::{AnyTensor, ElementType, prelude::*};
use rankwise_tests::on_each_path;

/// The value of these bits in a binary format with `fraction` bits after the point.
fn decode(bits: u16, fraction: i32) -> f64 {
    let (top, bias) = ((1 << (15 - fraction)) - 1, (1 << (14 - fraction)) - 1);
    let exponent = i32::from(bits & 0x7fff) >> fraction;
    let rest = f64::from(bits & ((1 << fraction) - 1)) / f64::from(1 << fraction);
    let size = match exponent {
        0 => rest * 2_f64.powi(1 - bias),
        _ if exponent < top => (1.0 + rest) * 2_f64.powi(exponent - bias),
        _ if rest == 0.0 => f64::INFINITY,
        _ => f64::NAN,
    };
    if bits >> 15 == 1 { -size } else { size }
}

macro_rules! casts {
    ($module:ident, $type:ty, $fraction:literal) => {
        mod $module {
            use super::*;

            #[test]
            fn every_value_widens_exactly_and_comes_back() {
                let all = Tensor1::from_fn([1 << 16], |[i]| <$type>::from_bits(i as u16));
                on_each_path(|| {
                    for view in [all.view(), all.slice(t![3..;-7])] {
                        let wide = view.cast::<f32>();
                        let back = wide.cast::<$type>();
                        assert_eq!(back.extents(), view.extents());
                        for ((x, &wide), back) in view.iter().zip(&wide).zip(&back) {
                            let expected = decode(x.to_bits(), $fraction);
                            if expected.is_nan() {
                                assert!(wide.is_nan() && back.is_nan());
                            } else {
                                assert_eq!((wide.into(), back.to_bits()), (expected, x.to_bits()));
                            }
                        }
                    }
                });
            }

            #[test]
            fn a_long_integer_is_rounded_once() {
                for top in $fraction + 2..63 {
                    // Halfway between a power of two and the next float, which is odd.
                    let (power, gap) = (1_i64 << top, 1_i64 << (top - $fraction));
                    let tie = power + gap / 2;
                    let exact = |value: i64| <$type>::from_f32(value as f32);
                    let expected = [exact(power), exact(power), exact(power + gap)];
                    let near = Tensor::from([tie - 1, tie, tie + 1]);
                    assert_eq!(near.cast::<$type>().as_slice(), expected);
                    assert_eq!(near.cast::<u64>().cast::<$type>().as_slice(), expected);
                    assert_eq!((-near).cast::<$type>().as_slice(), expected.map(|x| -x));
                }
            }

            #[test]
            fn a_scalar_may_come_first() {
                let [one, two, four] = [1.0, 2.0, 4.0].map(<$type>::from_f32);
                assert_eq!((four / &Tensor::from([one, two])).to_vec(), [four, two]);
            }

            #[test]
            fn narrowing_gives_the_nearest_and_ties_go_to_even() {
                for low in (0..<$type>::MAX.to_bits()).step_by(37) {
                    let tie = (decode(low, $fraction) + decode(low + 1, $fraction)) / 2.0;
                    let expected = [low, low + low % 2, low + 1].map(<$type>::from_bits);
                    let doubles = Tensor::from([tie.next_down(), tie, tie.next_up()]);
                    assert_eq!(doubles.cast::<$type>().as_slice(), expected);
                    let tie = tie as f32;
                    let singles = Tensor::from([tie.next_down(), tie, tie.next_up()]);
                    assert_eq!(singles.cast::<$type>().as_slice(), expected);
                }
                let edges = Tensor::from([1e300, f64::NEG_INFINITY, f64::NAN]).cast::<$type>();
                assert_eq!(edges.as_slice()[..2], [<$type>::INFINITY, <$type>::NEG_INFINITY]);
                assert!(edges[[2]].is_nan());
            }
        }
    };
}
casts!(ieee, f16, 10);
casts!(brain, bf16, 7);

#[test]
fn they_are_numbers_like_the_others() {
    // A running sum in `f16` would stop at 2048.
    let ones = Tensor1::full([4096], f16::ONE);
    assert_eq!((ones.sum(), ones.mean()), (f16::from_f32(4096.0), f16::ONE));

    let x = Tensor::from([-3_i8, 0, 100]).cast::<bf16>();
    assert_eq!((&x + &x).cast::<f16>().cast::<i32>().to_vec(), [-6, 0, 200]);
    assert_eq!(AnyTensor::from(x).element_type(), ElementType::Bf16);
}
