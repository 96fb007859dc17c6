use rankwise::prelude::*;

fn main() {
    let table = Tensor::<f32, _>::zeros(shape![100, 8]);
    let ids = Tensor::from([[1, 2, 3]]);
    let rows: Tensor<f32, shape![1, 3, 8]> = table.gather(Axis::<0>, &ids);
    assert_eq!(rows.len(), 24);
}
