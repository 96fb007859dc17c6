//! Copies selected elements from their chunks into a view.

use super::Error;
use super::block::Block;
use super::chunk::elements;
use super::excerpt::Seekable;
use super::file::File;
use super::grid::Piece;
use super::metadata::Untyped;
use super::shard::Shard;
use crate::__private::Positions;
use crate::{AnyElement, DynRank, ViewMut};
use alloc::vec::Vec;

type Target<'a, T> = Piece<ViewMut<'a, T, DynRank>>;

impl Untyped {
    pub(super) fn read<T: AnyElement>(
        &self,
        runs: Vec<Positions>,
        target: ViewMut<'_, T, DynRank>,
    ) -> Result<(), Error> {
        Piece::new(runs, target).map_or(Ok(()), |target| {
            self.for_each_file(target, |key, part| self.read_file(key, part))
        })
    }

    fn read_file<T: AnyElement>(&self, key: &str, target: Target<T>) -> Result<(), Error> {
        let codec = &self.codec;
        if let Some(sharding) = &self.sharding {
            return match self.store.file_in_parts(key)? {
                Some(file) => self.read_shard(&sharding.open(file)?, target),
                None => self.read_chunk(None, target),
            };
        }
        let is_uncompressed = codec.seekable == Some(Seekable::Uncompressed);
        let chunk = if is_uncompressed && codec.excerpt(&target.runs).is_some() {
            self.store.file_in_parts(key)?
        } else {
            self.store.get(key)?.map(File::from)
        };
        self.read_chunk(chunk, target)
    }

    pub(super) fn read_shard<T: AnyElement>(
        &self,
        shard: &Shard,
        target: Target<T>,
    ) -> Result<(), Error> {
        target.for_each_cell(&self.codec.extents, &|part| {
            self.read_chunk(shard.chunk(&part.runs), part)
        })
    }

    /// Reads from one chunk, which is `None` if it is not stored.
    fn read_chunk<T: AnyElement>(
        &self,
        chunk: Option<File>,
        Piece { runs, mut view }: Target<T>,
    ) -> Result<(), Error> {
        let codec = &self.codec;
        let Some(chunk) = chunk else {
            view.fill(codec.fill_value());
            return Ok(());
        };
        let mut copy = |block: Block, decoded: &[u8]| {
            view.assign(&block.select(&elements(decoded), &runs)?);
            Ok(())
        };
        if let Some(excerpt) = codec.excerpt(&runs)
            && let Some(decoded) = codec.decode_excerpt(&chunk, &excerpt)?
        {
            return copy(excerpt, &decoded);
        }
        copy(codec.chunk_around(&runs), &codec.decode(&chunk.bytes()?)?)
    }
}
