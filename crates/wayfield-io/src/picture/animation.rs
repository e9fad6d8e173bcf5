//! Animated GIFs. A frame stores only the pixels that changed, in a palette of its own.

use super::canvas::Picture;
use rustc_hash::FxHashMap;
use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

/// The palette entry for a pixel that stays as it was.
const UNCHANGED: u8 = 0;

/// Writes pictures of one size as a GIF that loops.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    size: (u16, u16),
    previous: Vec<[u8; 4]>,
}

impl<W: Write> Animation<W> {
    /// Starts with a first frame, which sets the size and stays for `time`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn new(out: W, first: &Picture, time: Duration) -> io::Result<Self> {
        let size = size_of(first);
        let mut encoder = gif::Encoder::new(out, size.0, size.1, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // A picture is opaque, so every pixel differs from these.
        let mut animation = Self { encoder, size, previous: vec![[0; 4]; first.rgba().len()] };
        animation.add(first, time)?;
        Ok(animation)
    }

    /// Adds a frame. Its colours are exact if at most 255 are new in it, and coarser otherwise.
    ///
    /// # Errors
    /// If it has another size than the first, or the output fails.
    pub fn add(&mut self, picture: &Picture, time: Duration) -> io::Result<()> {
        if size_of(picture) != self.size {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the frames differ in size"));
        }
        // With six bits dropped there are 64 colours, so this always ends.
        let (palette, indices) =
            (0..=6).find_map(|bits| self.index(picture, bits)).unwrap_or_default();
        self.previous.copy_from_slice(picture.rgba());
        let frame = gif::Frame {
            delay: (time.as_millis() / 10).clamp(2, u16::MAX.into()) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width: self.size.0,
            height: self.size.1,
            palette: Some(palette),
            buffer: indices.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the file, and hands the output back.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }

    /// The palette and each pixel's entry, if the colours fit with the lowest `bits` dropped.
    fn index(&self, picture: &Picture, bits: u8) -> Option<(Vec<u8>, Vec<u8>)> {
        let (mut palette, mut entries) = (vec![0; 3], FxHashMap::default());
        let mut indices = vec![UNCHANGED; self.previous.len()];
        let mut run = None;
        for ((index, now), before) in indices.iter_mut().zip(picture.rgba()).zip(&self.previous) {
            // A run of one colour compresses better than one that unchanged pixels break up.
            run = run.filter(|&(color, _)| color == now);
            if let Some((_, entry)) = run {
                *index = entry;
            } else if now != before {
                let next = u8::try_from(entries.len() + 1).ok();
                *index =
                    (*entries.entry(now.map(|channel| channel >> bits)).or_insert_with(|| {
                        palette.extend_from_slice(&now[..3]);
                        next
                    }))?;
                run = Some((now, *index));
            }
        }
        Some((palette, indices))
    }
}

fn size_of(picture: &Picture) -> (u16, u16) {
    (picture.bounds().width() as u16, picture.bounds().height() as u16)
}

impl<W: Write> fmt::Debug for Animation<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animation").field("size", &self.size).finish_non_exhaustive()
    }
}
