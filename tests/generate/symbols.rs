//! Seeded chains of operations on one axis, each as a function that is generic over its extent.
//!
//! A chain's return type is written from the formulas in the guide, so the compiler checks the
//! library's arithmetic against those. The test then checks both against the extents at run time.

#[path = "../tests/soundness/dice.rs"]
#[allow(dead_code, reason = "the soundness tests use the rest")]
mod dice;

use dice::Dice;

const CHAINS: u64 = 40;

/// One operation on the tensor `x`.
struct Operation {
    call: String,
    /// The test's `Step` that models it.
    model: String,
    /// The result's extent, with `#` for that of `x`.
    formula: String,
}

/// `(# + offset) / step`, as `shape!` spells it.
fn moved(offset: isize, step: isize) -> String {
    let sign = if offset < 0 { '-' } else { '+' };
    format!("((#) {sign} {}) / {step}", offset.abs())
}

fn operation(dice: &mut Dice) -> Operation {
    let [a, b] = [(); 2].map(|()| dice.pick(&[0, 1, 1, 2, 3, 11]));
    let step = dice.pick(&[1, 1, 2, 3]);
    let end = if b == 0 {
        String::new()
    } else {
        format!("-{b}")
    };
    let sliced = moved(step - 1 - a - b, step);
    let (call, model, formula) = match dice.below(9) {
        0 => (
            format!("x.try_slice(t![{a}:{end}:{step}])?"),
            format!("Clamp({}, {step})", a + b),
            sliced,
        ),
        1 => {
            let call = format!("x.try_slice(t![-{}:{}:-{step}])?", b + 1, a);
            (
                call,
                format!("Clamp({}, {step})", a + b + 1),
                moved(step - 2 - a - b, step),
            )
        }
        2 => (
            format!("x.try_slice(t![{a}..{end};-{step}])?"),
            format!("Cut({}, {step})", a + b),
            sliced,
        ),
        3 => (
            format!("x.try_trim(pad![({a}, {b})])?"),
            format!("Cut({}, 1)", a + b),
            moved(-a - b, 1),
        ),
        4 => {
            let call = format!("x.try_pad(pad![({a}, {b})], PadMode::Constant(0))?");
            (call, format!("Pad({})", a + b), moved(a + b, 1))
        }
        5 => {
            let call = format!(
                "x.try_sliding_windows(windows![{};{step}])?.slice(t![:, 0])",
                a + 1
            );
            (
                call,
                format!("Windows({}, {step})", a + 1),
                moved(step - a - 1, step),
            )
        }
        6 => (
            "try_concat(Axis::<0>, (&x, first))?".into(),
            "Append".into(),
            "(#) + N".into(),
        ),
        7 => (
            format!("try_repeat!(x, \"n -> (k n)\", k = {step})?"),
            format!("Repeat({step})"),
            format!("(#) * {step}"),
        ),
        _ => (
            format!("try_reduce!(x, \"(n k) -> n\", max, k = {step})?"),
            format!("Pool({step})"),
            format!("(#) / {step}"),
        ),
    };
    Operation {
        call,
        model,
        formula,
    }
}

pub fn write() {
    let mut source = String::new();
    for seed in 0..CHAINS {
        let mut dice = Dice(seed);
        let operations = Vec::from_iter((0..2 + dice.below(4)).map(|_| operation(&mut dice)));
        let formula =
            (operations.iter()).fold("N".into(), |x: String, next| next.formula.replace('#', &x));
        let calls = String::from_iter(
            operations
                .iter()
                .map(|next| format!("let x = {};\n", next.call)),
        );
        let steps = String::from_iter(operations.iter().map(|next| format!("{},", next.model)));
        let constant = dice.pick(&[0, 1, 2, 5, 12, 36, 4090]);
        source += &format!(
            "#[test]
            fn chain_{seed}() {{
                fn chain<N: Extent>(first: View<u8, (N,)>) -> Result<shape![type {formula}], Error> {{
                    let x = first;
                    {calls}
                    Ok(x.shape())
                }}
                check::<_, _, _, {constant}>(&[{steps}], chain, chain, chain);
            }}\n"
        );
    }
    super::write("symbol_chains.rs", &source);
}
