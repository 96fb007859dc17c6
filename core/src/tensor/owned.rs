//! The tensor that owns its elements.

use super::TensorRef;
use super::raw::Raw;
use crate::error::{or_panic, reported_as};
use crate::kernel::advise_fresh;
use crate::layout::{StridedLayout, check_bytes};
use crate::shape::{assert_same_count, static_count, unrolled};
use crate::{DynRank, Error, IntoExtents, IntoShape, SameShape, Shape};
use alloc::vec::Vec;
use bytemuck::Zeroable;
use core::hint::assert_unchecked;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

/// A tensor of shape `S` that owns its elements, in row-major order.
///
/// Most of its methods are those of [`TensorRef`]. The prelude also brings in
/// [`Crop`](crate::Crop), [`Reshape`](crate::Reshape) and [`Split`](crate::Split), which make views.
///
/// ```
/// use rankwise::prelude::*;
///
/// let mut x = Tensor::<u8, shape![_, 3]>::from_vec(vec![1, 2, 3, 4, 5, 6], [2, 3])?;
/// x.slice_mut(t![.., 0]).fill(0);
/// assert_eq!(x.into_vec(), [0, 2, 3, 0, 5, 6]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[doc(alias("ndarray", "Array"))]
pub struct Tensor<T, S: Shape> {
    /// A row-major layout that covers all of `data`.
    raw: Raw<T, S>,
    /// This only owns the elements. All access goes through `raw`, so that no reference made from
    /// the `Vec` can invalidate the pointer in `raw`.
    data: Vec<T>,
}

impl<T, S: Shape> Tensor<T, S> {
    /// Takes over `data`, in row-major order, with no copy.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor2::from_vec(vec![1, 2, 3, 4], [2, 2])?;
    /// assert_eq!(x[[1, 0]], 3);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the extents disagree with `S` or with the length of `data`.
    #[doc(alias = "from_shape_vec")]
    pub fn from_vec(data: Vec<T>, extents: impl IntoExtents<S>) -> Result<Self, Error> {
        Self::new("from_vec", data, extents.into_shape("from_vec")?)
    }

    pub(crate) fn new(op: &'static str, mut data: Vec<T>, shape: S) -> Result<Self, Error> {
        let raw = Raw::over(
            op,
            NonNull::slice_from_raw_parts(first(&mut data), data.len()),
            shape,
        )?;
        Ok(Self { raw, data })
    }

    /// A new tensor whose elements `write` fills in.
    ///
    /// # Safety
    /// If `write` returns `Ok`, it must have written every element of the `Raw` that it is given.
    /// That `Raw` keeps the layout invariant for a mutable borrow, except that its elements start
    /// uninitialized.
    #[inline]
    pub(super) unsafe fn build(
        op: &'static str,
        shape: S,
        write: impl FnOnce(Raw<T, S>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (mut data, layout) = allocate(op, shape)?;
        let raw = Raw {
            ptr: first(&mut data),
            layout,
        };
        write(raw)?;
        // SAFETY: there is room for that many, and the caller has written them.
        unsafe { data.set_len(layout.len()) };
        Ok(Self { raw, data })
    }

    /// The elements in row-major order, with no copy.
    #[doc(alias("into_raw_vec", "into_raw_vec_and_offset"))]
    pub fn into_vec(self) -> Vec<T> {
        self.data
    }

    /// The elements in row-major order.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: these are the elements of `data`, and `self` is borrowed.
        unsafe { core::slice::from_raw_parts(self.raw.ptr.as_ptr(), self.data.len()) }
    }

    /// The elements in row-major order, to change them.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: these are the elements of `data`, and `self` is mutably borrowed.
        unsafe { core::slice::from_raw_parts_mut(self.raw.ptr.as_ptr(), self.data.len()) }
    }

    /// Forgets the static extents, and keeps the rank and any names.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x: Tensor2<i32> = Tensor::from([[1, 2]]).erase();
    /// assert_eq!(x.shape(), (1, 2));
    /// ```
    pub fn erase(self) -> Tensor<T, S::Erased> {
        Tensor {
            raw: self.raw.forget(),
            data: self.data,
        }
    }

    /// Forgets the rank, the static extents and the names, so that all checks happen at run time.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x: Tensor<i32, DynRank> = Tensor::from([[1, 2]]).into_dyn();
    /// assert_eq!(x.rank(), 2);
    /// ```
    pub fn into_dyn(self) -> Tensor<T, DynRank> {
        Tensor {
            raw: self.raw.forget(),
            data: self.data,
        }
    }

    /// The same tensor as one of shape `O`, which may know more of the extents or fewer. What both
    /// types know is compared by the compiler, and the rest at run time.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let rows: Tensor<u8, shape![_, 3]> = Tensor::zeros(shape![4, 3]).into_shape();
    /// assert_eq!(rows.shape().0, 4);
    /// ```
    ///
    /// # Panics
    /// If the tensor's rank or one of its extents is not the one that `O` states.
    #[track_caller]
    pub fn into_shape<O: Shape + SameShape<S>>(self) -> Tensor<T, O> {
        or_panic(self.try_into_shape().map_err(reported_as("into_shape")))
    }

    /// Checks the extents against the shape `O`, and takes on that type with its names.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor2::<u8>::zeros([4, 3]);
    /// assert!(x.clone().try_into_shape::<shape![_, 3]>().is_ok());
    /// assert!(x.try_into_shape::<shape![_, 4]>().is_err());
    /// ```
    ///
    /// # Errors
    /// If the rank or a static extent differs. To keep the tensor in that case, try a view first.
    #[doc(alias = "into_dimensionality")]
    pub fn try_into_shape<O: Shape>(self) -> Result<Tensor<T, O>, Error> {
        Ok(Tensor {
            raw: self.raw.part(|layout| layout.cast("try_into_shape"))?,
            data: self.data,
        })
    }

    /// The same elements in the same order under another shape, with no copy. Unlike
    /// [`reshape`](crate::Reshape::reshape), which gives a view, it returns an owned tensor.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::arange(0, 6, 1).into_reshaped(shape![2, 3]);
    /// assert_eq!(x, Tensor::from([[0, 1, 2], [3, 4, 5]]));
    /// ```
    ///
    /// # Panics
    /// If `shape` has another number of elements than the tensor, a negative extent, or more than
    /// 16 axes. If both shapes are static and the numbers differ, the program does not build.
    #[doc(alias = "into_shape_with_order")]
    #[track_caller]
    pub fn into_reshaped<Z: IntoShape>(self, shape: Z) -> Tensor<T, Z::Shape> {
        const { assert_same_count(S::COUNT, Z::Shape::COUNT) };
        or_panic(self.reshaped(shape))
    }

    /// Like [`into_reshaped`](Self::into_reshaped), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `shape` has another number of elements than the tensor, a negative extent, or more than
    /// 16 axes. If both shapes are static and the numbers differ, the program does not build.
    pub fn try_into_reshaped<Z: IntoShape>(self, shape: Z) -> Result<Tensor<T, Z::Shape>, Error> {
        const { assert_same_count(S::COUNT, Z::Shape::COUNT) };
        self.reshaped(shape)
    }

    /// The work of `into_reshaped`, without its check of static counts. See [`assert_same_count`].
    fn reshaped<Z: IntoShape>(self, shape: Z) -> Result<Tensor<T, Z::Shape>, Error> {
        let op = "into_reshaped";
        Tensor::new(op, self.data, shape.into_shape(op)?)
    }
}

/// The address of the first element, taken without a reference to any.
#[inline]
fn first<T>(data: &mut Vec<T>) -> NonNull<T> {
    NonNull::new(data.as_mut_ptr()).expect("a `Vec` never holds a null pointer")
}

/// An empty `Vec` with room for the elements of `shape`, and their layout.
#[inline]
pub(super) fn allocate<T, S: Shape>(
    op: &'static str,
    shape: S,
) -> Result<(Vec<T>, StridedLayout<S>), Error> {
    let layout = owned_layout::<T, S>(op, shape)?;
    Ok((with_room(op, layout.len())?, layout))
}

/// The layout of a new tensor, if its bytes fit one allocation.
#[inline]
fn owned_layout<T, S: Shape>(op: &'static str, shape: S) -> Result<StridedLayout<S>, Error> {
    let layout = StridedLayout::row_major(op, shape)?;
    if !layout.is_empty() {
        check_bytes(op, &layout.extents(), size_of::<T>())?;
    }
    Ok(layout)
}

/// A tensor of zeros, for an operation called `op`. It asks the allocator for zeroed memory, which
/// can be fresh pages that nothing has touched.
pub fn zeros<T: Zeroable, S: Shape>(op: &'static str, shape: S) -> Result<Tensor<T, S>, Error> {
    let len = owned_layout::<T, S>(op, shape)?.len();
    let mut data = reserve(op, len, alloc::alloc::alloc_zeroed)?;
    // SAFETY: the `Vec` has room for `len` elements, their bytes are all zero, and `Zeroable` says
    // that this is a valid `T`.
    unsafe { data.set_len(len) };
    Tensor::new(op, data, shape)
}

/// An empty `Vec` that is about to be filled with `len` elements.
#[inline]
pub fn with_room<T>(op: &'static str, len: usize) -> Result<Vec<T>, Error> {
    reserve(op, len, alloc::alloc::alloc)
}

/// An empty `Vec` with room for `len` elements. `allocate` is the global allocator's `alloc` or
/// `alloc_zeroed`. It is called directly because `Vec::try_reserve_exact` would take a quarter of
/// the time of a small operation.
#[inline]
fn reserve<T>(
    op: &'static str,
    len: usize,
    allocate: unsafe fn(alloc::alloc::Layout) -> *mut u8,
) -> Result<Vec<T>, Error> {
    let size = size_of::<T>();
    if len == 0 || size == 0 {
        return Ok(Vec::new());
    }
    // SAFETY: the size is not zero.
    let block = alloc::alloc::Layout::array::<T>(len).map(|bytes| unsafe { allocate(bytes) });
    let Some(first) = block.ok().and_then(NonNull::new) else {
        return Err(Error::OutOfMemory { op, len, size });
    };
    // SAFETY: the global allocator gave this block for exactly `len` elements.
    let mut data = unsafe { Vec::from_raw_parts(first.cast().as_ptr(), 0, len) };
    advise_fresh(data.spare_capacity_mut());
    Ok(data)
}

impl<T, S: Shape> Tensor<T, S> {
    /// Tells the optimizer the strides that follow from the type, so that it need not load them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reveal_strides(&self) {
        let layout = &self.raw.layout;
        unrolled!(for axis if const { axis < S::STATIC.len() } => {
            // Without `const`, the loop of `static_count` would be inlined at each deref.
            let count = const {
                match S::STATIC.split_at_checked(axis + 1) {
                    Some((_, later)) => static_count(later),
                    None => None,
                }
            };
            if let Some(stride @ 1..) = count {
                // SAFETY: a tensor's layout comes from `StridedLayout::row_major`, or is a cast of one.
                unsafe { assert_unchecked(layout.strides()[axis] == stride.cast_signed()) };
            }
        });
    }
}

impl<T, S: Shape> Deref for Tensor<T, S> {
    type Target = TensorRef<T, S>;

    #[inline(always)]
    fn deref(&self) -> &TensorRef<T, S> {
        self.reveal_strides();
        // SAFETY: `raw` is row-major over `data`, which is borrowed with `self`.
        unsafe { TensorRef::new(&self.raw) }
    }
}

impl<T, S: Shape> DerefMut for Tensor<T, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut TensorRef<T, S> {
        self.reveal_strides();
        // SAFETY: `raw` is row-major over `data`, which is mutably borrowed with `self`.
        unsafe { TensorRef::new_mut(&mut self.raw) }
    }
}
