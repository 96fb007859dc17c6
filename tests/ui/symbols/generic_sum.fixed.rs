use rankwise::prelude::*;

fn masked<P: Extent, S: Extent>(old: View<f32, shape![type P]>, new: View<f32, shape![type S]>, mask: View<f32, shape![type P + S]>) -> f32 {
    (concat(Axis::<0>, (old, new)) * mask).sum()
}

fn main() {
    let (one, two) = (Tensor::from([2.0]), Tensor::from([1.0, 3.0]));
    assert_eq!(masked(one.view(), one.view(), two.view()), 8.0);
}
