//! One job, and each library's ways to do it.

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;
use std::time::Duration;

use rankwise_benches::one_pass::{OnePass, one_passes, updating_passes};
use rankwise_benches::outcome::Outcome;
use rankwise_benches::timing::{race_self_timed, seconds_of};

use crate::input::{Input, Random, RawInput};
use crate::python::Python;

/// How far a sum in the elements' own type may be from the exact one, as a fraction of it.
const NARROW_TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Library {
    Limit,
    Rankwise,
    Ndarray,
    Strided,
    NumPy,
}

/// The type in which an entry sums.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    /// `f64` or 64 bits, as rankwise does. Jobs that sum nothing count as this too.
    Wide,
    /// The elements' own type.
    Narrow,
}

/// Something to time.
pub trait Timed {
    /// The seconds that doing the job `calls` times takes.
    fn time(&mut self, calls: u32) -> f64;
}

/// One spelling of a job.
pub trait Way: Timed {
    /// Does the job once, and gives its result.
    fn result(&mut self) -> Vec<f64>;
}

struct Returning<F>(F);

impl<O, F: Fn() -> O> Timed for Returning<F> {
    fn time(&mut self, calls: u32) -> f64 {
        seconds_of(|| (0..calls).for_each(|_| drop(black_box(black_box(&self.0)()))))
    }
}

impl<O: Outcome, F: Fn() -> O> Way for Returning<F> {
    fn result(&mut self) -> Vec<f64> {
        self.0().values()
    }
}

struct InPlace<O, F>(O, F);

impl<O, F: Fn(&mut O)> Timed for InPlace<O, F> {
    fn time(&mut self, calls: u32) -> f64 {
        seconds_of(|| (0..calls).for_each(|_| black_box(&self.1)(black_box(&mut self.0))))
    }
}

impl<O: Outcome, F: Fn(&mut O)> Way for InPlace<O, F> {
    fn result(&mut self) -> Vec<f64> {
        self.1(&mut self.0);
        self.0.values()
    }
}

struct Limit {
    pass: OnePass,
    inputs: Vec<&'static [u8]>,
    output: Rc<RefCell<Vec<u8>>>,
}

impl Timed for Limit {
    fn time(&mut self, calls: u32) -> f64 {
        let output = &mut *self.output.borrow_mut();
        seconds_of(|| (0..calls).for_each(|_| (self.pass)(&self.inputs, black_box(output))))
    }
}

/// A job as it is written down. A library may enter in several ways, of which the fastest counts.
pub struct Job {
    inputs: Vec<(&'static str, RawInput)>,
    /// What a job that works in place writes to.
    target: Option<(&'static str, RawInput)>,
    output_element_size: usize,
    width: Width,
    ways: Vec<(Library, Width, Box<dyn Way>)>,
    numpy: Vec<(Width, &'static str)>,
}

impl Job {
    /// A job that rankwise does in this way.
    pub fn new<O: Outcome>(way: impl Fn() -> O + 'static) -> Self {
        Self::of(Box::new(Returning(way)), size_of::<O::Element>())
    }

    /// A job that rankwise does by changing `tensor`.
    pub fn in_place<O: Outcome + 'static>(tensor: O, way: impl Fn(&mut O) + 'static) -> Self {
        Self::of(Box::new(InPlace(tensor, way)), size_of::<O::Element>())
    }

    fn of(way: Box<dyn Way>, output_element_size: usize) -> Self {
        Self {
            inputs: Vec::new(),
            target: None,
            output_element_size,
            width: Width::Wide,
            ways: vec![(Library::Rankwise, Width::Wide, way)],
            numpy: Vec::new(),
        }
    }

    /// Declares an input, which the limit reads and NumPy knows by `name`.
    pub fn reads<T: Random, const R: usize>(
        mut self,
        name: &'static str,
        input: Input<T, R>,
    ) -> Self {
        self.inputs.push((name, input.raw()));
        self
    }

    /// Declares the first value of what the job changes in place, which the limit reads and NumPy
    /// knows by `name`.
    pub fn changes<T: Random, const R: usize>(
        mut self,
        name: &'static str,
        first: Input<T, R>,
    ) -> Self {
        self.target = Some((name, first.raw()));
        self
    }

    /// Declares that the entries after this sum in the elements' own type.
    pub fn in_their_own_type(mut self) -> Self {
        self.width = Width::Narrow;
        self
    }

    pub fn ndarray<O: Outcome>(self, way: impl Fn() -> O + 'static) -> Self {
        self.enter(Library::Ndarray, Box::new(Returning(way)))
    }

    pub fn strided<O: Outcome>(self, way: impl Fn() -> O + 'static) -> Self {
        self.enter(Library::Strided, Box::new(Returning(way)))
    }

    pub fn ndarray_in_place<O: Outcome + 'static>(
        self,
        array: O,
        way: impl Fn(&mut O) + 'static,
    ) -> Self {
        self.enter(Library::Ndarray, Box::new(InPlace(array, way)))
    }

    pub fn strided_in_place<O: Outcome + 'static>(
        self,
        array: O,
        way: impl Fn(&mut O) + 'static,
    ) -> Self {
        self.enter(Library::Strided, Box::new(InPlace(array, way)))
    }

    /// Enters the body of a Python function, which gets the inputs by their names.
    pub fn numpy(mut self, body: &'static str) -> Self {
        self.numpy.push((self.width, body));
        self
    }

    fn enter(mut self, library: Library, way: Box<dyn Way>) -> Self {
        self.ways.push((library, self.width, way));
        self
    }

    /// Checks every entry against rankwise's result, and adds the limit.
    pub fn check(mut self, python: Option<&Python>) -> Result<CheckedJob, String> {
        if let Some(python) = python {
            for &(width, body) in &self.numpy {
                let way = python.define(body, &self.inputs, self.target.as_ref());
                self.ways.push((Library::NumPy, width, Box::new(way)));
            }
        }
        let ours = self.ways[0].2.result();
        for (library, width, way) in &mut self.ways[1..] {
            let tolerance = if *width == Width::Narrow {
                NARROW_TOLERANCE
            } else {
                0.0
            };
            compare(&ours, &way.result(), tolerance).map_err(|why| format!("{library:?} {why}"))?;
        }

        let inputs = Vec::from_iter(self.inputs.iter().map(|(_, input)| input.bytes));
        let output = rankwise::Tensor1::full([ours.len() * self.output_element_size], 1);
        let output = Rc::new(RefCell::new(output.into_vec()));
        let mut entries: Vec<(Library, Width, Box<dyn Timed>)> = Vec::new();
        let passes = match self.target {
            Some(_) => updating_passes(),
            None => one_passes(),
        };
        for pass in passes {
            let limit = Limit {
                pass,
                inputs: inputs.clone(),
                output: output.clone(),
            };
            entries.push((Library::Limit, Width::Wide, Box::new(limit)));
        }
        for (library, width, way) in self.ways {
            entries.push((library, width, way));
        }
        Ok(CheckedJob {
            best: vec![f64::INFINITY; entries.len()],
            entries,
        })
    }
}

fn compare(ours: &[f64], theirs: &[f64], tolerance: f64) -> Result<(), String> {
    if ours.len() != theirs.len() {
        return Err(format!(
            "gives {} elements, and rankwise {}",
            theirs.len(),
            ours.len()
        ));
    }
    let agree = |at: &usize| (ours[*at] - theirs[*at]).abs() <= tolerance * ours[*at].abs();
    match (0..ours.len()).find(|at| !agree(at)) {
        Some(at) => Err(format!(
            "gives {} as element {at}, and rankwise {}",
            theirs[at], ours[at]
        )),
        None => Ok(()),
    }
}

/// A job whose entries agree, with the least time of each so far.
pub struct CheckedJob {
    entries: Vec<(Library, Width, Box<dyn Timed>)>,
    best: Vec<f64>,
}

impl CheckedJob {
    /// Gives each entry two turns, because whoever goes first finds the caches full of another job.
    pub fn race(&mut self, turn: Duration) {
        let times = race_self_timed(self.entries.len(), 2, turn, |entry, calls| {
            self.entries[entry].2.time(calls)
        });
        for (best, seconds) in self.best.iter_mut().zip(times) {
            *best = best.min(seconds);
        }
    }

    pub fn times(&self) -> Vec<(Library, Width, f64)> {
        let entries = self.entries.iter().zip(&self.best);
        entries
            .map(|(&(library, width, _), &seconds)| (library, width, seconds))
            .collect()
    }
}
