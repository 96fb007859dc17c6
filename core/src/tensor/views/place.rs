//! Views of elements that have no address, such as those on a GPU or in the bytes of a file.
//!
//! Nothing here reaches an element, so a wrong [`Place`] cannot cause undefined behaviour.

use crate::layout::{Part, StridedLayout};
use crate::tensor::any_view::{Viewable, ViewableSealed};
use crate::{Error, Shape, Slice};

/// Where the elements of a view lie in a buffer of any kind. It has the view methods itself.
#[derive(Clone, Copy, Debug)]
pub struct Place<S: Shape> {
    /// The position of the first element, counted in elements.
    pub first: isize,
    /// The layout from there.
    pub layout: StridedLayout<S>,
}

impl<S: Shape> Place<S> {
    /// All of a buffer, in row-major order.
    pub fn whole(op: &'static str, shape: S) -> Result<Self, Error> {
        let layout = StridedLayout::row_major(op, shape)?;
        Ok(Self { first: 0, layout })
    }

    /// The part that a slice takes.
    pub fn slice<O: Shape>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
    ) -> Result<Place<O>, Error> {
        let mut layout = StridedLayout::blank();
        let first = self.first + self.layout.slice(op, slice, &mut layout)?;
        Ok(Place { first, layout })
    }

    /// The same place under the shape type `O`, against which the extents are checked.
    pub fn cast<O: Shape>(&self, op: &'static str) -> Result<Place<O>, Error> {
        Ok(self.part(self.layout.cast(op)?))
    }

    /// Converts to a less precise shape type, such as `DynRank`. This cannot fail.
    pub fn forget<O: Shape>(&self) -> Place<O> {
        self.cast("erase")
            .expect("the new shape says less than the old one")
    }

    fn part<O: Shape>(&self, part: Part<'_, O>) -> Place<O> {
        let (offset, layout) = part.into_inner();
        let first = self.first + offset;
        Place { first, layout }
    }
}

/// A handle to a buffer with a [`Place`] in it. Such a type is [`Viewable`], and so has the methods
/// of `Crop`, `Reshape` and `Split`.
pub trait Placed: Sized {
    /// The type of the elements.
    type Elem;
    /// The shape.
    type Shape: Shape;
    /// The view of a part. It may be mutable, since the parts that exist at once share no element.
    type View<O: Shape>: Placed<Elem = Self::Elem, Shape = O>;
    /// The view for operations that may visit an element twice.
    type Shared<O: Shape>: Placed<Elem = Self::Elem, Shape = O> + Copy;

    /// Where the elements lie.
    fn place(&self) -> &Place<Self::Shape>;

    /// The view of another place in the same buffer.
    fn view_at<O: Shape>(&self, place: Place<O>) -> Self::View<O>;

    /// The shared view of another place in the same buffer.
    fn shared_at<O: Shape>(&self, place: Place<O>) -> Self::Shared<O>;
}

impl<P: Placed> ViewableSealed for P {}
#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<P: Placed> Viewable for P {
    type Elem = P::Elem;
    type Shape = P::Shape;
    type View<O: Shape> = P::View<O>;
    type Shared<O: Shape> = P::Shared<O>;

    fn view_layout(&self) -> &StridedLayout<P::Shape> {
        &self.place().layout
    }

    unsafe fn view_of<O: Shape>(&self, part: Part<'_, O>) -> P::View<O> {
        self.view_at(self.place().part(part))
    }

    unsafe fn shared_as<O: Shape>(&self, layout: StridedLayout<O>) -> P::Shared<O> {
        let first = self.place().first;
        self.shared_at(Place { first, layout })
    }
}

impl<S: Shape> Placed for Place<S> {
    type Elem = ();
    type Shape = S;
    type View<O: Shape> = Place<O>;
    type Shared<O: Shape> = Place<O>;

    fn place(&self) -> &Self {
        self
    }

    fn view_at<O: Shape>(&self, place: Place<O>) -> Place<O> {
        place
    }

    fn shared_at<O: Shape>(&self, place: Place<O>) -> Place<O> {
        place
    }
}
