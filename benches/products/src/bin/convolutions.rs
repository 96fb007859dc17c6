//! Times convolutions and pooling on one thread: beside a matrix product of the same size, or beside
//! the `zip`s that do the same.

use rankwise::prelude::*;
use rankwise_product_benches::table::{format_ratio, print_heading, print_line};
use rankwise_product_benches::timing::{format_time, race};
use rankwise_product_benches::whole_numbers;
use std::{hint::black_box, time::Duration};

type Way<'a> = &'a dyn Fn() -> Tensor3<f32>;

/// Prints the time of the first way, and those of the others as multiples of it.
fn contest(name: &str, ways: &[Way]) {
    let times = race(ways.len(), 5, Duration::from_millis(4), |i| {
        drop(black_box(ways[i]()))
    });
    let ratios = times[1..]
        .iter()
        .map(|time| format_ratio(Some(time / times[0])));
    print_line(name, [format_time(times[0])].into_iter().chain(ratios));
}

fn dense([inputs, outputs, side, size, step]: [usize; 5]) {
    let image = whole_numbers::<Rank<3>>([inputs, side + size - 1, side + size - 1]);
    let filters = whole_numbers::<Rank<4>>([outputs, inputs, size, size]);
    let patches = image.sliding_windows(windows![_, size;step, size;step]);
    let last = image.permute(axes![1, 2, 0]).to_tensor();
    let last = last.sliding_windows(windows![size;step, size;step, _]);
    let (rows, columns) = (
        rearrange!(filters, "o c i j -> 1 o (c i j)"),
        rearrange!(patches, "c h w i j -> (c i j) (h w)"),
    );
    let ways: [Way; 4] = [
        &|| rows.matmul(&columns).erase(),
        &|| einsum!(patches, filters, "c h w i j, o c i j -> o h w"),
        &|| einsum!(filters, patches, "o c i j, c h w i j -> o h w"),
        &|| einsum!(last, filters, "h w c i j, o c i j -> h w o"),
    ];
    assert_eq!(ways[0]().as_slice(), ways[1]().as_slice());
    assert_eq!(ways[1](), ways[2]());
    assert_eq!(ways[1](), ways[3]().permute(axes![2, 0, 1]));
    contest(&format!("{inputs}→{outputs}, {side}, {size};{step}"), &ways);
}

fn depthwise([channels, side, size, step]: [usize; 4], is_last: bool) {
    let image = whole_numbers::<Rank<3>>([channels, side + size - 1, side + size - 1]);
    let filters = whole_numbers::<Rank<3>>([channels, size, size]);
    let last = image.permute(axes![1, 2, 0]).to_tensor();
    let (planes, pixels) = (
        image.sliding_windows(windows![_, size;step, size;step]),
        last.sliding_windows(windows![size;step, size;step, _]),
    );
    let taps = filters.permute(axes![1, 2, 0]).to_tensor();
    let patches = if is_last { pixels } else { planes };
    let by_zips = || {
        let mut sums = Tensor3::zeros(patches.slice(t![..., 0, 0]).shape());
        for (i, j) in (0..size * size).map(|tap| (tap / size, tap % size)) {
            let weights = if is_last {
                taps.slice(t![i, j, None, None]).erase()
            } else {
                taps.slice(t![i, j, .., None, None]).erase()
            };
            zip((patches.slice(t![..., i, j]), weights))
                .update(&mut sums, |sum, (x, weight)| *sum += x * weight);
        }
        sums
    };
    let by_einsum = || match is_last {
        true => einsum!(patches, filters, "h w c i j, c i j -> h w c"),
        false => einsum!(patches, filters, "c h w i j, c i j -> c h w"),
    };
    assert_eq!(by_zips(), by_einsum());
    let layout = if is_last { "HWC" } else { "CHW" };
    contest(
        &format!("{layout} {channels}, {side}, {size};{step}"),
        &[&by_zips, &by_einsum],
    );
}

fn max_pool() {
    let image = whole_numbers::<Rank<3>>([64, 114, 114]);
    let largest = |x: View<f32, Rank<4>>| {
        zip((
            x.slice(t![..., 0]),
            x.slice(t![..., 1]),
            x.slice(t![..., 2]),
        ))
        .map(|(a, b, c)| a.max(b).max(c))
    };
    let by_zips = || {
        largest(
            largest(image.sliding_windows(windows![_, 3;2, _]).erase())
                .sliding_windows(windows![_, _, 3;2])
                .erase(),
        )
    };
    let by_reduce = || {
        reduce!(
            image.sliding_windows(windows![_, 3;2, 3;2]),
            "c h w i j -> c h w",
            max
        )
    };
    assert_eq!(by_zips(), by_reduce());
    contest("max pool 64, 114, 3;2", &[&by_zips, &by_reduce]);
}

fn main() {
    print_heading(
        "Channels, side, window",
        ["matmul", "einsum!", "swapped", "HWC"],
    );
    [
        [3, 64, 224, 7, 2],
        [64, 64, 56, 3, 1],
        [128, 256, 28, 3, 2],
        [256, 256, 14, 3, 1],
        [512, 512, 7, 3, 1],
        [8, 8, 128, 3, 1],
    ]
    .into_iter()
    .for_each(dense);

    print_heading("Channels, side, window", ["zips", "one call"]);
    for case in [
        [144, 56, 3, 1],
        [96, 112, 3, 2],
        [480, 14, 5, 1],
        [960, 7, 3, 1],
    ] {
        depthwise(case, false);
        depthwise(case, true);
    }
    max_pool();
}
