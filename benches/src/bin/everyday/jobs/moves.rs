//! Copies into strided destinations, of whole pixels, and by indices or a mask.

use ndarray::{Array2, Array3, Axis as NdAxis, Zip, s};
use rankwise::numpy;
use rankwise::prelude::*;
use rankwise_benches::workload::random_bits;
use strided_basic::{Exec, StridedView, StridedViewMut};

use super::filter;
use crate::input::{HEIGHT, IMAGE, Input, MATRIX, WIDTH};
use crate::job::Job;
use crate::strided;

const PIXELS: usize = HEIGHT * WIDTH;

/// Copies `plane` into one channel of `image`, by strided-kernel.
fn copy_to_channel(image: &mut [u8], channel: isize, plane: &StridedView<u8>) {
    let channels = (image.len() / PIXELS) as isize;
    let strides = [plane.dims()[1] as isize * channels, channels];
    let mut to = StridedViewMut::new(image, plane.dims(), &strides, channel).unwrap();
    strided_basic::copy_into(&mut to, plane, Exec::serial()).unwrap();
}

pub fn write_channel() -> Job {
    let (image, plane) = (*IMAGE, Input::<u8, 2>::random(1, [HEIGHT, WIDTH]));
    Job::in_place(image.rankwise().to_tensor(), move |image| {
        image.slice_mut(t![..., 1]).assign(&plane.rankwise())
    })
    .reads("plane", plane)
    .changes("image", image)
    .ndarray_in_place(image.ndarray().to_owned(), move |image| {
        image.slice_mut(s![.., .., 1]).assign(&plane.ndarray())
    })
    .strided_in_place(image.data.to_vec(), move |image| {
        copy_to_channel(image, 1, &plane.strided())
    })
    .numpy("image[..., 1] = plane\nreturn image")
}

pub fn rgb_into_rgba() -> Job {
    let (rgb, rgba) = (*IMAGE, Input::<u8, 3>::random(1, [HEIGHT, WIDTH, 4]));
    Job::in_place(rgba.rankwise().to_tensor(), move |rgba| {
        rgba.slice_mut(t![..., :3]).assign(&rgb.rankwise())
    })
    .reads("rgb", rgb)
    .changes("rgba", rgba)
    .ndarray_in_place(rgba.ndarray().to_owned(), move |rgba| {
        for c in 0..3 {
            rgba.slice_mut(s![.., .., c])
                .assign(&rgb.ndarray().slice(s![.., .., c]));
        }
    })
    .strided_in_place(rgba.data.to_vec(), move |rgba| {
        for c in 0..3 {
            copy_to_channel(
                rgba,
                c,
                &rgb.strided_as(&[HEIGHT, WIDTH], &[3 * WIDTH as isize, 3], c),
            );
        }
    })
    .numpy("for c in range(3):\n    rgba[..., c] = rgb[..., c]\nreturn rgba")
}

pub fn stack_planes() -> Job {
    let planes = [1, 2, 3].map(|seed| Input::<u8, 2>::random(seed, [HEIGHT, WIDTH]));
    let [r, g, b] = planes;
    Job::new(move || stack(Axis::<2>, (&r.rankwise(), &g.rankwise(), &b.rankwise())))
        .reads("r", r)
        .reads("g", g)
        .reads("b", b)
        // `ndarray::stack` leaves the new axis outermost in memory.
        .ndarray(move || {
            let mut image = Array3::zeros([HEIGHT, WIDTH, 3]);
            for (mut channel, plane) in image.axis_iter_mut(NdAxis(2)).zip(planes) {
                channel.assign(&plane.ndarray());
            }
            image
        })
        .strided(move || {
            let mut image = vec![0; PIXELS * 3];
            (0..)
                .zip(planes)
                .for_each(|(c, plane)| copy_to_channel(&mut image, c, &plane.strided()));
            image
        })
        .numpy("return np.stack((r, g, b), axis=-1)")
}

pub fn quarter_turn() -> Job {
    const ROW: isize = 3 * WIDTH as isize;
    let x = *IMAGE;
    Job::new(move || x.rankwise().permute(axes![1, 0, 2]).flip(Axis::<0>).to_tensor())
        .reads("x", x)
        .ndarray(move || {
            let (x, mut turned) = (x.ndarray(), Array3::zeros([WIDTH, HEIGHT, 3]));
            for c in 0..3 {
                turned.slice_mut(s![.., .., c]).assign(&x.slice(s![.., ..;-1, c]).t());
            }
            turned
        })
        .strided(move || strided::copy(&x.strided_as(&[WIDTH, HEIGHT, 3], &[-3, ROW, 1], ROW - 3)))
        .strided(move || {
            let mut turned = vec![0; PIXELS * 3];
            for c in 0..3 {
                copy_to_channel(&mut turned, c, &x.strided_as(&[WIDTH, HEIGHT], &[-3, ROW], ROW - 3 + c));
            }
            turned
        })
        .numpy("return np.rot90(x).copy()")
        .numpy("return np.stack([np.rot90(x[..., c]) for c in range(3)], axis=-1, out=np.empty((1920, 1080, 3), np.uint8))")
}

/// 700 random columns of 1,100.
pub fn gather_columns() -> Job {
    let x = Input::<f32, 2>::random(0, [1000, 1100]);
    let columns = Input::new(random_bits().map(|bits| (bits % 1100) as i32), [700]);
    Job::new(move || x.rankwise().gather(Axis::<1>, &columns.rankwise()))
        .reads("x", x)
        .reads("columns", columns)
        // `select` leaves the gathered axis outermost in memory.
        .ndarray(move || {
            let mut gathered = Array2::zeros([1000, 700]);
            for (to, from) in gathered.rows_mut().into_iter().zip(x.ndarray().rows()) {
                Zip::from(to)
                    .and(columns.ndarray())
                    .for_each(|to, &column| *to = from[column as usize]);
            }
            gathered
        })
        .strided(move || {
            let rows = x.data.chunks(1100);
            let mut gathered = vec![0.0; 1000 * 700];
            for (to, from) in gathered.chunks_mut(700).zip(rows) {
                let mut to = StridedViewMut::new(to, &[700], &[1], 0).unwrap();
                let pick = |column: i32| from[column as usize];
                strided_basic::map_into(&mut to, &columns.strided(), pick, Exec::serial()).unwrap();
            }
            gathered
        })
        .numpy("return np.take(x, columns, axis=1)")
}

/// A random half. strided-kernel has no such operation.
pub fn index_by_mask() -> Job {
    let (x, mask) = (*MATRIX, Input::<bool, 2>::random(1, MATRIX.extents));
    Job::new(move || numpy::index(&x.rankwise(), &[mask.rankwise().into()]).unwrap())
        .reads("x", x)
        .reads("mask", mask)
        .ndarray(move || filter(x.ndarray().as_slice().unwrap().iter(), mask.data))
        .numpy("return x[mask]")
        .numpy("return np.compress(mask.ravel(), x)")
}
