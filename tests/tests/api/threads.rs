//! `par()` gives what one thread gives, on tensors that are large enough to be divided.

use rankwise::prelude::*;
use rayon::ThreadPoolBuilder;

/// Checks that each expression of `$x` is the same with `par()`.
macro_rules! same_with_par {
    ($x:ident: $($call:expr;)*) => {$({
        let expected = $call;
        let $x = $x.par();
        assert!($call == expected, "{} of {:?}", stringify!($call), $x.extents());
    })*};
}

/// Runs `check` in a pool of three threads, on views that get divided along different axes.
fn on_large_views(check: fn(View3<f32>)) {
    let values = |[i, j, k]: [usize; 3]| ((i * 7 + j * 13 + k * 29) % 101) as f32 / 8.0 - 6.0;
    let (cube, slab) = (
        Tensor3::from_fn([7, 150, 200], values),
        Tensor3::from_fn([1, 401, 500], values),
    );
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| {
        check(cube.view());
        check(slab.slice(t![.., ::-1]).permute(axes![0, 2, 1]));
    });
}

#[test]
fn elementwise_operations() {
    on_large_views(|x| {
        let row = x.slice(t![0, 0]);
        same_with_par! { x:
            x * row;
            x.less(row);
            x.cast::<i16>();
            x.cast::<half::f16>();
            x.exp();
            x.maximum(row);
            x.clamp(-1.0, 1.0);
            x.roll(1, 5);
        }
        let (mut serial, mut parallel) = (x.to_tensor(), x.to_tensor());
        serial -= row;
        let mut handle = parallel.par_mut();
        handle -= row;
        assert!(serial == parallel);
    });
}

#[test]
fn operations_along_an_axis() {
    on_large_views(|x| {
        let picks = Tensor1::from_fn([300], |[i]| i * 37 % 150);
        for axis in [1, 2] {
            same_with_par! { x:
                x.softmax(axis);
                x.sort(axis);
                x.argsort(axis);
                x.top_k(axis, 3);
                x.cumsum(axis);
                x.quantile_axis(axis, 0.3);
                x.product_axis(axis);
                x.all_axis(axis);
                x.gather(axis, &picks);
            }
            let error = x.par().var_axis(axis, 1) - x.var_axis(axis, 1);
            assert!(error.iter().all(|error| error.abs() < 1e-5));
        }
    });
}
