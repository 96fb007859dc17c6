use rankwise::prelude::*;
use serde_json::{from_str, to_string};

#[test]
fn any_view_is_written_in_row_major_order_and_read_back() {
    let mut x = Tensor::from([[1, 2, 3], [4, 5, 6]]);
    let text = to_string(&x.transpose()).unwrap();
    assert_eq!(text, r#"{"shape":[3,2],"data":[1,4,2,5,3,6]}"#);
    assert_eq!(
        from_str::<Tensor<i32, DynRank>>(&text).unwrap(),
        x.transpose()
    );
    assert_eq!(
        to_string(&x.slice_mut(t![1, 2])).unwrap(),
        r#"{"shape":[],"data":[6]}"#
    );
    // Formats without field names give the fields in order.
    assert_eq!(
        from_str::<Tensor1<String>>(r#"[[1],["a"]]"#)
            .unwrap()
            .as_slice(),
        ["a"]
    );
}

#[test]
fn a_shape_that_lies_is_refused() {
    for (text, cause) in [
        (
            r#"{"shape":[2,2],"data":[1,2,3]}"#,
            "deserialize: expected 4 elements, found 3",
        ),
        (
            r#"{"shape":[1,3],"data":[1,2,3]}"#,
            "expected extent 2 on axis 1, found 3",
        ),
        (
            r#"{"shape":[2],"data":[1,2]}"#,
            "expected rank 2, found rank 1",
        ),
        (
            r#"{"shape":[9223372036854775808,2],"data":[]}"#,
            "past the limit",
        ),
        (
            r#"{"shape":[4611686018427387904,2],"data":[]}"#,
            "past the limit",
        ),
        (r#"{"shape":[-1,2],"data":[]}"#, "-1"),
        (r#"{"shape":[0,2]}"#, "missing field `data`"),
        (
            r#"{"shape":[0,2],"data":[],"strides":[1,2]}"#,
            "unknown field `strides`",
        ),
    ] {
        let error = from_str::<Tensor<u8, shape![_, 2]>>(text).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_huge_view_stops_at_the_writers_error() {
    let huge = View::scalar(&1_u8).broadcast([isize::MAX as usize / 8]);
    assert!(
        serde_json::to_writer(&mut [0; 500][..], &huge)
            .unwrap_err()
            .is_io()
    );
}
