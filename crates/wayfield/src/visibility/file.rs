//! The saved graph: which obstacles it is for, and the hubs' trees.
//!
//! The triangles and edges are built again on loading. That is quick beside a bake, and it leaves
//! nothing in the file that could make a walk endless: a node's parent always comes before it.

use super::NONE;
use super::hubs::{Hubs, Node};
use super::obstacles::Obstacles;
use super::tangents::Tangents;
use crate::error::FileProblem;
use crate::saved::{Format, Reader, Writer, require};

const FORMAT: Format = Format { tag: *b"GRPH", name: "visibility graph", version: 1 };

/// Raise it whenever corners or edges come to be numbered in another way. A file with another number
/// is then baked again as it is loaded.
const NUMBERING: u32 = 1;

/// What a file holds of the index.
pub(super) enum Saved {
    Unbaked,
    Forest(Vec<Node>),
    /// It was baked, for another numbering.
    Outdated,
}

/// What a graph was built from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    fingerprint: u64,
    pub radius: f64,
}

impl Source {
    pub fn of(obstacles: &Obstacles) -> Self {
        Self { fingerprint: obstacles.fingerprint(), radius: obstacles.radius() }
    }
}

pub(super) fn write(source: Source, tangents: &Tangents, hubs: Option<&Hubs>) -> Vec<u8> {
    let mut writer = Writer::new(FORMAT);
    writer.u64(source.fingerprint);
    writer.f64(source.radius);
    writer.bool(hubs.is_some());
    writer.u32(NUMBERING);
    writer.u64(fingerprint(tangents));
    if let Some(Hubs { nodes, .. }) = hubs {
        writer.size(nodes.len());
        for (index, node) in (0u32..).zip(nodes) {
            writer.varint(node.corner.into());
            writer.varint(index.saturating_sub(node.parent).into());
            if node.parent != NONE {
                writer.varint((node.exit - tangents.first[2 * node.corner as usize]).into());
            }
        }
    }
    writer.finish()
}

/// Checks all that can be checked before the graph is built.
pub(super) fn open(bytes: &[u8], source: Source) -> Result<Reader<'_>, FileProblem> {
    let mut reader = Reader::open(bytes, FORMAT)?;
    if reader.u64()? != source.fingerprint {
        Err(FileProblem::MadeForAnother("map"))
    } else if reader.f64()? != source.radius {
        Err(FileProblem::MadeForAnother("radius"))
    } else {
        Ok(reader)
    }
}

pub(super) fn read(mut reader: Reader, tangents: &Tangents) -> Result<Saved, FileProblem> {
    let is_baked = reader.bool()?;
    if reader.u32()? != NUMBERING {
        return Ok(if is_baked { Saved::Outdated } else { Saved::Unbaked });
    }
    require(reader.u64()? == fingerprint(tangents), "its graph is not that of its obstacles")?;
    let saved =
        if is_baked { Saved::Forest(read_forest(&mut reader, tangents)?) } else { Saved::Unbaked };
    reader.finish().map(|()| saved)
}

fn read_forest(reader: &mut Reader, tangents: &Tangents) -> Result<Vec<Node>, FileProblem> {
    let corners = tangents.first.len() / 2;
    let count = reader.count(2)?;
    require(count < 1 << 30, "it has too many labels")?;
    let mut forest = Vec::with_capacity(count);
    let (mut hubs, mut root) = (0, 0);
    for index in 0..count {
        let corner = reader.index(corners)?;
        let (parent, exit) = match reader.index(index - root + 1)? {
            0 => {
                (hubs, root) = (hubs + 1, index);
                (NONE, NONE)
            }
            back => {
                let (first, end) = (tangents.first[2 * corner], tangents.first[2 * corner + 2]);
                ((index - back) as u32, first + reader.index((end - first) as usize)? as u32)
            }
        };
        forest.push(Node { corner: corner as u32, parent, exit });
    }
    require(hubs == corners, "it does not have one tree for each corner")?;
    Ok(forest)
}

/// Stands for the numbering of corners and edges, which the trees rely on.
fn fingerprint(tangents: &Tangents) -> u64 {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    let numbers = tangents.first.iter().chain(tangents.edges.iter().map(|edge| &edge.to));
    numbers.for_each(|number| hash.update(&number.to_le_bytes()));
    hash.digest()
}
