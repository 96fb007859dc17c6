use crate::case::{Case, Listed, Verdict, list, scalar};
use rankwise::numpy::{self, Index};
use rankwise::prelude::*;
use rankwise::{Error, Item};
use serde_json::Value;

pub fn index(case: &Case) -> Verdict {
    let input = case.input::<i64>();
    case.expect_out(
        case.text("index")
            .parse()
            .and_then(|slice| input.try_slice(slice)),
    )
}

pub fn pad(case: &Case) -> Verdict {
    let pads = case["pads"].as_array().expect("`pads` is a list");
    let sides = |pair: &Value| (scalar::<i64>(&pair[0]), scalar::<i64>(&pair[1]));
    let (pads, input): (Vec<_>, _) = (pads.iter().map(sides).collect(), case.input::<i64>());

    // Only `pad!` takes signed widths, and it needs an item for each axis.
    macro_rules! by_rank {
        ($([$($axis:ident)*])*) => {
            match pads[..] {
                $([$($axis),*] => input.try_pad(pad![$(($axis.0, $axis.1)),*], case.mode()),)*
                _ => panic!("no arm pads {} axes", pads.len()),
            }
        };
    }
    let padded = by_rank!([] [a] [a b] [a b c] [a b c d] [a b c d e] [a b c d e f] [a b c d e f g] [a b c d e f g h]);
    if pads.iter().any(|&(before, after)| before.min(after) < 0) {
        if !matches!(padded, Err(Error::TooSmall { what: "width", .. })) {
            return Err(format!("expected a refusal of the sign, found {padded:?}"));
        }
    } else {
        let widths = |axis: usize, _| (pads[axis].0 as usize, pads[axis].1 as usize);
        case.expect_out(input.try_pad_with(widths, case.mode()))?;
    }
    case.expect_out(padded)
}

pub fn advanced(case: &Case) -> Verdict {
    case.expect_out(with_index(case, |index| {
        numpy::index(&case.input::<i64>(), index)
    }))
}

pub fn assign(case: &Case) -> Verdict {
    let values =
        rankwise_tests::counting::<DynRank>(&list::<usize>(&case["value_shape"])).map(|i| -1 - i);
    let mut target = case.input::<i64>();
    let outcome = with_index(case, |index| numpy::assign(&mut target, index, &values));
    if outcome.is_err() && Listed::of(&target) != Listed::read(case) {
        return Err("refused, yet wrote".into());
    }
    case.expect_out(outcome.map(|()| target))
}

enum Owned {
    Basic(Item),
    Array(Tensor<i64, DynRank>),
    Mask(Tensor<bool, DynRank>),
}

fn with_index<R>(case: &Case, f: impl FnOnce(&[Index]) -> Result<R, Error>) -> Result<R, Error> {
    let mut depth = 0;
    let between_items = |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    };
    let texts = case.text("index").split(between_items).map(str::trim);
    let items = texts
        .filter(|text| !["", "()"].contains(text))
        .map(item)
        .collect::<Result<Vec<_>, _>>()?;
    let borrowed = items.iter().map(|item| match item {
        Owned::Basic(item) => Index::from(*item),
        Owned::Array(array) => array.into(),
        Owned::Mask(mask) => mask.into(),
    });
    f(&borrowed.collect::<Vec<_>>())
}

fn item(text: &str) -> Result<Owned, Error> {
    if !text.starts_with(['[', 'T', 'F']) {
        return text.parse().map(Owned::Basic);
    }
    let nested: Value = serde_json::from_str(&text.to_lowercase()).expect("a list is JSON");
    let (mut extents, mut level) = (Vec::new(), vec![&nested]);
    while let Some(first) = level.first().and_then(|first| first.as_array()) {
        extents.push(first.len());
        level = level
            .iter()
            .flat_map(|list| list.as_array().expect("lists are not ragged"))
            .collect();
    }
    let values = level.iter().copied();
    Ok(match level.first() {
        Some(Value::Bool(_)) => {
            Owned::Mask(Tensor::from_vec(values.map(scalar).collect(), &extents)?)
        }
        _ => Owned::Array(Tensor::from_vec(values.map(scalar).collect(), &extents)?),
    })
}
