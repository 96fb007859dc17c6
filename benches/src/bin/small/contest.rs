//! One operation on one shape, by rankwise and by a peer.

use std::hint::black_box;
use std::time::Duration;

use rankwise_benches::outcome::Outcome;
use rankwise_benches::timing::{race_self_timed, seconds_of};
use rankwise_benches::workload::random_bits;

/// The name of the sum in which the peer keeps to the elements' own type.
pub const NARROW_SUM: &str = "sum in f32";

const TURN: Duration = Duration::from_micros(400);

/// Two operands. They are small integers, so that every order of adding gives the same sum.
pub fn operands(len: usize) -> [Vec<f32>; 2] {
    let mut values = random_bits().map(|bits| (1 + (bits >> 24)) as f32);
    [(); 2].map(|()| values.by_ref().take(len).collect())
}

/// One library's way. The optimizer knows nothing of its operands, and must compute each result.
pub struct Side {
    result: Vec<f64>,
    time: Box<dyn FnMut(u32) -> f64>,
}

impl Side {
    pub fn returning<T: Clone + 'static, O: Outcome>(
        operands: &[T; 2],
        way: impl Fn(&T, &T) -> O + 'static,
    ) -> Self {
        let [a, b] = operands.clone();
        Self {
            result: way(&a, &b).values(),
            time: Box::new(move |calls| {
                seconds_of(|| {
                    (0..calls).for_each(|_| _ = black_box(&way(black_box(&a), black_box(&b))))
                })
            }),
        }
    }

    pub fn in_place<T: Outcome + Clone + 'static>(
        operands: &[T; 2],
        way: impl Fn(&mut T, &T) + 'static,
    ) -> Self {
        let [mut a, b] = operands.clone();
        way(&mut a, &b);
        Self {
            result: a.values(),
            time: Box::new(move |calls| {
                seconds_of(|| (0..calls).for_each(|_| way(black_box(&mut a), black_box(&b))))
            }),
        }
    }
}

pub struct Contest {
    pub shape: String,
    pub operation: &'static str,
    /// The least times so far, with rankwise's first.
    pub seconds: [f64; 2],
    sides: [Side; 2],
}

impl Contest {
    /// Panics if the two disagree.
    pub fn new(shape: &str, operation: &'static str, ours: Side, theirs: Side) -> Self {
        assert_eq!(ours.result, theirs.result, "`{operation}` on {shape}");
        Self {
            shape: shape.into(),
            operation,
            seconds: [f64::INFINITY; 2],
            sides: [ours, theirs],
        }
    }

    pub fn race(&mut self) {
        let times = race_self_timed(2, 2, TURN, |side, calls| (self.sides[side].time)(calls));
        self.seconds = [0, 1].map(|side| self.seconds[side].min(times[side]));
    }

    pub fn ratio(&self) -> f64 {
        self.seconds[0] / self.seconds[1]
    }
}
