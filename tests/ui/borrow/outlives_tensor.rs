use rankwise::prelude::*;

fn main() {
    let tail = {
        let x = Tensor::from([1, 2, 3]);
        x.slice(t![1..])
    };
    assert_eq!(tail.to_vec(), [2, 3]);
}
