//! Datasets that xarray and zarr-python write are listed, read and added to.

use crate::s3;
use crate::server::{Server, from_folder};
use crate::support::{assert_fault, example, python, succeeds};
use rankwise::prelude::*;
use rankwise::zarr::{Array, Compression, ErrorKind, Format, Group, Header};
use std::{fs, thread};
use tempfile::TempDir;

axis_names!(Time, Lat, Lon, Row, X, Y);

type Field = shape![Time: _, Lat: _, Lon: _];

const ARRAYS: [&str; 7] = ["count", "gaps", "lat", "packed", "sst", "station", "time"];

fn sst() -> Tensor3<f32> {
    Tensor3::from_fn([2, 4, 4], |[t, y, x]| (16 * t + 4 * y + x) as f32)
}

fn written() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    succeeds(&mut python(
        "datasets.py",
        &["write".as_ref(), folder.path()],
    ));
    folder
}

fn read_ocean(place: &str) {
    let group = Group::open(place).unwrap();
    assert_eq!(group.arrays().unwrap(), ARRAYS, "{place}");
    assert_eq!(group.groups().unwrap(), ["deep"]);
    assert_eq!(group.attributes()["title"], "Océan");
    assert_eq!(group.attributes()["lowest"], "NaN");
    let deep = group.group("deep").unwrap();
    assert_eq!(deep.attributes()["depth"], 1);
    assert!(deep.arrays().unwrap().is_empty());
    let deeper = Group::open(format!("{place}/deep/er")).unwrap();
    assert_eq!(deeper.arrays().unwrap(), ["count", "lat"]);

    let array = group.array::<f32, Field>("sst").unwrap();
    assert_eq!(array.attributes()["units"], "K");
    assert_eq!(array.read(t![..]).unwrap().to_vec(), sst().to_vec());
    group
        .array::<f32, shape![Time: _, Row: _, _]>("sst")
        .unwrap();
    let swapped = group.array::<f32, shape![Time: _, Lon: _, Lat: _]>("sst");
    let name = format!("{place}/sst");
    assert_fault(
        swapped,
        (name, None),
        ErrorKind::Mismatch,
        "[time, lat, lon]",
    );

    let packed = group.array::<i16, Rank<1>>("packed").unwrap();
    assert_eq!(packed.read(t![..]).unwrap().to_vec(), [0, 1, -99, 4]);
    assert_eq!(packed.attributes()["scale_factor"], 0.5);
    assert_eq!(packed.missing_value(), Some(-99));
    assert_eq!(
        group.array::<f64, Rank<1>>("gaps").unwrap().missing_value(),
        Some(-9.5)
    );
    assert_eq!(
        group
            .array::<i32, Rank<1>>("count")
            .unwrap()
            .missing_value(),
        None
    );

    let station = Header::read(group.location("station")).unwrap();
    assert_eq!(station.dimension_names, [Some("lon".into())]);
    let refusal = group.array::<u8, Rank<1>>("station").unwrap_err();
    assert_eq!(refusal.kind(), Some(ErrorKind::Unsupported), "{refusal}");
}

fn peek(path: &str, arguments: &[&str]) -> String {
    let output = example("peek").arg(path).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn datasets_are_read_wherever_they_are() {
    let folder = written();
    let root = folder.path().to_owned();
    let server = Server::start(move |request| from_folder(&root, &request));
    let (root, web) = (folder.path().display(), &server.address);
    for (version, document) in [("v2", ".zarray"), ("v3", "zarr.json")] {
        for place in [
            format!("{root}/{version}_listed.zarr"),
            format!("file://{root}/{version}_consolidated.zarr"),
            format!("{web}/{version}_consolidated.zarr"),
            format!("{root}/{version}_deflated.zip"),
            format!("{root}/{version}_top.zip"),
            format!("{root}/{version}_top.zip/{version}_listed.zarr"),
        ] {
            read_ocean(&place);
            Array::<f32, Field>::open(format!("{place}/sst/{document}")).unwrap();
            let list = peek(&place, &[]);
            let line = "sst            f32 [time: 2, lat: 4, lon: 4], chunks [2, 4, 4]\n";
            assert!(
                list.contains(line) && list.contains("deep/er/count  i32"),
                "{list}"
            );
            assert_eq!(peek(&place, &["deep/er/count", "::-2"]), "[3 1]\n");
            assert_eq!(
                peek(&format!("{place}/count/{document}"), &["1:3"]),
                "[1 2]\n"
            );
        }
        let unlisted = format!("{web}/{version}_listed.zarr");
        let names = Group::open(&unlisted).unwrap().arrays();
        assert_fault(
            names,
            (&unlisted, None),
            ErrorKind::Unsupported,
            "consolidated",
        );

        let zipped = format!("{root}/{version}_store.zip/inner");
        let mut array = Array::<f32, Rank<3>>::open(&zipped).unwrap();
        assert_eq!(array.attributes()["units"], "K");
        assert_eq!(array.read(t![..]).unwrap(), sst());
        assert_eq!(array.read(t![1, 3, 2]).unwrap()[[]], 30.0);
        let write = array.write(t![..], &sst());
        assert_fault(
            write,
            (&zipped, None),
            ErrorKind::Unsupported,
            "only be read",
        );

        let list = peek(&format!("{root}/{version}_odd.zarr"), &[]);
        assert!(list.contains("dates") && list.contains("words"), "{list}");
        assert!(!list.contains('('), "{list}");
    }
    let partly = format!("{root}/v3_odd.zarr/partly");
    Array::<f32, shape![Time: _, Y: _, X: _]>::open(&partly).unwrap();
    let moved = Array::<f32, shape![Y: _, _, X: _]>::open(&partly);
    assert_fault(moved, (&partly, None), ErrorKind::Mismatch, "[_, Y, x]");
}

fn add_to(group: &Group) {
    use Compression::{Blosc, Gzip, Zstd};
    for (name, compression) in [
        ("none", Compression::None),
        ("zstd", Zstd(1)),
        ("blosc", Blosc(5)),
        ("gzip", Gzip(1)),
    ] {
        let format = Format::new([1, 3, 3])
            .compression(compression)
            .attributes([("units", "K")]);
        let mut array =
            Array::<f32, Field>::create(group.location(name), [2, 4, 4], format).unwrap();
        array.write(t![..], &sst()).unwrap();
    }
    let format = Format::new([2]).attributes([("_FillValue", -1.0)]);
    let mut masked =
        Array::<f32, shape![Lat: _]>::create(group.location("masked"), [4], format).unwrap();
    masked
        .write(t![..], &Tensor::from([1.0, -1.0, 0.0, 2.0]))
        .unwrap();
    assert_eq!(masked.missing_value(), Some(-1.0));

    Array::<bool, Rank<1>>::create(group.location("unnamed"), [7], Format::new([2])).unwrap();
    let no_axes: &[usize] = &[];
    Array::<u8, DynRank>::create(group.location("scalar"), no_axes, Format::new(no_axes)).unwrap();
    let format = Format::new([2]).dimension_names(["Station"]);
    Array::<i64, shape![Lat: _]>::create(group.location("renamed"), [9], format).unwrap();
    let add = |name: &str, extent| {
        Array::<u16, shape![Lat: _]>::create(group.location(name), [extent], Format::new([2]))
    };
    add("new/inner/added", 4).unwrap();
    add("deep/er/added", 4).unwrap();
    Group::create(group.location("made"), [("by", "rankwise")]).unwrap();
    thread::scope(|scope| {
        for number in 0..8 {
            scope.spawn(move || add(&format!("many/{number}"), 4).unwrap());
        }
    });
    let as_scalar =
        Array::<u8, DynRank>::create(group.location("lon"), no_axes, Format::new(no_axes));
    let format = Format::new([2]).dimension_names(["scalar"]);
    let as_axis = Array::<u8, Rank<1>>::create(group.location("clash"), [2], format);
    for (error, cause) in [
        (add("clash", 5).unwrap_err(), "the extent 4"),
        (as_scalar.unwrap_err(), "`lon` would be both"),
        (as_axis.unwrap_err(), "`scalar` would be both"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn xarray_opens_a_dataset_that_was_added_to() {
    let (folder, address) = (written(), s3::address("datasets"));
    let check = || {
        succeeds(&mut python(
            "datasets.py",
            &["check".as_ref(), folder.path()],
        ))
    };
    let bucket = |command| {
        let arguments = [command, folder.path().to_str().unwrap(), &address];
        succeeds(python("bucket.py", &arguments).envs(s3::environment()));
    };
    let names = [
        "v2_listed",
        "v2_consolidated",
        "v3_listed",
        "v3_consolidated",
    ];
    bucket("upload");
    for name in names {
        add_to(&Group::open(folder.path().join(format!("{name}.zarr"))).unwrap());
    }
    check();

    for name in names {
        add_to(&Group::open(s3::location(&format!("{address}/{name}.zarr"))).unwrap());
    }
    fs::remove_dir_all(&folder).unwrap();
    bucket("download");
    check();
}
