use crate::{allocations::frugally, assert_refused, placed, scratch};
use ::safetensors::{Dtype, SafeTensors, tensor::TensorView};
use half::{bf16, f16};
use rankwise::file::{ErrorKind::*, FileError, Savable};
use rankwise::safetensors::{self, Archive};
use rankwise::{AnyTensor, MappedFile, prelude::*};
use std::fs;

fn file(header: &str, data: &[u8]) -> Vec<u8> {
    [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        data,
    ]
    .concat()
}

fn entry(name: &str, dtype: &str, shape: &str, start: u64, end: u64) -> String {
    format!(r#""{name}":{{"dtype":"{dtype}","shape":{shape},"data_offsets":[{start},{end}]}}"#)
}

/// Reads the tensor `x` from a file and from memory, which must agree.
#[track_caller]
fn read(bytes: &[u8]) -> Result<AnyTensor, FileError> {
    let (_folder, path) = scratch("x.safetensors");
    fs::write(&path, bytes).unwrap();
    let x = |archive: Archive| archive.get("x")?.to_any();
    let parsed = Archive::parse(bytes).and_then(x);
    assert_eq!(
        Archive::open(&path)
            .and_then(x)
            .map_err(|error| error.to_string()),
        parsed
            .clone()
            .map_err(|error| format!("{}: {error}", path.display()))
    );
    parsed
}

#[test]
fn each_type_is_written_as_the_crate_reads_it_and_can_be_viewed() {
    macro_rules! check {
        ($($type:ty: $dtype:ident $one:expr;)*) => {
            let x = Tensor::from([0, 0, 1]);
            let mut bytes = Vec::new();
            safetensors::write(&mut bytes, &[$((stringify!($type), &x.cast::<$type>())),*], &[]).unwrap();
            let (theirs, mut buffer) = (SafeTensors::deserialize(&bytes).unwrap(), Vec::new());
            let ours = Archive::parse(placed(&mut buffer, &bytes, 0)).unwrap();
            $(
                let found = theirs.tensor(stringify!($type)).unwrap();
                assert_eq!((found.dtype(), found.shape()), (Dtype::$dtype, &[3][..]));
                assert_eq!(found.data()[2 * size_of::<$type>()..], $one.to_le_bytes());
                let view = ours.get(stringify!($type)).unwrap().view::<$type, shape![3]>();
                assert_eq!(view.unwrap().cast::<i32>(), x);
            )*
        };
    }
    check! {
        bool: BOOL 1_u8; u8: U8 1_u8; u16: U16 1_u16; u32: U32 1_u32; u64: U64 1_u64;
        i8: I8 1_i8; i16: I16 1_i16; i32: I32 1_i32; i64: I64 1_i64;
        f16: F16 0x3c00_u16; bf16: BF16 0x3f80_u16; f32: F32 1_f32; f64: F64 1_f64;
    }
}

#[test]
fn views_names_and_metadata_survive_and_a_mapped_file_is_not_copied() {
    let x = Tensor::from([[1_f32, 2.], [3., 4.]]);
    let (scalar, empty) = (
        AnyTensor::from(Tensor::full((), 5_u8)),
        Tensor2::<f64>::zeros([2, 0]),
    );
    let tensors: [(&str, &dyn Savable); 3] = [
        ("", &scalar),
        ("a/\"b\".npy", &empty),
        ("重み", &x.transpose()),
    ];
    let (_folder, path) = scratch("x.safetensors");
    safetensors::save(&path, &tensors, &[("by", "größe")]).unwrap();

    // SAFETY: nothing else knows of this file.
    let mapped = unsafe { MappedFile::open(&path) }.unwrap();
    let archive = Archive::parse(&mapped).unwrap();
    assert!(archive.names().eq(tensors.map(|(name, _)| name)));
    assert_eq!(archive.metadata()["by"], "größe");
    assert_eq!(archive.get("").unwrap().to_any().unwrap(), scalar);
    assert_eq!(
        archive
            .get("a/\"b\".npy")
            .unwrap()
            .view::<f64, DynRank>()
            .unwrap(),
        empty
    );
    let stored = archive.get("重み").unwrap();
    let view = stored.view::<f32, shape![2, 2]>().unwrap();
    assert_eq!(view.to_vec(), [1., 3., 2., 4.]);
    assert!(mapped.as_ptr_range().contains(&view.as_ptr().cast()));
    let cause = "x.safetensors: tensor `重み`: holds f32 [2, 2], but f16 [_] was asked for";
    assert_refused(stored.view::<f16, Rank<1>>(), Mismatch, cause);
}

#[test]
fn a_type_that_rankwise_lacks_is_listed_and_spoils_nothing() {
    let view = |dtype| TensorView::new(dtype, vec![2], &[1, 2]).unwrap();
    let bytes =
        ::safetensors::serialize([("f8", view(Dtype::F8_E4M3)), ("x", view(Dtype::U8))], None)
            .unwrap();
    assert_eq!(read(&bytes).unwrap(), Tensor::from([1_u8, 2]).into());
    let archive = Archive::parse(&bytes).unwrap();
    assert_eq!(archive.header("f8").unwrap().to_string(), "F8_E4M3 [2]");
    assert_refused(
        archive.get("f8"),
        Unsupported,
        "tensor `f8`: holds F8_E4M3 [2]",
    );
    assert_refused(archive.header("y"), NoSuchTensor, "holds 2: `f8`, `x`");
}

#[test]
fn a_header_that_is_not_padded_is_copied_or_refused() {
    let header = format!("{{{:61}}}", entry("x", "I32", "[1]", 0, 4));
    let (bytes, mut buffer) = (file(&header, &[1, 2, 0, 0]), Vec::new());
    let archive = Archive::parse(placed(&mut buffer, &bytes, 0)).unwrap();
    let x = archive.get("x").unwrap();
    assert_refused(
        x.view::<i32, DynRank>(),
        NeedsCopy,
        "tensor `x`: the elements are not aligned",
    );
    assert_eq!(x.to_tensor::<i32, DynRank>().unwrap().to_vec(), [0x201]);

    let (_folder, path) = scratch("x.safetensors");
    fs::write(&path, bytes).unwrap();
    let opened = Archive::open(path).unwrap();
    assert_eq!(
        opened
            .get("x")
            .unwrap()
            .view::<i32, DynRank>()
            .unwrap()
            .to_vec(),
        [0x201]
    );
}

#[test]
fn a_mapped_file_is_borrowed_where_it_is_aligned_and_copied_elsewhere() {
    // The three bytes in front put `x` at another alignment than the start of the data.
    let entries = [
        entry("b", "U8", "[3]", 0, 3),
        entry("x", "I32", "[2]", 3, 11),
    ]
    .join(",");
    for width in 200..208 {
        let (_folder, path) = scratch("x.safetensors");
        let header = format!("{{{entries:width$}}}");
        fs::write(&path, file(&header, &[7, 8, 9, 1, 2, 0, 0, 3, 0, 0, 0])).unwrap();
        // SAFETY: nothing else knows of this file.
        let mapped = unsafe { rankwise::MappedFile::open(&path) }.unwrap();
        let archive = Archive::parse(&mapped).unwrap();
        let stored = archive.get("x").unwrap();
        let x = stored.view_or_copy::<i32, shape![2]>().unwrap();
        assert_eq!(x.flip(0).to_vec(), [3, 0x201]);
        let is_borrowed = mapped.as_ptr_range().contains(&x.as_ptr().cast());
        assert_eq!(is_borrowed, (8 + header.len() + 3).is_multiple_of(4));
        assert_refused(stored.view_or_copy::<f32, DynRank>(), Mismatch, "holds i32");
    }
}

#[test]
fn bad_files_are_refused_before_any_large_allocation() {
    let one = |dtype, shape, end, data: &[u8]| {
        file(&format!("{{{}}}", entry("x", dtype, shape, 0, end)), data)
    };
    // Together these end just below 2^64.
    let size = (1 << 61) - 1;
    let parts = (0..8).map(|i| {
        entry(
            &i.to_string(),
            "U8",
            &format!("[{size}]"),
            i * size,
            (i + 1) * size,
        )
    });
    let vast = format!("{{{}}}", parts.collect::<Vec<_>>().join(","));
    for (bytes, kind, cause) in [
        (
            b"version https://git-lfs".to_vec(),
            Malformed,
            "it starts with `version `",
        ),
        (
            99_000_000_u64.to_le_bytes().to_vec(),
            Malformed,
            "should take 99000000 bytes, but only 0",
        ),
        (file("[]", &[]), Malformed, "the header is not valid"),
        (file(&vast, &[]), Malformed, "truncated"),
        (
            one("U8", "[4000000000]", 4_000_000_000, &[0]),
            Malformed,
            "should take 4000000000 bytes, but only 1",
        ),
        (one("I32", "[2]", 11, &[0; 11]), Malformed, "invalid shape"),
        (
            one("U8", "[4294967296,4294967296]", 0, &[]),
            Malformed,
            "overflow",
        ),
        (
            one("U8", "[0,1099511627776,1099511627776]", 0, &[]),
            TooLarge,
            "past the limit",
        ),
        (one("U8", "[1]", 1, &[0, 0]), Malformed, "goes on after"),
        (
            b"PK\x03\x04\0\0\x08\x08".to_vec(),
            Malformed,
            "a zip archive",
        ),
    ] {
        assert_refused(frugally(|| read(&bytes)), kind, cause);
    }
    let whole = one("I16", "[2]", 4, &[0; 4]);
    (0..whole.len()).for_each(|len| assert_refused(read(&whole[..len]), Malformed, "truncated"));
}

#[test]
fn names_that_would_be_lost_are_refused_before_anything_is_written() {
    let (x, y, mut bytes) = (Tensor::from([1_u8]), Tensor::from([1_f32]), Vec::new());
    assert_refused(
        safetensors::write(&mut bytes, &[("a", &x), ("a", &y)], &[]),
        InvalidName,
        "twice",
    );
    assert_refused(
        safetensors::write(&mut bytes, &[("__metadata__", &x)], &[]),
        InvalidName,
        "`__metadata__`",
    );
    assert!(bytes.is_empty());
    safetensors::write(&mut bytes, &[], &[]).unwrap();
    assert!(SafeTensors::deserialize(&bytes).unwrap().is_empty());
}

#[test]
fn any_byte_but_0_is_true_in_a_copy() {
    let bytes = file(
        &format!("{{{}}}", entry("x", "BOOL", "[3]", 0, 3)),
        &[2, 0, 255],
    );
    assert_eq!(read(&bytes), Ok(Tensor::from([true, false, true]).into()));
}

#[test]
fn a_type_that_the_crate_does_not_know_spoils_nothing() {
    let (new, x) = (
        entry("new", "Q3_K", "[8]", 0, 3),
        entry("x", "U8", "[1]", 3, 4),
    );
    let bytes = file(&format!("{{{new},{x}}}"), &[1, 2, 3, 4]);
    assert_eq!(read(&bytes), Ok(Tensor::from([4_u8]).into()));
    let archive = Archive::parse(&bytes).unwrap();
    assert_refused(archive.get("new"), Unsupported, "holds Q3_K [8]");
}

#[test]
fn a_header_whose_length_starts_with_a_brace_is_not_taken_for_json() {
    let bytes = file(&format!("{{{:121}}}", entry("x", "U8", "[1]", 0, 1)), &[5]);
    assert_eq!(
        (bytes[0], read(&bytes)),
        (b'{', Ok(Tensor::from([5_u8]).into()))
    );
}

#[test]
fn the_bytes_do_not_depend_on_the_run_or_on_the_order_of_the_arguments() {
    let x = Tensor::from([1_u8]);
    let written = |tensors: &[(&str, &dyn Savable)], metadata: &[(&str, &str)]| {
        let mut bytes = Vec::new();
        safetensors::write(&mut bytes, tensors, metadata).unwrap();
        assert!(SafeTensors::deserialize(&bytes).is_ok());
        String::from_utf8_lossy(&bytes[8..]).into_owned()
    };
    let pairs = r#"{"__metadata__":{"a":"1","b":"\"","c":"3","d":"4"}"#;
    let metadata = [
        ("c", "old"),
        ("d", "4"),
        ("a", "1"),
        ("c", "3"),
        ("b", "\""),
    ];
    let text = written(&[("y", &x), ("x", &x)], &metadata);
    assert!(text.starts_with(&format!(r#"{pairs},"x":"#)), "{text}");
    let sorted = [("a", "1"), ("b", "\""), ("c", "3"), ("d", "4")];
    assert_eq!(written(&[("x", &x), ("y", &x)], &sorted), text);
    assert_eq!(written(&[], &metadata).trim_end(), format!("{pairs}}}"));
}
