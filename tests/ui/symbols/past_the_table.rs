use rankwise::prelude::*;

fn first<N: Extent>(u: View<f32, shape![type N]>) -> f32 {
    u[[0]]
}

fn main() {
    let u = Tensor::<f32, _>::zeros(shape![5000]);
    let x = first(u.view());
}
