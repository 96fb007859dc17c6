//! Runs a closure over an output and its inputs, by the cheapest route that their layouts allow.
//!
//! Contiguous operands go straight to one loop, and a few strided elements to plain nested loops.
//! Only what is left is planned. With static shapes the compiler makes these choices.

use crate::kernel::vector::vectorized_into;
use crate::kernel::zip::{Access, Pointers, Sequence, Strided, for_each_row};
use crate::layout::StridedLayout;
use crate::plan::loops::{UNPLANNED_RANK, each_unplanned};
use crate::plan::zip::MAX_OPERANDS;
use crate::shape::List;
use crate::tensor::AsView;
use crate::tensor::raw::Raw;
use crate::{Element, Error, Shape};
use core::array::from_fn;
use core::mem::MaybeUninit;

/// Up to this many strided elements take less time to visit one by one than to plan for.
pub const FEW_ELEMENTS: usize = 96;

/// Whether a tensor of shape `S` may have few enough elements and axes to go without a plan.
pub const fn may_be_few<S: Shape>() -> bool {
    matches!(S::RANK, Some(..=UNPLANNED_RANK)) && matches!(S::COUNT, None | Some(..=FEW_ELEMENTS))
}

/// A tuple of inputs, whose elements make an `Item`. Among the operands, they follow the output.
pub trait Inputs<Item> {
    /// The size and the alignment of each one's elements.
    const ELEMENTS: &'static [(usize, usize)];

    /// The address of each one's element at index 0, after that of the output.
    fn origins(&self, out: *mut u8) -> Pointers;

    /// Whether each is row-major, with the extents of `out`.
    fn are_contiguous_like<S: Shape>(&self, out: &StridedLayout<S>) -> bool;

    /// The layout of the output and of each input, broadcast to it. Any others repeat the output's.
    fn layouts<S: Shape>(
        &self,
        op: &'static str,
        out: &StridedLayout<S>,
    ) -> Result<[StridedLayout<S>; MAX_OPERANDS], Error>;

    /// # Safety
    /// `offset` of each input's number leads from its pointer to one of its elements.
    unsafe fn read(pointers: &Pointers, offset: impl Fn(usize) -> isize) -> Item;
}

macro_rules! inputs {
    ($($place:tt $input:ident)*) => {
        #[allow(unused, clippy::unused_unit, reason = "the tuple may be empty")]
        impl<$($input: AsView<Elem: Element>),*> Inputs<($($input::Elem,)*)> for ($($input,)*) {
            const ELEMENTS: &'static [(usize, usize)] = &[$((size_of::<$input::Elem>(), align_of::<$input::Elem>())),*];

            #[inline]
            fn origins(&self, out: *mut u8) -> Pointers {
                let mut origins = [core::ptr::null_mut(); MAX_OPERANDS];
                origins[0] = out;
                $(origins[$place + 1] = self.$place.as_view().raw.ptr.as_ptr().cast();)*
                origins
            }

            #[inline]
            fn are_contiguous_like<S: Shape>(&self, out: &StridedLayout<S>) -> bool {
                true $(&& {
                    let layout = &self.$place.as_view().raw.layout;
                    layout.has_extents_of(out) && layout.is_row_major()
                })*
            }

            #[inline]
            fn layouts<S: Shape>(&self, op: &'static str, out: &StridedLayout<S>) -> Result<[StridedLayout<S>; MAX_OPERANDS], Error> {
                let mut layouts = [*out; MAX_OPERANDS];
                $(layouts[$place + 1] = self.$place.as_view().raw.layout.stretch(op, out.shape())?;)*
                Ok(layouts)
            }

            #[inline(always)]
            unsafe fn read(pointers: &Pointers, offset: impl Fn(usize) -> isize) -> ($($input::Elem,)*) {
                // SAFETY: the caller guarantees that each offset leads to an element of its input.
                unsafe { ($(pointers[$place + 1].cast::<$input::Elem>().offset(offset($place + 1)).read(),)*) }
            }
        }
    };
}
inputs!();
inputs!(0 A);
inputs!(0 A 1 B);
inputs!(0 A 1 B 2 C);
inputs!(0 A 1 B 2 C 3 D);
inputs!(0 A 1 B 2 C 3 D 4 E);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F 6 G);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);

/// The output of a walk, whose elements the closure sees as `O`.
pub struct Output<'a, O, S: Shape> {
    pub first: *mut O,
    pub layout: &'a StridedLayout<S>,
    pub access: Access,
}

impl<'a, U, S: Shape> Output<'a, MaybeUninit<U>, S> {
    /// For a closure that writes each element.
    #[inline(always)]
    pub fn written(raw: &'a Raw<U, S>, access: Access) -> Self {
        let (first, layout) = (raw.ptr.as_ptr().cast(), &raw.layout);
        Self {
            first,
            layout,
            access,
        }
    }
}

impl<'a, U: Element, S: Shape> Output<'a, U, S> {
    /// For a closure that changes each element.
    #[inline(always)]
    pub fn updated(raw: &'a Raw<U, S>) -> Self {
        let (first, layout, access) = (raw.ptr.as_ptr(), &raw.layout, Access::Update);
        Self {
            first,
            layout,
            access,
        }
    }
}

/// Calls `f` with each element of `out` and the elements of `inputs` that line up with it.
///
/// # Safety
/// `out` keeps the invariant for a mutable borrow, and `f` keeps to its access. Its elements have
/// no padding unless that is [`Access::WriteUntyped`].
#[inline]
pub unsafe fn walk<Item, I: Inputs<Item>, O, S: Shape>(
    op: &'static str,
    inputs: &I,
    out: Output<O, S>,
    sequence: Sequence,
    mut f: impl FnMut(&mut O, Item),
) -> Result<(), Error> {
    let (origins, len) = (inputs.origins(out.first.cast()), out.layout.len());
    if out.layout.is_row_major() && inputs.are_contiguous_like(out.layout) {
        // SAFETY: the caller lets us write `out`, and the inputs are borrowed. All are row-major, so
        // each pointer leads to `len` elements side by side.
        unsafe {
            if const { matches!(S::COUNT, Some(..=FEW_ELEMENTS)) } {
                unrolled_row::<Item, I, O>(origins, len, out.access, &mut f);
            } else {
                vectorized_row::<Item, I, O>(&origins, len, &mut f);
            }
        }
        return Ok(());
    }
    let (layouts, extents) = (inputs.layouts(op, out.layout)?, out.layout.extents());
    let is_in_order = || sequence != Sequence::Memory || ascends(&extents, out.layout.strides());
    if const { may_be_few::<S>() } && (1..=FEW_ELEMENTS).contains(&len) && is_in_order() {
        let strides: [_; MAX_OPERANDS] = from_fn(|k| layouts[k].strides());
        // SAFETY: the caller lets us write `out`, and the inputs are borrowed. The offsets are those
        // of one index in each operand.
        each_unplanned(
            &extents,
            strides,
            #[inline(always)]
            |offsets| unsafe {
                f(
                    &mut *out.first.offset(offsets[0]),
                    I::read(&origins, |k| offsets[k]),
                );
            },
        );
        return Ok(());
    }
    let operands = operands::<Item, I, O, S>(origins, &layouts, out.access);
    // SAFETY: the caller lets us write `out` with its access. The inputs are borrowed `Element`s.
    unsafe { planned::<Item, I, O>(&extents, &operands, sequence, &mut f) };
    Ok(())
}

/// Whether row-major order goes through the memory of a destination from its start to its end.
#[inline(always)]
fn ascends(extents: &[usize], strides: &[isize]) -> bool {
    let axes = extents
        .iter()
        .zip(strides)
        .rev()
        .filter(|&(&extent, _)| extent > 1);
    let mut inner = 0;
    axes.map(|(_, &stride)| stride)
        .all(|stride| core::mem::replace(&mut inner, stride) < stride)
}

/// The output and the inputs, as the kernel takes them.
#[inline]
pub fn operands<Item, I: Inputs<Item>, O, S: Shape>(
    origins: Pointers,
    layouts: &[StridedLayout<S>; MAX_OPERANDS],
    access: Access,
) -> List<Strided<'_>> {
    let mut operands = List::new();
    for k in 0..=I::ELEMENTS.len() {
        let ((size, align), access) = match k {
            0 => ((size_of::<O>(), align_of::<O>()), access),
            _ => (I::ELEMENTS[k - 1], Access::Read),
        };
        let (ptr, strides) = (origins[k], layouts[k].strides());
        operands.push(Strided {
            ptr,
            strides,
            size,
            align,
            access,
        });
    }
    operands
}

/// # Safety
/// As for [`for_each_row`], with an output of `O` and then the inputs of `I`.
#[inline]
unsafe fn planned<Item, I: Inputs<Item>, O>(
    extents: &[usize],
    operands: &[Strided],
    sequence: Sequence,
    f: &mut impl FnMut(&mut O, Item),
) {
    // SAFETY: the caller guarantees that the operands meet the kernel's contract, and have these
    // types. The kernel hands out rows of each.
    unsafe {
        for_each_row(extents, operands, sequence, &mut |pointers, len| {
            vectorized_row::<Item, I, O>(pointers, len, f);
        });
    }
}

/// # Safety
/// The pointers lead to `len` outputs that nothing else uses, and to as many elements of each input.
#[inline]
pub unsafe fn vectorized_row<Item, I: Inputs<Item>, O>(
    pointers: &Pointers,
    len: usize,
    f: &mut impl FnMut(&mut O, Item),
) {
    // SAFETY: the caller guarantees `len` elements at each pointer, and that nothing else uses the
    // outputs.
    unsafe {
        let out = core::slice::from_raw_parts_mut(pointers[0].cast::<O>(), len);
        vectorized_into(
            out,
            #[inline(always)]
            move |out| row::<Item, I, O>(out, *pointers, f),
        );
    }
}

/// A row of a small static shape, as straight-line code. It works on a copy of the outputs, which
/// the compiler knows to alias no input, so that it can use vectors.
///
/// # Safety
/// As for [`vectorized_row`], with at most [`FEW_ELEMENTS`] outputs that `f` accesses as given.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn unrolled_row<Item, I: Inputs<Item>, O>(
    pointers: Pointers,
    len: usize,
    access: Access,
    f: &mut impl FnMut(&mut O, Item),
) {
    let out = pointers[0].cast::<O>();
    // SAFETY: the caller guarantees `len` elements at each pointer, and few enough to fit the copy.
    // Outputs that go through the copy are `Element`s or `MaybeUninit`, so copying them is harmless.
    unsafe {
        if const { size_of::<O>() <= size_of::<u128>() && align_of::<O>() <= align_of::<u128>() }
            && access != Access::WriteUntyped
        {
            let mut copy = MaybeUninit::<[u128; FEW_ELEMENTS]>::uninit();
            let copy = copy.as_mut_ptr().cast::<O>();
            copy.copy_from_nonoverlapping(out, len);
            row::<Item, I, O>(core::slice::from_raw_parts_mut(copy, len), pointers, f);
            out.copy_from_nonoverlapping(copy, len);
        } else {
            row::<Item, I, O>(core::slice::from_raw_parts_mut(out, len), pointers, f);
        }
    }
}

/// # Safety
/// The pointer of each input leads to as many elements as `out` has.
#[inline(always)]
unsafe fn row<Item, I: Inputs<Item>, O>(
    out: &mut [O],
    pointers: Pointers,
    f: &mut impl FnMut(&mut O, Item),
) {
    for (i, slot) in out.iter_mut().enumerate() {
        // SAFETY: `i` is less than the length of `out`, and the caller guarantees inputs as long.
        f(slot, unsafe { I::read(&pointers, |_| i.cast_signed()) });
    }
}

/// The order for a user's closure. One that captures anything may count its calls, so it gets them
/// in the order `otherwise`. One that captures nothing cannot tell, and gets the fastest.
#[inline(always)]
pub fn sequence_for<F>(_: &F, otherwise: Sequence) -> Sequence {
    if size_of::<F>() == 0 {
        otherwise.reordered()
    } else {
        otherwise
    }
}

/// The closure that stores what `f` returns.
#[inline(always)]
pub fn writing<Item, U>(mut f: impl FnMut(Item) -> U) -> impl FnMut(&mut MaybeUninit<U>, Item) {
    move |slot, item| {
        slot.write(f(item));
    }
}
