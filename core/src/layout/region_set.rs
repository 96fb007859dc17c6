//! The regions that have been handed out, arranged so that a new one is compared with few of them.
//!
//! The list is cut into blocks, one for each set bit of its length, with the longest first. Adding
//! a region merges the blocks at the end, in the way that adding 1 carries through the lowest bits
//! of a binary number. Each block is sorted and read as a balanced tree: its middle node is the
//! root, and the two halves are the subtrees. A node holds bounds on its whole subtree, so a search
//! skips the subtrees that lie elsewhere.

use super::Run;
use super::region::{Region, ascending};
use crate::shape::Shape;
use alloc::vec::Vec;

/// This many regions are kept without allocating, and are compared one by one.
const INLINE: usize = 8;

/// Regions, numbered from 0 in the order in which they were added.
#[derive(Debug)]
pub struct RegionSet<S: Shape> {
    first: [Option<Region<S>>; INLINE],
    /// The later regions, without those that are empty and so meet nothing.
    blocks: Vec<Node<S>>,
    len: usize,
}

#[derive(Debug)]
struct Node<S: Shape> {
    number: usize,
    region: Region<S>,
    /// For each axis, bounds on this region and on those of its subtree.
    bounds: S::Axes<Hull>,
}

/// Bounds on the positions that some runs take of one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Hull {
    positions: (usize, usize),
    /// The step that all the runs share, or 1.
    step: usize,
    /// The least and the greatest remainder of a position by `step`. They tell apart runs that
    /// interleave, such as `0::100` and `1::100`.
    remainders: (usize, usize),
}

impl Hull {
    fn of(run: Run) -> Self {
        let (low, high, step) = ascending(run);
        let (low, high, step) = (low as usize, high as usize, step as usize);
        Self {
            positions: (low, high),
            step,
            remainders: (low % step, low % step),
        }
    }

    fn widen(&mut self, other: Self) {
        let hull = |a: (usize, usize), b: (usize, usize)| (a.0.min(b.0), a.1.max(b.1));
        self.positions = hull(self.positions, other.positions);
        self.remainders = hull(self.remainders, other.remainders);
        if self.step != other.step {
            (self.step, self.remainders) = (1, (0, 0));
        }
    }

    fn may_meet(self, other: Self) -> bool {
        let overlap = |a: (usize, usize), b: (usize, usize)| a.0 <= b.1 && b.0 <= a.1;
        overlap(self.positions, other.positions)
            && (self.step != other.step || overlap(self.remainders, other.remainders))
    }
}

impl<S: Shape> RegionSet<S> {
    pub fn new() -> Self {
        Self {
            first: [None; INLINE],
            blocks: Vec::new(),
            len: 0,
        }
    }

    /// The number that the next region will have.
    pub fn next_number(&self) -> usize {
        self.len
    }

    /// Adds `region`, which has `rank` axes. If it meets earlier ones, it is left out, and the error
    /// is the number of the first of those.
    pub fn insert(&mut self, region: Region<S>, rank: usize) -> Result<(), usize> {
        let mut first = self.first.iter().flatten();
        if let Some(number) = first.position(|earlier| earlier.meets(&region)) {
            return Err(number);
        } else if self.len < INLINE {
            self.first[self.len] = Some(region);
        } else if region.runs.iter().all(|run| run.len > 0) {
            let mut node = Node {
                number: self.len,
                region,
                bounds: S::axes(Hull::default()),
            };
            node.bound_itself(rank);
            if let Some(number) = self.first_met(&node, rank) {
                return Err(number);
            }
            self.blocks.push(node);
            let start = last_block(self.blocks.len());
            let block = &mut self.blocks[start..];
            block.sort_by(|a, b| a.corner(rank).cmp(b.corner(rank)));
            bound_tree(block, rank);
        }
        self.len += 1;
        Ok(())
    }

    fn first_met(&self, new: &Node<S>, rank: usize) -> Option<usize> {
        let (mut rest, mut first) = (&self.blocks[..], None);
        while !rest.is_empty() {
            let (earlier, block) = rest.split_at(last_block(rest.len()));
            // An earlier block holds lower numbers, so a match there replaces one from a later
            // block.
            (rest, first) = (earlier, search_tree(block, new, rank).or(first));
        }
        first
    }
}

impl<S: Shape> Node<S> {
    fn bound_itself(&mut self, rank: usize) {
        for (bounds, &run) in self.bounds[..rank].iter_mut().zip(&*self.region.runs) {
            *bounds = Hull::of(run);
        }
    }

    /// The starting position on each axis, by which a block is sorted.
    fn corner(&self, rank: usize) -> impl Iterator<Item = usize> {
        self.region.runs[..rank].iter().map(|run| run.start)
    }
}

/// Where the last block starts in a list of `len` nodes.
fn last_block(len: usize) -> usize {
    len & (len - 1)
}

/// Works out the bounds of each node of a tree, and returns those of its root.
fn bound_tree<S: Shape>(tree: &mut [Node<S>], rank: usize) -> Option<&[Hull]> {
    let (left, rest) = tree.split_at_mut(tree.len() / 2);
    let (root, right) = rest.split_first_mut()?;
    root.bound_itself(rank);
    for half in [left, right] {
        let below = bound_tree(half, rank).unwrap_or_default();
        for (bounds, &other) in root.bounds.iter_mut().zip(below) {
            bounds.widen(other);
        }
    }
    Some(&root.bounds[..rank])
}

/// The lowest number of a region in the tree that meets `new`.
fn search_tree<S: Shape>(tree: &[Node<S>], new: &Node<S>, rank: usize) -> Option<usize> {
    let (left, rest) = tree.split_at(tree.len() / 2);
    let (root, right) = rest.split_first()?;
    let mut axes = root.bounds[..rank].iter().zip(&*new.bounds);
    if !axes.all(|(bounds, &own)| bounds.may_meet(own)) {
        return None;
    }
    let here = root.region.meets(&new.region).then_some(root.number);
    let below = [left, right].map(|half| search_tree(half, new, rank));
    below.into_iter().flatten().chain(here).min()
}
