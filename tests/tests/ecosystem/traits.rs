//! The standard traits. Most of this is checked by compiling it.

use rankwise::file::{ErrorKind, FileError, Header, Stored};
use rankwise::prelude::*;
use rankwise::{
    AnyTensor, AxisIter, DisjointSlices, DynIndex, ElementType, Error, Extents, Item, Iter,
    IterMut, Lanes, MappedFile, Permutation, Span, Tiles, npz, safetensors,
};
use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;
use std::iter::FusedIterator;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{marker::PhantomData, rc::Rc, sync::MutexGuard};

/// Whether a type has a trait: the inherent constant is found first, if its bound holds.
macro_rules! has {
    ($type:ty: $bound:path) => {{
        struct Probe<T: ?Sized>(PhantomData<T>);
        #[allow(dead_code, reason = "only one of the two is chosen")]
        trait Otherwise {
            const HAS: bool = false;
        }
        impl<T: ?Sized> Otherwise for Probe<T> {}
        #[allow(dead_code, reason = "only one of the two is chosen")]
        impl<T: ?Sized + $bound> Probe<T> {
            const HAS: bool = true;
        }
        <Probe<$type>>::HAS
    }};
}

macro_rules! traits_of {
    ($type:ty) => {
        [
            ("Send", has!($type: Send)),
            ("Sync", has!($type: Sync)),
            ("Unpin", has!($type: Unpin)),
            ("UnwindSafe", has!($type: UnwindSafe)),
            ("RefUnwindSafe", has!($type: RefUnwindSafe)),
            ("Clone", has!($type: Clone)),
            ("Copy", has!($type: Copy)),
            ("Debug", has!($type: Debug)),
            ("PartialEq", has!($type: PartialEq)),
            ("Eq", has!($type: Eq)),
            ("Hash", has!($type: Hash)),
        ]
    };
}

#[test]
fn tensors_have_the_traits_of_vec_and_slices_and_no_more() {
    macro_rules! compare {
        // What hands out parts of a view is `Send` and `Sync` when the same borrow of a slice is.
        (@parts $name:ident, $view:ty, $slice:ty) => {
            let expected = &traits_of!($slice)[..2];
            assert_eq!(&traits_of!(AxisIter<$view, Rank<1>>)[..2], expected, "{}", $name);
            assert_eq!(&traits_of!(Tiles<$view>)[..2], expected, "{}", $name);
            assert_eq!(&traits_of!(Lanes<$view, Rank<1>, Rank<1>>)[..2], expected, "{}", $name);
        };
        ($shape:ty: $($t:ty),*) => {$(
            let name = stringify!($t);
            assert_eq!(traits_of!(Tensor<$t, $shape>), traits_of!(Vec<$t>), "{name}");
            assert_eq!(traits_of!(TensorRef<$t, $shape>), traits_of!([$t]), "{name}");
            assert_eq!(traits_of!(View<'static, $t, $shape>), traits_of!(&[$t]), "{name}");
            assert_eq!(traits_of!(ViewMut<'static, $t, $shape>), traits_of!(&mut [$t]), "{name}");
            assert_eq!(traits_of!(Iter<'static, $t, $shape>), traits_of!(std::slice::Iter<$t>), "{name}");
            assert_eq!(traits_of!(IterMut<'static, $t, $shape>), traits_of!(std::slice::IterMut<$t>), "{name}");
            compare!(@parts name, View<'static, $t, $shape>, &[$t]);
            compare!(@parts name, ViewMut<'static, $t, $shape>, &mut [$t]);
            assert_eq!(traits_of!(DisjointSlices<'static, $t, $shape>)[..2], traits_of!(&mut [$t])[..2], "{name}");
        )*};
    }
    compare!(shape![_, 3]: u8, f32, String, Rc<u8>, Cell<u8>, MutexGuard<'static, u8>, &'static mut u8);
    compare!(DynRank: u8, Cell<u8>);
    assert_eq!([has!(Rc<u8>: Send), has!(u8: Send)], [false, true]);
}

fn shared<T: Send + Sync + Unpin + RefUnwindSafe + Debug>() {}
fn data<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug + Clone>() {}
fn value<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug + Copy + Eq + Hash>() {}
fn error<T: std::error::Error + Send + Sync + Clone + Eq + UnwindSafe + 'static>() {}
fn iterator<T: ExactSizeIterator + FusedIterator + Send + Sync + Debug>() {}

/// Generic code needs no `where` clause for any of these.
fn for_any_shape<S: Shape>() {
    data::<Tensor<u8, S>>();
    value::<View<u8, S>>();
    shared::<ViewMut<u8, S>>();
    shared::<DisjointSlices<u8, S>>();
    value::<(S, Extents<S>)>();
    value::<(Slice<S, S>, Permutation<S, S>, Pad<S, S>, Size<S, S>)>();
    iterator::<Iter<u8, S>>();
    iterator::<IterMut<u8, S>>();
    iterator::<AxisIter<View<u8, S>, S>>();
    iterator::<Tiles<View<u8, S>>>();
}

const _: fn() = || {
    for_any_shape::<DynRank>();
    value::<(
        Item,
        Span,
        PadMode<u8>,
        Sides,
        DynIndex,
        Axis<0>,
        Keep<usize>,
        ElementType,
        ErrorKind,
    )>();
    data::<(AnyTensor, Header, Stored, safetensors::Archive)>();
    shared::<(MappedFile, npz::Archive)>();
    error::<Error>();
    error::<FileError>();
};

/// Shared borrows shorten, as `&[T]` does.
const _: for<'a> fn(View2<'static, &'static str>, &'a ()) -> View2<'a, &'a str> = |view, _| view;

#[test]
fn a_tensor_is_the_owned_form_of_its_elements() {
    let x = Tensor::from([[1, 2], [3, 4]]);
    let flipped = x.slice(t![::-1]);
    let mut cow: Cow<TensorRef<i32, _>> = Cow::Borrowed(&flipped);
    cow.to_mut()[[0, 0]] = 0;
    assert_eq!(cow.into_owned().into_vec(), [0, 4, 1, 2]);

    let set = HashSet::from([Tensor::from([[3, 4], [1, 2]])]);
    assert!(set.contains(&*flipped) && !set.contains(&*x));
}
