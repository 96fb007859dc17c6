use rankwise::prelude::*;

fn lagged<N: Extent>(u: View<f32, shape![type N]>) -> usize {
    (u.pad(pad![(40, 0)], PadMode::Edge) - u.pad(pad![21], PadMode::Edge)).len()
}

fn main() {}
