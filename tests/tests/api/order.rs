//! The order in which closures see a destination.

use rankwise::prelude::*;

/// Numbers the elements of `view` as a capturing closure meets them, by each of the three methods.
fn numberings(
    extents: [usize; 3],
    view: fn(&mut Tensor3<usize>) -> ViewMut3<usize>,
) -> [Vec<usize>; 3] {
    let ones = Tensor::full((), 1_usize);
    [0, 1, 2].map(|method| {
        let (mut x, mut count) = (Tensor3::zeros(extents), 0);
        let mut next = |step: usize| {
            count += step;
            count
        };
        let mut view = view(&mut x);
        match method {
            0 => view.map_in_place(|_| next(1)),
            1 => zip((&ones,)).map_into(&mut view, |(one,)| next(one)),
            _ => zip((&ones,)).update(&mut view, |x, (one,)| *x = next(one)),
        }
        x.into_vec()
    })
}

#[test]
fn a_closure_follows_the_memory_of_its_destination() {
    let views: [fn(&mut Tensor3<usize>) -> ViewMut3<usize>; 4] = [
        |x| x.view_mut(),
        |x| x.view_mut().permute(axes![2, 0, 1]),
        |x| x.slice_mut(t![::-1, .., ::-1]),
        |x| x.slice_mut(t![.., ::-1, ::2]).permute(axes![1, 2, 0]),
    ];
    for extents in [[2, 3, 4], [1, 5, 1], [7, 40, 70]] {
        for view in views {
            let len = view(&mut Tensor3::zeros(extents)).len();
            for numbers in numberings(extents, view) {
                assert!(
                    numbers.into_iter().filter(|&number| number > 0).eq(1..=len),
                    "{extents:?}"
                );
            }
        }
    }
}
