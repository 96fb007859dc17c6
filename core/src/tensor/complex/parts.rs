//! The real and the imaginary parts, as views.

use crate::layout::StridedLayout;
use crate::shape::shape_of;
use crate::tensor::raw::Raw;
use crate::{DynRank, Float, Shape, TensorRef, View, ViewMut};
use num_complex::Complex;

/// The real parts and the imaginary ones. Each keeps the layout invariant for the borrow of `whole`,
/// and they share no element.
#[inline]
fn parts<F: Float, S: Shape>(whole: &Raw<Complex<F>, S>) -> [Raw<F, S>; 2] {
    // SAFETY: `Complex` is `repr(C)`, and has just these two fields.
    unsafe { [whole.field(0), whole.field(1)] }
}

/// The parts of complex numbers, as views with no copy.
impl<F: Float, S: Shape> TensorRef<Complex<F>, S> {
    /// The real part of each element.
    ///
    /// ```
    /// use num_complex::Complex32;
    /// use rankwise::prelude::*;
    ///
    /// let z = Tensor::from([Complex32::new(1.0, 2.0), Complex32::new(3.0, 4.0)]);
    /// assert_eq!((z.real().to_vec(), z.imag().max()), (vec![1.0, 3.0], 4.0));
    /// ```
    #[doc(alias = "re")]
    #[inline]
    pub fn real(&self) -> View<'_, F, S> {
        self.view().real()
    }

    /// The imaginary part of each element.
    #[doc(alias = "im")]
    #[inline]
    pub fn imag(&self) -> View<'_, F, S> {
        self.view().imag()
    }

    /// The real part of each element, to write to.
    #[doc(alias = "re_mut")]
    #[inline]
    pub fn real_mut(&mut self) -> ViewMut<'_, F, S> {
        self.view_mut().into_real_imag().0
    }

    /// The imaginary part of each element, to write to.
    #[doc(alias = "im_mut")]
    #[inline]
    pub fn imag_mut(&mut self) -> ViewMut<'_, F, S> {
        self.view_mut().into_real_imag().1
    }
}

impl<'a, F: Float, S: Shape> View<'a, Complex<F>, S> {
    /// Like [`TensorRef::real`], but the result lives for `'a`.
    #[inline]
    pub fn real(&self) -> View<'a, F, S> {
        // SAFETY: the parts keep the layout invariant for the same shared borrow of `'a`.
        unsafe { View::new(parts(&self.raw)[0]) }
    }

    /// Like [`TensorRef::imag`], but the result lives for `'a`.
    #[inline]
    pub fn imag(&self) -> View<'a, F, S> {
        // SAFETY: the parts keep the layout invariant for the same shared borrow of `'a`.
        unsafe { View::new(parts(&self.raw)[1]) }
    }
}

impl<'a, F: Float, S: Shape> ViewMut<'a, Complex<F>, S> {
    /// The real and the imaginary parts, to write to both at once.
    ///
    /// ```
    /// use num_complex::Complex32;
    /// use rankwise::prelude::*;
    ///
    /// let mut z = Tensor::from([Complex32::new(1.0, 2.0)]);
    /// let (mut real, imag) = z.view_mut().into_real_imag();
    /// real += &imag;
    /// assert_eq!(z[[0]], Complex32::new(3.0, 2.0));
    /// ```
    #[doc(alias = "split_complex")]
    #[inline]
    pub fn into_real_imag(self) -> (ViewMut<'a, F, S>, ViewMut<'a, F, S>) {
        let [real, imag] = parts(&self.raw);
        // SAFETY: `self` is consumed. The parts keep the layout invariant for the same borrow, and
        // share no element.
        unsafe { (ViewMut::new(real), ViewMut::new(imag)) }
    }
}

/// Both parts of each element, along a new last axis. It is `None` if that makes more axes or more
/// elements than a view can have.
pub(super) fn pairs<F: Float>(whole: View<Complex<F>, DynRank>) -> Option<View<F, DynRank>> {
    let (op, [real, _], rank) = ("pairs", parts(&whole.raw), whole.rank());
    let (mut extents, mut strides) = ([2; DynRank::MAX + 1], [1; DynRank::MAX + 1]);
    extents[..rank].copy_from_slice(&whole.extents());
    strides[..rank].copy_from_slice(real.layout.strides());
    let shape: DynRank = shape_of(op, &extents[..=rank]).ok()?;
    let layout = StridedLayout::strided(op, shape, &strides[..=rank]).ok()?;
    // SAFETY: `strided` has checked rule 1. Each index leads to a real part or to the imaginary one
    // after it, and the borrow is the same shared one.
    Some(unsafe {
        View::new(Raw {
            ptr: real.ptr,
            layout,
        })
    })
}
