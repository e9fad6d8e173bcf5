//! An order as an agent keeps it.

use crate::crowd::vector::Vector;
use crate::geometry::Point;

/// A group is the agents that are bound for one place; none is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Task {
    Idle,
    Hold,
    Move(Vector),
    Follow {
        guide: u32,
    },
    GoTo {
        guide: u32,
        group: u32,
    },
    Chase {
        guide: u32,
        range: f32,
    },
    /// A chase by a table.
    Pursue {
        quarry: u32,
        range: f32,
    },
    Route {
        route: u32,
        next: u32,
    },
    Settled {
        group: u32,
    },
}

impl Task {
    #[inline(always)]
    pub fn guide(self) -> Option<u32> {
        match self {
            Self::Follow { guide } | Self::GoTo { guide, .. } | Self::Chase { guide, .. } => {
                Some(guide)
            }
            _ => None,
        }
    }

    /// A route's group is kept with the route.
    #[inline(always)]
    pub fn group(self) -> u32 {
        match self {
            Self::GoTo { group, .. } | Self::Settled { group } => group,
            Self::Follow { guide } | Self::Chase { guide, .. } => guide + 1,
            Self::Pursue { quarry, .. } => 1 << 30 | quarry,
            _ => 0,
        }
    }
}

/// The group of those bound for a point. It is unlike that of any guide.
pub(crate) fn group_at(point: Point) -> u32 {
    let bytes = [point.x, point.y].map(f64::to_le_bytes);
    xxhash_rust::xxh3::xxh3_64(bytes.as_flattened()) as u32 | 1 << 31
}
