//! Tables of numbers.

use std::io::{self, Write};

/// Writes `values`, in rows of `width`, as comma-separated text that reads back to the same bits.
/// Infinity is `inf`.
///
/// # Errors
/// If the values do not fill whole rows, or `out` fails.
pub fn write_csv(mut out: impl Write, values: &[f64], width: usize) -> io::Result<()> {
    height(values, width)?;
    for row in values.chunks(width) {
        for (column, value) in row.iter().enumerate() {
            write!(out, "{value}{}", if column + 1 == width { '\n' } else { ',' })?;
        }
    }
    Ok(())
}

/// Writes `values`, in rows of `width`, as a NumPy array of `float64` with shape (height, width).
///
/// # Errors
/// If the values do not fill whole rows, or `out` fails.
pub fn write_npy(mut out: impl Write, values: &[f64], width: usize) -> io::Result<()> {
    const START: &[u8] = b"\x93NUMPY\x01\x00";
    let shape = (height(values, width)?, width);
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape:?}, }}");
    // The header is padded so that the numbers start at a multiple of 64 bytes.
    let before = START.len() + size_of::<u16>();
    let length = (before + header.len() + 1).next_multiple_of(64) - before;
    out.write_all(START)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{header:padded$}", padded = length - 1)?;
    values.chunks(4096).try_for_each(|some| {
        out.write_all(&some.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    })
}

fn height(values: &[f64], width: usize) -> io::Result<usize> {
    if width == 0 || !values.len().is_multiple_of(width) {
        let message = format!("{} values do not fill rows of {width}", values.len());
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    Ok(values.len() / width)
}
