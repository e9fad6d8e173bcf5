//! Routes on a baked graph: hub labels (Cohen and others, 2002), filed by edge.
//!
//! Each corner is a hub with a tree of the shortest routes from it that pass no higher hub. Every
//! shortest route has a highest hub, so both its ends are in that hub's tree. A node of a tree
//! gives its corner a label, filed under the edge that leads back toward the hub. An end of a
//! route therefore reads only the labels that are taut for it, and those lie side by side.

use super::NONE;
use super::frontier::shorter;
use super::mesh::Mesh;
use super::tangents::{Edge, Tangents};

/// A corner in a hub's tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub corner: u32,
    /// An earlier node, or `NONE` at the hub.
    pub parent: u32,
}

/// The trees of all hubs, highest first, one after the other.
#[derive(Clone, Debug, Default)]
pub(super) struct Forest {
    pub nodes: Vec<Node>,
    /// For each node but a hub, the edge out of its corner under which its label is filed.
    pub exits: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    length: f64,
    hub: u32,
    node: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Hubs {
    nodes: Vec<Node>,
    /// The first label on each shelf. A bend has a shelf for each edge, then one for itself as hub.
    shelves: Vec<u32>,
    labels: Vec<Label>,
}

impl Hubs {
    pub fn new(mesh: &Mesh, tangents: &Tangents, Forest { mut nodes, exits }: Forest) -> Self {
        let shelves_of = |node: &Node, exit: u32| {
            let (bend, first) = (2 * node.corner as usize, &tangents.first);
            if node.parent == NONE {
                [bend, bend + 1].map(|bend| Some(first[bend + 1] as usize + bend))
            } else {
                [Some(exit as usize + bend + usize::from(exit >= first[bend + 1])), None]
            }
            .into_iter()
            .flatten()
        };
        // Counted two places up and filled one place up, which leaves the starts in place.
        let mut shelves = vec![0; tangents.edges.len() + tangents.first.len() + 1];
        for (node, &exit) in nodes.iter().zip(&exits) {
            shelves_of(node, exit).for_each(|shelf| shelves[shelf + 2] += 1);
        }
        (1..shelves.len()).for_each(|shelf| shelves[shelf] += shelves[shelf - 1]);
        let mut labels = vec![Label::default(); shelves.pop().unwrap_or(0) as usize];
        let at = |node: &Node| mesh.corners[node.corner as usize].site.at;
        let mut lengths: Vec<f64> = Vec::with_capacity(nodes.len());
        let mut hubs = 0;
        for (index, (node, &exit)) in (0..).zip(nodes.iter().zip(&exits)) {
            let parent = node.parent as usize;
            let length =
                nodes.get(parent).map_or(0.0, |p| lengths[parent] + at(p).distance(at(node)));
            lengths.push(length);
            hubs += u32::from(node.parent == NONE);
            for shelf in shelves_of(node, exit) {
                labels[shelves[shelf + 1] as usize] = Label { length, hub: hubs - 1, node: index };
                shelves[shelf + 1] += 1;
            }
        }
        nodes.shrink_to_fit();
        Self { nodes, shelves, labels }
    }

    /// What [`Hubs::new`] was given.
    pub fn forest(&self, tangents: &Tangents) -> Forest {
        let mut exits = vec![NONE; self.nodes.len()];
        for bend in 0..tangents.first.len() - 1 {
            for edge in tangents.edges_of(bend as u32) {
                let labels = self.on_shelves(edge + bend, edge + bend);
                labels.iter().for_each(|label| exits[label.node as usize] = edge as u32);
            }
        }
        Forest { nodes: self.nodes.clone(), exits }
    }

    #[inline]
    fn on_shelves(&self, first: usize, last: usize) -> &[Label] {
        &self.labels[self.shelves[first] as usize..self.shelves[last + 1] as usize]
    }

    #[inline]
    fn taut_after(&self, tangents: &Tangents, join: &Edge) -> &[Label] {
        let bend = join.to as usize;
        self.on_shelves(join.onward as usize + bend, tangents.first[bend + 1] as usize + bend)
    }

    /// Does what [`AStar::search`](super::astar::AStar::search) does. `to_hub` is scratch that is
    /// infinite between searches.
    pub fn search(
        &self,
        tangents: &Tangents,
        [starts, ends]: [&[Edge]; 2],
        to_hub: &mut Vec<f64>,
        corners: Option<&mut Vec<u32>>,
    ) -> Option<f64> {
        to_hub.resize(tangents.first.len() / 2, f64::INFINITY);
        for start in starts {
            for label in self.taut_after(tangents, start) {
                let (known, length) =
                    (&mut to_hub[label.hub as usize], start.length + label.length);
                *known = if length < *known { length } else { *known };
            }
        }
        let (mut best, mut last) = (f64::INFINITY, Label::default());
        for end in ends {
            for label in self.taut_after(tangents, end) {
                let length = to_hub[label.hub as usize] + label.length + end.length;
                if shorter(length, best) {
                    (best, last) = (length, *label);
                }
            }
        }
        let (mut nearest, mut first) = (f64::INFINITY, NONE);
        for start in starts {
            for label in self.taut_after(tangents, start) {
                to_hub[label.hub as usize] = f64::INFINITY;
                if label.hub == last.hub && shorter(start.length + label.length, nearest) {
                    (nearest, first) = (start.length + label.length, label.node);
                }
            }
        }
        if let Some(corners) = corners.filter(|_| best.is_finite()) {
            corners.extend(self.up_from(first));
            corners.pop();
            let hub = corners.len();
            corners.extend(self.up_from(last.node));
            corners[hub..].reverse();
        }
        best.is_finite().then_some(best)
    }

    /// The corners from `node` up to its hub.
    fn up_from(&self, node: u32) -> impl Iterator<Item = u32> {
        let get = |node: u32| self.nodes.get(node as usize);
        std::iter::successors(get(node), move |node| get(node.parent)).map(|node| node.corner)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.shelves[..])
            + size_of_val(&self.labels[..])
    }
}
