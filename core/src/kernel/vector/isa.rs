//! Chooses the instruction set that the kernels use.

use super::interface::{MaskedStores, Vectors};
use super::target::{Masking, Narrow, Wide};

/// A set with the [`Vectors`] interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorSet {
    Narrow(Narrow),
    Wide(Wide),
}

impl VectorSet {
    /// Whether a shuffle may load the gaps between elements.
    #[inline]
    pub fn skips_gaps(self) -> bool {
        match self {
            Self::Narrow(_) => Narrow::SKIPS_GAPS,
            Self::Wide(_) => Wide::SKIPS_GAPS,
        }
    }

    /// Whether stores can bypass the cache.
    #[inline]
    pub fn streams(self) -> bool {
        match self {
            Self::Narrow(_) => Narrow::STREAMS,
            Self::Wide(_) => Wide::STREAMS,
        }
    }
}

/// Evaluates `$body` with `$v` as the [`Vectors`] in a [`VectorSet`], compiled for that set.
macro_rules! with_vectors {
    ($set:expr, |$v:ident| $body:expr) => {
        match $set {
            $crate::kernel::vector::VectorSet::Narrow($v) => {
                $crate::kernel::vector::Vectors::enable(
                    $v,
                    #[inline(always)]
                    move || $body,
                )
            }
            $crate::kernel::vector::VectorSet::Wide($v) => $crate::kernel::vector::Vectors::enable(
                $v,
                #[inline(always)]
                move || $body,
            ),
        }
    };
}
pub(crate) use with_vectors;

/// The instruction sets that the kernels may use. A value that has any can only come from
/// detection, so it proves that the processor has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa {
    pub(crate) vectors: Option<VectorSet>,
    pub(crate) masking: Option<Masking>,
}

#[cfg(feature = "std")]
std::thread_local! {
    /// What this thread has detected, or has been told to use.
    static CURRENT: core::cell::Cell<Option<Isa>> = const { core::cell::Cell::new(None) };
}

impl Isa {
    /// Plain Rust, compiled for the build's target.
    pub const PORTABLE: Self = Self {
        vectors: None,
        masking: None,
    };

    /// Every choice that this processor allows, best first. Without `std`, only what the build's
    /// target features promise is detected.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> {
        let of = |set, masking| Self {
            vectors: Some(set),
            masking,
        };
        let wide = <Wide as Vectors>::detect().map(VectorSet::Wide);
        let narrow = <Narrow as Vectors>::detect().map(VectorSet::Narrow);
        let masking = <Masking as MaskedStores>::detect();
        let choices = [
            wide.filter(|_| masking.is_some())
                .map(|set| of(set, masking)),
            wide.map(|set| of(set, None)),
            narrow.map(|set| of(set, None)),
            Some(Self::PORTABLE),
        ];
        choices.into_iter().flatten()
    }

    #[cfg_attr(feature = "std", cold)]
    #[cfg_attr(not(feature = "std"), inline)]
    fn detect() -> Self {
        let best = Self::all().next().unwrap_or(Self::PORTABLE);
        #[cfg(feature = "std")]
        CURRENT.set(Some(best));
        best
    }

    /// The choice that the kernels make on this thread.
    #[inline]
    pub fn current() -> Self {
        #[cfg(feature = "std")]
        if let Some(isa) = CURRENT.get() {
            return isa;
        }
        Self::detect()
    }

    /// Runs `f` with this choice on this thread, for tests and benchmarks.
    #[cfg(feature = "std")]
    pub fn force<R>(self, f: impl FnOnce() -> R) -> R {
        struct Restore(Option<Isa>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _restore = Restore(CURRENT.replace(Some(self)));
        f()
    }

    /// The name of the best set among these, in lower case.
    pub fn name(self) -> &'static str {
        match (self.masking, self.vectors) {
            (Some(_), _) => <Masking as MaskedStores>::NAME,
            (_, Some(VectorSet::Wide(_))) => <Wide as Vectors>::NAME,
            (_, Some(VectorSet::Narrow(_))) => <Narrow as Vectors>::NAME,
            (None, None) => "portable",
        }
    }

    /// The 32-byte instruction set, if it may be used. Plain loops need no such check for 16-byte
    /// vectors, because the compiler already uses those that every processor of the target has.
    #[inline(always)]
    pub(crate) fn wide(self) -> Option<Wide> {
        match self.vectors {
            Some(VectorSet::Wide(wide)) => Some(wide),
            _ => None,
        }
    }

    /// The instruction set that moves a whole cache line at once, if the processor has one and it
    /// is faster.
    #[inline]
    pub(crate) fn line_mover(self) -> Option<Masking> {
        self.masking.filter(|set| set.moves_lines())
    }
}

/// Runs `f` with the widest vectors that the processor has. `f` is compiled twice, for the build's
/// target and for the wide instruction set, and the compiler vectorizes its loops in each.
///
/// Only code that is inlined into `f` is compiled for the wide set, so mark the closure
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(f: impl FnOnce() -> R) -> R {
    vectorized_into(
        (),
        #[inline(always)]
        |()| f(),
    )
}

/// Like [`vectorized`], for loops that write through the reference `out`. Because `out` is a
/// parameter and not captured, the compiler knows that it does not alias what the loops read.
#[inline(always)]
pub fn vectorized_into<O, R>(out: O, f: impl FnOnce(O) -> R) -> R {
    #[inline(never)]
    fn baseline<O, R>(out: O, f: impl FnOnce(O) -> R) -> R {
        f(out)
    }
    match Isa::current().wide() {
        Some(wide) => wide.enable_with(out, f),
        None => baseline(out, f),
    }
}
