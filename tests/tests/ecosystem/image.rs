use image::{GrayImage, ImageBuffer, Luma, LumaA, Rgb, Rgb32FImage, RgbImage, Rgba};
use rankwise::prelude::*;

#[test]
fn each_channel_count_and_depth_has_its_shape() {
    let gray = GrayImage::from_fn(3, 2, |x, y| Luma([(10 * y + x) as u8]));
    let view: View<u8, shape![_, _, 1]> = (&gray).into();
    assert_eq!(
        view.slice(t![..., 0]),
        Tensor::from([[0, 1, 2], [10, 11, 12]])
    );

    let alpha = ImageBuffer::from_pixel(1, 1, LumaA([1_u16, 2]));
    let alpha: Tensor<u16, shape![_, _, 2]> = alpha.into();
    assert_eq!(alpha.to_vec(), [1, 2]);
    assert_eq!(View::from(&Rgb32FImage::new(5, 0)).extents(), [0, 5, 3]);
    assert_eq!(
        Tensor::from(ImageBuffer::<Rgba<u16>, _>::new(5, 6)).extents(),
        [6, 5, 4]
    );
}

#[test]
fn nothing_is_copied_either_way() {
    let mut image = RgbImage::new(4, 2);
    let address = image.as_ptr();
    ViewMut::from(&mut image).slice_mut(t![1, 3, 1..]).fill(9);
    assert_eq!(image[(3, 1)], Rgb([0, 9, 9]));

    let mut tensor = Tensor::from(image);
    let mut last_row =
        ImageBuffer::<Rgb<u8>, &mut [u8]>::try_from(tensor.slice_mut(t![1..])).unwrap();
    last_row.put_pixel(0, 0, Rgb([1, 2, 3]));
    let borrowed = ImageBuffer::<Rgb<u8>, &[u8]>::try_from(tensor.view()).unwrap();
    assert_eq!(
        (borrowed.as_ptr(), borrowed[(0, 1)]),
        (address, Rgb([1, 2, 3]))
    );
    let image = RgbImage::try_from(tensor).unwrap();
    assert_eq!((image.as_ptr(), image.dimensions()), (address, (4, 2)));
}

#[test]
fn a_container_may_be_longer_than_its_pixels() {
    let mut image = GrayImage::from_raw(2, 1, vec![1, 2, 3, 4]).unwrap();
    assert_eq!(View::from(&image).to_vec(), [1, 2]);
    assert_eq!(ViewMut::from(&mut image).to_vec(), [1, 2]);
    assert_eq!(Tensor::from(image).into_vec(), [1, 2]);
}

#[test]
fn what_is_no_image_is_refused() {
    let refusal = |extents: &[usize]| {
        let tensor = Tensor::<u8, DynRank>::zeros(extents);
        RgbImage::try_from(tensor).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(&[2, 2, 4]),
        "to image: expected extent 3 on axis 2, found 4"
    );
    assert_eq!(refusal(&[2, 3]), "to image: expected rank 3, found rank 2");
    assert!(refusal(&[0, 1 << 32, 3]).contains("extent 4294967296 on axis 1"));

    let tensor = Tensor3::<u8>::zeros([2, 2, 3]);
    let error = ImageBuffer::<Rgb<u8>, &[u8]>::try_from(tensor.slice(t![::-1])).unwrap_err();
    assert!(error.to_string().contains("to_tensor()"));
}
