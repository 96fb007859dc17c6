use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([5, 6, 7]);
    let indices = Tensor::from([2.0_f32]);
    assert_eq!(x.gather(Axis::<0>, &indices).to_vec(), [7]);
}
