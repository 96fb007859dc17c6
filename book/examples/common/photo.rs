//! Pictures as tensors of rows, columns and RGB channels.

use image::{DynamicImage, ImageDecoder, ImageReader, Limits};
use rankwise::prelude::*;
use std::{error::Error, io::Cursor, path::Path};
use zune_jpeg::zune_core::{bytestream::ZCursor, options::DecoderOptions};

pub type Photo = Tensor<u8, shape![_, _, 3]>;

/// Reads a JPEG or a PNG, whatever the file is called, and turns it upright.
pub fn read(path: &Path) -> Result<Photo, Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let reader = ImageReader::new(Cursor::new(&bytes));
    let mut decoder = reader.with_guessed_format()?.into_decoder()?;
    Limits::default().reserve(decoder.total_bytes())?;
    refuse_damaged_jpeg(&bytes)?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgb8().into())
}

/// `image` paints what is missing of a JPEG grey, and has no switch for its decoder's strict mode.
fn refuse_damaged_jpeg(bytes: &[u8]) -> Result<(), String> {
    let strict = DecoderOptions::default().set_strict_mode(true);
    let mut jpeg = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), strict);
    match jpeg.decode_headers().map(|()| jpeg.decode()) {
        Ok(Err(error)) => Err(format!("the JPEG is cut short or damaged: {error}")),
        _ => Ok(()),
    }
}
