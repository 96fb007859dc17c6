//! Hides a file's I/O errors from the zip writer, and reports them to our own code instead.
//!
//! A `ZipWriter` that has met an error tries to finish its archive again when it is dropped, and
//! prints to stderr when that fails too. So it is given a file that never seems to fail, and the
//! code that feeds it is told of the real error.

use core::cell::Cell;
use std::io::{self, Seek, SeekFrom, Write};

/// The error of a file, from when it happens until it is reported.
#[derive(Default)]
pub(super) struct Failure(Cell<Option<io::Error>>);

impl Failure {
    pub(super) fn check(&self) -> io::Result<()> {
        self.0.take().map_or(Ok(()), Err)
    }
}

/// A wrapper around a file that starts empty, which never returns an error. It records the file's
/// first error in `failure`. From then on it discards all bytes, but still tracks the position, so
/// that the zip writer notices nothing.
pub(super) struct Shield<'a, W> {
    file: Option<W>,
    failure: &'a Failure,
    position: u64,
    len: u64,
}

impl<'a, W> Shield<'a, W> {
    pub(super) fn new(file: W, failure: &'a Failure) -> Self {
        Self {
            file: Some(file),
            failure,
            position: 0,
            len: 0,
        }
    }

    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) {
        if let Some(Err(error)) = self.file.as_mut().map(action) {
            self.failure.0.set(Some(error));
            self.file = None;
        }
    }
}

impl<W: Write> Write for Shield<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes));
        self.position += bytes.len() as u64;
        self.len = self.len.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush);
        Ok(())
    }
}

impl<W: Seek> Seek for Shield<'_, W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.len.saturating_add_signed(offset),
        };
        if position != self.position {
            self.attempt(|file| file.seek(SeekFrom::Start(position)).map(drop));
            self.position = position;
        }
        Ok(position)
    }
}

/// A zip writer that fails as soon as the [`Shield`] under it has.
pub(super) struct StopsAtFailure<'a, W>(pub(super) W, pub(super) &'a Failure);

impl<W: Write> Write for StopsAtFailure<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Write at most 1 MiB at a time, so that a failure is noticed before much more data has
        // been compressed.
        let written = self.0.write(&bytes[..bytes.len().min(1 << 20)])?;
        self.1.check().map(|()| written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        self.1.check()
    }
}
