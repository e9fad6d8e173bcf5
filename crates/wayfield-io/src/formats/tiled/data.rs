//! The tile numbers of a layer, in each encoding. They are streamed, so that data which unpacks to
//! more than its layer is refused at the first byte too many.

use super::layer::Layer;
use crate::error::{Error, Result, quoted};
use crate::input::Element;
use crate::level::Level;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use quick_xml::events::Event;
use std::io::{BufReader, ErrorKind, Read};
use wayfield::{Cell, Rect};

/// A whole layer's data, or one chunk of an infinite map's.
pub(super) struct Block<'e> {
    /// Before the layer's offset.
    pub area: Rect,
    /// What says how it is encoded.
    header: &'e Element<'e>,
    body: &'e Element<'e>,
}

pub(super) fn blocks<'e>(layer: &Layer<'e>) -> Result<Vec<Block<'e>>> {
    let element = layer.element;
    let is_xml = element.tag == "layer";
    let header = element.child("data").filter(|_| is_xml).unwrap_or(element);
    let block = |sized: &Element, origin: (i64, i64), body: &'e Element<'e>| {
        let area = Level::area(origin, sized.whole("width")?, sized.whole("height")?);
        let body = body.child("data").filter(|_| !is_xml).unwrap_or(body);
        Ok(Block { area: area.map_err(|error| sized.blame(error))?, header, body })
    };
    let chunks = header.all("chunk").chain(header.all("chunks"));
    let chunks = chunks.map(|chunk| block(chunk, (chunk.whole("x")?, chunk.whole("y")?), chunk));
    let chunks = chunks.collect::<Result<Vec<_>>>()?;
    // A layer of an infinite map has no chunk until something is painted on it.
    let is_unpainted = match is_xml {
        true => header.content.trim().is_empty(),
        false => element.child("data").is_none() && element.text("data").is_none(),
    };
    if chunks.is_empty() && !is_unpainted {
        Ok(vec![block(element, (0, 0), header)?])
    } else {
        Ok(chunks)
    }
}

impl Block<'_> {
    /// Visits each cell with its tile's number, flip bits included.
    pub fn decode(
        &self,
        layer: &Layer,
        mut visit: impl FnMut(Cell, u32) -> Result<()>,
    ) -> Result<()> {
        let miscount = |found: &str| {
            let (width, height) = (self.area.width(), self.area.height());
            let layer = layer.described();
            self.body.error(format!("{layer} has {found} tiles than its {width} × {height} cells"))
        };
        let mut cells = self.area.cells();
        let mut take = |gid| visit(cells.next().ok_or_else(|| miscount("more"))?, gid);
        let content = self.body.text("data").unwrap_or(self.body.content).trim();
        let wrapped = content.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        let content = wrapped.unwrap_or(content);
        let decoded = match self.header.text("encoding") {
            Some("base64") => self.decode_base64(content, &mut take),
            None if self.header.tag == "data" => self.decode_elements(content, &mut take),
            None | Some("csv") => self.decode_csv(content, &mut take),
            Some(other) => Err(Error::new(format!("the encoding {} is unknown", quoted(other)))),
        };
        decoded.map_err(|error| self.body.blame(error))?;
        cells.next().map_or(Ok(()), |_| Err(miscount("fewer")))
    }

    fn decode_csv(&self, content: &str, take: &mut dyn FnMut(u32) -> Result<()>) -> Result<()> {
        let numbers = content.split(|c: char| c == ',' || c.is_ascii_whitespace());
        numbers.filter(|text| !text.is_empty()).try_for_each(|text| {
            take(text.parse().map_err(|_| self.body.source().error(text, no_tile(text)))?)
        })
    }

    fn decode_elements(
        &self,
        content: &str,
        take: &mut dyn FnMut(u32) -> Result<()>,
    ) -> Result<()> {
        let mut reader = quick_xml::Reader::from_str(content);
        loop {
            let here = content.get(reader.buffer_position() as usize..).unwrap_or(content);
            match reader.read_event().map_err(Error::new)? {
                Event::Start(tile) | Event::Empty(tile) => {
                    let gid = tile.try_get_attribute("gid").map_err(Error::new)?;
                    let gid = gid.as_ref().map_or("0", |gid| gid.value.trim());
                    take(gid.parse().map_err(|_| self.body.source().error(here, no_tile(gid)))?)?;
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn decode_base64(&self, content: &str, take: &mut dyn FnMut(u32) -> Result<()>) -> Result<()> {
        let damaged = |error: &dyn std::fmt::Display| {
            Error::new(format!("the tile data is damaged: {error}"))
        };
        let mut letters: Vec<_> =
            content.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        while letters.pop_if(|last| *last == b'=').is_some() {}
        let packed = STANDARD_NO_PAD.decode(letters).map_err(|error| damaged(&error))?;
        let packed = &packed[..];
        let unpacked: Box<dyn Read> = match self.header.text("compression") {
            None => Box::new(packed),
            Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
            Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(packed)),
            Some("zstd") => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|e| damaged(&e))?)
            }
            Some(other) => {
                return Err(Error::new(format!("the compression {} is unknown", quoted(other))));
            }
        };
        let (mut unpacked, mut gid) = (BufReader::new(unpacked), [0; 4]);
        loop {
            match unpacked.read_exact(&mut gid) {
                Ok(()) => take(u32::from_le_bytes(gid))?,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
                Err(error) => return Err(damaged(&error)),
            }
        }
    }
}

fn no_tile(text: &str) -> String {
    format!("{} is not a tile's number", quoted(text))
}
