//! NumPy arrays of costs.

use super::numbers;
use super::options::ReadOptions;
use crate::error::{Error, Result};
use crate::level::{Format, Level};
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar};
use std::io::Cursor;

/// Gives the number at an index, in the order of the file.
type Numbers<'a> = Box<dyn FnMut(u64) -> Result<f64> + 'a>;

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Level> {
    let (header, data) = split(bytes)?;
    let [height, width] = header.shape()[..] else {
        return Err(Error::new(format!(
            "the array has {} dimensions, but a map has two: (height, width)",
            header.shape().len()
        )));
    };
    let bounds = Level::area((0, 0), width, height)?;
    numbers_in(&header, data).map(drop)?;
    let needed = bounds.cell_count() * header.dtype().num_bytes().unwrap_or(0) as u64;
    if data.len() as u64 != needed {
        return Err(Error::new(format!(
            "an array of {height} × {width} takes {needed} bytes, but the file has {} after its \
             header; it is cut short or damaged",
            data.len()
        )));
    }
    let by_columns = header.order() == Order::Fortran;
    numbers::level(Format::Npy, bounds, options, || {
        let mut numbers = numbers_in(&header, data);
        (0..width * height).map(move |index| {
            let place = if by_columns { index % width * height + index / width } else { index };
            numbers.as_mut().map_err(|error| error.clone())?(place)
        })
    })
}

/// `npyz` trusts a header's length, its nesting and the product of its sizes, so those are bounded
/// here first. It also does not know the `L` that Python 2 wrote after a size.
fn split(bytes: &[u8]) -> Result<(NpyHeader, &[u8])> {
    let damaged =
        |why: &str| Error::new(format!("the array's header is cut short or damaged{why}"));
    let start = match bytes[6..] {
        [1, _, _, _, ..] => 10,
        [_, _, _, _, 0, 0, ..] => 12,
        _ => return Err(damaged("")),
    };
    let end = start + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    let (header, data) = bytes.split_at_checked(end).ok_or_else(|| damaged(""))?;
    let mut header = header.to_vec();
    let count =
        |letters: &[u8]| header[start..].iter().filter(|byte| letters.contains(byte)).count();
    if count(b"[") > 0 && count(b"(") > 0 {
        return Err(wrong_type("a record"));
    } else if count(b"([{") > 4 || count(b"0123456789") > 19 || count(b"xX") > 0 {
        return Err(damaged(", or is past the limits"));
    }
    header[start..].iter_mut().filter(|byte| **byte == b'L').for_each(|byte| *byte = b' ');
    let header = NpyHeader::from_reader(&header[..]).map_err(|error| {
        damaged(&format!(": {}", error.to_string().lines().next().unwrap_or_default()))
    })?;
    Ok((header, data))
}

fn wrong_type(found: &str) -> Error {
    Error::new(format!("the array's type is {found}; save it with astype('float64')"))
}

fn numbers_in<'a>(header: &NpyHeader, data: &'a [u8]) -> Result<Numbers<'a>> {
    fn of<'a, T: npyz::Deserialize + 'a>(
        file: NpyFile<Cursor<&'a [u8]>>,
        convert: fn(T) -> f64,
    ) -> Option<Numbers<'a>> {
        let mut reader = file.data::<T>().ok()?;
        Some(Box::new(move |index| Ok(convert(reader.read_at(index)?))))
    }
    let DType::Plain(kind) = header.dtype() else { return Err(wrong_type("a record")) };
    let file = NpyFile::with_header(header.clone(), Cursor::new(data));
    let numbers = match (kind.type_char(), kind.num_bytes()) {
        (TypeChar::Float, Some(8)) => of::<f64>(file, f64::from),
        (TypeChar::Float, Some(4)) => of::<f32>(file, f64::from),
        (TypeChar::Int, Some(1)) => of::<i8>(file, f64::from),
        (TypeChar::Int, Some(2)) => of::<i16>(file, f64::from),
        (TypeChar::Int, Some(4)) => of::<i32>(file, f64::from),
        (TypeChar::Int, Some(8)) => of::<i64>(file, |value| value as f64),
        (TypeChar::Uint, Some(1)) => of::<u8>(file, f64::from),
        (TypeChar::Uint, Some(2)) => of::<u16>(file, f64::from),
        (TypeChar::Uint, Some(4)) => of::<u32>(file, f64::from),
        (TypeChar::Uint, Some(8)) => of::<u64>(file, |value| value as f64),
        (TypeChar::Bool, _) => of::<bool>(file, f64::from),
        _ => None,
    };
    numbers.ok_or_else(|| wrong_type(&format!("'{kind}'")))
}
