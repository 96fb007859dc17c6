//! Uses every macro from outside the workspace, under whatever name the dependency has.

use rankwise::prelude::*;

axis_names!(Row, Column);

fn main() {
    let x = Tensor::<u8, shape![Row: 2, Column: 3]>::from_vec(vec![1, 2, 3, 4, 5, 6], [2, 3]);
    let x = x.expect("the extents agree");

    assert_eq!(x.slice(t![-1, ::-1]).to_vec(), [6, 5, 4]);
    assert_eq!(x.permute(axes![Column, Row]).to_vec(), [1, 4, 2, 5, 3, 6]);
    assert_eq!(x.center_crop(size![_, 1]).to_vec(), [2, 5]);
    assert_eq!(
        x.pad(pad![0, (1, 0)], PadMode::Edge).to_vec(),
        [1, 1, 2, 3, 4, 4, 5, 6]
    );
    assert_eq!(
        rankwise::with_rank!(x.view().into_dyn(), x, const R => x[[1; R]]),
        Ok(5)
    );

    let x = Tensor::from([[1_u64, 2], [3, 4]]);
    assert_eq!(rearrange!(x, "h w -> (w h)").to_vec(), [1, 3, 2, 4]);
    assert_eq!(repeat!(x, "h w -> h w n", n = 3).extents(), [2, 2, 3]);
    assert_eq!(reduce!(x, "h w -> h", sum).to_vec(), [3, 7]);
    assert!(try_rearrange!(x, "h w -> w h").is_ok());
    assert!(try_repeat!(x, "h w -> h w 2").is_ok());
    assert!(try_reduce!(x, "h w -> w", max).is_ok());
}
