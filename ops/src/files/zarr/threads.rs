//! Runs work outside rayon's current thread pool.

use super::error::{Error, io};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{panic::resume_unwind, sync::LazyLock, thread};

/// How many requests the reads of a process may have in flight.
const REQUESTS: usize = 32;

/// Runs `job` for a caller that holds the lock of a chunk.
///
/// A thread that waits for rayon's current pool takes other jobs of that pool meanwhile. Such a job
/// may be another write that needs the same lock, and would then wait for ever. So `job` gets a pool
/// of its own.
pub(super) fn while_locked<R: Send>(
    job: impl FnOnce() -> Result<R, Error> + Send,
) -> Result<R, Error> {
    let pool = ThreadPoolBuilder::new().num_threads(1).build();
    run_in(&pool.map_err(io)?, job)
}

/// Runs `job` in a pool of at least `REQUESTS` threads. Each request blocks its thread until the
/// server answers, so it takes many threads to keep many requests in flight.
pub(super) fn with_many_requests<R: Send>(
    job: impl FnOnce() -> Result<R, Error> + Send,
) -> Result<R, Error> {
    static POOL: LazyLock<Result<ThreadPool, Error>> =
        LazyLock::new(|| (ThreadPoolBuilder::new().num_threads(REQUESTS).build()).map_err(io));
    if rayon::current_num_threads() >= REQUESTS {
        return job();
    }
    run_in(POOL.as_ref().map_err(Error::clone)?, job)
}

/// Like `pool.install`, except that a caller on a thread of another rayon pool simply blocks. With
/// `install`, that thread would run other jobs of its own pool while it waits.
fn run_in<R: Send>(
    pool: &ThreadPool,
    job: impl FnOnce() -> Result<R, Error> + Send,
) -> Result<R, Error> {
    if rayon::current_thread_index().is_none() {
        return pool.install(job);
    }
    thread::scope(|scope| {
        let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(job));
        (waiter.map_err(io)?.join()).unwrap_or_else(|panic| resume_unwind(panic))
    })
}
