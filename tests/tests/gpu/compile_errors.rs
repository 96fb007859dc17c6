//! A mistake with a tensor on a GPU gives the one compile error that it gives on the CPU.

use std::path::{Path, PathBuf};
use std::{fs, process::Command};

/// Each is a statement on `x`, which has the shape `[Row: 4, Column: 6]`.
const MISTAKES: &[&str] = &[
    "x.slice(t![4])",
    "x.slice_mut(t![.., 2..9])",
    "x.slice(t![0, 0, 0])",
    "x.center_crop(size![5, 5])",
    "x.crop([0], size![2, 2])",
    "x.trim(pad![3, 0])",
    "x.permute(axes![0, 1, 2])",
    "x.flip(Depth)",
    "x.flip(Axis::<2>)",
    "x.remove_axis(Row)",
    "x.split_at(Depth, 1)",
    "x.axis_iter(Axis::<2>)",
    "x.sliding_windows(windows![5, 2])",
    "broadcast_together(&x, x.slice(t![1..]))",
    "x.broadcast(shape![4, 12])",
    "x.pad(pad![1, 1, 1], PadMode::Edge)",
    "x.pad_into(&mut x.to_tensor(), pad![1, 1], PadMode::Edge)",
    "x.to_tensor().assign(&x.slice(t![1..]))",
    "x.to_tensor().assign(&x.transpose())",
    "concat(Axis::<0>, (&x, x.slice(t![.., 1..])))",
    "let y = x.into_shape::<shape![dyn Depth, _]>(); y.to_tensor().assign(&y.slice(t![1:]))",
];

/// The newest build of rankwise with the feature `gpu`, in the folder of this test. Going through
/// cargo would compile wgpu a second time.
fn library(folder: &Path) -> PathBuf {
    let has_gpu = |library: &PathBuf| {
        let name = library.file_name().and_then(|name| name.to_str());
        let hash = name.and_then(|name| name.strip_prefix("librankwise-")?.strip_suffix(".rlib"));
        let sources =
            hash.map(|hash| fs::read_to_string(folder.join(format!("rankwise-{hash}.d"))));
        sources.is_some_and(|sources| sources.is_ok_and(|list| list.contains("copy.wgsl")))
    };
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    (files.filter(has_gpu))
        .max_by_key(|library| library.metadata().unwrap().modified().unwrap())
        .expect("the library is beside its test")
}

/// The line and the sentence of each error, for a tensor and a `concat` of these paths.
fn errors(tensor: &str, concat: &str) -> Vec<(u64, String)> {
    let parameter = format!("(mut x: {tensor}<u8, shape![Row: 4, Column: 6]>)");
    errors_of(MISTAKES, &parameter, concat)
}

/// The line and the sentence of each error, with each statement in a function of this signature.
fn errors_of(statements: &[&str], signature: &str, concat: &str) -> Vec<(u64, String)> {
    let mut program = format!(
        "use {{rankwise::prelude::*, {concat}}}; axis_names!(Row, Column, Depth); fn main() {{}}\n"
    );
    for (number, statement) in statements.iter().enumerate() {
        program += &format!("fn f{number}{signature} {{ {statement}; }}\n");
    }
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("mistakes.rs"), program).unwrap();
    let this_test = std::env::current_exe().unwrap();
    let folder = this_test.parent().unwrap();
    let output = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"))
        .args([
            "mistakes.rs",
            "--edition=2024",
            "--emit=metadata",
            "--error-format=json",
            "-Awarnings",
        ])
        .arg(format!("--extern=rankwise={}", library(folder).display()))
        .arg(format!("-Ldependency={}", folder.display()))
        .current_dir(&scratch)
        .output()
        .unwrap();
    let located = |line: &str| {
        let error: serde_json::Value = serde_json::from_str(line).unwrap();
        let span = error["spans"]
            .as_array()?
            .iter()
            .find(|span| span["is_primary"] == true)?;
        Some((
            span["line_start"].as_u64()?,
            error["message"].as_str()?.to_owned(),
        ))
    };
    let mut errors = Vec::from_iter(
        String::from_utf8_lossy(&output.stderr)
            .lines()
            .filter_map(located),
    );
    errors.sort();
    errors
}

#[test]
fn each_mistake_gives_the_sentence_of_the_cpu() {
    let on_cpu = errors("Tensor", "rankwise::concat");
    let lines = on_cpu.iter().map(|&(line, _)| line);
    assert!(lines.eq((2..).take(MISTAKES.len())), "{on_cpu:#?}");
    assert_eq!(
        errors("rankwise::gpu::GpuTensor", "rankwise::gpu::concat"),
        on_cpu
    );
}

#[test]
fn a_missing_bound_on_the_element_is_named() {
    let calls = [
        "x.to_tensor()",
        "x.view().try_pad(pad![1], PadMode::Edge)",
        "x.view_mut().pad_with(|_, _| (1, 1), PadMode::Edge)",
        "x.crop_padded_into(&mut y, [0], PadMode::Edge)",
        "x.assign(&y)",
        "x.view_mut().fill(value)",
        "concat(0, (&x, &y))",
    ];
    let tensor = "rankwise::gpu::GpuTensor<T, Rank<1>>";
    let signature = format!("<T: Copy>(mut x: {tensor}, mut y: {tensor}, value: T)");
    let found = errors_of(&calls, &signature, "rankwise::gpu::concat");
    let on_cpu = errors_of(
        &["fn needs<E: Element>(_: E) {} needs(value)"],
        "<T: Copy>(value: T)",
        "rankwise::concat",
    );
    let expected = (2..)
        .take(calls.len())
        .map(|line| (line, on_cpu[0].1.clone()));
    assert_eq!(found, Vec::from_iter(expected));
}
