//! The kernels of NPBench that apply one formula to each element.

use ndarray::Zip;
use rankwise::prelude::*;
use rankwise_benches::outcome::Outcome;

use crate::input::Input;
use crate::job::Job;

type Integers = [Input<i64, 2>; 2];

fn compute_by<A: Outcome + 'static, B: Outcome + 'static>(
    ours: fn(Integers) -> A,
    theirs: fn(Integers) -> B,
) -> Job {
    let inputs = [0, 1].map(|seed| Input::random(seed, [1000, 1000]));
    Job::new(move || ours(inputs))
        .reads("x", inputs[0])
        .reads("y", inputs[1])
        .ndarray(move || theirs(inputs))
        .numpy("return np.clip(x, 2, 10) * 4 + y * 3 + 9")
}

pub fn compute() -> Job {
    compute_by(
        |[x, y]| x.rankwise().clamp(2, 10) * 4 + y.rankwise() * 3 + 9,
        |[x, y]| x.ndarray().mapv(|x| x.clamp(2, 10)) * 4 + &y.ndarray() * 3 + 9,
    )
}

pub fn compute_zip() -> Job {
    fn formula(x: i64, y: i64) -> i64 {
        x.clamp(2, 10) * 4 + y * 3 + 9
    }
    compute_by(
        |[x, y]| zip((x.rankwise(), y.rankwise())).map(|(x, y)| formula(x, y)),
        |[x, y]| {
            Zip::from(x.ndarray())
                .and(y.ndarray())
                .map_collect(|&x, &y| formula(x, y))
        },
    )
}

/// The latitudes and the longitudes of two lists of points.
type Angles = [Input<f64, 1>; 4];

fn arc_distance_by<A: Outcome + 'static, B: Outcome + 'static>(
    ours: fn(Angles) -> A,
    theirs: fn(Angles) -> B,
) -> Job {
    let angles = [0, 1, 2, 3].map(|seed| Input::random(seed, [100_000]));
    Job::new(move || ours(angles))
        .reads("a", angles[0])
        .reads("b", angles[1])
        .reads("c", angles[2])
        .reads("d", angles[3])
        .rounding_differently()
        .ndarray(move || theirs(angles))
        .numpy(
            "h = np.sin((c - a) / 2) ** 2 + np.cos(a) * np.cos(c) * np.sin((d - b) / 2) ** 2\n\
             return 2 * np.arctan2(np.sqrt(h), np.sqrt(1 - h))",
        )
}

pub fn arc_distance() -> Job {
    arc_distance_by(
        |angles| {
            let [a, b, c, d] = angles.map(Input::<f64, 1>::rankwise);
            let (north, east) = (((c - a) / 2.0).sin(), ((d - b) / 2.0).sin());
            let h = &north * &north + a.cos() * c.cos() * (&east * &east);
            2.0 * zip((h.sqrt(), (1.0 - &h).sqrt())).map(|(y, x): (f64, f64)| y.atan2(x))
        },
        |angles| {
            let [a, b, c, d] = &angles.map(Input::<f64, 1>::ndarray);
            let (north, east) = (((c - a) / 2.0).sin(), ((d - b) / 2.0).sin());
            let h = north.pow2() + a.cos() * c.cos() * east.pow2();
            2.0 * Zip::from(&h.sqrt())
                .and(&(1.0 - &h).sqrt())
                .map_collect(|y, &x| y.atan2(x))
        },
    )
}

pub fn arc_distance_zip() -> Job {
    fn formula(a: f64, b: f64, c: f64, d: f64) -> f64 {
        let h = ((c - a) / 2.0).sin().powi(2) + a.cos() * c.cos() * ((d - b) / 2.0).sin().powi(2);
        2.0 * h.sqrt().atan2((1.0 - h).sqrt())
    }
    arc_distance_by(
        |angles| {
            let [a, b, c, d] = angles.map(Input::<f64, 1>::rankwise);
            zip((a, b, c, d)).map(|(a, b, c, d)| formula(a, b, c, d))
        },
        |angles| {
            let [a, b, c, d] = angles.map(Input::<f64, 1>::ndarray);
            Zip::from(a)
                .and(b)
                .and(c)
                .and(d)
                .map_collect(|&a, &b, &c, &d| formula(a, b, c, d))
        },
    )
}
