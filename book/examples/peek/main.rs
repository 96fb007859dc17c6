//! Lists the tensors of a `.npy`, `.npz` or `.safetensors` file, or prints a slice of one. With
//! the feature `zarr`, it does the same for the arrays of a Zarr group.
//!
//! ```text
//! cargo run --example peek -- model.safetensors
//! cargo run --example peek -- model.safetensors embeddings.weight "0, :4, ::-1"
//! cargo run --features zarr --example peek -- ocean.zarr sst "0, :4"
//! ```

#[cfg(feature = "zarr")]
mod zarr;

use rankwise::file::{FileError, Header};
use rankwise::{MappedFile, npy, npz, prelude::*, safetensors};
use std::io::{self, Write};
use std::{env, error::Error, path::Path, process::ExitCode};

const USAGE: &str = r#"usage: peek FILE [NAME] [SLICE]
  FILE   a .npy, .npz or .safetensors file, or the .json index of a sharded checkpoint,
         or a Zarr group or array: a folder, a .zip file or an address
  NAME   the tensor to print, if the file has several
  SLICE  the part to print, as NumPy spells it: "0, :4, ::-1""#;

type Outcome<T = String> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let Some(path) = arguments.next().filter(|first| first != "--help") else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    let rest: Vec<String> = arguments.map(|text| text.display().to_string()).collect();
    let rest: Vec<&str> = rest.iter().map(String::as_str).collect();
    match peek(path.as_ref(), &rest).and_then(print) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("peek: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print(text: String) -> Outcome<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn peek(path: &Path, arguments: &[&str]) -> Outcome {
    if is_zarr(path) {
        return cfg_select! {
            feature = "zarr" => zarr::peek(path, arguments),
            _ => Err("to open Zarr, run peek with `cargo run --features zarr --example peek`".into()),
        };
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("npy") => peek_npy(&map(path)?, arguments),
        Some("npz") => peek_npz(npz::Archive::open(path)?, arguments),
        Some("safetensors" | "json") => peek_safetensors(&map(path)?, arguments),
        _ => Err(format!(
            "{}: the name must end in .npy, .npz, .safetensors or .json, or be that of a Zarr folder or zip file",
            path.display()
        )
        .into()),
    }
}

fn is_zarr(path: &Path) -> bool {
    let ends_in = |path: &Path, end| {
        path.extension()
            .is_some_and(|found| found.eq_ignore_ascii_case(end))
    };
    let documents = ["zarr.json", ".zarray", ".zgroup", ".zattrs", ".zmetadata"];
    path.is_dir()
        || path.to_string_lossy().contains("://")
        || documents.iter().any(|name| path.ends_with(name))
        || (!path.exists() && path.ancestors().any(|above| ends_in(above, "zarr")))
        || path
            .ancestors()
            .any(|above| ends_in(above, "zip") && !above.is_dir())
}

fn map(path: &Path) -> io::Result<MappedFile> {
    // SAFETY: like any viewer that maps files, this relies on its user not to rewrite one meanwhile.
    unsafe { MappedFile::open(path) }
}

fn peek_npy(file: &MappedFile, arguments: &[&str]) -> Outcome {
    let stored = npy::parse(file)?;
    match arguments {
        [] => Ok(format!("{} {:?}", stored.element_type(), stored.extents())),
        [slice] => Ok(stored.slice(slice.parse()?)?.to_any()?.to_string()),
        _ => Err(format!("a .npy file has one tensor, with no name\n{USAGE}").into()),
    }
}

fn peek_npz(mut archive: npz::Archive, arguments: &[&str]) -> Outcome {
    let names: Vec<String> = archive.names().map(String::from).collect();
    match choose(&names, arguments)? {
        Some((name, slice)) => Ok(archive.load_any(name)?.try_sliced(slice)?.to_string()),
        None => Ok(list(&names, |name| archive.header(name))),
    }
}

fn peek_safetensors(file: &MappedFile, arguments: &[&str]) -> Outcome {
    let archive = safetensors::Archive::parse(file)?;
    let names: Vec<String> = archive.names().map(String::from).collect();
    match choose(&names, arguments)? {
        Some((name, slice)) => Ok(archive.get(name)?.slice(slice)?.to_any()?.to_string()),
        None => Ok(list(&names, |name| archive.header(name))),
    }
}

/// The tensor of an archive to print, and the part of it.
fn choose<'a>(
    names: &'a [String],
    arguments: &[&'a str],
) -> Outcome<Option<(&'a str, Slice<DynRank, DynRank>)>> {
    Ok(match (arguments, names) {
        ([], _) => None,
        ([word], [only])
            if word != only
                && let Ok(slice) = word.parse() =>
        {
            Some((only, slice))
        }
        ([name], _) => Some((name, t![...])),
        ([name, slice], _) => Some((name, slice.parse()?)),
        _ => return Err(format!("too many arguments: put the slice in quotes\n{USAGE}").into()),
    })
}

fn list(names: &[String], mut header: impl FnMut(&str) -> Result<Header, FileError>) -> String {
    let Some(width) = names.iter().map(|name| name.chars().count()).max() else {
        return "no tensors".into();
    };
    let line = |name: &String| match header(name) {
        Ok(header) => format!("{name:width$}  {header}"),
        Err(error) => format!("{name:width$}  ({error})"),
    };
    names.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn lists_and_slices_each_format() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let [single, pair, model] =
        ["x.NPY", "x.npz", "x.safetensors"].map(|name| folder.path().join(name));
    let x = Tensor::from([[1_u8, 2, 3], [4, 5, 6]]);
    npy::save(&single, &x)?;
    npz::save(&pair, &[("x", &x), ("flag", &Tensor::from([true]))])?;
    safetensors::save(&model, &[("x", &x)], &[])?;

    assert_eq!(peek(&single, &[])?, "u8 [2, 3]");
    assert_eq!(peek(&pair, &[])?, "flag  bool [1]\nx     u8 [2, 3]");
    assert_eq!(peek(&single, &["-1, ::-2"])?, "[6 4]");
    assert_eq!(peek(&pair, &["x", "-1, ::-2"])?, "[6 4]");
    assert_eq!(peek(&model, &["-1, ::-2"])?, "[6 4]");
    assert_eq!(peek(&model, &["x"])?, x.to_string());
    assert!(peek(&model, &["y"]).is_err() && peek(&single, &["2"]).is_err());
    Ok(())
}

#[test]
#[cfg(not(feature = "zarr"))]
fn names_the_feature_for_zarr() {
    for path in ["a.zarr", "a.zip/inner", "a/zarr.json", "s3://bucket/a"] {
        let error = peek(path.as_ref(), &[]).unwrap_err();
        assert!(error.to_string().contains("--features zarr"), "{error}");
    }
}
