//! One job, and each library's way to do it, on the very same buffers.

use std::hint::black_box;
use std::marker::PhantomData;
use std::rc::Rc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use rankwise::__private::Isa;

use crate::limit::{SLACK, plain_copies};
use crate::one_pass::one_passes;

/// How often one call repeats a job that is too short to time with its set-up.
pub const BATCH: usize = 256;

/// Runs `job` [`BATCH`] times.
#[inline]
pub fn batch(mut job: impl FnMut()) {
    (0..BATCH).for_each(|_| job());
}

/// Who does the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contestant {
    /// The least that the hardware has to do for the job.
    Limit,
    /// A loop over slices, with no library.
    PlainLoop,
    /// rankwise, with static shapes.
    Rankwise,
    /// rankwise, held to the instruction set of this name, which is not the processor's best.
    HeldTo(&'static str),
    /// rankwise, with a run-time rank.
    DynRank,
    /// rankwise, on two threads.
    TwoThreads,
    /// The ndarray crate.
    Ndarray,
    /// The mdarray crate.
    Mdarray,
    /// The rten-tensor crate.
    Rten,
    /// The strided-perm crate, which only copies.
    StridedPerm,
    /// Eigen Tensor.
    Eigen,
}

impl Contestant {
    /// The other libraries, and the loop that their users would write where they lack an operation.
    pub const PEERS: [Self; 6] = [
        Self::Ndarray,
        Self::Mdarray,
        Self::Rten,
        Self::StridedPerm,
        Self::Eigen,
        Self::PlainLoop,
    ];

    /// Its heading in a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Limit => "limit",
            Self::PlainLoop => "plain loop",
            Self::Rankwise => "rankwise",
            Self::HeldTo(instruction_set) => instruction_set,
            Self::DynRank => "DynRank",
            Self::TwoThreads => "2 threads",
            Self::Ndarray => "ndarray",
            Self::Mdarray => "mdarray",
            Self::Rten => "rten-tensor",
            Self::StridedPerm => "strided-perm",
            Self::Eigen => "Eigen",
        }
    }
}

/// An element that inputs can be made of.
pub trait Sample: Pod + rankwise::Element {
    /// A value from random bits.
    fn from_random(bits: u32) -> Self;
}

macro_rules! integer_samples {
    ($($integer:ty),*) => {$(
        impl Sample for $integer {
            fn from_random(bits: u32) -> Self {
                bits as Self
            }
        }
    )*};
}
integer_samples!(u8, i8, u16, u32, u64);

impl Sample for f32 {
    fn from_random(bits: u32) -> Self {
        (bits >> 8) as f32 / 65536.0 - 128.0
    }
}

/// The same endless stream of random bits on every run.
pub fn random_bits() -> impl Iterator<Item = u32> {
    let mut state = 1u64;
    std::iter::repeat_with(move || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 32) as u32
    })
}

/// Takes the input, the output, and whether a result made elsewhere must be copied there.
type Run = Rc<dyn Fn(&[u8], &mut [u8], bool)>;

/// A job that is ready to run. A contestant may enter in several ways, of which the fastest counts.
pub struct Workload {
    /// What the tables call it.
    pub name: &'static str,
    /// How many times one [`run`](Self::run) does the job.
    pub repeats: usize,
    entries: Vec<(Contestant, Run)>,
    input: Vec<u64>,
    output: Vec<u64>,
}

impl std::fmt::Debug for Workload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl Workload {
    /// Who made each entry.
    pub fn contestants(&self) -> Vec<Contestant> {
        self.entries.iter().map(|&(who, _)| who).collect()
    }

    /// Does the job by the way of one entry.
    pub fn run(&mut self, entry: usize) {
        self.call(entry, false);
    }

    fn call(&mut self, entry: usize, deliver: bool) {
        let (input, output) = (cast_slice(&self.input), cast_slice_mut(&mut self.output));
        self.entries[entry].1(black_box(input), black_box(output), deliver);
    }

    /// Checks that all the libraries give the same bytes.
    ///
    /// # Errors
    ///
    /// Names the first two that differ.
    pub fn check(&mut self) -> Result<(), String> {
        let mut first = None;
        for (entry, who) in self.contestants().into_iter().enumerate() {
            if who == Contestant::Limit {
                continue;
            }
            self.output.fill(0x5555_5555_5555_5555);
            self.call(entry, true);
            let (other, expected) = first.get_or_insert_with(|| (who, self.output.clone()));
            if self.output != *expected {
                return Err(format!(
                    "{}: {} and {} disagree",
                    self.name,
                    other.name(),
                    who.name()
                ));
            }
        }
        Ok(())
    }
}

/// Collects the entries for a job from elements `I` to elements `O`.
#[derive(Debug)]
pub struct Builder<I, O> {
    workload: Workload,
    input_len: usize,
    output_len: usize,
    /// The bytes of the cache lines that the job has to read.
    read_bytes: usize,
    elements: PhantomData<(I, O)>,
}

impl<I: Sample, O: Pod> Builder<I, O> {
    /// A job with random input, and these extents.
    pub fn new(name: &'static str, input: &[usize], output: &[usize]) -> Self {
        let (input_len, output_len): (usize, usize) =
            (input.iter().product(), output.iter().product());
        let output_bytes = output_len * size_of::<O>();
        // The plain copies read the input too.
        let mut input =
            vec![0u64; (output_bytes.max(input_len * size_of::<I>()) + SLACK).div_ceil(8)];
        for (element, bits) in cast_slice_mut::<_, I>(&mut input)
            .iter_mut()
            .zip(random_bits())
        {
            *element = I::from_random(bits);
        }
        let output = vec![0; output_bytes.div_ceil(8)];
        let workload = Workload {
            name,
            repeats: 1,
            entries: Vec::new(),
            input,
            output,
        };
        Self {
            workload,
            input_len,
            output_len,
            read_bytes: input_len * size_of::<I>(),
            elements: PhantomData,
        }
    }

    /// The input, for an entry that needs a copy of its own.
    pub fn input(&self) -> &[I] {
        &cast_slice(&self.workload.input)[..self.input_len]
    }

    /// Declares that the job reads other than its whole input. `bytes` is given the input, and
    /// counts the [lines](crate::one_pass::bytes_of_lines) that are read.
    pub fn reading(mut self, bytes: impl FnOnce(&[I]) -> usize) -> Self {
        self.read_bytes = bytes(self.input());
        self
    }

    /// Declares that each entry does its job in a [`batch`].
    pub fn batched(mut self) -> Self {
        self.workload.repeats = BATCH;
        self
    }

    /// Enters a way to do the job into an existing buffer.
    pub fn enter(self, who: Contestant, job: impl Fn(&[I], &mut [O]) + 'static) -> Self {
        self.push(who, move |input, output, _| job(input, output))
    }

    /// Enters rankwise's way on a pool of two threads, except in WebAssembly, which has only one.
    pub fn enter_two_threads(self, job: impl Fn(&[I], &mut [O]) + Sync + 'static) -> Self
    where
        I: Sync,
        O: Send,
    {
        if cfg!(target_family = "wasm") {
            return self;
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(2)
            .build()
            .expect("two threads");
        self.enter(Contestant::TwoThreads, move |input, output| {
            pool.install(|| job(input, output))
        })
    }

    /// Enters a way that allocates its result.
    pub fn enter_allocating(self, who: Contestant, job: impl Fn(&[I]) -> Vec<O> + 'static) -> Self {
        self.push(who, move |input, output, deliver| {
            let result = black_box(job(input));
            if deliver {
                output.copy_from_slice(&result);
            }
        })
    }

    fn push(mut self, who: Contestant, job: impl Fn(&[I], &mut [O], bool) + 'static) -> Self {
        let (input_len, output_len) = (self.input_len, self.output_len);
        let run: Run = Rc::new(move |input, output, deliver| {
            job(
                &cast_slice(input)[..input_len],
                &mut cast_slice_mut(output)[..output_len],
                deliver,
            );
        });
        self.workload.entries.push((who, run.clone()));
        if who == Contestant::Rankwise {
            for isa in Isa::all().skip(1) {
                let run = run.clone();
                let held: Run = Rc::new(move |input, output, deliver| {
                    isa.force(|| run(input, output, deliver))
                });
                self.workload
                    .entries
                    .push((Contestant::HeldTo(isa.name()), held));
            }
        }
        self
    }

    /// Enters what `eigen/peer.cpp` has under this job's name, and hands it `side` inputs.
    #[cfg(feature = "eigen")]
    pub fn enter_eigen<S: Pod>(mut self, side: &[S]) -> Self {
        type EigenRun = unsafe extern "C" fn(*const u8, *mut u8, *const u8);
        unsafe extern "C" {
            fn eigen_peer(name: *const u8, length: usize, nth: usize) -> Option<EigenRun>;
        }
        let name = self.workload.name;
        // SAFETY: it reads just the name.
        for run in (0..).map_while(|nth| unsafe { eigen_peer(name.as_ptr(), name.len(), nth) }) {
            let side = side.to_vec();
            // SAFETY: the C++ side uses the same extents and types for the job of this name.
            self = self.enter(Contestant::Eigen, move |input, output| unsafe {
                run(
                    input.as_ptr().cast(),
                    output.as_mut_ptr().cast(),
                    side.as_ptr().cast(),
                );
            });
        }
        self
    }

    /// Does nothing without the `eigen` feature.
    #[cfg(not(feature = "eigen"))]
    pub fn enter_eigen<S: Pod>(self, _side: &[S]) -> Self {
        self
    }

    /// Finishes, with a plain copy of the output as the limit.
    pub fn against_copy(self) -> Workload {
        let len = self.output_len;
        self.against_copy_of(len)
    }

    /// Finishes, with a plain copy of `len` output elements as the limit.
    pub fn against_copy_of(mut self, len: usize) -> Workload {
        let repeats = self.workload.repeats;
        for copy in plain_copies() {
            let run: Run = Rc::new(move |input, output, _| {
                (0..repeats)
                    .for_each(|_| copy(input, black_box(&mut output[..len * size_of::<O>()])));
            });
            self.workload.entries.push((Contestant::Limit, run));
        }
        self.workload
    }

    /// Finishes, with one pass over the lines that the job reads and its output as the limit.
    pub fn against_one_pass(mut self) -> Workload {
        let (read, written) = (self.read_bytes, self.output_len * size_of::<O>());
        let words = self.workload.input.len().max(read.div_ceil(8));
        self.workload.input.resize(words, 1);
        for pass in one_passes() {
            let run: Run =
                Rc::new(move |input, output, _| pass(&[&input[..read]], &mut output[..written]));
            self.workload.entries.push((Contestant::Limit, run));
        }
        self.workload
    }

    /// Finishes with the entries so far.
    pub fn finish(self) -> Workload {
        self.workload
    }
}
