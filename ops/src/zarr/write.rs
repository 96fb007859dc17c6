//! Copies a view into the chunks that hold the selected elements.

use super::Error;
use super::block::Block;
use super::chunk::elements;
use super::error::too_large;
use super::grid::Piece;
use super::memory::allocate;
use super::metadata::Untyped;
use super::shard::Sharding;
use crate::__private::Positions;
use crate::{AnyElement, DynRank, View};
use alloc::vec::Vec;

type Source<'a, T> = Piece<View<'a, T, DynRank>>;

impl Untyped {
    pub(super) fn write<T: AnyElement>(
        &self,
        runs: Vec<Positions>,
        source: View<'_, T, DynRank>,
    ) -> Result<(), Error> {
        // A store that can only be read is refused before anything is fetched.
        (self.store.writer()).map_err(|error| error.in_store(&self.store.name, None))?;
        let Some(source) = Piece::new(runs, source) else {
            return Ok(());
        };
        self.for_each_file(source, |key, part| {
            let bytes = match &self.sharding {
                Some(sharding) => self.updated_shard(sharding, key, &part)?,
                None => self.updated_chunk(key, &part)?,
            };
            self.store.put(key, bytes.map(Into::into))
        })
    }

    /// The new bytes of a chunk, or `None` if it need not be stored. It is fetched only if some of
    /// its elements stay, so a write of a whole chunk repairs a damaged one.
    fn updated_chunk<T: AnyElement>(
        &self,
        key: &str,
        source: &Source<T>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let block = self.codec.chunk_around(&source.runs);
        let mut chunk = self.blank(&block, source)?;
        if !block.is_covered_by(&source.runs, &self.extents)
            && let Some(encoded) = self.store.get(key)?
        {
            chunk.copy_from_slice(&elements(&self.codec.decode(&encoded)?));
        }
        (block.select_mut(&mut chunk, &source.runs)?).assign(&source.view);
        self.codec.encode(bytemuck::cast_slice(&chunk))
    }

    /// The new bytes of a shard, or `None` if it need not be stored. Only the box of chunks that
    /// `source` spans is decoded and encoded.
    fn updated_shard<T: AnyElement>(
        &self,
        sharding: &Sharding,
        key: &str,
        source: &Source<T>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let (runs, order) = (&source.runs, &Vec::from_iter(0..source.runs.len()));
        let mut old = None;
        if !Block::around(runs, &self.file_extents, order).is_covered_by(runs, &self.extents)
            && let Some(bytes) = self.store.get(key)?
        {
            old = Some(sharding.open(bytes.into())?);
        }
        let block = Block::around(runs, &self.codec.extents, order);
        let mut chunks = self.blank(&block, source)?;
        if let Some(old) = &old
            && !block.is_covered_by(runs, &self.extents)
        {
            let view = block.select_mut(&mut chunks, &block.runs)?;
            let runs = block.runs.clone();
            self.read_shard(old, Piece { runs, view })?;
        }
        block.select_mut(&mut chunks, runs)?.assign(&source.view);
        sharding.update(old, (&block, bytemuck::cast_slice(&chunks)), &self.codec)
    }

    /// Elements for `block`, which have the fill value unless `source` is to overwrite them all.
    fn blank<T: AnyElement>(&self, block: &Block, source: &Source<T>) -> Result<Vec<T>, Error> {
        let mut elements = allocate::<T, _>("write", (block.len(),)).map_err(too_large)?;
        if source.view.len() < block.len() {
            elements.fill(self.codec.fill_value());
        }
        Ok(elements.into_vec())
    }
}
