//! Refuses a result that the machine cannot hold.

use crate::__ops::{check_bytes, errors, zeros};
use crate::{Error, Shape, Storable, Tensor};
use std::sync::LazyLock;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Allocates a tensor of zeros, or fails if it would be larger than the machine's memory and swap
/// together. The system may overcommit and grant such an allocation, and the process would then be
/// killed in the middle of a long read.
pub(super) fn allocate<T: Storable, S: Shape>(
    op: &'static str,
    shape: S,
) -> Result<Tensor<T, S>, Error> {
    let size = size_of::<T>();
    check_bytes(op, &shape.extents(), size)?;
    let len: usize = shape.extents().iter().product();
    if MEMORY.is_some_and(|memory| (len * size) as u64 > memory) {
        return Err(errors::out_of_memory(op, len, size));
    }
    zeros(op, shape)
}

/// The bytes of memory that this process may use, within any limit that a container or a job
/// scheduler has set, plus the system's swap. It is `None` if the system does not report its
/// memory.
static MEMORY: LazyLock<Option<u64>> = LazyLock::new(|| {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let limits = own.or_else(|| system.cgroup_limits());
    let memory = limits.map_or(system.total_memory(), |limits| limits.total_memory);
    (memory > 0).then(|| memory.saturating_add(system.total_swap()))
});
