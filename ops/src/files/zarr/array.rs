//! The typed handle to an array.

use super::creation::Site;
use super::document::Document;
use super::error::{Error, ErrorKind, too_large};
use super::format::Format;
use super::location::Location;
use super::memory::allocate;
use super::metadata::Untyped;
use super::{missing, names};
use crate::__ops::{resolve_size, resolve_slice, same_extents, same_rank, shape_of, stretch};
use crate::{
    BroadcastsTo, ElementType, Extents, GrowOrShrink, IntoExtents, PadMode, PerAxis, SameShape,
    Shape, Size, Slice, Storable, Tensor, TensorRef,
};
use alloc::string::{String, ToString};
use alloc::{format, sync::Arc, vec::Vec};
use core::{fmt, marker::PhantomData};
use serde_json::{Map, Value};

/// A Zarr array with elements `T` and shape `S`, which is read and written a slice at a time.
///
/// The handle keeps no elements in memory. Cloning it is cheap, so each thread that writes can have
/// its own clone.
#[derive(Clone)]
pub struct Array<T, S: Shape> {
    untyped: Arc<Untyped>,
    shape: S,
    element: PhantomData<T>,
}

/// The type of the elements of the array at `location`, for a program that accepts several element
/// types and must choose `T` before it opens the array.
///
/// # Errors
/// If the store fails, it holds no array there, or rankwise lacks the element type or a codec.
pub fn element_type(location: impl Into<Location>) -> Result<ElementType, Error> {
    (location.into()).with_store(|name, store| Ok(Untyped::open(name, store)?.element))
}

impl<T: Storable, S: Shape> Array<T, S> {
    /// Opens an array of Zarr's version 2 or 3. It reads only the metadata.
    ///
    /// If the array names its axes, the names in `S` are compared with them, without regard to case.
    /// A name that the array does not have is accepted.
    ///
    /// # Errors
    /// If the store fails, it holds no array there, the element type or the shape differs, the array
    /// has one of the names in `S` on another axis, or rankwise lacks one of the array's codecs.
    pub fn open(location: impl Into<Location>) -> Result<Self, Error> {
        (location.into()).with_store(|name, store| Self::new(Untyped::open(name, store)?))
    }

    /// Makes an array whose elements all have the fill value. It writes only the metadata, in which
    /// the axis names of `S` are stored in lower case.
    ///
    /// Inside a [`Group`](super::Group), the array uses the same version of Zarr as that group. Any
    /// folders between the group and the array become groups too, and consolidated metadata is
    /// updated. An axis without a name gets one such as `sst_dim_0`, because xarray needs every
    /// axis to be named. Outside a group, the array uses version 3.
    ///
    /// # Errors
    /// If the extents disagree with `S`, a chunk is empty or does not divide a shard, a shard has
    /// too many chunks, the level of compression is out of range, the store fails, or it already
    /// holds an array, a group or chunks there. If several programs create the same array at once,
    /// only one succeeds.
    ///
    /// Inside a group, it also fails if the group has version 2 and the array needs shards or
    /// `bf16`, if the consolidated metadata cannot be updated, or if the group is an xarray dataset
    /// in which one of the axis names already has a different extent. The dataset is then
    /// unchanged, except that a store that fails midway may keep the empty groups that were
    /// created.
    pub fn create(
        location: impl Into<Location>,
        extents: impl IntoExtents<S>,
        format: Format<T, S>,
    ) -> Result<Self, Error> {
        location.into().with_store(|name, store| {
            let extents = extents.into_shape("create")?.extents();
            format.check(&extents)?;
            let site = Site::new(&*store)?;
            let (given, parent) = (format.names(extents.len()), site.ancestors.first());
            let mut all = given.clone();
            if let Some(parent) = parent {
                names::complete(&mut all, &parent.child);
            }
            let files = format.files(&extents, all, site.is_v2())?;
            let mut document = Document::parse(files[0].0, files[0].1.clone())?;
            if let Some((_, attributes)) = files.get(1) {
                document = document.with_attributes_from(attributes.clone())?;
            }
            let array = Self::new(Untyped::new(name, store.clone(), &document)?)?;
            array.untyped.check_free(&site)?;
            if let Some(parent) = parent {
                names::check_extents(parent, &given, &extents)?;
            }
            site.create(&files, true).map(|()| array)
        })
    }

    fn new(untyped: Untyped) -> Result<Self, Error> {
        let (found, extents) = (untyped.element, &untyped.extents);
        if S::NAMES.len() == extents.len() {
            names::check_order(S::NAMES, &untyped.names)?;
        }
        let asked = match (shape_of("open", extents), S::RANK) {
            (Ok(shape), _) if found == T::ELEMENT_TYPE => {
                return Ok(Self {
                    untyped: Arc::new(untyped),
                    shape,
                    element: PhantomData,
                });
            }
            (Err(error), None) => return Err(too_large(error)),
            (_, None) => String::new(),
            (_, Some(_)) => spelled(S::STATIC),
        };
        Err(ErrorKind::Mismatch.because(format_args!(
            "holds {found} {extents:?}, but {}{asked} was asked for",
            T::ELEMENT_TYPE
        )))
    }

    /// The shape, with its names and static extents.
    pub fn shape(&self) -> S {
        self.shape
    }

    /// The extent of each axis.
    pub fn extents(&self) -> Extents<S> {
        self.shape.extents()
    }

    /// The extents of a chunk, which is the unit of compression.
    pub fn chunks(&self) -> &[usize] {
        &self.untyped.codec.extents
    }

    /// The extents of a shard, if the chunks are gathered into shards.
    pub fn shards(&self) -> Option<&[usize]> {
        let untyped = &*self.untyped;
        untyped.sharding.as_ref().map(|_| &*untyped.file_extents)
    }

    /// The value of each element that has not been written.
    pub fn fill_value(&self) -> T {
        self.untyped.codec.fill_value()
    }

    /// The stored value that xarray treats as missing and calls `_FillValue`, if there is one. In
    /// version 2 that is the fill value, and in version 3 it is an attribute.
    pub fn missing_value(&self) -> Option<T> {
        if self.untyped.is_v2 && self.untyped.has_fill_value {
            return Some(self.fill_value());
        }
        missing::from_attributes(self.attributes())
    }

    /// The attributes. Python writes NaN and infinite numbers, which JSON does not allow, so they
    /// are returned as the strings `"NaN"`, `"Infinity"` and `"-Infinity"`.
    pub fn attributes(&self) -> &Map<String, Value> {
        &self.untyped.attributes
    }

    /// The stored name of each axis that has one.
    pub fn dimension_names(&self) -> &[Option<String>] {
        &self.untyped.names
    }

    /// The elements that a [`t!`](crate::t) selects, with the shape that `slice` gives on a tensor.
    ///
    /// # Errors
    /// Before anything is read, if a step is 0, an index or a Rust range is outside its axis, or the
    /// result is too large for memory. After that, if the store fails or a chunk is damaged.
    pub fn read<O: Shape>(&self, slice: Slice<S, O>) -> Result<Tensor<T, O>, Error> {
        let (shape, runs) = resolve_slice("read", &slice, self.shape)?;
        let mut result = allocate("read", shape)?;
        self.untyped.read(runs, result.view_mut().into_dyn())?;
        Ok(result)
    }

    /// Like [`read`](Self::read), but into an existing tensor or view.
    ///
    /// # Errors
    /// Before anything is read, if a step is 0, an index or a Rust range is outside its axis, or
    /// `target` has other extents than the slice. After that, if the store fails or a chunk is
    /// damaged, and then `target` may hold some of the elements.
    pub fn read_into<O: Shape + SameShape<D>, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        slice: Slice<S, O>,
    ) -> Result<(), Error> {
        let op = "read_into";
        let (shape, runs) = resolve_slice(op, &slice, self.shape)?;
        same_extents(op, &shape.extents(), &target.extents())?;
        self.untyped.read(runs, target.view_mut().into_dyn())
    }

    /// Reads the window of a [`size!`](crate::size) at `origin`. The window may reach past the
    /// border on any side, as in [a tensor's `crop_padded`](TensorRef::crop_padded). Use it to read
    /// a tile together with its halo, the margin of neighbouring elements around it.
    ///
    /// # Errors
    /// Before anything is read, if a mode other than `Constant` has to extend an empty axis, or the
    /// window is too large for memory. After that, if the store fails or a chunk is damaged.
    pub fn crop_padded<O: Shape>(
        &self,
        origin: impl PerAxis<S, isize>,
        size: Size<S, O, GrowOrShrink>,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error> {
        let (op, origin) = ("crop_padded", origin.values());
        same_rank(op, self.shape.rank(), origin.len())?;
        let mut result = allocate(op, resolve_size(op, &size, self.shape)?)?;
        (self.untyped).read_window(origin, &mode, result.view_mut().into_dyn())?;
        Ok(result)
    }

    /// Overwrites the elements that a [`t!`](crate::t) selects with those of `source`, which is
    /// broadcast to them.
    ///
    /// Each chunk is replaced atomically, or each shard if the array has shards. Other writers may
    /// change other elements of the same chunk or shard at the same time.
    ///
    /// # Errors
    /// Before anything is written, if a step is 0, an index or a Rust range is outside its axis,
    /// `source` does not broadcast, the store can only be read, or the array is gone. After that,
    /// if the store fails, a file is read-only, or a chunk or a shard that is written in part is
    /// damaged or lies in a store that has neither locks nor conditional writes. After such an
    /// error, some chunks may hold the new elements while the rest still hold the old ones.
    pub fn write<O: Shape, F: Shape + BroadcastsTo<O>>(
        &mut self,
        slice: Slice<S, O>,
        source: &TensorRef<T, F>,
    ) -> Result<(), Error> {
        let (shape, runs) = resolve_slice("write", &slice, self.shape)?;
        let source = stretch(source.view(), "write", shape)?;
        self.untyped.write(runs, source.into_dyn())
    }
}

/// Formats the extents for an error message as `shape!` spells them, such as ` [_, 3]`, with a
/// leading space.
fn spelled(dims: &[Option<usize>]) -> String {
    let spell = |dim: &Option<usize>| dim.map_or("_".into(), |extent| extent.to_string());
    format!(" [{}]", Vec::from_iter(dims.iter().map(spell)).join(", "))
}

impl<T: Storable, S: Shape> fmt::Debug for Array<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Array")
            .field("store", &self.untyped.name)
            .field("element_type", &T::ELEMENT_TYPE)
            .field("extents", &self.extents())
            .field("chunks", &self.chunks())
            .field("shards", &self.shards())
            .finish_non_exhaustive()
    }
}
