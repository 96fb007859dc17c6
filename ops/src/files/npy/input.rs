//! Reads the elements of a `.npy` file from a stream, in blocks.

use super::header;
use crate::__ops::{errors, with_room};
use crate::file::{FileError, Header, append};
use crate::{AnyTensor, DynRank, Reshape, Shape, Storable, Tensor, View};
use alloc::vec::Vec;
use std::io::Read;

/// The bytes that are read at a time. They stay in the cache between the read and the copy.
const BLOCK: usize = 1 << 17;

/// A stream whose header has been read.
pub(crate) struct Input<'a> {
    pub(crate) header: Header,
    reader: &'a mut dyn Read,
    left: Option<u64>,
    on_disk: u64,
}

impl<'a> Input<'a> {
    /// Reads the header of a stream that has at most `len` bytes, if that is known.
    ///
    /// `on_disk` is the size of the file behind the stream. A header may lie, so no more memory
    /// than that is reserved in advance, and the rest is taken as bytes arrive.
    pub(crate) fn new(
        reader: &'a mut dyn Read,
        len: Option<u64>,
        on_disk: u64,
    ) -> Result<Self, FileError> {
        let (header, taken) = header::read(reader)?;
        Ok(Self {
            header,
            reader,
            left: len.map(|len| len.saturating_sub(taken)),
            on_disk,
        })
    }

    pub(crate) fn into_tensor<T: Storable, S: Shape>(mut self) -> Result<Tensor<T, S>, FileError> {
        let shape = self.header.shape::<T, S>()?;
        let data = self.elements()?;
        if self.header.fortran_order {
            self.header.extents.reverse();
            View::<T, DynRank>::from_slice(&data, &self.header.extents)
                .and_then(|reversed| reversed.transpose().try_to_tensor()?.try_into_shape())
        } else {
            Tensor::from_vec(data, shape)
        }
        .map_err(FileError::limit)
    }

    pub(crate) fn into_any(self) -> Result<AnyTensor, FileError> {
        let element = self.header.readable()?;
        with_type!(element, T => self.into_tensor::<T, DynRank>().map(AnyTensor::from))
    }

    fn elements<T: Storable>(&mut self) -> Result<Vec<T>, FileError> {
        let (op, size, total) = ("load", size_of::<T>(), self.header.byte_len()?);
        let truncated = |left| FileError::truncated("the elements", total as u64, left);
        if let Some(left) = self.left.filter(|&left| left < total as u64) {
            return Err(truncated(left));
        }
        let (len, trusted) = (total / size, self.on_disk.min(total as u64) as usize);
        let mut data = with_room(op, trusted / size).map_err(FileError::limit)?;
        let mut block = Vec::with_capacity(BLOCK.min(total));
        while data.len() < len {
            let (done, rest) = (data.len(), len - data.len());
            let wanted = BLOCK.min(rest * size);
            block.clear();
            let found = self.reader.take(wanted as u64).read_to_end(&mut block)?;
            if found < wanted {
                return Err(truncated((done * size + found) as u64));
            }
            if data.capacity() < done + found / size {
                data.try_reserve_exact(done.max(BLOCK).min(rest))
                    .map_err(|_| FileError::limit(errors::out_of_memory(op, len, size)))?;
            }
            append(&mut data, &block, self.header.swapped);
        }
        Ok(data)
    }
}
