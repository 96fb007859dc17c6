//! Chains of operators, elementary functions and small products.

use half::f16;
use ndarray::{Array3, Axis, Zip};
use rankwise_benches::outcome::Outcome;

use crate::input::{Input, MATRIX, WIDE_MATRIX};
use crate::job::Job;

pub fn multiply_add() -> Job {
    let a = *WIDE_MATRIX;
    let [b, c] = [1, 2].map(|seed| Input::<f64, 2>::random(seed, a.extents));
    Job::new(move || c.rankwise() + a.rankwise() * b.rankwise())
        .reads("a", a)
        .reads("b", b)
        .reads("c", c)
        .ndarray(move || &c.ndarray() + &a.ndarray() * &b.ndarray())
        .numpy("return c + a * b")
}

pub fn horner() -> Job {
    let x = *MATRIX;
    Job::new(move || {
        let x = x.rankwise();
        1.0 + x * (2.0 + x * (3.0 + x * 4.0))
    })
    .reads("x", x)
    .ndarray(move || {
        let x = &x.ndarray();
        1.0 + x * (2.0 + x * (3.0 + x * 4.0))
    })
    .numpy("return 1 + x * (2 + x * (3 + x * 4))")
}

/// A result of `f16`, which the scoreboards' library does not know.
struct Halves(Vec<f16>);

impl Outcome for Halves {
    type Element = i16;

    fn elements(&self) -> &[i16] {
        bytemuck::cast_slice(&self.0)
    }

    fn values(&self) -> Vec<f64> {
        self.0.iter().map(|x| x.to_f64()).collect()
    }
}

pub fn multiply_add_f16() -> Job {
    let h = Input::<f16, 2>::random(0, MATRIX.extents);
    Job::new(move || Halves((h.rankwise() * h.rankwise() + h.rankwise()).into_vec()))
        .reads("h", h)
        .ndarray(move || {
            let h = &h.ndarray();
            Halves((h * h + h).into_raw_vec_and_offset().0)
        })
        .numpy("return h * h + h")
}

macro_rules! functions {
    ($($name:ident of $input:ident, $numpy:literal;)*) => {$(
        pub fn $name() -> Job {
            let x = Input::new($input.data.iter().map(|x| 0.01 + 4.0 * x), $input.extents);
            Job::new(move || x.rankwise().$name())
                .reads("x", x)
                .rounding_differently()
                .ndarray(move || x.ndarray().$name())
                .numpy($numpy)
        }
    )*};
}
functions! {
    exp of WIDE_MATRIX, "return np.exp(x)";
    ln of WIDE_MATRIX, "return np.log(x)";
    tanh of WIDE_MATRIX, "return np.tanh(x)";
    sin of MATRIX, "return np.sin(x)";
}

pub fn softmax() -> Job {
    let x = *WIDE_MATRIX;
    Job::new(move || x.rankwise().softmax(1))
        .reads("x", x)
        .rounding_differently()
        .ndarray(move || {
            let mut shares = x.ndarray().to_owned();
            for mut row in shares.axis_iter_mut(Axis(0)) {
                let largest = row.fold(f64::MIN, |a, &b| if b > a { b } else { a });
                row.mapv_inplace(|x| (x - largest).exp());
                row /= row.sum();
            }
            shares
        })
        .numpy("e = np.exp(x - x.max(1, keepdims=True))\ne /= e.sum(1, keepdims=True)\nreturn e")
}

/// Ten thousand 3 × 3 matrices, each by one of `COLUMNS` columns.
pub fn tiny_products<const COLUMNS: usize>() -> Job {
    const COUNT: usize = 10_000;
    let a = Input::<f64, 3>::random(0, [COUNT, 3, 3]);
    let b = Input::<f64, 3>::random(1, [COUNT, 3, COLUMNS]);
    Job::new(move || a.rankwise().matmul(&b.rankwise()))
        .reads("a", a)
        .reads("b", b)
        .rounding_differently()
        .ndarray(move || {
            let (a, b, mut c) = (a.ndarray(), b.ndarray(), Array3::<f64>::zeros(b.extents));
            Zip::from(c.outer_iter_mut())
                .and(a.outer_iter())
                .and(b.outer_iter())
                .for_each(|mut c, a, b| {
                    for i in 0..3 {
                        for j in 0..COLUMNS {
                            c[[i, j]] = (0..3).map(|k| a[[i, k]] * b[[k, j]]).sum();
                        }
                    }
                });
            c
        })
        .numpy("return a @ b")
}
