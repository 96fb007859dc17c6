//! Checks that the location of a new array is free, and copies a view into the chunks that hold the
//! selected elements.

use super::block::Block;
use super::chunk::elements;
use super::creation::Site;
use super::error::{Error, ErrorKind, too_large};
use super::grid::Piece;
use super::memory::allocate;
use super::metadata::Untyped;
use super::shard::Sharding;
use super::store::{CHUNKS, writer_of};
use crate::__ops::Positions;
use crate::{DynRank, Storable, View};
use alloc::vec::Vec;
use core::time::Duration;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;
use zarrs::storage::{Bytes, StoreKey};

type Source<'a, T> = Piece<View<'a, T, DynRank>>;

/// Buffers for the elements of a chunk, which the threads of one write use again. If a buffer were
/// freed after each chunk, the allocator could return its memory to the system each time, which
/// costs a third of the speed.
type Spares<T> = Mutex<Vec<Vec<T>>>;

/// How many chunks `create` looks for in a store that cannot list its files.
const LIKELY_CHUNKS: u64 = 1024;
/// Writes ask a server at most this often whether the array still exists. Asking each time would
/// double the time of a small write.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

impl Untyped {
    /// Fails if the location of this new array already holds an array, a group or leftover chunks.
    pub(super) fn check_free(&self, site: &Site) -> Result<(), Error> {
        // Look for chunks before metadata. If the chunks belong to an array that another program
        // has just created, the second check then finds its metadata, and they are not reported as
        // leftovers.
        let has_chunks = site.writer.has_chunks(self.is_v2, &|| self.likely_keys());
        site.check_free()?;
        if has_chunks? {
            let files = if self.is_v2 {
                "them".into()
            } else {
                alloc::format!("`{CHUNKS}`")
            };
            return Err(ErrorKind::AlreadyExists.because(format_args!(
                "the chunks of an earlier array are already here, without its metadata: \
                 delete {files} first"
            )));
        }
        Ok(())
    }

    /// The keys of the array's first `LIKELY_CHUNKS` files, in row-major order.
    fn likely_keys(&self) -> Vec<StoreKey> {
        let count = |(extent, &file): (&usize, &usize)| extent.div_ceil(file) as u64;
        let counts = Vec::from_iter(self.extents.iter().zip(&self.file_extents).map(count));
        let total = (counts.iter()).fold(1, |total: u64, &count| total.saturating_mul(count));
        let key = |mut number: u64| {
            let mut index = counts.clone();
            for (position, count) in index.iter_mut().zip(&counts).rev() {
                (*position, number) = (number % count, number / count);
            }
            self.file_key(&index)
        };
        (0..total.min(LIKELY_CHUNKS)).map(key).collect()
    }

    pub(super) fn write<T: Storable>(
        &self,
        runs: Vec<Positions>,
        source: View<'_, T, DynRank>,
    ) -> Result<(), Error> {
        let writer = writer_of(&*self.store).map_err(|error| error.in_store(&self.name, None))?;
        let Some(source) = Piece::new(runs, source) else {
            return Ok(());
        };
        self.check_before_write()?;
        let spares = &Spares::default();
        self.for_each_file(source, |key, part| {
            self.check_not_nested(key)?;
            // A file that is replaced whole is not fetched, so such a write repairs a damaged one.
            let file = Block::around(&part.runs, &self.file_extents, &self.codec.order);
            if file.is_covered_by(&part.runs, &self.extents) {
                let may_remove = || writer.can_remake(key);
                return writer.put(key, self.updated_file(None, &part, &may_remove, spares)?);
            }
            writer.update(key, &|old| {
                let is_new = old.is_none();
                let may_remove =
                    || is_new || writer.can_remove_in_update() && writer.can_remake(key);
                self.updated_file(old, &part, &may_remove, spares)
            })
        })
    }

    /// Checks that the array still exists, so that no chunks are stored without their metadata.
    fn check_before_write(&self) -> Result<(), Error> {
        let last = || (self.last_checked.lock()).unwrap_or_else(PoisonError::into_inner);
        if self.store.is_remote() && last().is_some_and(|time| time.elapsed() < CHECK_INTERVAL) {
            return Ok(());
        }
        self.check_still_exists()?;
        *last() = Some(Instant::now());
        Ok(())
    }

    /// Writes `source` into the file whose contents are `old`, and returns the new contents.
    /// Returns `None`, which removes the file, if it then holds only the fill value and
    /// `may_remove` returns true.
    fn updated_file<T: Storable>(
        &self,
        old: Option<Bytes>,
        source: &Source<T>,
        may_remove: &dyn Fn() -> bool,
        spares: &Spares<T>,
    ) -> Result<Option<Bytes>, Error> {
        let Some(sharding) = &self.sharding else {
            return self.updated_chunk(
                old,
                source,
                &|| self.has_fill_value && may_remove(),
                spares,
            );
        };
        let old = old.map(|old| sharding.open(old.into())).transpose()?;
        let (runs, view) = (source.runs.clone(), source.view.view());
        let changes = Mutex::new(Vec::new());
        Piece { runs, view }.for_each_cell(&self.codec.extents, &|part| {
            let chunk = old.as_ref().and_then(|old| old.chunk(&part.runs));
            let chunk = chunk.map(|chunk| chunk.bytes()).transpose()?;
            let change = (
                sharding.number(&part.runs),
                self.updated_chunk(chunk, &part, &|| true, spares)?,
            );
            (changes.lock().unwrap_or_else(PoisonError::into_inner)).push(change);
            Ok(())
        })?;
        let changes = changes.into_inner().unwrap_or_else(PoisonError::into_inner);
        let chunks = Sharding::merge(old.as_ref(), changes)?;
        if chunks.is_empty() && may_remove() {
            return Ok(None);
        }
        sharding.assemble(&chunks).map(Some)
    }

    /// Like [`Self::updated_file`], for one chunk. `old` is decoded only if `source` leaves some of
    /// its elements unchanged.
    fn updated_chunk<T: Storable>(
        &self,
        old: Option<Bytes>,
        source: &Source<T>,
        may_remove: &dyn Fn() -> bool,
        spares: &Spares<T>,
    ) -> Result<Option<Bytes>, Error> {
        let (codec, block) = (&self.codec, self.codec.chunk_around(&source.runs));
        let spares = || spares.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = spares().pop();
        let mut chunk = match spare {
            Some(spare) => spare,
            None => (allocate::<T, _>("write", (block.len(),)).map_err(too_large)?).into_vec(),
        };
        match old {
            Some(old) if !block.is_covered_by(&source.runs, &self.extents) => {
                chunk.copy_from_slice(&elements(&codec.decode(&old)?));
            }
            _ if source.view.len() < block.len() => chunk.fill(codec.fill_value()),
            _ => {}
        }
        (block.select_mut(&mut chunk, &source.runs)?).assign(&source.view);
        let bytes = bytemuck::cast_slice(&chunk);
        let is_stored = !(codec.fill_value.equals_all(bytes) && may_remove());
        let encoded = is_stored.then(|| codec.encode(bytes)).transpose()?;
        spares().push(chunk);
        Ok(encoded.map(Bytes::from))
    }
}
