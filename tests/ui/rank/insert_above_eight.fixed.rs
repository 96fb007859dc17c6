use rankwise::prelude::*;

fn main() {
    let x = Tensor8::<u8>::zeros([1; 8]);
    let y = x.view().into_dyn().insert_axis(Axis::<0>);
    assert_eq!(y.rank(), 9);
}
