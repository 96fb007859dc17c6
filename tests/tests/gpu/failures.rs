//! Each failure is an error that names its cause.

use crate::{another_gpu, gpu, open};
use rankwise::gpu::{self, ErrorKind, Gpu, GpuTensor, wgpu};
use rankwise::{paddle::SliceParams, prelude::*};
use std::process::Command;

/// Whether this process is the child in which the test `name` goes on. The parent starts it after
/// the shell command `setup`, and checks that it passes.
fn is_child(name: &str, setup: &str) -> bool {
    if std::env::var_os("RANKWISE_CHILD").is_some() {
        return true;
    }
    let output = Command::new("sh")
        .args([
            "-c",
            &format!(r#"{setup} && exec "$0" --exact failures::{name}"#),
        ])
        .arg(std::env::current_exe().unwrap())
        .env("RANKWISE_CHILD", "1")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && said.contains("1 passed"),
        "{output:?}"
    );
    false
}

#[test]
fn no_adapter() {
    // This is a backend that the feature does not build.
    if is_child("no_adapter", "export WGPU_BACKEND=gl") {
        let failure = Gpu::new().unwrap_err();
        assert_eq!(failure.kind(), ErrorKind::NoAdapter);
        assert!(failure.to_string().contains("no GPU adapter"), "{failure}");
    }
}

#[test]
fn no_memory() {
    // A software device takes its memory from the process, so the process gets a limit. A card is
    // allowed a tenth of its memory, which leaves the rest to the other tests.
    let is_software = gpu().device().adapter_info().device_type == wgpu::DeviceType::Cpu;
    if is_child(
        "no_memory",
        if is_software {
            "ulimit -v 6000000"
        } else {
            "true"
        },
    ) {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        options.memory_budget_thresholds.for_resource_creation = Some(10);
        let gpu = open(options, Default::default());
        let x = gpu.upload(&Tensor::from([1_u8, 2])).unwrap();
        assert_eq!(x.flip(0).download().unwrap().to_vec(), [2, 1]);
        let mut held = Vec::new();
        let failure = loop {
            match gpu.zeros::<u8, Rank<1>>([120 << 20]) {
                Ok(tensor) => held.push(tensor),
                Err(failure) => break failure,
            }
        };
        assert_eq!(failure.to_string(), "zeros: the device is out of memory");
        // A tensor that is dropped while the device writes it still makes room for the next one.
        for _ in 0..2 {
            held.pop().unwrap().slice_mut(t![..1 << 20]).fill(1);
            held.push(gpu.zeros([120 << 20]).unwrap());
        }
        let marked = x.pad(pad![60 << 20], PadMode::Edge);
        drop(held);
        assert_eq!(
            marked.download().unwrap_err().kind(),
            ErrorKind::OutOfMemory
        );
        assert_eq!(x.flip(0).download().unwrap().to_vec(), [2, 1]);
    }
}

#[test]
fn tensors_of_two_devices() {
    let mut here = gpu().upload(&Tensor::from([1_u8, 2])).unwrap();
    let there = another_gpu(Default::default());
    let there = there.upload(&Tensor::from([3_u8, 4])).unwrap();
    let mut floats = gpu().zeros::<f32, _>(shape![2]).unwrap();
    for refusal in [
        here.try_assign(&there),
        there.try_pad_into(&mut here, pad![0], PadMode::Edge),
        there.try_crop_padded_into(&mut here, [1], PadMode::Edge),
        there.try_normalize_into(&mut floats, 0, &[1.0], &[0.0], pad![0], PadMode::Edge),
        gpu::try_concat(0, (&here, &there)).map(drop),
    ] {
        assert!(
            refusal
                .unwrap_err()
                .to_string()
                .contains("two different devices")
        );
    }
    assert_eq!(here.download().unwrap().to_vec(), [1, 2]);
}

#[test]
fn a_lost_device() {
    for gpu in [Gpu::new().unwrap(), another_gpu(Default::default())] {
        let cpu = Tensor::from([1_u32, 2]);
        let mut x = gpu.upload(&cpu).unwrap();
        let (earlier, buffer) = (x.to_tensor(), x.buffer().unwrap().clone());
        // After this wait, the next call reuses a buffer for its plan.
        assert_eq!(earlier.download().unwrap(), cpu);
        gpu.device().destroy();
        x.fill(0);
        for failure in [
            earlier.buffer().err(),
            earlier.download().err(),
            earlier.slice(t![..0]).download().err(),
            earlier
                .insert_axis(0)
                .pad(pad![1, 1], PadMode::Wrap)
                .download()
                .err(),
            x.download().err(),
            gpu.upload(&cpu).err(),
            gpu.zeros::<u8, _>(shape![1]).err(),
            gpu.from_buffer::<u32, _>(buffer, shape![2]).err(),
        ] {
            let failure = failure.unwrap();
            assert_eq!(failure.kind(), ErrorKind::DeviceLost, "{failure}");
            assert!(failure.to_string().contains("the device is lost"));
        }
    }
}

#[test]
fn the_limit_is_exact() {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1000,
        ..Default::default()
    };
    let small = another_gpu(limits);
    assert_eq!(small.max_tensor_bytes(), 1000);
    let most = small.upload(&Tensor1::arange(0_u32, 250, 1)).unwrap();
    assert_eq!(most.flip(0).download().unwrap()[[0]], 249);
    let failure = small.upload(&Tensor1::<u8>::zeros([1001])).unwrap_err();
    assert_eq!(failure.kind(), ErrorKind::TooLarge);
    assert_eq!(
        failure.to_string(),
        "upload: a tensor of 1001 bytes is beyond the device's limit of 1000 bytes"
    );
    // Nothing is allocated on the host first.
    let huge = View::scalar(&0_u8).broadcast([1 << 50]);
    assert_eq!(small.upload(&huge).unwrap_err().kind(), ErrorKind::TooLarge);
    let huge = most.broadcast([1 << 40, 250]);
    let joined = gpu::concat(1, [huge, huge]);
    assert_eq!(joined.download().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_failure_marks_all_that_is_made_from_the_tensor() {
    let x = gpu().upload(&Tensor::from([1_u8, 2]).erase()).unwrap();
    let marked = x.pad(pad![1_usize << 40], PadMode::Edge);
    let cause = marked.download().unwrap_err();
    assert!(
        cause
            .to_string()
            .starts_with("pad: a tensor of 2199023255554 bytes is beyond")
    );

    let part = marked.slice(t![..2]).erase();
    let (mut assigned, mut framed) = (x.to_tensor(), x.to_tensor());
    assigned.assign(&part);
    assigned.slice_mut(t![0]).fill(0);
    part.crop_padded_into(&mut framed, [-9], PadMode::Constant(0));
    let made: [GpuTensor<u8, Rank<1>>; 7] = [
        assigned,
        framed,
        part.to_tensor(),
        part.slice(t![..0]).erase().to_tensor(),
        gpu::concat(0, (&x, part)),
        gpu::concat(0, (&x, &marked)),
        gpu::paddle::slice_grad((2,), &SliceParams::default(), &part).unwrap(),
    ];
    for tensor in made {
        assert_eq!(tensor.download().unwrap_err(), cause);
        assert_eq!(tensor.buffer().unwrap_err(), cause);
    }
    let floats = part.normalize::<f32, _>(0, &[1.0], &[0.0], pad![0], PadMode::Edge);
    assert_eq!(floats.download().unwrap_err(), cause);
    assert_eq!(x.download().unwrap().to_vec(), [1, 2]);
}

#[test]
fn an_element_of_another_size() {
    let failure = gpu().upload(&Tensor1::full([2], [0_u8; 3])).unwrap_err();
    assert_eq!(
        failure.to_string(),
        "upload: an element has 3 bytes, and on a GPU it must have 1, 2, 4 or 8"
    );
}
