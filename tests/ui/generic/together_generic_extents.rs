use rankwise::prelude::*;

fn pairs<const N: usize, const M: usize>(a: View<u8, shape![N]>, b: View<u8, shape![M]>) -> usize {
    broadcast_together(a, b).0.len()
}

fn main() {
    assert_eq!(pairs(Tensor::from([1, 2]).view(), Tensor::from([1, 2, 3]).view()), 6);
}
