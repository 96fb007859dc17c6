//! Filters a Zarr volume that may be larger than memory into a new one, tile by tile.
//!
//! ```text
//! cargo run --release --features zarr --example volume -- raw.zarr bright.zarr --part 2/8
//! ```

mod tiles;

use clap::Parser;
use indicatif::{ProgressBar, ProgressIterator, ProgressStyle};
use rankwise::zarr::{self, Array, ErrorKind, Format};
use rankwise::{AnyElement, ElementType, prelude::*};
use std::{error::Error, process::ExitCode};
use tiles::{Part, Tiles};
use url::Url;

type Volume<T> = Array<T, Rank<3>>;
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Gives each voxel of a Zarr array with three axes the largest value in the cube around it.
#[derive(Parser)]
struct Arguments {
    /// A folder, or an address that starts with http://, https:// or s3://.
    input: String,
    /// A folder or an s3:// address. An array that is already there is overwritten.
    output: String,
    /// Does one share of the work, such as 2/8 for the second of eight. Shares can run at once.
    #[arg(long, default_value = "1/1")]
    part: Part,
    /// How far the cube reaches to each side. The volume is mirrored at its faces.
    #[arg(long, default_value_t = 1)]
    radius: u8,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("volume: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Outcome {
    match zarr::element_type(&arguments.input)? {
        ElementType::U8 => filter::<u8>(arguments),
        ElementType::U16 => filter::<u16>(arguments),
        ElementType::U32 => filter::<u32>(arguments),
        ElementType::I16 => filter::<i16>(arguments),
        ElementType::I32 => filter::<i32>(arguments),
        ElementType::F32 => filter::<f32>(arguments),
        ElementType::F64 => filter::<f64>(arguments),
        other => Err(format!("the input holds {other}, which this example leaves out").into()),
    }
}

fn filter<T: AnyElement>(arguments: &Arguments) -> Outcome {
    let input = Volume::<T>::open(&arguments.input)?;
    let mut output = open_output(arguments, &input)?;
    // A tile is made of whole files of the output, so no part has to wait for another.
    let file = output.shards().unwrap_or(output.chunks());
    let tiles = Tiles::new(&output.extents(), file, arguments.part);
    let radius = usize::from(arguments.radius);

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} tiles, {eta} left")?;
    let bar = ProgressBar::new(tiles.iter().len() as u64).with_style(style);
    // ANCHOR: recipe
    for ([z, y, x], [depth, height, width]) in tiles.iter().progress_with(bar) {
        let corner = [z, y, x].map(|at| at as isize - radius as isize);
        let size = size![depth + 2 * radius, height + 2 * radius, width + 2 * radius];
        let with_halo = input.crop_padded(corner, size, PadMode::Reflect)?;
        output.write(
            t![z..+depth, y..+height, x..+width],
            &dilate(with_halo, radius),
        )?;
    }
    // ANCHOR_END: recipe
    println!("wrote {} tiles to {}", tiles.iter().len(), arguments.output);
    Ok(())
}

/// The largest value of each cube, which is `radius` voxels less on each side. The largest along one
/// axis after another is the largest of the cube.
fn dilate<T: AnyElement>(tile: Tensor3<T>, radius: usize) -> Tensor3<T> {
    (0..3).fold(tile, |tile, axis: usize| {
        let windows = tile.windows(axis, 2 * radius + 1, 1);
        windows.par().max_axis(Axis::<-1>)
    })
}

/// An array in the input's format. The first part to start makes it, and the others find it.
fn open_output<T: AnyElement>(arguments: &Arguments, input: &Volume<T>) -> Outcome<Volume<T>> {
    if is_same_place(&arguments.input, &arguments.output) {
        return Err("the output must not be the input".into());
    }
    let mut format = Format::new(input.chunks());
    // In version 2, xarray would hide every 0 if that were given as the fill value.
    if input.fill_value() != T::default() {
        format = format.fill_value(input.fill_value());
    }
    if let Some(names) = input
        .dimension_names()
        .iter()
        .cloned()
        .collect::<Option<Vec<_>>>()
    {
        format = format.dimension_names(names);
    }
    if let Some(shards) = input.shards() {
        format = format.shards(shards);
    }
    let output = match Volume::create(&arguments.output, input.shape(), format) {
        Err(error) if error.kind() == Some(ErrorKind::AlreadyExists) => {
            Volume::open(&arguments.output)?
        }
        created => created?,
    };
    let (found, needed) = (output.extents(), input.extents());
    if found != needed {
        return Err(
            format!("the output has the extents {found:?}, and the input {needed:?}").into(),
        );
    }
    Ok(output)
}

/// Whether two paths or addresses lead to one array, however each is spelled.
fn is_same_place(a: &str, b: &str) -> bool {
    let resolve = |place: &str| {
        let address = Url::parse(place).ok().filter(|url| url.scheme() == "file");
        let mut path = address
            .and_then(|url| url.to_file_path().ok())
            .unwrap_or(place.into());
        if ["zarr.json", ".zarray", ".zattrs", ".zgroup", ".zmetadata"]
            .iter()
            .any(|name| path.ends_with(name))
        {
            path.set_file_name(".");
        }
        path.canonicalize().unwrap_or(path)
    };
    resolve(a) == resolve(b)
}
