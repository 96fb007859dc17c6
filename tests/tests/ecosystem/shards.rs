//! Sharded safetensors checkpoints.

use crate::{allocations::frugally, assert_refused, scratch};
use rankwise::file::{ErrorKind::*, FileError};
use rankwise::safetensors::{self, Archive};
use rankwise::{MappedFile, prelude::*};
use std::path::{Path, PathBuf};
use std::{fs, io};
use tempfile::TempDir;

/// An index as transformers writes it.
const INDEX: &str = r#"{
  "metadata": {
    "total_size": 17
  },
  "weight_map": {
    "bias": "one.safetensors",
    "flag": "one.safetensors",
    "weight": "two.safetensors"
  }
}
"#;

/// Saves the two shards, and returns the path for their index.
fn checkpoint() -> (TempDir, PathBuf) {
    let (folder, index) = scratch("model.safetensors.index.json");
    let (bias, flag) = (Tensor::from([1_f32, 2.]), Tensor::from([true]));
    let [one, two] = ["one", "two"].map(|name| folder.path().join(format!("{name}.safetensors")));
    safetensors::save(
        one,
        &[("bias", &bias), ("flag", &flag)],
        &[("format", "pt")],
    )
    .unwrap();
    safetensors::save(two, &[("weight", &Tensor::from([[3_f64]]))], &[]).unwrap();
    (folder, index)
}

fn open(index: &Path, text: impl AsRef<[u8]>) -> Result<Archive<'static>, FileError> {
    fs::write(index, text).unwrap();
    Archive::open(index)
}

#[track_caller]
fn assert_whole(model: &Archive) {
    assert!(model.names().eq(["bias", "flag", "weight"]));
    assert_eq!(model.header("weight").unwrap().to_string(), "f64 [1, 1]");
    let get = |name| model.get(name).unwrap();
    assert_eq!(
        get("flag").view::<bool, shape![1]>().unwrap().to_vec(),
        [true]
    );
    assert_eq!(
        get("bias").view::<f32, shape![2]>().unwrap().to_vec(),
        [1., 2.]
    );
    assert_eq!(get("weight").view::<f64, DynRank>().unwrap().to_vec(), [3.]);
    assert_eq!(model.metadata()["format"], "pt");
    assert_eq!(model.metadata()["total_size"], "17");
}

#[test]
fn an_index_opens_as_one_archive_however_it_was_saved() {
    let (_folder, index) = checkpoint();
    for text in [
        INDEX.into(),
        format!("\u{feff}{}", INDEX.replace('\n', "\r\n")),
        format!("{:20}{INDEX}", "\n"),
        INDEX.replace([' ', '\n'], "").replace("two.", "./two."),
        // A tensor that the index omits is not lost.
        INDEX.replace(r#""flag": "one.safetensors","#, ""),
    ] {
        assert_whole(&open(&index, text).unwrap());
        // SAFETY: nothing else knows of this file, and the map ends before it is written again.
        let mapped = unsafe { MappedFile::open(&index) }.unwrap();
        assert_whole(&Archive::parse(&mapped).unwrap());
    }
    assert_refused(
        Archive::parse(INDEX.as_bytes()),
        Malformed,
        "give its path to `Archive::open`",
    );
}

#[test]
fn the_index_decides_between_two_shards_and_only_what_is_asked_for_is_read() {
    let (folder, index) = checkpoint();
    let (weight, large) = (Tensor::from([[3_f64]]), Tensor1::<u8>::zeros([2 << 20]));
    let two = folder.path().join("two.safetensors");
    safetensors::save(
        &two,
        &[("weight", &weight), ("bias", &weight), ("large", &large)],
        &[],
    )
    .unwrap();
    let undecided = INDEX.replace(r#""bias": "one.safetensors","#, "");
    assert_refused(open(&index, undecided), Malformed, "tensor `bias`: both");
    frugally(|| {
        let model = open(&index, INDEX).unwrap();
        let get = |name| model.get(name).unwrap().to_any().unwrap();
        assert_eq!(get("bias"), Tensor::from([1_f32, 2.]).into());
        assert_eq!(get("weight"), weight.clone().into());

        // A shard that is cut short after it was opened gives an error.
        fs::File::create(folder.path().join("one.safetensors")).unwrap();
        assert_refused(
            model.get("flag"),
            Malformed,
            "one.safetensors: tensor `flag`: truncated",
        );
    });
}

#[test]
fn a_wrong_index_is_refused_with_its_cause() {
    let (folder, index) = checkpoint();
    let two =
        |name: &str| INDEX.replace(r#""two.safetensors""#, &serde_json::json!(name).to_string());
    let absolute = folder.path().join("two.safetensors");
    for (text, kind, cause) in [
        (
            two("three"),
            Io(io::ErrorKind::NotFound),
            "index.json: shard `three`: ",
        ),
        (two("../two.safetensors"), Malformed, "outside the folder"),
        (
            two(absolute.to_str().unwrap()),
            Malformed,
            "outside the folder",
        ),
        (two("."), Malformed, "not a regular file"),
        (
            two("model.safetensors.index.json"),
            Malformed,
            "not a safetensors file",
        ),
        (
            two("one.safetensors"),
            Malformed,
            "tensor `weight`: the index places it in the shard `one",
        ),
        (INDEX[..40].into(), Malformed, "not valid JSON"),
        (
            r#"{"hidden_size": 384}"#.into(),
            Malformed,
            "no `weight_map`",
        ),
        (
            r#"{"weight_map": {"x": 1}}"#.into(),
            Malformed,
            "must map names to files",
        ),
    ] {
        assert_refused(open(&index, text), kind, cause);
    }
    let utf16 = format!("\u{feff}{INDEX}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(open(&index, utf16), Malformed, "UTF-16");

    let whole = fs::read(&absolute).unwrap();
    fs::write(&absolute, &whole[..whole.len() - 1]).unwrap();
    assert_refused(
        open(&index, INDEX),
        Malformed,
        "shard `two.safetensors`: truncated",
    );
}

/// In Hugging Face's cache, each file of a model is a link into another folder.
#[cfg(unix)]
#[test]
fn shards_are_found_beside_a_linked_index() {
    let ((snapshot, index), (blobs, _)) = (checkpoint(), scratch(""));
    fs::write(&index, INDEX).unwrap();
    for (blob, link) in [
        ("a", index.clone()),
        ("b", snapshot.path().join("two.safetensors")),
    ] {
        fs::rename(&link, blobs.path().join(blob)).unwrap();
        std::os::unix::fs::symlink(blobs.path().join(blob), link).unwrap();
    }
    assert_whole(&Archive::open(&index).unwrap());
}

/// Saves shards in which the tensor named `i` holds `i`, and returns the path of their index.
fn numbered_shards(folder: &Path, count: u32) -> PathBuf {
    let mut weight_map = serde_json::Map::new();
    for number in 0..count {
        let (name, shard) = (number.to_string(), format!("{number:03}.safetensors"));
        let tensor = Tensor::from([number]);
        safetensors::save(folder.join(&shard), &[(&name, &tensor)], &[]).unwrap();
        weight_map.insert(name, shard.into());
    }
    let index = folder.join("index.json");
    let text = serde_json::json!({ "weight_map": weight_map }).to_string();
    fs::write(&index, text).unwrap();
    index
}

fn number_in(model: &Archive, number: u32) -> Result<u32, FileError> {
    Ok(model
        .get(&number.to_string())?
        .to_tensor::<u32, shape![1]>()?[[0]])
}

/// The test runs itself again in a process that has the limit.
#[cfg(unix)]
#[test]
fn checkpoints_may_have_more_shards_than_the_limit_on_open_files() {
    if std::env::var_os("RANKWISE_TEST_CHILD").is_none() {
        let (folder, _) = scratch("");
        numbered_shards(folder.path(), 300);
        let output = std::process::Command::new("sh")
            .args(["-c", r#"ulimit -n 64 && exec "$@""#, "sh"])
            .arg(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap()])
            .current_dir(&folder)
            .env("RANKWISE_TEST_CHILD", "1")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.contains("1 passed"), "{output:?}");
        return;
    }
    let models = [(); 5].map(|()| Archive::open("index.json").unwrap());
    std::env::set_current_dir("/").unwrap();
    for model in &models {
        for number in 0..300 {
            assert_eq!(number_in(model, number), Ok(number));
        }
    }
    // The first shards are still open, so deleting them does no harm.
    drop(models);
    let (folder, _) = scratch("");
    let small = Archive::open(numbered_shards(folder.path(), 16)).unwrap();
    drop(folder);
    assert_eq!(number_in(&small, 15), Ok(15));
}

#[test]
fn a_shard_that_changes_never_gives_its_new_values() {
    let (folder, _) = scratch("");
    let model = Archive::open(numbered_shards(folder.path(), 40)).unwrap();
    for number in 0..40 {
        let path = folder.path().join(format!("{number:03}.safetensors"));
        let (name, new) = (number.to_string(), Tensor::from([999_u32]));
        if number % 2 == 0 {
            safetensors::save(path, &[(&name, &new)], &[]).unwrap();
        } else {
            // Other programs write over the old file. Its time is set here, because the clock of
            // the file system may not have ticked yet.
            let file = fs::File::create(path).unwrap();
            safetensors::write(&file, &[(&name, &new)], &[]).unwrap();
            file.set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        match number_in(&model, number) {
            Ok(found) => assert_eq!(found, number),
            refusal => assert_refused(refusal, Io(io::ErrorKind::Other), "has changed since"),
        }
    }
}
