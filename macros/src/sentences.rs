//! Generates the sentence for each pair of extents that differ, such as `H - 1` and `H / 2`. The
//! forms are declared in the module `shape::check::sentence` of `rankwise_core`.

use std::fmt::Write;

/// For each way to compare two extents: its type, its message and its note.
const MODES: [(&str, &str, &str); 3] = [
    (
        "Stretch",
        "axis {AXIS} has the extent LEFT on the left and RIGHT on the right",
        "last axes line up, and only a static 1 stretches to a symbol or a generic extent",
    ),
    (
        "Exact",
        "expected the extent LEFT on axis {AXIS}, found RIGHT",
        "if they are equal all the same, `rebind` that axis in a `let` that states the new shape",
    ),
    (
        "Inner",
        "cannot multiply a matrix of LEFT columns by one of RIGHT rows",
        "`transpose()` swaps the rows and columns with no copy",
    ),
];

/// One way to print an extent. In both fields, `#` stands for the side.
struct Form {
    /// The form's type, in which `A#` and `B#` are types, and `K#`, `S#` and `N#` are constants.
    pattern: String,
    text: String,
}

fn forms() -> Vec<Form> {
    let form = |pattern, text| Form { pattern, text };
    let mut forms = vec![
        form("Const<N#>".into(), "{N#}".into()),
        form("Product<A#, B#>".into(), "{A#} * {B#}".into()),
    ];
    for (sign, offset) in [("Zero", ""), ("Above", " + {K#}"), ("Below", " - {K#}")] {
        let (dividend, k) = match offset {
            "" => ("{A#}".into(), "Const<0>"),
            _ => (format!("({{A#}}{offset})"), "Const<K#>"),
        };
        forms.extend([
            form(format!("Name<{sign}, A#, {k}>"), format!("{{A#}}{offset}")),
            form(
                format!("Scaled<{sign}, A#, {k}, Const<N#>>"),
                format!("{{A#}} * {{N#}}{offset}"),
            ),
            form(
                format!("Ratio<{sign}, A#, {k}, Const<S#>>"),
                format!("{dividend} / {{S#}}"),
            ),
            form(
                format!("ScaledRatio<{sign}, A#, {k}, Const<S#>, Const<N#>>"),
                format!("{dividend} / {{S#}} * {{N#}}"),
            ),
            form(
                format!("Total<{sign}, A#, B#, {k}>"),
                format!("{{A#}} + {{B#}}{offset}"),
            ),
        ]);
    }
    forms
}

/// The items of `rankwise_core`'s sentence module: a trait that nothing implements for each
/// sentence, and the impl of `Says` that asks for it.
pub fn source() -> String {
    let (forms, mut out) = (forms(), String::new());
    // A constant on the left matches anything.
    let pairs =
        || (forms[1..].iter()).flat_map(|left| forms.iter().map(move |right| [left, right]));
    for (mode, message, note) in MODES {
        for (number, [left, right]) in pairs().enumerate() {
            let patterns = [
                left.pattern.replace('#', "0"),
                right.pattern.replace('#', "1"),
            ]
            .join(", ");
            let message = message
                .replace("LEFT", &left.text.replace('#', "0"))
                .replace("RIGHT", &right.text.replace('#', "1"));
            let used =
                |names: &'static [&str]| names.iter().filter(|name| patterns.contains(**name));
            let types =
                String::from_iter(used(&["A0", "B0", "A1", "B1"]).map(|name| format!("{name},")));
            let constants = || used(&["K0", "S0", "N0", "K1", "S1", "N1"]).chain(&["AXIS"]);
            let declared =
                String::from_iter(constants().map(|name| format!("const {name}: usize,")));
            let given = String::from_iter(constants().map(|name| format!("{name},")));
            write!(
                out,
                "#[diagnostic::on_unimplemented(message = {message:?}, label = \"the shapes do not match\", note = {note:?})]
                pub trait {mode}{number}<{types} {declared} Unknown>: Mistaken {{}}
                impl<{types} {declared} Unknown> Says<{mode}, {patterns}, AXIS, Unknown> for ()
                where for<'a> (): {mode}{number}<{types} {given} Unknown> {{}}"
            )
            .expect("a string has room");
        }
    }
    out
}
