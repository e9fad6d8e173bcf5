//! The frame round every saved file, and the fields inside it.
//!
//! A file is `WAYFIELD`, four bytes for its kind, a `u32` format version, its fields, and the
//! `u64` xxh3 checksum of all that. Numbers are little-endian; a varint is LEB128.
//!
//! The checksum finds accidents. Anyone can forge one, so a loader still checks every index.

use crate::error::{Error, FileProblem};
use crate::geometry::{Cell, Point, Rect};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8; 8] = b"WAYFIELD";
const HEADER: usize = 16;
const CUT_SHORT: FileProblem = FileProblem::Damaged("it ends too soon");

type Result<T> = std::result::Result<T, FileProblem>;

/// One kind of saved file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    /// Follows the magic number. No two kinds share one.
    pub tag: [u8; 4],
    /// Completes "this is not a saved …".
    pub name: &'static str,
    /// The version that this build writes, from 1. It reads the earlier ones too.
    pub version: u32,
}

/// Writes a file's fields in order.
pub(crate) struct Writer {
    bytes: Vec<u8>,
}

/// Reads a file's fields in the order that they were written.
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    version: u32,
}

/// Gives both sides a method for each number of fixed width.
macro_rules! fixed_width {
    ($($number:ident),+) => {
        impl Writer {
            $(pub fn $number(&mut self, value: $number) {
                self.bytes.extend_from_slice(&value.to_le_bytes());
            })+
        }

        impl Reader<'_> {
            $(pub fn $number(&mut self) -> Result<$number> {
                self.array().map($number::from_le_bytes)
            })+
        }
    };
}

fixed_width!(u8, u16, u32, u64, i32, f32, f64);

impl Writer {
    pub fn new(format: Format) -> Self {
        Self { bytes: [&MAGIC[..], &format.tag, &format.version.to_le_bytes()].concat() }
    }

    pub fn bool(&mut self, value: bool) {
        self.u8(value.into());
    }

    pub fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.u8(value as u8 | 0x80);
            value >>= 7;
        }
        self.u8(value as u8);
    }

    /// A varint in which numbers near zero are short, whatever their sign.
    pub fn signed_varint(&mut self, value: i64) {
        self.varint(((value << 1) ^ (value >> 63)) as u64);
    }

    /// A count or an index.
    pub fn size(&mut self, value: usize) {
        self.varint(value as u64);
    }

    /// Bytes, after their count.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.size(bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    /// Items, after their count.
    pub fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.size(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    pub fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.bool(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    pub fn cell(&mut self, cell: Cell) {
        [cell.x, cell.y].into_iter().for_each(|at| self.i32(at));
    }

    pub fn point(&mut self, point: Point) {
        [point.x, point.y].into_iter().for_each(|at| self.f64(at));
    }

    pub fn rect(&mut self, rect: Rect) {
        self.cell(rect.origin());
        [rect.width(), rect.height()].into_iter().for_each(|side| self.u32(side));
    }

    /// A hash of the fields alone, which a new version of the format need not change.
    pub fn digest(self) -> u64 {
        xxh3_64(&self.bytes[HEADER..])
    }

    /// Adds the checksum, and gives the whole file.
    pub fn finish(mut self) -> Vec<u8> {
        self.u64(xxh3_64(&self.bytes));
        self.bytes
    }
}

impl<'a> Reader<'a> {
    /// Checks the frame, and stands before the first field.
    pub fn open(file: &'a [u8], format: Format) -> Result<Self> {
        let Some(rest) = file.strip_prefix(MAGIC).and_then(|rest| rest.strip_prefix(&format.tag))
        else {
            return Err(FileProblem::WrongKind { expected: format.name });
        };
        let mut reader = Self { rest, version: 0 };
        reader.version = reader.u32()?;
        // Before the checksum, which a later version may compute in another way.
        if reader.version > format.version {
            let (found, supported) = (reader.version, format.version);
            return Err(FileProblem::LaterVersion { found, supported });
        }
        let (fields, checksum) = reader.rest.split_last_chunk::<8>().ok_or(CUT_SHORT)?;
        if xxh3_64(&file[..file.len() - 8]) != u64::from_le_bytes(*checksum) {
            return Err(FileProblem::Damaged("its checksum does not match"));
        }
        require(reader.version > 0, "its version is 0")?;
        Ok(Self { rest: fields, ..reader })
    }

    /// The format version that the file was written in.
    pub fn version(&self) -> u32 {
        self.version
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = self.rest.split_first_chunk().ok_or(CUT_SHORT)?;
        self.rest = rest;
        Ok(*array)
    }

    pub fn bool(&mut self) -> Result<bool> {
        let byte = self.u8()?;
        require(byte <= 1, "a flag is neither 0 nor 1")?;
        Ok(byte == 1)
    }

    pub fn varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.u8()?;
            let bits = u64::from(byte & 0x7f);
            if bits << shift >> shift != bits {
                break;
            }
            value |= bits << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(FileProblem::Damaged("a number is too large"))
    }

    pub fn signed_varint(&mut self) -> Result<i64> {
        self.varint().map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
    }

    /// What [`Writer::size`] wrote, which must be less than `limit`.
    pub fn index(&mut self, limit: usize) -> Result<usize> {
        let value = self.varint()?;
        require(value < limit as u64, "an index is out of range")?;
        Ok(value as usize)
    }

    /// A count of items that follow and take `least_bytes` each, or more. It is safe to allocate
    /// for, because a count that the rest of the file cannot hold is refused.
    pub fn count(&mut self, least_bytes: usize) -> Result<usize> {
        let count = self.varint()?;
        let room = self.rest.len() / least_bytes.max(1);
        if count > room as u64 { Err(CUT_SHORT) } else { Ok(count as usize) }
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let count = self.count(1)?;
        let (bytes, rest) = self.rest.split_at(count);
        self.rest = rest;
        Ok(bytes)
    }

    /// What [`Writer::list`] wrote, if each item took `least_bytes` or more.
    pub fn list<T>(
        &mut self,
        least_bytes: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.count(least_bytes)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Like [`Reader::list`], for items that go through the checks of a caller's input.
    pub fn checked_list<T>(
        &mut self,
        least_bytes: usize,
        mut read: impl FnMut(&mut Self) -> crate::Result<T>,
    ) -> crate::Result<Vec<T>> {
        (0..self.count(least_bytes)?).map(|_| read(self)).collect()
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.bool()?.then(|| read(self)).transpose()
    }

    pub fn checked_option<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> crate::Result<T>,
    ) -> crate::Result<Option<T>> {
        self.bool()?.then(|| read(self)).transpose()
    }

    pub fn cell(&mut self) -> Result<Cell> {
        Ok(Cell::new(self.i32()?, self.i32()?))
    }

    pub fn point(&mut self) -> Result<Point> {
        Ok(Point::new(self.f64()?, self.f64()?))
    }

    pub fn rect(&mut self) -> Result<Rect> {
        Ok(Rect::new(self.cell()?, self.u32()?, self.u32()?))
    }

    /// Checks that every field was read.
    pub fn finish(self) -> Result<()> {
        require(self.rest.is_empty(), "it goes on past its last field")
    }
}

/// Reads a file to its end, and reports whatever is wrong inside it as damage.
pub(crate) fn read_whole<T>(
    bytes: &[u8],
    format: Format,
    read: impl FnOnce(&mut Reader) -> crate::Result<T>,
) -> crate::Result<T> {
    let mut file = Reader::open(bytes, format)?;
    let value = read(&mut file).map_err(|error| match error {
        Error::File(_) => error,
        _ => FileProblem::Damaged("it holds a place or a number past the limits").into(),
    })?;
    file.finish()?;
    Ok(value)
}

/// Refuses a file as damaged, for the reason `otherwise`, unless `sound` holds.
pub(crate) fn require(sound: bool, otherwise: &'static str) -> Result<()> {
    if sound { Ok(()) } else { Err(FileProblem::Damaged(otherwise)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format { tag: *b"TEST", name: "test", version: 2 };

    fn file(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        write(&mut writer);
        writer.finish()
    }

    #[test]
    fn fields_come_back() -> Result<()> {
        let numbers = [0, 1, -1, 63, 64, -65, i64::MAX, i64::MIN];
        let bytes = file(|writer| {
            writer.f64(-0.5);
            writer.bool(true);
            writer.list(&numbers, |writer, &number| writer.signed_varint(number));
            writer.bytes(b"abc");
            writer.size(300);
        });
        assert_eq!(&bytes[..16], b"WAYFIELDTEST\x02\0\0\0");
        let mut reader = Reader::open(&bytes, Format { version: 3, ..FORMAT })?;
        assert_eq!((reader.version(), reader.f64()?, reader.bool()?), (2, -0.5, true));
        assert_eq!(reader.list(1, Reader::signed_varint)?, numbers);
        assert_eq!((reader.bytes()?, reader.index(301)?), (&b"abc"[..], 300));
        reader.finish()
    }

    #[test]
    fn refuses_other_kinds_and_later_versions() {
        let bytes = file(|_| ());
        let refusal = |format| Reader::open(&bytes, format).err();
        let wrong_kind = FileProblem::WrongKind { expected: "test" };
        assert_eq!(refusal(Format { tag: *b"ELSE", ..FORMAT }), Some(wrong_kind));
        let later = FileProblem::LaterVersion { found: 2, supported: 1 };
        assert_eq!(refusal(Format { version: 1, ..FORMAT }), Some(later));
    }

    #[test]
    fn refuses_every_cut_and_every_flipped_bit() {
        let bytes = file(|writer| writer.bytes(b"some fields"));
        for at in 0..bytes.len() {
            assert!(Reader::open(&bytes[..at], FORMAT).is_err());
            for bit in 0..8 {
                let mut altered = bytes.clone();
                altered[at] ^= 1 << bit;
                assert!(Reader::open(&altered, FORMAT).is_err());
            }
        }
    }

    #[test]
    fn refuses_fields_that_pass_the_checksum_and_lie() -> Result<()> {
        let huge = file(|writer| writer.varint(u64::MAX));
        assert_eq!(Reader::open(&huge, FORMAT)?.list(1, Reader::u8), Err(CUT_SHORT));
        assert_eq!(Reader::open(&huge, FORMAT)?.bytes(), Err(CUT_SHORT));
        assert!(Reader::open(&huge, FORMAT)?.index(10).is_err());
        assert!(Reader::open(&huge, FORMAT)?.bool().is_err());
        assert!(Reader::open(&huge, FORMAT)?.finish().is_err());
        let endless = file(|writer| (0..2).for_each(|_| writer.u64(u64::MAX)));
        assert!(Reader::open(&endless, FORMAT)?.varint().is_err());
        Ok(())
    }
}
