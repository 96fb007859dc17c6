use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![2, 3]);
    let order = Tensor::from([[0_usize], [1], [2]]);
    let y = x.gather_along(Axis::<1>, &order.slice(t![..2]));
    assert_eq!(y.extents(), [2, 1]);
}
