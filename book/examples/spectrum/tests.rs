use super::*;
use rankwise::npz::Archive;

#[test]
fn the_spectrum_and_the_blur_match_numpy() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../tests/recorded/spectrum.npz"
    );
    let mut recorded = Archive::open(path).unwrap();
    for size in ["13_20", "16_7", "1_5"] {
        let mut photo: Tensor<u8, shape![dyn H, dyn W, 3]> =
            recorded.load(&format!("photo_{size}")).unwrap();
        let red = photo
            .slice(t![.., .., 0])
            .map(|level| Complex32::from(f32::from(level)));
        let expected: Tensor<Complex32, shape![dyn H, dyn W]> =
            recorded.load(&format!("red_spectrum_{size}")).unwrap();
        let found = fft2(red, FftDirection::Forward);
        let error = (expected - found.transpose()).map(|z| z.norm()).max();
        assert!(error < 0.02, "the spectrum of {size}: {error}");

        filter(&mut photo, 0.8);
        let expected: Tensor<f32, shape![dyn H, dyn W, 3]> =
            recorded.load(&format!("blurred_{size}")).unwrap();
        let error = (photo.cast::<f32>() - expected).map(f32::abs).max();
        assert!(error < 0.501, "the blur of {size}: {error}");
    }
}
