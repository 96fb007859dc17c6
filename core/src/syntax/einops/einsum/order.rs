//! Chooses the order in which the operands are multiplied.

use alloc::vec::Vec;

/// A set of axes, with one bit for each.
pub type AxisSet = u32;

pub fn set_of(axes: &[usize]) -> AxisSet {
    axes.iter().fold(0, |set, axis| set | 1 << axis)
}

pub fn has(set: AxisSet, axis: usize) -> bool {
    set >> axis & 1 == 1
}

/// The axes that are in `result` or in one of the `operands` other than those at `left_out`.
pub fn still_needed(operands: &[AxisSet], left_out: [usize; 2], result: AxisSet) -> AxisSet {
    let others = (0..operands.len()).filter(|number| !left_out.contains(number));
    others.fold(result, |set, number| set | operands[number])
}

/// The two of at least two `operands` to multiply first, and how many multiplications it then
/// takes to reach `result`. Four operands have only 18 orders, so it tries them all.
pub fn cheapest_pair(
    operands: &[AxisSet],
    result: AxisSet,
    extents: &[usize],
) -> ([usize; 2], f64) {
    let mut cheapest = ([0, 1], f64::INFINITY);
    for second in 1..operands.len() {
        for first in 0..second {
            let both = operands[first] | operands[second];
            let axes = (0..extents.len()).filter(|&axis| has(both, axis));
            let mut cost: f64 = axes.map(|axis| extents[axis] as f64).product();
            if operands.len() > 2 {
                let mut rest = Vec::from(operands);
                rest[first] = both & still_needed(operands, [first, second], result);
                rest.remove(second);
                cost += cheapest_pair(&rest, result, extents).1;
            }
            if cost < cheapest.1 {
                cheapest = ([first, second], cost);
            }
        }
    }
    cheapest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_starts_at_its_thin_end() {
        // `i j, j k, k l -> i l`, in which either `l` or `i` is short.
        let operands = [[0, 1], [1, 2], [2, 3]].map(|axes| set_of(&axes));
        let result = set_of(&[0, 3]);
        assert_eq!(
            cheapest_pair(&operands, result, &[100, 100, 100, 2]),
            ([1, 2], 40_000.0)
        );
        assert_eq!(
            cheapest_pair(&operands, result, &[2, 100, 100, 100]),
            ([0, 1], 40_000.0)
        );
    }
}
