use super::*;
use image::{DynamicImage, ImageBuffer, ImageEncoder, Luma, Rgba, codecs::png::PngEncoder};
use photo::Photo;

/// The position that a padded axis of `len` shows at `at`, or `None` for the constant.
fn source(mode: PadMode<u8>, mut at: isize, len: isize) -> Option<usize> {
    while at < 0 || at >= len {
        at = match (mode, at < 0) {
            (PadMode::Constant(_), _) => return None,
            _ if len == 1 => 0,
            (PadMode::Edge, _) => at.clamp(0, len - 1),
            (PadMode::Reflect, true) => -at,
            (PadMode::Reflect, false) => 2 * len - 2 - at,
            (PadMode::Symmetric, true) => -1 - at,
            (PadMode::Symmetric, false) => 2 * len - 1 - at,
            _ => at.rem_euclid(len),
        };
    }
    Some(at as usize)
}

#[test]
fn the_images_and_the_batch_match_plain_loops() {
    for (height, width) in [(1, 1), (101, 643), (701, 90)] {
        let pixels: Vec<u8> = (0..height * width * 3)
            .map(|i| (i * 7 % 251) as u8)
            .collect();
        let images = letterbox(View::from_slice(&pixels, [height, width, 3]).unwrap());
        let batch = normalize(&images).into_vec();

        let (rows, columns) = (height.min(640), width.min(640));
        let (top, left) = ((height - rows) / 2, (width - columns) / 2);
        for (n, mode) in MODES.into_iter().enumerate() {
            let sources = |len: isize| -> Vec<_> {
                (0..672)
                    .map(|at| source(mode, at - (672 - len) / 2, len))
                    .collect()
            };
            let (ys, xs) = (sources(rows as isize), sources(columns as isize));
            for (i, &found) in images[n].as_slice().iter().enumerate() {
                let (pixel, c) = (i / 3, i % 3);
                let expected = match (ys[pixel / 672], xs[pixel % 672]) {
                    (Some(y), Some(x)) => {
                        pixels[((top + y) * width + left + columns - 1 - x) * 3 + c]
                    }
                    _ => 114,
                };
                assert_eq!(found, expected, "{mode:?} of {height}x{width} at {i}");
                let scaled = (f32::from(expected) / 255.0 - [0.485, 0.456, 0.406][c])
                    / [0.229, 0.224, 0.225][c];
                assert_eq!(batch[(n * 3 + c) * 672 * 672 + pixel], scaled);
            }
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
