//! Each picture shows what the library does. `PICTURES=overwrite` draws them again.

use crate::page::{read, root};
use crate::svg::{Cell, Panel, draw};
use rankwise::layouts::{Nhwc, ToLayout};
use rankwise::prelude::*;
use std::{env, fs};

fn check(name: &str, description: &str, panels: &[Panel]) {
    let path = root().join(format!("book/src/pictures/{name}.svg"));
    let svg = draw(description, panels);
    if env::var_os("PICTURES").is_some_and(|value| value == "overwrite") {
        fs::write(&path, &svg).unwrap();
    }
    assert!(
        read(&path) == svg,
        "{name}.svg is stale: run with PICTURES=overwrite"
    );
}

/// A tensor whose elements are their own offsets in memory.
fn offsets(rows: usize, columns: usize) -> Tensor2<usize> {
    Tensor::arange(0, rows * columns, 1).into_reshaped([rows, columns])
}

/// The cells of `source` that `result` holds, numbered in its order.
fn taken<S: Shape>(caption: &str, source: &Tensor2<usize>, result: &TensorRef<usize, S>) -> Panel {
    let cells = source.map(|offset| {
        let place = result.iter().position(|&taken| taken == offset);
        Cell {
            text: place.map(|place| place.to_string()).unwrap_or_default(),
            is_highlighted: place.is_some(),
        }
    });
    Panel {
        caption: format!("{caption}\nextents {:?}", result.extents()),
        cells,
    }
}

/// The caption is the very text that is run. `stringify!` would change its spacing.
fn sliced(source: &Tensor2<usize>, items: &str) -> Panel {
    let result = source.view().into_dyn().slice(items.parse().unwrap());
    taken(&format!("t![{items}]"), source, &result)
}

#[test]
fn slices() {
    let x = offsets(4, 6);
    let items = [
        "1",
        "..., -1",
        "1..3, 2..",
        "1..-1, 1..+3",
        "::2, 1::2",
        "::-1, :2",
    ];
    check(
        "slices",
        "Six slices of a 4 by 6 tensor",
        &items.map(|items| sliced(&x, items)),
    );
}

#[test]
fn spellings() {
    let x = offsets(1, 6);
    let panels = ["0, 1..4;-1", "0, 4:1:-1", "0, 1..5;-2", "0, 1:5:-2"].map(|items| {
        let mut panel = sliced(&x, items);
        panel.caption = panel.caption.replacen("0, ", "", 1);
        panel
    });
    check(
        "spellings",
        "Negative steps in Rust's spelling and in NumPy's",
        &panels,
    );
}

#[test]
fn crops() {
    let x = offsets(4, 6);
    let outside = x.crop_padded([-1, 4], size![3, 3], PadMode::Constant(usize::MAX));
    let panels = [
        taken(
            "crop([0, 2], size![2, 3])",
            &x,
            &x.crop([0, 2], size![2, 3]),
        ),
        taken("center_crop(size![2, 3])", &x, &x.center_crop(size![2, 3])),
        taken("trim(pad![(1, 0), 1])", &x, &x.trim(pad![(1, 0), 1])),
        taken("crop_padded([-1, 4], ..)", &x, &outside),
    ];
    check("crops", "Four crops of a 4 by 6 tensor", &panels);
}

#[test]
fn pads() {
    let x = offsets(3, 3) + 1;
    let is_inside = x.map(|_| true).pad(pad![1, 2], PadMode::Constant(false));
    let modes = [
        PadMode::Constant(0),
        PadMode::Edge,
        PadMode::Reflect,
        PadMode::Symmetric,
        PadMode::Wrap,
    ];
    let panels = modes.map(|mode| Panel {
        caption: format!("{mode:?}"),
        cells: zip((&x.pad(pad![1, 2], mode), &is_inside)).map(|(value, is_highlighted)| Cell {
            text: value.to_string(),
            is_highlighted,
        }),
    });
    check(
        "pads",
        "A 3 by 3 tensor padded in each of the five modes",
        &panels,
    );
}

#[test]
fn strides() {
    let x = offsets(3, 4);
    let panel = |caption: &str, view: View2<usize>| Panel {
        caption: format!("{caption}\nstrides {:?}", view.strides()),
        cells: Tensor::from_fn(view.shape(), |index: [usize; 2]| Cell {
            text: view[index].to_string(),
            is_highlighted: index == [0, 0],
        }),
    };
    let panels = [
        panel("x", x.view()),
        panel("x.transpose()", x.transpose()),
        panel("x.slice(t![::-1, 1::2])", x.slice(t![::-1, 1::2])),
        panel("row.broadcast([3, 4])", x.slice(t![1]).broadcast([3, 4])),
    ];
    check(
        "strides",
        "Four views of the same memory, with their strides",
        &panels,
    );
}

#[test]
fn layouts() {
    let image = Tensor::<u8, Nhwc>::from_fn([1, 2, 2, 3], |[.., channel]| b"RGB"[channel]);
    let panel = |caption: &str, memory: &[u8]| Panel {
        caption: caption.to_owned(),
        cells: Tensor2::from_fn([1, memory.len()], |[_, offset]| Cell {
            text: char::from(memory[offset]).to_string(),
            is_highlighted: memory[offset] == b'R',
        }),
    };
    let panels = [
        panel("Nhwc: pixel by pixel", image.as_slice()),
        panel(
            "Nchw: plane by plane",
            image.to_nchw().to_tensor().as_slice(),
        ),
    ];
    check(
        "layouts",
        "An image in memory, with its channels last and first",
        &panels,
    );
}
