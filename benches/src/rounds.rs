//! Times the thousands of cases of a sweep, by a rule that favours neither side.

/// How often every case is timed.
const ROUNDS: usize = 2;
/// How often a close call is timed again.
const CLOSE_ROUNDS: usize = 3;
/// A call is close if neither side takes this many times the other's time.
const CLOSE: f64 = 1.5;

/// The least times of each case. `time` makes some passes over one case, and gives rankwise's seconds,
/// the peer's, and any others.
///
/// Among so many short timings some are disturbed, so each round goes through all the cases, with
/// `passes` passes. Then the close calls, won or lost, get more rounds, of `close_passes` passes.
pub fn time_in_rounds<C, const N: usize>(
    cases: &[C],
    passes: usize,
    close_passes: usize,
    mut time: impl FnMut(&C, usize) -> [f64; N],
) -> Vec<[f64; N]> {
    let mut best = vec![[f64::INFINITY; N]; cases.len()];
    for round in 1..=ROUNDS + CLOSE_ROUNDS {
        let is_due = |times: &[f64; N]| {
            round <= ROUNDS || (1.0 / CLOSE..CLOSE).contains(&(times[0] / times[1]))
        };
        let due = Vec::from_iter(
            cases
                .iter()
                .zip(&mut best)
                .filter(|(_, times)| is_due(times)),
        );
        eprintln!(
            "round {round} of {}: {} cases",
            ROUNDS + CLOSE_ROUNDS,
            due.len()
        );
        for (case, best) in due {
            let times = time(
                case,
                if round <= ROUNDS {
                    passes
                } else {
                    close_passes
                },
            );
            *best = std::array::from_fn(|contestant| best[contestant].min(times[contestant]));
        }
    }
    best
}
