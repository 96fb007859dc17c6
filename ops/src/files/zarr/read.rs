//! Copies selected elements from their chunks into a view.

use super::block::Block;
use super::chunk::{Seekable, elements};
use super::error::Error;
use super::file::File;
use super::grid::Piece;
use super::metadata::Untyped;
use super::shard::Shard;
use super::store::{Edge, Key};
use super::threads::with_many_requests;
use crate::__ops::Positions;
use crate::{DynRank, Storable, ViewMut};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::ops::Range;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use std::sync::{Mutex, PoisonError};

type Target<'a, T> = Piece<ViewMut<'a, T, DynRank>>;

/// How many times a reader tries to read a file in parts. If a writer replaces the file during each
/// try, the reader fetches it whole, which a writer cannot interrupt.
const TRIES_IN_PARTS: usize = 2;
/// Chunks of a remote shard share a request if no more than this many bytes lie between them.
const LONGEST_GAP: u64 = 1 << 20;
/// Chunks are merged into one request only up to this many bytes, because the whole response is
/// held in memory.
const LONGEST_REQUEST: u64 = 32 << 20;

impl Untyped {
    pub(super) fn read<T: Storable>(
        &self,
        runs: Vec<Positions>,
        target: ViewMut<'_, T, DynRank>,
    ) -> Result<(), Error> {
        self.read_pieces(Vec::from_iter(Piece::new(runs, target)))
    }

    /// Fills all the `pieces`. Pieces that share a file all see the same version of it, even if a
    /// writer replaces the file meanwhile.
    pub(super) fn read_pieces<T: Storable>(&self, pieces: Vec<Target<T>>) -> Result<(), Error> {
        // For each folder in which a file was missing, this holds the name of one such file.
        // Afterwards, `check_reachable` is called once for each of these folders.
        let missing = Mutex::new(BTreeMap::<String, String>::new());
        let visit = |key: Key, parts: &mut [Target<T>]| {
            if self.read_file(key, parts)? {
                self.note_chunk_found();
                return Ok(());
            }
            let (folder, _) = key.name.rsplit_once('/').unwrap_or_default();
            let mut missing = missing.lock().unwrap_or_else(PoisonError::into_inner);
            if !missing.contains_key(folder) {
                missing.insert(folder.into(), key.name.into());
            }
            drop(missing);
            let fill_value = self.codec.fill_value();
            parts.iter_mut().for_each(|part| part.view.fill(fill_value));
            self.check_not_nested(key)
        };
        let read = || match <[_; 1]>::try_from(pieces) {
            Ok([piece]) => self.for_each_file(piece, |key, part| visit(key, &mut [part])),
            Err(pieces) => {
                let (cell, mut files) = (&self.file_extents, BTreeMap::<_, Vec<_>>::new());
                for part in pieces.into_iter().flat_map(|piece| piece.into_cells(cell)) {
                    files.entry(part.cell_index(cell)).or_default().push(part);
                }
                (Vec::from_iter(files).into_par_iter()).try_for_each(|(index, mut parts)| {
                    self.with_key(self.file_key(&index).as_str(), |key| visit(key, &mut parts))
                })
            }
        };
        if self.store.is_remote() {
            with_many_requests(read)?;
        } else {
            read()?;
        }
        let missing = missing.into_inner().unwrap_or_else(PoisonError::into_inner);
        if missing.is_empty() {
            return Ok(());
        }
        for name in missing.values() {
            self.with_key(name, |key| self.store.check_reachable(key))?;
        }
        self.check_still_exists()
    }

    /// Fills `parts` from one version of a file. Returns `false` if the file is missing.
    fn read_file<T: Storable>(&self, key: Key, parts: &mut [Target<T>]) -> Result<bool, Error> {
        let mut tries_in_parts = self
            .first_read(parts)
            .into_iter()
            .cycle()
            .take(TRIES_IN_PARTS);
        loop {
            let file = match tries_in_parts.next() {
                Some(edge) => self.store.open(key, edge)?,
                None => self.store.get(key)?.map(File::from),
            };
            let Some(file) = file else {
                return Ok(false);
            };
            let mut parts = parts.iter_mut().map(|Piece { runs, view }| Piece {
                runs: runs.clone(),
                view: view.view_mut(),
            });
            let result = match &self.sharding {
                None => parts.try_for_each(|part| self.read_chunk(Some(file.clone()), part)),
                Some(sharding) => (sharding.open(file.clone()))
                    .and_then(|shard| parts.try_for_each(|part| self.read_shard(&shard, part))),
            };
            if result.is_ok() || !file.is_outdated() {
                return result.map(|()| true);
            }
        }
    }

    /// The bytes of a file to read first for these `parts`, or `None` to fetch all of it at once.
    fn first_read<T: Storable>(&self, parts: &[Target<T>]) -> Option<Edge> {
        let (codec, file) = (&self.codec, &self.file_extents);
        let Some(sharding) = &self.sharding else {
            let in_parts = codec.seekable == Some(Seekable::Uncompressed)
                && parts.iter().all(|part| codec.excerpt(&part.runs).is_some());
            return in_parts.then_some(Edge::First(1));
        };
        let size = (file.iter().product::<usize>() * size_of::<T>()) as u64;
        let takes_one_request = self.store.is_remote()
            && size <= LONGEST_REQUEST
            && (parts.iter()).any(|part| part.touches_all(&codec.extents, file, &self.extents));
        (!takes_one_request).then(|| sharding.index_edge())
    }

    fn read_shard<T: Storable>(&self, shard: &Shard, target: Target<T>) -> Result<(), Error> {
        let cell = &self.codec.extents;
        if !self.store.is_remote() {
            return target
                .for_each_cell(cell, &|part| self.read_chunk(shard.chunk(&part.runs), part));
        }
        let mut stored = Vec::new();
        for part in target.into_cells(cell) {
            match shard.locate(&part.runs) {
                Some(range) => stored.push((range, part)),
                None => self.read_chunk(None, part)?,
            }
        }
        (requests(stored).into_par_iter()).try_for_each(|Request { range, chunks }| {
            let mut span = shard.file.part(range.clone());
            // A request with only one chunk is left to `read_chunk`, which may need to fetch only a
            // part of that chunk.
            if chunks.len() > 1 {
                span = span.bytes()?.into();
            }
            chunks.into_par_iter().try_for_each(|(chunk, part)| {
                let chunk = span.part(chunk.start - range.start..chunk.end - range.start);
                self.read_chunk(Some(chunk), part)
            })
        })
    }

    /// Reads from one chunk, which is `None` if it is not stored.
    fn read_chunk<T: Storable>(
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

/// A range of a shard's bytes, and the chunks within it.
struct Request<P> {
    range: Range<u64>,
    chunks: Vec<(Range<u64>, P)>,
}

/// Groups chunks that lie close together in their shard, so that one request fetches each group.
fn requests<P>(mut chunks: Vec<(Range<u64>, P)>) -> Vec<Request<P>> {
    chunks.sort_unstable_by_key(|(range, _)| range.start);
    let mut requests: Vec<Request<P>> = Vec::new();
    for (range, part) in chunks {
        match requests.last_mut() {
            Some(last)
                if range.start.saturating_sub(last.range.end) <= LONGEST_GAP
                    && range.end - last.range.start <= LONGEST_REQUEST =>
            {
                last.range.end = last.range.end.max(range.end);
                last.chunks.push((range, part));
            }
            _ => requests.push(Request {
                range: range.clone(),
                chunks: Vec::from([(range, part)]),
            }),
        }
    }
    requests
}
