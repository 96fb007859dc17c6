//! Tensors on a graphics card. They take the same macros as tensors on the CPU, and give the same
//! compile errors and the same results.
//!
//! ```
//! use rankwise::{gpu::Gpu, prelude::*};
//!
//! let gpu = Gpu::new()?;
//! let x = gpu.upload(&Tensor::from([[1_u8, 2, 3], [4, 5, 6]]))?;
//! let padded = x.slice(t![::-1, 1..]).pad(pad![0, (0, 1)], PadMode::Edge);
//! let back: Tensor<u8, shape![2, 3]> = padded.download()?;
//! assert_eq!(back, Tensor::from([[5, 6, 6], [2, 3, 3]]));
//! # Ok::<(), rankwise::gpu::GpuError>(())
//! ```
//!
//! A [`Gpu`] is a device of [`wgpu`], on Vulkan, Metal or DirectX 12. A [`GpuTensor`] owns elements
//! on that device, and a [`GpuView`] or a [`GpuViewMut`] borrows them. Elements have 1, 2, 4 or 8
//! bytes. Views come from `slice` and from the traits [`Crop`](crate::Crop),
//! [`Reshape`](crate::Reshape) and [`Split`](crate::Split), and cost the device nothing. Copies are
//! queued, and `download` waits for them. Any other call waits only if the device is out of memory,
//! because a dropped tensor frees its memory only when the queued work on it has finished.
//!
//! # When something goes wrong
//!
//! A mistake in the arguments panics at the caller's line, and the `try_` form of the method
//! returns it as an [`Error`](crate::Error). Mixing the tensors of two devices is such a mistake.
//!
//! A failure of the device never panics. The device fails when it has no memory left, when it is
//! lost, or when a result is beyond its limits. The failure *marks* the tensor that was to be
//! written, and every tensor that is later computed from it: each of them stores the error.
//! [`download`](GpuTensor::download) and [`buffer`](GpuTensor::buffer) return that error as a
//! [`GpuError`].

mod concat;
mod copies;
mod device;
mod error;
mod handle;
mod kernel;
mod normalize;
pub mod paddle;
mod sealed;
mod shader;
mod slice;
mod storage;
mod tensor;
mod transfer;

/// The trait that `download` uses to check each element, since a shared buffer may hold any bytes.
pub use bytemuck::CheckedBitPattern;
pub use concat::{GpuParts, concat, try_concat};
pub use error::{ErrorKind, GpuError};
pub use handle::Gpu;
pub use normalize::{Level, Normalized};
pub use tensor::{AsGpuView, AsGpuViewMut, GpuTensor, GpuView, GpuViewMut};
/// The version of wgpu whose devices and buffers this module can share.
pub use wgpu;
