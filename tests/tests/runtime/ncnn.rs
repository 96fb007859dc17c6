use crate::refusal;
use rankwise::ncnn::Crop;
use rankwise::prelude::*;
use rankwise_tests::counting;

fn parse(params: &str) -> Result<Crop, rankwise::Error> {
    format!("Crop slice 1 1 in out {params}").parse()
}

#[test]
fn an_end_of_one_is_not_the_whole_axis() {
    let x = counting::<Rank<1>>([4]);
    assert_eq!(
        parse("-23309=1,0 -23310=1,1")
            .unwrap()
            .apply(&x)
            .unwrap()
            .to_vec(),
        [0]
    );
}

#[test]
fn lines_as_converters_write_them() {
    let expected = Crop::from_params([(9, [1, 1]), (10, [-1, i32::MAX])]);
    for line in [
        "Crop             slice_0                  1 1 3 4 -23309=2,1,1 -23310=2,-1,2147483647",
        "Crop\t/model.2/Slice\t1\t1\ta=b\tout\t9=1,1\t10=-1,2147483647,\r\n",
        " Crop c 2 1 a b c -23330=4,3,8,8,16 0=0.000000e+00 31=1 18=2.5 -23311=0 9=1,1 10=-1,2147483647 \n",
    ] {
        assert_eq!(line.parse(), expected, "{line}");
    }
}

#[test]
fn mistakes_in_a_line_are_named() {
    for (params, message) in [
        (
            "-23309=2000000000,1",
            "the array of id 9 states the length `2000000000`, and has 1 values",
        ),
        (
            "-23330=-1",
            "the array of id 30 states the length `-1`, and has 0 values",
        ),
        (
            "20=\"-(0w, 1)\"",
            "id 20 is `ends_expr`, and expressions are not supported",
        ),
        ("3=4.0", "id 3 takes 32-bit integers, found `4.0`"),
        (
            "3=2147483648",
            "id 3 takes 32-bit integers, found `2147483648`",
        ),
        ("3=1,2", "id 3 takes one value, found 2"),
        ("-2147483648=0", "id 2147460348 is not between 0 and 31"),
        ("3", "expected `id=value`, found `3`"),
    ] {
        assert_eq!(refusal(parse(params)), format!("ncnn::Crop: {message}"));
    }
    assert_eq!(
        refusal("Crop c 1 1 in 0=1 3=1".parse::<Crop>()),
        "ncnn::Crop: expected 2 blob names, found 1"
    );
    for line in ["", "Crop", "Crop c 1 x", "Padding p 1 1 a b"] {
        assert!(line.parse::<Crop>().is_err(), "{line}");
    }
}

#[test]
fn a_binary_file_is_quoted_only_in_part() {
    assert_eq!(
        refusal("\0".repeat(100_000).parse::<Crop>()),
        format!(
            "ncnn::Crop: expected a layer of type `Crop`, found `{}`",
            r"\0".repeat(20)
        )
    );
}

#[test]
fn windows_outside_the_input_are_refused() {
    let x = counting::<Rank<2>>([3, 4]);
    for params in [
        "0=-1 3=2 4=2",
        "3=-233 4=-233 6=-1",
        "0=2147483647 3=-233 4=-233 6=2147483647",
        "3=2",
        "9=-5, 10=2, 11=1,",
        "9=3, 10=2, 11=1,",
        "9=0, 10=2, 11=2,",
        "9=0, 10=2,",
        "0=1",
    ] {
        assert!(parse(params).unwrap().apply(&x).is_err(), "{params}");
    }
    let (offset, blob) = (parse("0=1").unwrap(), parse("0=-233").unwrap());
    assert_eq!(
        refusal(offset.apply_reference(&x, &[2, 4])),
        "ncnn::Crop: a window of 4 from 1 does not fit axis 1, whose extent is 4"
    );
    assert!(offset.apply_reference(&x, &[usize::MAX]).is_err());
    assert!(offset.apply_reference(&x, &[1; 5]).is_err());
    assert!(offset.apply_param_blob(&x, &[0, 0, 0, 1, 1, 1]).is_err());
    assert!(blob.apply_param_blob(&x, &[0, 0, 0, 1]).is_err());
    assert!(blob.apply_param_blob(&x, &[i32::MAX; 6]).is_err());
}
