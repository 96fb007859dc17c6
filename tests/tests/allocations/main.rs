//! Views allocate nothing, writes into an existing buffer allocate nothing, and the other
//! operations allocate their output once.

mod products;
mod refused;

use rankwise::{grad, numpy, prelude::*};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

thread_local! {
    /// This thread's allocations, and their bytes.
    static ALLOCATED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    /// How many more bytes this thread may hold, if there is a limit.
    static BUDGET: Cell<Option<isize>> = const { Cell::new(None) };
}

/// The guide allows an operation small buffers whose allocation cannot be refused. One of these may
/// overdraw the budget, but all of them together by no more than `OVERDRAFT`.
const SMALL: isize = 1 << 17;
const OVERDRAFT: isize = 1 << 19;

struct Counting;

// SAFETY: each call fails, or goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set((ALLOCATED.get().0 + 1, ALLOCATED.get().1 + layout.size()));
        if let Some(budget) = BUDGET.get() {
            let size = layout.size().cast_signed();
            let left = budget.saturating_sub(size);
            if left < if size <= SMALL { -OVERDRAFT } else { 0 } {
                return std::ptr::null_mut();
            }
            BUDGET.set(Some(left));
        }
        // SAFETY: the caller guarantees that the layout's size is not zero.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, ptr: *mut u8, layout: Layout) {
        BUDGET.set(
            BUDGET
                .get()
                .map(|budget| budget + layout.size().cast_signed()),
        );
        // SAFETY: the caller guarantees that `ptr` came from `alloc`, so from `System`, with this layout.
        unsafe { System.dealloc(ptr, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocated<R>(f: impl FnOnce() -> R) -> ((usize, usize), R) {
    ALLOCATED.set((0, 0));
    let result = black_box(f());
    (ALLOCATED.get(), result)
}

/// Runs `f` as if this thread had only `bytes` of memory left.
fn within<R>(bytes: usize, f: impl FnOnce() -> R) -> R {
    BUDGET.set(Some(bytes.cast_signed()));
    let result = f();
    BUDGET.set(None);
    result
}

macro_rules! allocate_nothing {
    ($($operation:expr;)*) => {$(assert_eq!(allocated(|| _ = black_box(&$operation)).0, (0, 0), "{}", stringify!($operation));)*};
}

macro_rules! allocate_their_output {
    ($($operation:expr;)*) => {$(
        let (counts, output) = allocated(|| $operation);
        assert_eq!(counts, (1, size_of_val(output.as_slice())), "{}", stringify!($operation));
    )*};
}

fn input() -> Tensor<f32, shape![40, 300, 3]> {
    Tensor::from_fn(shape![40, 300, 3], |[i, j, k]| (i * j + k) as f32)
}

#[test]
fn views() {
    let mut x = input();
    allocate_nothing! {
        x.slice(t![1..-1, None, ::-2, 0]);
        x.view().into_dyn().slice("1:-1, ..., ::2".parse().unwrap()).try_into_shape::<Rank<3>>();
        x.center_crop(size![8, 8, _]).trim(pad![1, 1, 0]).permute(axes![2, 0, 1]).flip(1).transpose();
        x.reshape([120, 300]).split_axis(0, [2, 60]).merge_axes(1).insert_axis(0).broadcast([5, 2, 18000]);
        x.windows(1, 5, 2).slice_with(|_, extent| ..extent / 2).split_at(0, 3);
        (x.iter().count(), x.axis_iter(1).next_back(), x.overlapping_tiles([8, 8, 3], [1, 1, 0]).next_back());
        {
            let mut slices = x.disjoint_slices();
            (slices.slice_mut(t![::2]), slices.slice_mut(t![1::2]))
        };
    }
}

#[test]
fn writes_into_an_existing_buffer() {
    let (x, mut y, mut planes) = (input(), input(), input().transpose().to_tensor());
    let (many, mask) = (
        Tensor::arange(0, 3000, 1) % 300,
        x.slice(t![..., 0]).greater(500.0),
    );
    let mut selected = x.select(&mask);
    allocate_nothing! {
        y.assign(&x.slice(t![::-1, .., ::-1]));
        planes.assign(&x.transpose());
        y.slice_mut(t![.., ::2]).fill(1.0);
        x.trim(pad![3, 20, 0]).pad_into(&mut y, pad![3, 20, 0], PadMode::Reflect);
        x.crop_padded_into(&mut y, [-100, 250, 1], PadMode::Wrap);
        y.fill_border(pad![2, 2, 1], (PadMode::Wrap, ComputedPad::OddReflect, x.view()));
        y.copy_within(t![..-1, 1..], t![1.., ..-1]);
        y.copy_within(t![::-1, ::2], t![.., 100..+150]);
        y.copy_within(t![7, ::-1], t![..]);
        zip((&x, planes.transpose(), x.slice(t![0, 0]))).map_into(&mut y.view_mut().flip(2), |(a, b, c)| a * b + c);
        y += x.flip(0);
        x.gather_into(&mut y, Axis::<1>, &View::scalar(&7).broadcast(shape![300]));
        x.flip(0).select_into(&mut selected, &mask);
        y.assign_where(&mask, &selected);
        y.scatter(Axis::<1>, &many, x.slice(t![0, 0]));
        y.scatter_add(Axis::<1>, &many, 1.0);
        y.par_mut().assign(&x);
        (x.sum(), x.transpose().max(), x.argmin());
    }
}

#[test]
fn new_tensors() {
    let x = input();
    allocate_their_output! {
        x.transpose().to_tensor();
        x.pad(pad![50, 1, 2], PadMode::Symmetric);
        x.pad_to_multiple([32, 32, 1], Sides::Both, PadMode::Constant(0.0));
        x.roll(1, 7);
        concat(Axis::<2>, (&x, x.slice(t![..., ..1])));
        stack(Axis::<1>, [&x, &x]);
        zip((&x, x.flip(1))).map(|(a, b)| f64::from(a - b));
        (&x * 2.0 - &x) / 3.0;
        grad::pad(shape![30, 200, 1], pad![5, 50, 1], PadMode::Edge, &x);
        grad::crop_padded(shape![9, 9, 9], [-1, 0, 1], PadMode::Constant(0.0), &x);
        x.sum_axis(2);
        x.argmax_axis(0);
        x.gather(Axis::<0>, &View::scalar(&-1).broadcast([1500]));
        x.flip(1).select(&View::scalar(&true).broadcast(shape![40, 300]));
    }
}

#[test]
fn advanced_indexing_allocates_no_list_of_positions() {
    let besides_the_output = |columns: usize| {
        let mut x = Tensor2::<u8>::zeros([3, columns]);
        let (rows, mask) = (Tensor::from([[2_i64], [0]]), Tensor1::full([columns], true));
        let index = [(&rows).into(), (&mask).into()];
        let (written, ()) = allocated(|| numpy::assign(&mut x, &index, 1).unwrap());
        let (read, output) = allocated(|| numpy::index(&x, &index).unwrap());
        assert_eq!(output, View::scalar(&1).broadcast([2, columns]).into_dyn());
        (written.1, read.1 - output.len())
    };
    assert_eq!(besides_the_output(10_000), besides_the_output(100_000));
}

/// The guide promises that this much stack is enough.
#[test]
fn zips_and_reductions_fit_their_stack() {
    let work = || {
        let x = Tensor3::from_fn([300, 310, 3], |[i, j, k]| (i + j + k) as f64);
        let (reversed, stepped) = (x.transpose(), x.slice(t![.., ::2]));
        let sums = zip((reversed, reversed, reversed)).map(|(a, b, c)| a + b + c);
        let pixels = x.reshape([300 * 310, 3]);
        (
            sums.sum(),
            stepped.sum_axis(1).len(),
            pixels.argmax_axis(0).to_vec(),
            pixels.flip(1).sum_axis(0).len(),
        )
    };
    let kibibytes = if cfg!(debug_assertions) { 512 } else { 128 };
    let thread = std::thread::Builder::new().stack_size(kibibytes << 10);
    // The mean of the elements is 149.5 + 154.5 + 1, and the largest are in the last pixel.
    let expected = (3.0 * 305.0 * 279_000.0, 900, vec![92_999; 3], 3);
    assert_eq!(thread.spawn(work).unwrap().join().unwrap(), expected);
}
