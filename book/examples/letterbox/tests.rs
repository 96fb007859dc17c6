use super::*;
use image::{DynamicImage, ImageBuffer, ImageEncoder, Luma, Rgba, codecs::png::PngEncoder};
use photo::Photo;

/// The weight of each of `from` positions in position `at` of `to`, under a triangle that widens
/// when it shrinks.
fn weights(from: usize, to: usize, at: usize) -> Vec<(usize, f64)> {
    let scale = from as f64 / to as f64;
    let distance = |i: usize| (i as f64 + 0.5 - (at as f64 + 0.5) * scale).abs() / scale.max(1.0);
    let near = || (0..from).filter(|&i| distance(i) < 1.0);
    let total: f64 = near().map(|i| 1.0 - distance(i)).sum();
    near().map(|i| (i, (1.0 - distance(i)) / total)).collect()
}

#[test]
fn the_picture_and_the_batch_match_plain_loops() {
    // Each is a photo's size, its scaled size, and where that starts.
    for ((height, width), (rows, columns), (top, left)) in [
        ((30, 40), (480, 640), (80, 0)),
        ((701, 91), (640, 83), (0, 278)),
        ((1, 2000), (1, 640), (319, 0)),
    ] {
        let photo = Photo::from_fn([height, width, 3], |[y, x, c]| {
            ((y * 31 + x * 7 + c * 90) % 251) as u8
        });
        let boxed = letterbox(photo.view());
        let batch = normalize(&boxed).into_vec();
        let ys: Vec<_> = (0..rows).map(|y| weights(height, rows, y)).collect();
        let xs: Vec<_> = (0..columns).map(|x| weights(width, columns, x)).collect();
        for (i, &found) in boxed.as_slice().iter().enumerate() {
            let (pixel, c) = (i / 3, i % 3);
            let (y, x) = (
                (pixel / 640).wrapping_sub(top),
                (pixel % 640).wrapping_sub(left),
            );
            if let (Some(ys), Some(xs)) = (ys.get(y), xs.get(x)) {
                let mut expected = 0.0;
                for (y, down) in ys {
                    for (x, across) in xs {
                        expected +=
                            down * across * f64::from(photo.as_slice()[(y * width + x) * 3 + c]);
                    }
                }
                // The result is rounded after each of the two axes.
                assert!(
                    (f64::from(found) - expected).abs() < 1.05,
                    "{height}x{width} at {i}"
                );
            } else {
                assert_eq!(found, 114, "{height}x{width} at {i}");
            }
            assert_eq!(batch[c * 640 * 640 + pixel], f32::from(found) / 255.0);
        }
    }
}

/// Reads `bytes` from a file called `name`.
fn read(name: &str, bytes: &[u8]) -> Result<Photo, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    photo::read(&path).map_err(|error| error.to_string())
}

fn png(image: impl Into<DynamicImage>, exif: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = PngEncoder::new(&mut bytes);
    if !exif.is_empty() {
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
    }
    image.into().write_with_encoder(encoder).unwrap();
    bytes
}

#[test]
fn any_kind_of_pixel_becomes_rgb_whatever_the_extension() {
    let grey = png(ImageBuffer::from_pixel(1, 1, Luma([9_u8])), &[]);
    assert_eq!(
        read("grey.jpg", &grey).unwrap(),
        Tensor::from([[[9, 9, 9]]])
    );
    let deep = png(
        ImageBuffer::from_pixel(1, 1, Rgba([0_u16, 0x8080, 0xffff, 0xffff])),
        &[],
    );
    assert_eq!(
        read("deep", &deep).unwrap(),
        Tensor::from([[[0, 128, 255]]])
    );
}

#[test]
fn a_photo_taken_sideways_is_turned_upright() {
    // One TIFF entry: the orientation (tag 0x112) is 6, a quarter turn clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let row = png(ImageBuffer::from_fn(2, 1, |x, _| Luma([x as u8 + 1])), exif);
    assert_eq!(
        read("sideways.png", &row).unwrap(),
        Tensor::from([[[1, 1, 1]], [[2, 2, 2]]])
    );
}

#[test]
fn missing_and_broken_files_are_errors() {
    assert!(photo::read(Path::new("no such photo.png")).is_err());
    let whole = png(
        ImageBuffer::from_fn(50, 50, |x, y| Luma([(x * y) as u8])),
        &[],
    );
    for bytes in [&b""[..], b"not a picture", &whole[..whole.len() / 2]] {
        assert!(read("broken.png", bytes).is_err());
    }
}

#[test]
fn half_a_jpeg_is_an_error() {
    let image = ImageBuffer::from_fn(200, 200, |x, y| Luma([(x * y) as u8]));
    let mut whole = std::io::Cursor::new(Vec::new());
    image
        .write_to(&mut whole, image::ImageFormat::Jpeg)
        .unwrap();
    let whole = whole.into_inner();
    assert_eq!(read("whole.jpg", &whole).unwrap().extents(), [200, 200, 3]);
    assert!(
        read("half.jpg", &whole[..whole.len() / 2])
            .unwrap_err()
            .contains("cut short")
    );
}
