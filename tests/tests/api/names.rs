//! Named axes, and the ready layouts.

use crate::typed;
use rankwise::layouts::{
    Batch, Channels, Depth, Layout, Ncdhw, Nchw, Ndhwc, ToLayout, ndhwc, nhwc,
};
use rankwise::prelude::*;
use rankwise_tests::counting;

axis_names!(Seq);
type Tokens = shape![Batch: _, Seq: 3, 4];

#[test]
fn names_survive_slicing_cropping_and_padding() {
    let (x, n) = (counting::<Tokens>([2, 3, 4]), 1);
    assert_eq!(
        typed::<shape![Batch: 1, Seq: 2]>(x.slice(t![1..2, 1.., 0])),
        [16, 20]
    );
    assert_eq!(typed::<shape![Seq: _, 1]>(x.slice(t![0, ..n, n..+1])), [1]);
    assert_eq!(
        typed::<shape![Batch: 1, Seq: 1, 2]>(x.center_crop(size![1, 1, 2])),
        [5, 6]
    );
    assert_eq!(
        typed::<shape![Batch: _, Seq: 5, 4]>(x.pad(pad![1, 1, 0], PadMode::Edge).view()).len(),
        80
    );
    assert_eq!(
        typed::<shape![Batch: _, Seq: _, 4]>(x.slice_axis(Seq, 2..)).len(),
        8
    );
    assert_eq!(
        typed::<shape![Batch: _, Seq: 6, 4]>(concat(Seq, (&x, &x)).view()).len(),
        48
    );

    fn tail<const N: usize>(x: View<i64, shape![Seq: N]>) -> View<i64, shape![Seq: _]> {
        x.slice(t![1..])
    }
    assert_eq!(tail(x.slice(t![0, .., 0])).to_vec(), [4, 8]);
}

#[test]
fn a_name_picks_its_axis_wherever_that_is() {
    let x = counting::<Tokens>([2, 3, 4]);
    let swapped = x.permute(axes![2, Seq, Batch]);
    assert_eq!((swapped.extent(Batch), swapped.extent(Seq)), (2, 3));
    assert_eq!(
        typed::<shape![4, Batch: _]>(swapped.sum_axis(Seq).view())[..2],
        [12, 48]
    );
    assert_eq!(
        typed::<shape![Batch: _, Seq: 1, 4]>(x.max_axis(Keep(Seq)).view())[0],
        8
    );
}

#[test]
fn an_unnamed_axis_broadcasts_with_any_name() {
    let x = counting::<Tokens>([2, 3, 4]);
    let shifted = &x - counting(shape![3, 4]) - x.slice(t![.., ..1, ..1]);
    assert_eq!(typed::<Tokens>(shifted.view()), [0; 24]);
}

#[test]
fn layouts_convert_by_their_names() {
    let images = counting(nhwc(1, Const::<2>, 1, 3));
    assert_eq!(
        typed::<Nchw<usize, Const<2>>>(images.to_nchw()),
        [0, 2, 4, 1, 3, 5]
    );
    assert_eq!(images.to_nchw().to_nhwc(), images);

    let volumes = counting::<Ndhwc>(ndhwc(1, 2, 3, 4, 5));
    let planar: View<i64, Ncdhw> = volumes.to_ncdhw();
    assert_eq!(planar.extents(), [1, 2, 3, 4, 5]);
    assert_eq!((planar.extent(Depth), volumes.extent(Channels)), (3, 2));

    let dynamic = counting::<DynRank>(Layout::Ndhwc.shape(&[1, 2, 3, 4, 5]).unwrap());
    assert_eq!(
        dynamic.permute(Layout::Ndhwc.to(Layout::Ncdhw).unwrap()),
        planar
    );
    assert_eq!(
        planar
            .into_dyn()
            .permute(Layout::Ncdhw.to(Layout::Ndhwc).unwrap()),
        volumes
    );
    assert_eq!(
        (Layout::Ndhwc.channels_axis(), Layout::Nchw.to_string()),
        (4, "NCHW".into())
    );
    assert!(Layout::Nchw.to(Layout::Ndhwc).is_err() && Layout::Nchw.shape(&[1, 2]).is_err());
}

#[test]
fn a_static_shape_with_names_is_a_value() {
    axis_names!(Head);
    fn rows<const N: usize>() -> Tensor<u8, shape![Head: N, 2]> {
        Tensor::zeros(shape![Head: N, 2])
    }
    assert_eq!(rows::<3>().extent(Head), 3);

    let x = Tensor::<f32, _>::zeros(shape![Head: 12, 32]);
    assert_eq!(x.shape(), <shape![Head: 12, 32]>::default());
    let flat = x.reshape(shape![384]);
    let split: View<f32, shape![Head: 12, 32]> = flat.split_axis(Axis::<0>, shape![Head: 12, 32]);
    assert_eq!(split, flat.reshape(shape![Head: 12, 32]));
    assert_eq!(flat.broadcast(shape![Head: 2, 384]).extent(Head), 2);
}

#[test]
fn a_new_name_keeps_every_extent_and_every_other_name() {
    axis_names!(Query, Key, Head);
    let x = rankwise_tests::counting::<shape![Query: 2, 3, _]>([2, 3, 1]);
    let renamed = x.view().rename(Query, Key).rename(Axis::<-2>, Head);
    assert_eq!(
        crate::typed::<shape![Key: 2, Head: 3, _]>(renamed),
        [0, 1, 2, 3, 4, 5]
    );
}
