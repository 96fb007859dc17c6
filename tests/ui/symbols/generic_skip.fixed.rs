use rankwise::prelude::*;

fn skip<N: Extent>(u: View<f32, shape![type N]>) -> usize {
    let coarse = reduce!(u, "(n 2) -> n", max);
    (repeat!(coarse, "n -> (n 2)") + u.rebind::<usize, _>(Axis::<0>)).len()
}

fn main() {
    assert_eq!(skip(Tensor::from([1.0, 2.0, 4.0, 8.0]).view()), 4);
}
