//! The results have the CPU's types, and the mistakes its messages.

use crate::{gpu, noise};
use half::f16;
use rankwise::gpu::{self, Gpu, GpuError, GpuTensor, GpuView, GpuViewMut};
use rankwise::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

axis_names!(Row, Column);

/// Runs each expression on both devices. The comparison compiles only for one type of result.
macro_rules! agree {
    ($input:expr, |$x:ident| $($result:expr;)*) => {
        let (cpu, on_gpu) = (&$input, &gpu().upload(&$input).unwrap());
        $(
            let $x = cpu;
            let expected = $result.to_tensor();
            let $x = on_gpu;
            let [found, expected] = [$result.download().unwrap(), expected];
            assert_eq!(found, expected, "{}", stringify!($result));
        )*
    };
}

#[test]
#[rustfmt::skip]
fn a_patch_of_a_frame() -> Result<(), GpuError> {
    let mut photo = noise::<u8, shape![_, _, 3]>([300, 400, 3]);
    let plane = noise::<u8, Rank<2>>([300, 400]);
    let (y, x, mode) = (31, 77, PadMode::Reflect);

    let gpu = rankwise::gpu::Gpu::new()?;
    let mut frame = gpu.upload(&photo)?;
    let patch = frame.slice(t![y..+224, x..+224, ::-1]).permute(axes![2, 0, 1]).pad(pad![0, 3, 3], mode);
    frame.slice_mut(t![.., .., 0]).assign(&gpu.upload(&plane)?);
    let back: Tensor<u8, shape![3, 230, 230]> = patch.download()?;

    let planes = photo.slice(t![y..+224, x..+224, ::-1]).permute(axes![2, 0, 1]);
    assert_eq!(back, planes.pad(pad![0, 3, 3], mode));
    photo.slice_mut(t![.., .., 0]).assign(&plane);
    assert_eq!(frame.download()?, photo);
    Ok(())
}

#[test]
fn symbols_are_followed_and_keep_their_rules() {
    agree! { noise::<u16, shape![dyn Row, dyn Column]>([4, 6]), |x|
        x.slice(t![1:-1, ::-2]);
        x.trim(pad![1, (0, 2)]).pad(pad![2, 0], PadMode::Edge);
        x.merge_axes(Axis::<0>);
    }

    fn doubled<N: Extent>(
        x: GpuView<u16, shape![type N]>,
    ) -> GpuTensor<u16, shape![type N + (N - 1)]> {
        gpu::concat(Axis::<0>, (x, x.slice(t![1:])))
    }
    let line = |extent| {
        gpu()
            .upload(&noise::<u16, shape![dyn Row]>([extent]))
            .unwrap()
    };
    assert_eq!(doubled(line(5).view()).extents(), [9]);
    assert!(line(1).try_slice(t![1:-1]).is_err());
    assert!(line(5).try_assign(&line(1)).is_err());
}

#[test]
fn views_and_copies_of_a_static_shape() {
    agree! { noise::<u16, _>(shape![4, 6]), |x|
        x.slice(t![1..-1, ::-2]);
        x.slice(t![-1, None]);
        x.crop([1, 0], size![2, _]);
        x.center_crop(size![1, 3]);
        x.trim(pad![1, (0, 2)]);
        x.transpose();
        x.flip(Axis::<-1>).insert_axis(Axis::<1>).remove_axis(Axis::<1>);
        x.split_axis(Axis::<1>, shape![2, 3]);
        x.merge_axes(Axis::<0>);
        x.reshape(shape![3, 8]).slice(t![1..]);
        x.slice(t![..1]).broadcast(shape![2, 5, 6]);
        x.slice_axis(1, 2..);
        x.view().erase().slice(t![1..+2]);
        x.view().into_dyn().slice(t![..., 1]);
        x.to_tensor().into_reshaped(shape![24]).into_dyn().into_shape::<shape![24]>();
        x.pad_with(|axis, _| (axis, 1), PadMode::Symmetric);
        x.crop_padded([-1, 4], size![3, 9], PadMode::Constant(7));
    }
}

#[test]
fn names_stay_with_their_axes() {
    agree! { noise::<u32, shape![Row: _, Column: 6]>([4, 6]), |x|
        x.slice(t![1.., ::2]);
        x.permute(axes![Column, Row]);
        x.flip(Column).pad(pad![1, 2], PadMode::Edge);
    }
    let cpu = noise::<u32, shape![Row: _, Column: 6]>([4, 6]);
    let x = gpu().upload(&cpu).unwrap();
    let wide: GpuTensor<u32, shape![Row: _, Column: 8]> =
        gpu::concat(Column, (&x, x.slice(t![.., ..2])));
    assert_eq!(
        wide.download().unwrap(),
        concat(Column, (&cpu, cpu.slice(t![.., ..2])))
    );
    let twice: GpuTensor<u32, shape![Row: _, Column: 12]> = gpu::concat(Column, [&x, &x]);
    let listed: GpuTensor<u32, shape![Row: _, Column: _]> = gpu::concat(Column, &vec![x.view(); 2]);
    assert_eq!(twice.download().unwrap(), concat(Column, [&cpu, &cpu]));
    assert_eq!(listed.download().unwrap(), concat(Column, [&cpu, &cpu]));
}

#[test]
fn views_outlive_the_views_that_they_come_from() {
    fn last_row<const N: usize>(x: GpuView<'_, u8, shape![_, N]>) -> GpuView<'_, u8, shape![N]> {
        x.flip(0).slice(t![0])
    }
    fn first_column(x: GpuViewMut<'_, u8, Rank<2>>) -> GpuViewMut<'_, u8, Rank<1>> {
        x.transpose().into_slice_mut(t![0])
    }
    let mut x = gpu().upload(&Tensor::from([[1_u8, 2], [3, 4]])).unwrap();
    first_column(x.view_mut().erase()).fill(9);
    assert_eq!(
        last_row::<2>(x.view().into_shape())
            .download()
            .unwrap()
            .to_vec(),
        [9, 4]
    );
}

#[test]
fn any_view_uploads() {
    let x = noise::<u8, _>(shape![5, 3]);
    for view in [
        x.slice(t![::-2, 1..]).erase(),
        x.slice(t![1]).broadcast([2, 3]),
    ] {
        assert_eq!(gpu().upload(&view).unwrap().download().unwrap(), view);
    }
}

#[test]
fn elements_keep_their_bits() {
    agree!(Tensor::from([true, false, false]), |x| x.flip(0).pad(pad![1], PadMode::Constant(true)););
    agree!(Tensor::from([f16::MIN_POSITIVE_SUBNORMAL, f16::MAX]), |x| x.flip(0););
    agree!(Tensor::from([1e-310, -2.5]), |x| x.pad(pad![(1, 2)], PadMode::Constant(0.1)););
    let pixels = Tensor1::from_vec(vec![[1_u8, 2, 3, 4], [5, 6, 7, 8]], [2]).unwrap();
    agree!(pixels, |x| x.pad(pad![1], PadMode::Constant([9, 0, 0, 1])););

    let odd = Tensor::from([0x7fa0_0001, 0x8000_0000, 1].map(f32::from_bits));
    let back = gpu().upload(&odd).unwrap().flip(0).download().unwrap();
    assert_eq!(back.map(f32::to_bits), odd.flip(0).map(f32::to_bits));
}

#[test]
fn empty_tensors_and_scalars() {
    agree! { Tensor::<u8, _>::zeros(shape![0, 3]), |x|
        x;
        x.transpose().to_tensor();
        x.pad(pad![0, 2], PadMode::Reflect);
        x.pad(pad![1, 1], PadMode::Constant(5));
    }
    agree! { noise::<u8, _>(shape![3, 3]), |x|
        x.slice(t![1, 2]);
        x.slice(t![3.., 1..]);
    }
    let mut empty = gpu().zeros::<u8, Rank<2>>([0, usize::MAX / 4]).unwrap();
    empty.fill(1);
    let joined = gpu::concat(0, (&empty, &empty)).download().unwrap();
    assert_eq!(joined.extents(), [0, usize::MAX / 4]);
}

#[test]
fn the_twins_return_the_errors_of_the_cpu() {
    let cpu = noise::<u8, Rank<2>>([4, 6]);
    let on_gpu = gpu().upload(&cpu).unwrap();
    macro_rules! same_errors {
        (|$x:ident| $($call:expr;)*) => {$(
            let $x = &cpu;
            let expected = $call.map(drop).unwrap_err();
            let $x = &on_gpu;
            assert_eq!($call.map(drop), Err(expected));
        )*};
    }
    same_errors! { |x|
        x.try_slice(t![4]);
        x.to_tensor().try_slice_mut(t![.., 2..+5]);
        x.try_crop([3, 0], size![2, 2]);
        x.try_center_crop(size![5, 1]);
        x.try_trim(pad![3, 0]);
        x.try_flip(2);
        x.try_remove_axis(0);
        x.try_reshape([5, 5]);
        x.transpose().try_reshape([24]);
        x.to_tensor().try_into_reshaped([5]);
        x.try_broadcast([4, 12]);
        x.slice(t![..0]).try_pad(pad![1, 0], PadMode::Edge);
        x.try_pad(pad![usize::MAX / 4, 0], PadMode::Edge);
        x.try_pad_into(&mut x.to_tensor(), pad![1, 0], PadMode::Edge);
        x.try_crop_padded([isize::MAX, 0], size![2, 2], PadMode::Wrap);
        x.to_tensor().try_assign(&x.transpose());
    }
    let on_cpu = rankwise::try_concat(0, (&cpu, cpu.transpose()));
    assert_eq!(
        gpu::try_concat(0, (&on_gpu, on_gpu.transpose())).err(),
        on_cpu.err()
    );
    let none: [&GpuTensor<u8, Rank<2>>; 0] = [];
    assert!(
        gpu::try_concat(0, &none[..])
            .unwrap_err()
            .to_string()
            .contains("0 parts")
    );
}

#[test]
fn a_mistake_panics_at_the_callers_line() {
    thread_local!(static LINE: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) });
    let others = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        LINE.set(
            panic
                .location()
                .filter(|at| at.file() == file!())
                .map(|at| at.line()),
        );
        others(panic);
    }));
    let check = |line: u32, mistake: &dyn Fn()| {
        assert!(catch_unwind(AssertUnwindSafe(mistake)).is_err());
        assert_eq!(LINE.get(), Some(line));
    };
    let x = gpu().zeros::<u8, Rank<1>>([4]).unwrap();
    let (less, edge) = (std::hint::black_box(-1), PadMode::Edge);
    check(line!(), &|| _ = x.slice(t![4]));
    check(line!(), &|| _ = x.reshape([3]));
    check(line!(), &|| _ = x.pad(pad![less], edge));
    check(line!(), &|| x.to_tensor().assign(&x.slice(t![1..])));
    check(line!(), &|| _ = gpu::concat(1, [&x]));
}

#[test]
fn threads_share_a_device_and_its_tensors() {
    let cpu = noise::<u32, Rank<2>>([40, 50]);
    let (x, device): (_, &Gpu) = (gpu().upload(&cpu).unwrap(), gpu());
    std::thread::scope(|scope| {
        for start in 0..4 {
            let (x, cpu) = (x.view(), cpu.view());
            scope.spawn(move || {
                for row in start..20 {
                    let mut own = device.zeros::<u32, shape![5, _]>([5, 50]).unwrap();
                    own.assign(&x.slice(t![row..+5]));
                    assert_eq!(own.download().unwrap(), cpu.slice(t![row..+5]));
                }
            });
        }
    });
}
