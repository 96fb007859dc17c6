use ndarray::{
    Array, Array0, Array1, Array2, Array3, ArrayD, ArrayView, ArrayView1, ArrayView2, ArrayView3,
    ArrayViewD, ArrayViewMut, ArrayViewMut2, ArrayViewMutD, IxDyn, array, s,
};
use proptest::prelude::*;
use rankwise::{Error, prelude::*};
use rankwise_tests::{counting, seeded};

/// For each axis: its extent, how much to take off its start, a step, and a key to sort it by.
type Axes = Vec<(usize, usize, isize, u8)>;

fn axes() -> impl Strategy<Value = Axes> {
    let step = prop::sample::select(vec![-3, -2, -1, 1, 2, 3]);
    prop::collection::vec((0..5_usize, 0..2_usize, step, any::<u8>()), 0..5)
}

/// An array of counting numbers that was sliced in place and permuted.
fn scrambled(axes: &Axes) -> ArrayD<usize> {
    let extents: Vec<_> = axes.iter().map(|axis| axis.0).collect();
    let mut array =
        ArrayD::from_shape_vec(&*extents, (0..extents.iter().product()).collect()).unwrap();
    array.slice_each_axis_inplace(|at| {
        let (extent, start, step, _) = axes[at.axis.0];
        ndarray::Slice::new(start.min(extent) as isize, None, step)
    });
    let mut order: Vec<_> = (0..axes.len()).collect();
    order.sort_by_key(|&axis| axes[axis].3 / 128);
    array.permuted_axes(order)
}

fn addresses<'a, T: 'a>(elements: impl IntoIterator<Item = &'a T>) -> Vec<*const T> {
    elements.into_iter().map(std::ptr::from_ref).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn views_reach_the_same_addresses_both_ways(axes in axes()) {
        let mut array = scrambled(&axes);
        let (extents, expected) = (array.shape().to_vec(), addresses(&array));

        let view = View::<_, DynRank>::try_from(array.view()).unwrap();
        prop_assert_eq!((view.extents().to_vec(), addresses(view)), (extents.clone(), expected.clone()));
        let back = ArrayViewD::from(view);
        prop_assert_eq!((back.shape().to_vec(), addresses(back)), (extents.clone(), expected.clone()));

        let view = ViewMut::<_, DynRank>::try_from(array.view_mut()).unwrap();
        prop_assert_eq!(addresses(view.iter()), expected.clone());
        let back = ArrayViewMutD::from(view);
        prop_assert_eq!((back.shape().to_vec(), addresses(&back)), (extents, expected));
    }

    #[test]
    fn owned_arrays_keep_their_elements_both_ways(axes in axes()) {
        let expected = scrambled(&axes);
        let tensor = Tensor::<_, DynRank>::try_from(scrambled(&axes)).unwrap();
        prop_assert!(tensor.extents() == expected.shape() && tensor.iter().eq(&expected));
        prop_assert_eq!(ArrayD::from(tensor), expected);
    }
}

#[test]
fn static_ranks_are_inferred_and_writes_go_through() {
    let mut array = Array2::<u8>::zeros((2, 3));
    ViewMut::from(array.slice_mut(s![..;-1, ..]))
        .slice_mut(t![0, 1..])
        .fill(7);
    assert_eq!(array, array![[0, 0, 0], [0, 7, 7]]);

    let mut tensor = Tensor::<u8, _>::zeros(shape![2, 3]);
    ArrayViewMut::from(tensor.slice_mut(t![.., ::-2]))
        .column_mut(0)
        .fill(5);
    assert_eq!(tensor, Tensor::from([[0, 0, 5], [0, 0, 5]]));

    assert_eq!(
        Array0::from(Tensor::from(ndarray::arr0(4))),
        ndarray::arr0(4)
    );
}

#[test]
fn a_row_major_array_keeps_its_buffer() {
    let array = Array3::<f32>::zeros((2, 3, 4));
    let address = array.as_ptr();
    let tensor: Tensor3<f32> = array.into();
    assert_eq!(tensor.as_ptr(), address);
    assert_eq!(Array::from(tensor).as_ptr(), address);
}

#[test]
fn an_array_that_was_sliced_in_place_gives_only_its_own_elements() {
    let array = Array1::from_iter("abcd".chars().map(String::from));
    let address = array.as_ptr();
    let tensor = Tensor::from(array.slice_move(s![1..3]));
    assert_eq!(tensor.as_slice(), ["b", "c"]);
    assert_eq!(tensor.as_ptr(), address);
}

#[test]
fn a_dynamic_rank_is_checked() {
    let array = ArrayD::<u8>::zeros(IxDyn(&[2, 3]));
    assert!(View::<u8, shape![_, 3]>::try_from(array.view()).is_ok());
    let error = View::<u8, shape![_, 4]>::try_from(array.view()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "from ndarray: expected extent 4 on axis 1, found 3"
    );
    assert!(matches!(
        Tensor3::try_from(array),
        Err(Error::RankMismatch { .. })
    ));

    let deep = ArrayD::<u8>::zeros(IxDyn(&[1; 17]));
    assert!(matches!(
        View::<u8, DynRank>::try_from(deep.view()),
        Err(Error::RankTooHigh { .. })
    ));
}

#[test]
fn strides_that_mean_nothing_do_not_reach_ndarray() {
    let mut data = [1, 2];
    let wild = [isize::MIN, -1];
    let unit = View2::from_strided(&data, [1, 2], wild, 1).unwrap();
    assert_eq!(ArrayView2::from(unit), array![[2, 1]]);
    let empty = ViewMut2::from_strided(&mut data, [5, 0], wild, 0).unwrap();
    assert_eq!(ArrayViewMut2::from(empty).strides(), [0, 0]);
}

#[test]
fn broadcasts_and_elements_of_size_zero_cross_over() {
    let row = array![1_i64, 2];
    let rows = View::from(row.broadcast((2, 2)).unwrap());
    assert_eq!(rows.to_vec(), [1, 2, 1, 2]);
    let tensor = counting(shape![2]);
    assert_eq!(
        ArrayView::from(tensor.broadcast([2, 2])),
        array![[0, 1], [0, 1]]
    );

    let units = Tensor::full(shape![2, 3, 4], ());
    assert_eq!(
        ArrayView3::from(units.slice(t![::-1, 1.., ::-3])).dim(),
        (2, 2, 2)
    );
    assert_eq!(
        View::from(ArrayView1::from(&[(); 3]).slice(s![..;-1]))
            .iter()
            .count(),
        3
    );
}
