use crate::{Noise, assert_within, noise, recorded};
use rankwise::{Border, Number, prelude::*};
use serde_json::Value;

type AnyBorder<T> = Box<dyn Border<T, DynRank>>;

fn pair(value: &Value) -> (usize, usize) {
    serde_json::from_value(value.clone()).unwrap()
}

/// The border for these arguments of `np.pad`.
fn border<T: Number>(arguments: &Value) -> AnyBorder<T> {
    let number = |value: &Value| T::cast_from_f64(value.as_f64().unwrap());
    let (lengths, ends) = (&arguments["stat_length"], &arguments["end_values"]);
    let lengths = lengths.is_array().then(|| pair(lengths));
    let is_odd = arguments["reflect_type"] == "odd";
    match arguments["mode"].as_str().unwrap() {
        "maximum" => Box::new(ComputedPad::Maximum(lengths)),
        "minimum" => Box::new(ComputedPad::Minimum(lengths)),
        "mean" => Box::new(ComputedPad::Mean(lengths)),
        "median" => Box::new(ComputedPad::Median(lengths)),
        "linear_ramp" => Box::new(ComputedPad::LinearRamp(number(&ends[0]), number(&ends[1]))),
        "reflect" if is_odd => Box::new(ComputedPad::OddReflect),
        "symmetric" if is_odd => Box::new(ComputedPad::OddSymmetric),
        "reflect" => Box::new(PadMode::Reflect),
        "symmetric" => Box::new(PadMode::Symmetric),
        "edge" => Box::new(PadMode::Edge),
        "wrap" => Box::new(PadMode::Wrap),
        "constant" => Box::new(PadMode::Constant(number(&arguments["constant_values"]))),
        other => panic!("no mode is called {other}"),
    }
}

/// Checks `pad`, and `fill_border` on a view that runs backwards.
fn check<T: Noise + Number>(case: &Value, tolerance: f64) {
    let list = |key: &str| case[key].as_array().unwrap().iter();
    let shape: Vec<_> = list("shape")
        .map(|extent| extent.as_u64().unwrap())
        .collect();
    let source: Tensor<T, DynRank> = noise(&shape);
    let widths: Pad<DynRank, DynRank> = match list("widths").map(pair).collect::<Vec<_>>()[..] {
        [(a, b)] => pad![(a, b)],
        [(a, b), (c, d)] => pad![(a, b), (c, d)],
        [(a, b), (c, d), (e, f)] => pad![(a, b), (c, d), (e, f)],
        _ => panic!("the ranks go up to 3"),
    };
    let modes: Vec<AnyBorder<T>> = list("modes").map(border).collect();
    let modes: Vec<_> = modes.iter().map(|mode| &**mode).collect();
    let border: &dyn Border<T, DynRank> = if modes.len() == 1 { modes[0] } else { &modes };
    let expected: Vec<_> = list("out").map(|value| value.as_f64().unwrap()).collect();

    let padded = source.pad(widths, border);
    assert_within(padded.as_slice(), &expected, tolerance, &case.to_string());

    let mut cells = Tensor::full(padded.shape(), T::cast_from_u64(99));
    let mut cells = cells.view_mut().flip(-1);
    cells.view_mut().trim(widths.inverse()).assign(&source);
    cells.fill_border(widths.inverse(), border);
    assert_within(&cells.to_vec(), &expected, tolerance, &case.to_string());
}

#[test]
fn each_mode_gives_numpys_result() {
    let text = std::fs::read_to_string(recorded("pad.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 450);
    for line in text.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        match case["dtype"].as_str().unwrap() {
            "uint8" => check::<u8>(&case, 0.0),
            "int32" => check::<i32>(&case, 0.0),
            _ => check::<f32>(&case, 2e-5),
        }
    }
}

#[test]
fn a_nan_spoils_only_the_statistics_that_see_it() {
    let x = Tensor::from([1.0, f32::NAN, 3.0, 3.0]);
    for mode in [
        ComputedPad::Maximum,
        ComputedPad::Minimum,
        ComputedPad::Mean,
        ComputedPad::Median,
    ] {
        let padded = x.pad(pad![1], mode(Some((3, 2))));
        assert!(padded[[0]].is_nan());
        assert_eq!(padded[[5]], 3.0);
    }
}

#[test]
fn a_colour_fills_each_pixel_of_the_border() {
    let (photo, colour) = (Tensor::from([[[1_u8, 2, 3]]]), Tensor::from([7, 8, 9]));
    let boxed: Tensor<u8, shape![2, 3, 3]> = photo.pad(pad![(0, 1), 1, 0], &colour);
    let (pixel, border) = ([1, 2, 3], [7, 8, 9]);
    assert_eq!(boxed, Tensor::from([[border, pixel, border], [border; 3]]));

    // For planes, and on one axis only.
    let modes = (
        PadMode::Edge,
        colour.reshape(shape![3, 1, 1]),
        PadMode::Edge,
    );
    let planes = photo
        .permute(axes![2, 0, 1])
        .pad(pad![0, (1, 0), (0, 1)], modes);
    assert_eq!(
        planes.permute(axes![1, 2, 0]),
        Tensor::from([[border; 2], [pixel; 2]])
    );
}

#[test]
fn elements_without_arithmetic_and_generic_extents_take_a_mode_for_each_axis() {
    fn ghosts<const H: usize, const W: usize>(cells: &mut Tensor<bool, shape![H, W]>) {
        cells.fill_border(pad![(1, 0), 1], [PadMode::Constant(true), PadMode::Wrap]);
    }
    let mut cells = Tensor::from([[false; 4], [false, true, false, false]]);
    ghosts(&mut cells);
    assert_eq!(cells, Tensor::from([[true; 4], [false, true, false, true]]));
}

#[test]
fn only_constants_extend_an_empty_axis() {
    let empty = Tensor2::<i32>::zeros([0, 2]);
    let mean = ComputedPad::Mean(None);
    assert_eq!(empty.pad(pad![0, 1], mean).extents(), [0, 4]);
    let filled = empty.pad(pad![(1, 0), 1], (Tensor::from([0, 3, 5, 0]), mean));
    assert_eq!(filled, Tensor::from([[4, 3, 5, 4]]));
    let filled = empty
        .transpose()
        .pad(pad![1, (1, 0)], (mean, PadMode::Constant(7)));
    assert_eq!(filled.as_slice(), [7; 4]);
    assert_eq!(
        empty.try_pad(pad![1, 1], mean).unwrap_err().to_string(),
        "pad: needs an element of axis 0, whose extent is 0"
    );
}

#[test]
fn a_refused_border_writes_nothing() {
    let before: Tensor2<i32> = noise([4, 4]);
    let mut x = before.clone();
    let mut error = |width: i32, border: &dyn Border<i32, Rank<2>>| {
        x.try_fill_border(pad![1, width], border)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        error(1, &(PadMode::Wrap, ComputedPad::Median(Some((1, 0))))),
        "fill_border: the length of the statistic on axis 1 is 0, and must be at least 1"
    );
    assert_eq!(
        error(1, &(PadMode::Wrap, Tensor1::zeros([3]))),
        "fill_border: cannot broadcast extent 3 to extent 4 on axis 1, from the shape [3] to [4, 4]"
    );
    assert_eq!(
        error(1, &vec![PadMode::Wrap; 3]),
        "fill_border: expected rank 2, found rank 3"
    );
    assert_eq!(
        error(2, &PadMode::Wrap),
        "fill_border: needs an element of axis 1, whose extent is 0"
    );
    assert_eq!(
        error(3, &PadMode::Wrap),
        "fill_border: cannot take 3 and 3 off axis 1, whose extent is 4"
    );
    assert_eq!(
        error(-1, &PadMode::Wrap),
        "fill_border: the width on axis 1 is -1, and must be at least 0"
    );
    assert_eq!(x, before);
}

/// The expected values are what `np.pad` prints for these.
#[test]
fn odd_reflections_of_an_infinity_are_numpys() {
    use rankwise::ComputedPad::{OddReflect, OddSymmetric};
    let check = |x: &[f32], before: usize, after: usize, mode, expected: &str| {
        let padded = Tensor::from(x.to_vec()).pad(pad![(before, after)], mode);
        let words: Vec<_> = padded.iter().map(f32::to_string).collect();
        assert_eq!(words.join(" ").to_lowercase(), expected);
    };
    let inf = f32::INFINITY;
    check(&[inf], 2, 2, OddSymmetric, "inf inf inf inf inf");
    let expected = "-inf -inf -inf -inf -inf -inf 0 1 2 inf inf inf nan nan inf inf inf inf nan";
    check(&[1.0, 2.0, inf], 7, 9, OddReflect, expected);
    let expected = "inf inf nan nan nan nan inf inf nan inf 1 2 2 3 -inf nan -inf -inf -inf -inf";
    check(&[inf, 1.0, 2.0], 9, 8, OddSymmetric, expected);
    let expected = "1 1 inf 2 2 -inf 3 3 inf 4 4 -inf 5";
    check(&[1.0, inf, 2.0], 1, 9, OddSymmetric, expected);
}

/// These have more lanes, or wider borders, than are computed at a time.
#[test]
fn large_borders_are_computed_in_parts() {
    let x = Tensor3::from_fn([2, 5, 20_000], |[i, j, k]| {
        (i + [8, 0, 4, 2, 16][j] + k) as i32
    });
    for (mode, offset) in [
        (ComputedPad::Median(None), 4),
        (ComputedPad::Mean(None), 6),
        (ComputedPad::Maximum(Some((3, 1))), 8),
    ] {
        let padded = x.pad(pad![0, (1, 0), 0], mode);
        let expected = Tensor2::from_fn([2, 20_000], |[i, k]| (i + k) as i32 + offset);
        assert_eq!(padded.slice(t![.., 0]), expected, "{mode:?}");
    }
    let ramp = Tensor::from([9000]).pad(pad![(9000, 0)], ComputedPad::LinearRamp(0, 0));
    assert_eq!(ramp, Tensor::arange(0, 9001, 1));
}
