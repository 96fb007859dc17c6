use super::*;
use rankwise::npz::Archive;

#[test]
fn the_flow_matches_numpy() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/recorded/cavity.npz");
    let mut recorded = Archive::open(path).unwrap();
    for [rows, columns] in [[17, 13], [3, 40]] {
        let mut flow = at_rest(rows, columns);
        (0..25).for_each(|_| flow.step());
        for (name, found) in [("u", flow.u), ("v", flow.v), ("p", flow.pressure)] {
            let expected: Tensor2<f64> =
                recorded.load(&format!("{name}_{rows}_{columns}")).unwrap();
            let error = (found - expected).map(f64::abs).max();
            assert!(error < 1e-12, "{name} on {rows} by {columns}: {error}");
        }
    }
}

#[test]
fn the_picture_has_the_proportions_of_the_grid() {
    let mut flow = at_rest(5, 20);
    flow.step();
    assert_eq!(picture::draw(&flow).extents(), [160, 640, 3]);
}

#[test]
fn a_bad_size_is_named_with_its_limits() {
    let sides = |words: &[&str]| sides(&Vec::from_iter(words.iter().map(|word| word.to_string())));
    assert_eq!(sides(&["9"]), Ok([9, 9]));
    assert_eq!(sides(&["9", "7"]), Ok([9, 7]));
    let message = "the number of columns must be from 3 to 2049, and is `2`";
    assert_eq!(sides(&["9", "2"]), Err(message.into()));
}
