use rankwise::prelude::*;

fn twice<N: Dim>(u: View<f32, shape![type N]>) -> usize {
    concat(Axis::<0>, (u, u)).len()
}

fn main() {}
