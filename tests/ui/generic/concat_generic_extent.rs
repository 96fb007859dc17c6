use rankwise::prelude::*;

fn twice<const N: usize>(x: View<u8, shape![N]>) -> usize {
    concat(Axis::<0>, (x, x)).len()
}

fn main() {
    assert_eq!(twice(Tensor::zeros(shape![4]).view()), 8);
}
