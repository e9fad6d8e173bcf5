//! PNG images, a pixel for each cell.

use super::options::ReadOptions;
use crate::error::{Error, Result};
use crate::input::filled;
use crate::level::{Format, Level, Meaning, StackId};
use crate::limits::{MAX_FILE_BYTES, MAX_KINDS};
use rustc_hash::FxHashMap;
use std::io::Cursor;
use wayfield::limits::MAX_COST;

/// Red, green, blue and alpha, in 16 bits.
type Pixel = [u16; 4];

const GROUND: Meaning = Meaning::Cost(1.0);
/// Deflate makes nothing smaller by more than this.
const BEST_COMPRESSION: u64 = 1032;

/// What a pixel comes down to under the options.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shade {
    Transparent,
    Dark,
    Light,
    Grey(u16),
    Color(Pixel),
}

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Level> {
    if let Some((black, white)) = options.grey_cost
        && [black, white].iter().any(|&cost| !(cost > 0.0 && cost <= MAX_COST))
    {
        return Err(Error::new(format!("--grey-cost takes costs above 0 and up to {MAX_COST}")));
    }
    let damaged = |error| Error::new(format!("the PNG image is cut short or damaged: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let bounds = Level::area((0, 0), header.width.into(), header.height.into())?;
    let raw_bytes = bounds.cell_count() * header.bits_per_pixel() as u64 / 8;
    if raw_bytes > MAX_FILE_BYTES {
        return Err(Error::new("the image is past the limit of 1 GiB after decompression"));
    }
    if raw_bytes > BEST_COMPRESSION * bytes.len() as u64 {
        return Err(Error::new(
            "the PNG image is cut short: it is too small for its size in pixels",
        ));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (color, depth) = reader.output_color_type();
    let wide = depth == png::BitDepth::Sixteen;
    let stride = color.samples() << usize::from(wide);

    let mut level = Level::new(Format::Png, bounds)?;
    let mut kinds = FxHashMap::default();
    let mut next = 0;
    let mut take = |samples: &[u8]| {
        // An animation's first frame may be smaller than the image, but never larger.
        for samples in samples.chunks_exact(stride).take(level.cells.len() - next) {
            let shade = shade(pixel(samples, wide), options);
            level.cells[next] = match kinds.get(&shade) {
                Some(&kind) => kind,
                None if kinds.len() == MAX_KINDS => return Err(too_many_colors()),
                None => *kinds.entry(shade).or_insert(kind(&mut level, shade, options)?),
            };
            next += 1;
        }
        Ok(())
    };
    if reader.info().interlaced {
        let mut frame = filled(reader.output_buffer_size().unwrap_or(usize::MAX), 0)?;
        let size = reader.next_frame(&mut frame).map_err(damaged)?.buffer_size();
        take(&frame[..size])?;
    } else {
        while let Some(row) = reader.next_row().map_err(damaged)? {
            take(row.data())?;
        }
    }
    if next < level.cells.len() {
        return Err(Error::new("the PNG image's first frame does not fill it"));
    }
    if kinds.len() > 16 && options.threshold.is_none() && options.grey_cost.is_none() {
        level.note("for soft edges use --threshold 128; for grey as cost, --grey-cost BLACK,WHITE");
    }
    Ok(level)
}

fn too_many_colors() -> Error {
    Error::new(format!(
        "the image is past the limit of {MAX_KINDS} colours; use --threshold or --grey-cost"
    ))
}

fn pixel(samples: &[u8], wide: bool) -> Pixel {
    // A byte twice over is the same share of 16 bits.
    let size = 1 + usize::from(wide);
    let at = |index: usize| {
        u16::from_be_bytes([samples[index * size], samples[index * size + size - 1]])
    };
    match samples.len() / size {
        1 => [at(0), at(0), at(0), u16::MAX],
        2 => [at(0), at(0), at(0), at(1)],
        3 => [at(0), at(1), at(2), u16::MAX],
        _ => [at(0), at(1), at(2), at(3)],
    }
}

fn shade(pixel: Pixel, options: &ReadOptions) -> Shade {
    let [red, green, blue, alpha] = pixel.map(u32::from);
    let grey = (2126 * red + 7152 * green + 722 * blue + 5000) / 10_000;
    match (options.threshold, options.grey_cost) {
        (None, None) if alpha > 0 => Shade::Color(pixel),
        _ if alpha < 0x8000 => Shade::Transparent,
        (Some(threshold), _) if grey < u32::from(threshold) * 257 => Shade::Dark,
        // Steps of 3 keep every 8-bit grey apart, and 16-bit greys within the limit on kinds.
        (_, Some(_)) if grey % 257 != 0 => Shade::Grey((grey / 3 * 3) as u16),
        (_, Some(_)) => Shade::Grey(grey as u16),
        _ => Shade::Light,
    }
}

fn kind(level: &mut Level, shade: Shade, options: &ReadOptions) -> Result<StackId> {
    match shade {
        Shade::Transparent => level.kind("transparent", options.threshold.and(Some(GROUND)), &[]),
        Shade::Dark => level.kind("dark", Some(Meaning::Wall), &[]),
        Shade::Light => level.kind("light", Some(GROUND), &[]),
        Shade::Grey(grey) => {
            let (black, white) = options.grey_cost.unwrap_or((1.0, 1.0));
            let cost = black + (white - black) * f64::from(grey) / f64::from(u16::MAX);
            color_kind(level, [grey, grey, grey, u16::MAX], Meaning::of_number(cost))
        }
        Shade::Color(pixel) => color_kind(level, pixel, None),
    }
}

/// `#rrggbb`, with alpha after it unless opaque, and four digits to a channel if two lose anything.
fn color_kind(level: &mut Level, pixel: Pixel, meaning: Option<Meaning>) -> Result<StackId> {
    let channels = &pixel[..if pixel[3] == u16::MAX { 3 } else { 4 }];
    let digits = if channels.iter().all(|channel| channel % 257 == 0) { 2 } else { 4 };
    let hex: String = channels.iter().map(|c| format!("{c:04x}")[..digits].to_owned()).collect();
    let upper = hex.to_uppercase();
    let also: &[&str] = match hex.as_str() {
        "000000" => &[&hex, "black"],
        "ffffff" => &[&hex, &upper, "white"],
        _ => &[&hex, &upper],
    };
    level.kind(&format!("#{hex}"), meaning, also)
}
