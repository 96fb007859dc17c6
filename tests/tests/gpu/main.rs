//! Tests of the module `gpu`. They need an adapter, and fail without one. `.ci/gpu` runs them on
//! Mesa's software device.

#![allow(clippy::type_complexity, reason = "the tests spell out shapes")]

// The module `translation` includes a file of the library, which is `no_std`.
extern crate alloc;

#[allow(dead_code, reason = "the conformance test uses the rest")]
#[path = "../conformance/case.rs"]
mod case;
#[allow(dead_code, reason = "the soundness test uses the rest")]
#[path = "../soundness/dice.rs"]
mod dice;

mod chains;
mod compile_errors;
mod corpus;
mod failures;
mod normalize;
mod reuse;
mod routes;
mod sharing;
mod translation;
mod types;
mod views;

use rankwise::gpu::{Gpu, wgpu};
use rankwise::{IntoExtents, Number, prelude::*};
use std::sync::LazyLock;

/// The device that most tests share, so that each shader is compiled once.
fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("these tests need an adapter"));
    &GPU
}

/// A device as another part of a program would open it.
fn another_gpu(required_limits: wgpu::Limits) -> Gpu {
    open(
        wgpu::InstanceDescriptor::new_without_display_handle_from_env(),
        required_limits,
    )
}

fn open(options: wgpu::InstanceDescriptor, required_limits: wgpu::Limits) -> Gpu {
    let instance = wgpu::Instance::new(options);
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let wanted = wgpu::DeviceDescriptor {
        required_limits,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
    Gpu::from_device(device, queue)
}

/// An unsigned integer, which stands for all elements of its size.
trait Bits: Number + bytemuck::Pod {
    /// A value whose every byte depends on `number`. Only 0 is sure to give 0.
    fn scrambled(number: i64) -> Self {
        let product = number.cast_unsigned().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self::cast_from_u64(product >> (64 - 8 * size_of::<Self>()))
    }
}
impl Bits for u8 {}
impl Bits for u16 {}
impl Bits for u32 {}
impl Bits for u64 {}

/// Calls a generic function with elements of each size.
macro_rules! each_size {
    ($function:ident($($argument:expr),*)) => {{
        $function::<u8>($($argument),*);
        $function::<u16>($($argument),*);
        $function::<u32>($($argument),*);
        $function::<u64>($($argument),*);
    }};
}
use each_size;

/// A tensor in which neighbours differ.
fn noise<T: Bits, S: Shape>(extents: impl IntoExtents<S>) -> Tensor<T, S> {
    let mut tensor = Tensor::zeros(extents);
    for (number, element) in (1..).zip(tensor.as_mut_slice()) {
        *element = T::scrambled(number);
    }
    tensor
}

/// Compares two tensors, and names the first difference only.
#[track_caller]
fn assert_same<T: Bits, S: Shape>(found: &Tensor<T, S>, expected: &Tensor<T, S>, what: &str) {
    assert_eq!(found.extents(), expected.extents(), "{what}");
    let [found, expected] = [found, expected].map(Tensor::as_slice);
    if bytemuck::cast_slice::<T, u8>(found) != bytemuck::cast_slice::<T, u8>(expected) {
        let at = (0..).find(|&at| found[at] != expected[at]).unwrap();
        let (found, expected, size) = (found[at], expected[at], size_of::<T>());
        panic!("{what}: element {at} of {size} bytes is {found}, and should be {expected}");
    }
}
