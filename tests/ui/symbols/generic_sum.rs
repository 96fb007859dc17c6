use rankwise::prelude::*;

fn masked<P: Extent, S: Extent>(old: View<f32, shape![type P]>, new: View<f32, shape![type S]>, mask: View<f32, shape![type P + S]>) -> f32 {
    (concat(Axis::<0>, (old, new.slice(t![1:]))) * mask).sum()
}

fn main() {}
