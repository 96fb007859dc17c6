//! The usual orders of the axes of images and volumes, as shapes with named axes.
//!
//! ```
//! use rankwise::layouts::{Channels, Nchw, Nhwc, ToLayout, nhwc};
//! use rankwise::prelude::*;
//!
//! fn model(input: View<f32, Nchw<usize, Const<3>>>) -> usize {
//!     input.extent(Channels)
//! }
//!
//! // Each builder takes the batch, channels, height and width, in that order.
//! let frames: Tensor<f32, Nhwc<usize, Const<3>>> = Tensor::zeros(nhwc(8, Const::<3>, 480, 640));
//! assert_eq!(frames.extents(), [8, 480, 640, 3]);
//! assert_eq!(model(frames.to_nchw()), 3);
//! ```

use crate::error::or_panic;
use crate::layout::permutation;
use crate::shape::check::count::HasAxes;
use crate::shape::{same_rank, shape_of};
use crate::{
    AxisOf, Dim, DynRank, Error, MaybeNamed, Named, Permutation, Reshape, Viewable, axis_names,
};
use core::fmt;

axis_names! {
    /// The axis of the items of a batch.
    pub Batch,
    /// The axis of colours or features.
    pub Channels,
    /// The axis of the slices of a volume.
    pub Depth,
    /// The axis of rows.
    pub Height,
    /// The axis of columns.
    pub Width,
}

/// The extent of the axis `N` of the view `V`.
type Extent<N, V> = <<N as AxisOf<<V as Viewable>::Shape>>::Picked as MaybeNamed>::Dim;

macro_rules! layouts {
    ($($shape:ident $builder:ident $method:ident ($($extent:ident: $dim:ident $name:ident),*) [$($at:ident $axis_dim:ident $axis:ident),*];)*) => {
        $(
            #[doc = concat!("The axes", $(" [`", stringify!($axis), "`]",)* ", in that order.")]
            ///
            /// The parameters are the extents of the batch, channels, any depth, height and width,
            /// in every layout alike.
            pub type $shape<$($dim = usize),*> = ($(Named<$axis, $axis_dim>,)*);

            #[doc = concat!("An [`", stringify!($shape), "`] shape with these extents.")]
            pub fn $builder<$($dim: Dim),*>($($extent: $dim),*) -> $shape<$($dim),*> {
                ($(Named::new($axis, $at),)*)
            }
        )*

        /// Views of the same elements in another layout, with the order worked out from the names.
        /// Call `to_tensor()` on one to move the elements.
        ///
        /// ```
        /// use rankwise::{layouts::{Nchw, ToLayout}, prelude::*};
        ///
        /// assert_eq!(Tensor::<u8, Nchw>::zeros([1, 3, 2, 2]).to_nhwc().extents(), [1, 2, 2, 3]);
        /// ```
        pub trait ToLayout: Viewable {$(
            #[doc = concat!("The axes in the order of [`", stringify!($shape), "`].")]
            fn $method(self) -> Self::View<$shape<$(Extent<$name, Self>),*>>
            where
                $($name: AxisOf<Self::Shape>,)*
                Self::Shape: HasAxes<{ [$(stringify!($name)),*].len() }>,
            {
                let order = permutation(&[$(AxisOf::<Self::Shape>::number($axis)),*]);
                or_panic(self.try_permute(order))
            }
        )*}

        /// A layout that is known only at run time, for tensors of [`DynRank`].
        ///
        /// ```
        /// use rankwise::{layouts::Layout, prelude::*};
        ///
        /// let x = Tensor::<u8, DynRank>::zeros(Layout::Nhwc.shape(&[1, 3, 480, 640])?);
        /// assert_eq!(x.extents(), [1, 480, 640, 3]);
        /// assert_eq!(x.permute(Layout::Nhwc.to(Layout::Nchw)?).extents(), [1, 3, 480, 640]);
        /// # Ok::<(), rankwise::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Layout {$(
            #[doc = concat!("As the shape [`", stringify!($shape), "`].")]
            $shape,
        )*}
    };
}
layouts! {
    Nchw nchw to_nchw (batch: N Batch, channels: C Channels, height: H Height, width: W Width)
        [batch N Batch, channels C Channels, height H Height, width W Width];
    Nhwc nhwc to_nhwc (batch: N Batch, channels: C Channels, height: H Height, width: W Width)
        [batch N Batch, height H Height, width W Width, channels C Channels];
    Ncdhw ncdhw to_ncdhw (batch: N Batch, channels: C Channels, depth: D Depth, height: H Height, width: W Width)
        [batch N Batch, channels C Channels, depth D Depth, height H Height, width W Width];
    Ndhwc ndhwc to_ndhwc (batch: N Batch, channels: C Channels, depth: D Depth, height: H Height, width: W Width)
        [batch N Batch, depth D Depth, height H Height, width W Width, channels C Channels];
}

impl<V: Viewable> ToLayout for V {}

impl Layout {
    /// For each axis of this layout, its index in the list of batch, channels, depth (if there is
    /// one), height and width.
    const fn order(self) -> &'static [usize] {
        match self {
            Self::Nchw => &[0, 1, 2, 3],
            Self::Nhwc => &[0, 2, 3, 1],
            Self::Ncdhw => &[0, 1, 2, 3, 4],
            Self::Ndhwc => &[0, 2, 3, 4, 1],
        }
    }

    /// The number of axes.
    pub const fn rank(self) -> usize {
        self.order().len()
    }

    /// The position of the channels. The batch is first, and the spatial axes keep their order.
    pub const fn channels_axis(self) -> usize {
        match self {
            Self::Nchw | Self::Ncdhw => 1,
            Self::Nhwc | Self::Ndhwc => self.rank() - 1,
        }
    }

    /// The shape in this layout for the batch, channels, any depth, height and width, in that order.
    ///
    /// ```
    /// use rankwise::{layouts::Layout, prelude::*};
    ///
    /// assert_eq!(Layout::Nhwc.shape(&[1, 3, 480, 640])?.extents(), [1, 480, 640, 3]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one extent for each axis.
    pub fn shape(self, extents: &[usize]) -> Result<DynRank, Error> {
        let op = "layout";
        same_rank(op, self.rank(), extents.len())?;
        let ordered: [_; 5] =
            core::array::from_fn(|axis| self.order().get(axis).map_or(0, |&place| extents[place]));
        shape_of(op, &ordered[..self.rank()])
    }

    /// The permutation that takes a tensor in this layout to `target`.
    ///
    /// ```
    /// use rankwise::{layouts::Layout, prelude::*};
    ///
    /// let x = Tensor::<u8, DynRank>::zeros([1, 3, 2, 2]);
    /// assert_eq!(x.permute(Layout::Nchw.to(Layout::Nhwc)?).extents(), [1, 2, 2, 3]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the two differ in rank.
    pub fn to(self, target: Self) -> Result<Permutation<DynRank, DynRank>, Error> {
        same_rank("layout", self.rank(), target.rank())?;
        let mut axis_of = [0; 5];
        self.order()
            .iter()
            .enumerate()
            .for_each(|(axis, &place)| axis_of[place] = axis);
        let axes: [_; 5] = core::array::from_fn(|axis| {
            target.order().get(axis).map_or(0, |&place| axis_of[place])
        });
        Ok(Permutation::new(&axes[..self.rank()]))
    }
}

/// The usual capitals, such as `NCHW`.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&alloc::format!("{self:?}").to_ascii_uppercase())
    }
}
