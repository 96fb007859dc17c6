//! One body for whatever rank a tensor has.

/// Runs one body at the rank that a tensor or a view has at run time, from 0 to 8, as Eigen's users
/// write `switch (rank)`.
///
/// `with_rank!(tensor, x => body)` moves the tensor into `x`, with the shape [`Rank<R>`](crate::Rank)
/// and no copy. The body is compiled for each rank, and must have the same type at all of them.
/// `x, const R => body` also names the rank as a constant.
///
/// It gives `Ok` of the body's value, or [`Error::RankTooHigh`](crate::Error::RankTooHigh).
///
/// ```
/// use rankwise::{prelude::*, with_rank};
///
/// let x = Tensor::from([[5, 6], [7, 8]]).into_dyn();
/// assert_eq!(with_rank!(x.view(), x, const R => x[[1; R]])?, 8);
///
/// let deep = Tensor::<u8, DynRank>::zeros([1; 9]);
/// assert!(with_rank!(deep, x => x.len()).is_err());
/// # Ok::<(), rankwise::Error>(())
/// ```
#[macro_export]
macro_rules! with_rank {
    ($tensor:expr, $x:pat $(, const $rank:ident)? => $body:expr $(,)?) => {
        $crate::with_rank!(@ranks [0 1 2 3 4 5 6 7 8] $tensor, $x, [$($rank)?], $body)
    };
    (@ranks [$($each:literal)*] $tensor:expr, $x:pat, $rank:tt, $body:expr) => {
        match $tensor {
            tensor => match tensor.rank() {
                $($each => match tensor.try_into_shape::<$crate::Rank<$each>>() {
                    ::core::result::Result::Ok($x) => {
                        $crate::with_rank!(@constant $rank $each);
                        ::core::result::Result::Ok($body)
                    }
                    ::core::result::Result::Err(error) => ::core::result::Result::Err(error),
                },)*
                rank => ::core::result::Result::Err($crate::__private::rank_too_high("with_rank", rank, 8)),
            },
        }
    };
    (@constant [$($rank:ident)?] $value:literal) => {
        $(const $rank: usize = $value;)?
    };
}
