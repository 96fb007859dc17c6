use rankwise::prelude::*;

fn pairs<S: Shape>(a: View<u8, S>, b: View<u8, shape![3]>) -> usize {
    broadcast_together(a, b).0.len()
}

fn main() {
    assert_eq!(pairs(Tensor::from([[1], [2]]).view(), Tensor::from([1, 2, 3]).view()), 6);
}
