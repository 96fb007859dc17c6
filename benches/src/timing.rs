//! Times several pieces of code against each other on a noisy machine.

use std::time::{Duration, Instant};

/// After other work, a buffer of megabytes takes a dozen passes to settle in the last cache.
const WARMING_CALLS: f64 = 16.0;

/// The seconds that one call of each of `count` contestants takes: the least over `passes` passes,
/// in each of which they take turns. A turn warms the caches, then lasts about `turn`.
pub fn race(count: usize, passes: usize, turn: Duration, mut call: impl FnMut(usize)) -> Vec<f64> {
    race_self_timed(count, passes, turn, |contestant, calls| {
        seconds_of(|| (0..calls).for_each(|_| call(contestant)))
    })
}

/// The seconds that `job` takes.
pub fn seconds_of(job: impl FnOnce()) -> f64 {
    let start = Instant::now();
    job();
    start.elapsed().as_secs_f64()
}

/// As [`race`], where `run` makes a number of calls of one contestant, and says how many seconds they
/// took together. So a contestant can be in another process.
pub fn race_self_timed(
    count: usize,
    passes: usize,
    turn: Duration,
    mut run: impl FnMut(usize, u32) -> f64,
) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; count];
    let mut order = Vec::from_iter(0..count);
    for _ in 0..passes {
        for &contestant in &order {
            let best = &mut best[contestant];
            let mut time = |calls: u32| run(contestant, calls) / f64::from(calls);
            *best = best.min(time(1));
            // A call that outlasts many turns has no use for warm caches.
            if *best < 10.0 * turn.as_secs_f64() {
                time((4.0 * turn.as_secs_f64() / *best).clamp(1.0, WARMING_CALLS) as u32);
                // Short samples are more likely to escape the neighbours' noise.
                let calls = (turn.as_secs_f64() / 4.0 / *best).clamp(1.0, 1e5) as u32;
                *best = (0..4).fold(*best, |best, _| best.min(time(calls)));
            }
        }
        // The caches remember for many calls who went before, so nobody keeps one predecessor.
        order.reverse();
    }
    best
}

/// The geometric mean of `ratios`.
pub fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> f64 {
    let logs: Vec<f64> = ratios.into_iter().map(f64::ln).collect();
    (logs.iter().sum::<f64>() / logs.len() as f64).exp()
}

/// `seconds` in the unit that suits it.
pub fn format_time(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-6 => (seconds * 1e9, "ns"),
        ..1e-3 => (seconds * 1e6, "µs"),
        _ => (seconds * 1e3, "ms"),
    };
    format!("{value:.*} {unit}", usize::from(value < 100.0))
}
