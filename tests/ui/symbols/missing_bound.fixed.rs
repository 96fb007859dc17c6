use rankwise::prelude::*;

fn twice<N: Extent>(u: View<f32, shape![type N]>) -> usize {
    concat(Axis::<0>, (u, u)).len()
}

fn main() {
    assert_eq!(twice(Tensor::from([1.0, 2.0, 4.0, 8.0]).view()), 8);
}
