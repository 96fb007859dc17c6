use rankwise::prelude::*;

fn lagged<N: Extent>(u: View<f32, shape![type N]>) -> usize {
    (u.pad(pad![(40, 0)], PadMode::Edge) - u.pad(pad![20], PadMode::Edge)).len()
}

fn main() {
    assert_eq!(lagged(Tensor::from([1.0, 2.0, 4.0, 8.0]).view()), 44);
}
