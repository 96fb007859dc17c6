//! Devices and buffers that the program already has.

use crate::{another_gpu, gpu};
use rankwise::gpu::wgpu::{self, BufferUsages, util::DeviceExt};
use rankwise::gpu::{ErrorKind, Gpu};
use rankwise::prelude::*;

fn buffer(device: &wgpu::Device, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let label = None;
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label,
        contents,
        usage,
    })
}

#[test]
fn a_buffer_comes_in_and_a_result_goes_out_on_the_programs_device() {
    let gpu = another_gpu(wgpu::Limits::downlevel_defaults());
    let (device, queue) = (gpu.device().clone(), gpu.queue().clone());
    let pitched = buffer(&device, &[1, 2, 3, 0, 4, 5, 6, 0], BufferUsages::STORAGE);
    let rows = gpu.from_buffer::<u8, _>(pitched, shape![2, 4]).unwrap();
    assert_eq!(rows.download().unwrap().to_vec(), [1, 2, 3, 0, 4, 5, 6, 0]);
    let result = rows
        .slice(t![.., ..3])
        .transpose()
        .to_tensor()
        .buffer()
        .unwrap()
        .clone();

    let readable = buffer(
        &device,
        &[9; 8],
        BufferUsages::MAP_READ | BufferUsages::COPY_DST,
    );
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(&result, 0, &readable, 0, 8);
    queue.submit([encoder.finish()]);
    readable.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(
        readable.get_mapped_range(..).unwrap()[..6],
        [1, 4, 2, 5, 3, 6]
    );

    // A second `Gpu` on the same device is not another device.
    let mut other = Gpu::from_device(device, queue)
        .zeros::<u8, _>(shape![2, 4])
        .unwrap();
    assert_eq!(other.try_assign(&rows), Ok(()));
    assert_eq!(other.download().unwrap().to_vec(), [1, 2, 3, 0, 4, 5, 6, 0]);
}

#[test]
fn bytes_past_the_tensor_stay_and_two_tensors_may_share_a_buffer() {
    let shared = buffer(
        gpu().device(),
        &[1, 2, 3, 4, 5, 6, 7, 8],
        BufferUsages::STORAGE,
    );
    let all = gpu()
        .from_buffer::<u8, _>(shared.clone(), shape![8])
        .unwrap();
    let mut front = gpu().from_buffer::<u8, _>(shared, shape![5]).unwrap();
    front.assign(&all.slice(t![1..6]).flip(0));
    assert_eq!(all.download().unwrap().to_vec(), [6, 5, 4, 3, 2, 6, 7, 8]);
}

#[test]
fn a_buffer_that_cannot_serve_is_refused() {
    let refusal = |buffer| gpu().from_buffer::<u8, Rank<1>>(buffer, [9]).unwrap_err();
    let ours = |bytes, usage| buffer(gpu().device(), &vec![0; bytes], usage);
    assert_eq!(
        refusal(ours(8, BufferUsages::STORAGE)).to_string(),
        "from_buffer: the buffer has 8 bytes, and the elements need 12, which is rounded up to a multiple of 4"
    );
    assert!(
        refusal(ours(12, BufferUsages::VERTEX))
            .to_string()
            .contains("needs the usage STORAGE")
    );

    let foreign = refusal(buffer(
        another_gpu(Default::default()).device(),
        &[0; 12],
        BufferUsages::STORAGE,
    ));
    assert_eq!(foreign.kind(), ErrorKind::Refused);
    assert!(foreign.to_string().contains("Device"), "{foreign}");

    let empty = gpu()
        .from_buffer::<u8, Rank<1>>(ours(0, BufferUsages::STORAGE), [0])
        .unwrap();
    assert_eq!(
        empty
            .pad(pad![1], PadMode::Constant(3))
            .download()
            .unwrap()
            .to_vec(),
        [3, 3]
    );
}

#[test]
fn a_destroyed_buffer_marks_what_is_made_from_it() {
    let x = gpu().upload(&Tensor::from([1_u8, 2, 3])).unwrap();
    x.buffer().unwrap().destroy();
    for failure in [
        x.download().unwrap_err(),
        x.flip(0).to_tensor().buffer().unwrap_err(),
    ] {
        assert!(failure.to_string().contains("destroyed"), "{failure}");
    }
}

#[test]
fn bytes_that_are_no_bool_are_an_error() {
    let bytes = buffer(gpu().device(), &[0, 1, 2, 1], BufferUsages::STORAGE);
    let flags = gpu().from_buffer::<bool, _>(bytes, shape![4]).unwrap();
    assert_eq!(
        flags.slice(t![..2]).download().unwrap().to_vec(),
        [false, true]
    );
    assert!(
        flags
            .download()
            .unwrap_err()
            .to_string()
            .contains("not a valid `bool`")
    );
}
