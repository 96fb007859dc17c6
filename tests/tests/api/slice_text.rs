//! Slices from text in Python's spellings, and the errors for any other text.

use rankwise::prelude::*;
use rankwise::{Error, Item};
use rankwise_tests::counting;

fn parse(text: &str) -> Result<Slice<DynRank, DynRank>, Error> {
    text.parse()
}

#[test]
fn pythons_spellings_mean_what_they_do_there() {
    let x = counting::<DynRank>([4, 20]);
    let cases: [(&str, Slice<DynRank, DynRank>); 17] = [
        ("np.newaxis, 1", t![None, 1]),
        ("numpy.newaxis, newaxis", t![None, None]),
        ("[1:, ::2]", t![1:, ::2]),
        ("np.s_[1:, ::2]", t![1:, ::2]),
        ("(1, 2,)", t![1, 2]),
        ("(-1):, (2)", t![-1:, 2]),
        ("(1, ...)", t![1]),
        ("Ellipsis, 3", t![..., 3]),
        ("+1, +2:+5:+2", t![1, 2:5:2]),
        (":, 1_0:1_000", t![:, 10:]),
        ("0b11, 0o7:0x10", t![3, 7:16]),
        ("None:None:-1", t![::-1]),
        ("1:None, None:3:None", t![1:, :3]),
        ("None, :None", t![None]),
        ("slice(2), slice(1, None, 3)", t![:2, 1::3]),
        ("(slice(None, None, -1), slice(2, 4))", t![::-1, 2:4]),
        ("[...]", t![...]),
    ];
    for (text, expected) in cases {
        assert_eq!(x.slice(parse(text).unwrap()), x.slice(expected), "{text}");
    }
    assert_eq!("np.newaxis".parse(), Ok(Item::NewAxis));
}

#[test]
fn any_other_text_is_quoted() {
    for (text, quote) in [
        ("banana", "found `banana` at position 0"),
        ("1:end, 2", "found `end` in `1:end, 2` at position 2"),
        ("np.nan", "found `np.nan`"),
        ("1__0", "found `1__0`"),
        ("..+2", "found `+` in `..+2`"),
        ("[[0, 1]]", "found `[` in `[[0, 1]]` at position 1"),
        ("[1, 2", "expected `,` or `]` after `[1, 2` at position 5"),
        ("..., Ellipsis", "at most one `...`, found `Ellipsis`"),
        ("slice(1, 2, 0)", "a step other than 0, found `0`"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(matches!(error, Error::Syntax { .. }), "{text}");
        assert!(error.to_string().contains(quote), "{error}");
    }
    let long = format!("{}é{}", "1, ".repeat(1000), "é".repeat(1000));
    assert!(parse(&long).unwrap_err().to_string().len() < 250);
}

#[test]
fn endless_items_are_refused() {
    for item in [Item::NewAxis, Item::Index(0)] {
        let result = Slice::from_items(std::iter::repeat(item));
        assert!(matches!(result, Err(Error::TooManyItems { .. })));
    }
}
