use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([1, 2]);
    let kept = x.select(&Tensor::from([[true], [false]]));
    assert_eq!(kept.to_vec(), [1]);
}
