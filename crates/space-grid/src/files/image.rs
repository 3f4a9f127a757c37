//! PNG and PGM pictures, with a pixel for each cell.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, LumaA};
use statespace_text::{Bytes, Error};

use super::rows::Cells;
use crate::error::check_size;
use crate::terrain::Terrain;

/// The lightest grey that is still dark.
const DARK: u32 = 128;

/// The grey of ground that a robot's occupancy map has not seen.
const UNKNOWN: u8 = 205;

pub fn parse(file: &Bytes) -> Result<Cells, Error> {
    let refuse = |error: ImageError| file.error(format!("cannot be read as a picture: {error}"));
    let reader = ImageReader::new(Cursor::new(file.as_slice())).with_guessed_format();
    let decoder =
        reader.map_err(ImageError::from).and_then(ImageReader::into_decoder).map_err(refuse)?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize).map_err(|error| file.error(error))?;
    let picture = DynamicImage::from_decoder(decoder).map_err(refuse)?.into_luma_alpha8();
    let terrain = picture.pixels().map(|&LumaA([grey, opacity])| {
        let on_white = 255 - u32::from(255 - grey) * u32::from(opacity) / 255;
        if on_white <= DARK || (grey, opacity) == (UNKNOWN, 255) {
            Terrain::Wall
        } else {
            Terrain::OPEN
        }
    });
    Ok(Cells { width: width as usize, terrain: terrain.collect(), marks: [None; 2] })
}
