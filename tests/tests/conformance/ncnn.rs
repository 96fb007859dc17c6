use crate::case::{Case, Verdict, list, scalar};
use rankwise::ncnn::{Crop, Form};

pub fn check(case: &Case) -> Verdict {
    let (mut params, mut line) = (Vec::new(), String::from("Crop layer 1 1 in out"));
    for (id, value) in case["params"].as_object().expect("`params` is a map") {
        let id: i32 = id.parse().expect("an id is an integer");
        if value.is_array() {
            let values = list::<i32>(value);
            line += &format!(" {}={}", -23300 - id, values.len());
            line.extend(values.iter().map(|value| format!(",{value}")));
            params.push((id, values));
        } else {
            line += &format!(" {id}={value}");
            params.push((id, vec![scalar(value)]));
        }
    }
    let layer = Crop::from_params(params).map_err(|error| error.to_string())?;
    assert_eq!(line.parse().as_ref(), Ok(&layer));

    let input = case.input::<i64>();
    case.expect_out(match (case.text("form"), layer.form()) {
        ("offsets", Form::Offsets) | ("slices", Form::Slices) => layer.apply(&input),
        ("reference", Form::Reference) => layer.apply_reference(&input, &case.list("ref_shape")),
        ("param_blob", Form::ParamBlob) => layer.apply_param_blob(&input, &case.list("param_blob")),
        (expected, found) => return Err(format!("expected the form {expected}, found {found:?}")),
    })
}
