use crate::{allocations::frugally, assert_refused, placed, scratch};
use rankwise::file::ErrorKind::*;
use rankwise::{AnyTensor, MappedFile, file::FileError, npy, prelude::*};
use rankwise_tests::counting;
use std::{fs, io};

/// A file of version 1 with any header.
fn with_text(text: &str, data: &[u8]) -> Vec<u8> {
    let width = (text.len() + 11).next_multiple_of(64) - 11;
    let len = u16::try_from(width + 1).unwrap().to_le_bytes();
    [
        b"\x93NUMPY\x01\x00",
        &len[..],
        format!("{text:width$}\n").as_bytes(),
        data,
    ]
    .concat()
}

pub fn file(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let text = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}");
    with_text(&text, data)
}

/// Reads the bytes from a file and from memory, which must agree.
#[track_caller]
fn read(bytes: &[u8]) -> Result<AnyTensor, FileError> {
    let (_folder, path) = scratch("x.npy");
    fs::write(&path, bytes).unwrap();
    let parsed = npy::parse(bytes).and_then(|stored| stored.to_any());
    assert_eq!(
        npy::load_any(&path).map_err(|error| error.to_string()),
        parsed
            .clone()
            .map_err(|error| format!("{}: {error}", path.display()))
    );
    parsed
}

#[test]
fn a_view_is_written_little_endian_in_row_major_order() {
    let mut bytes = Vec::new();
    npy::write(
        &mut bytes,
        &Tensor::from([[1_u16, 2], [3, 0x104]]).transpose(),
    )
    .unwrap();
    assert_eq!(
        bytes,
        file("<u2", false, "(2, 2, )", &[1, 0, 3, 0, 2, 0, 4, 1])
    );
}

#[test]
fn each_order_and_alignment_gives_the_same_tensor_and_slices() {
    // More than one block of the reader.
    let x = counting(shape![7, 50, 60]);
    let slice = || t![::-2, 3, None, 10:50:7];
    let expected = x.view().into_dyn().slice(slice());
    for (descr, fortran) in [("<i8", false), ("<i8", true), (">i8", false), (">i8", true)] {
        let elements = if fortran {
            x.transpose().to_vec()
        } else {
            x.to_vec()
        };
        let encode = if descr == "<i8" {
            i64::to_le_bytes
        } else {
            i64::to_be_bytes
        };
        let data: Vec<u8> = elements.into_iter().flat_map(encode).collect();
        let bytes = file(descr, fortran, "(7, 50, 60)", &data);
        assert_eq!(read(&bytes).unwrap(), x.clone().into());

        for remainder in [0, 1, 4] {
            let mut buffer = Vec::new();
            let bytes = placed(&mut buffer, &bytes, remainder);
            let part = npy::parse(bytes).unwrap().slice(slice()).unwrap();
            assert_eq!(part.to_tensor::<i64, shape![4, 1, 6]>().unwrap(), expected);
            let view = part.view::<i64, DynRank>();
            let either = part.view_or_copy::<i64, DynRank>().unwrap();
            assert_eq!(either.view(), expected);
            let is_borrowed = bytes.as_ptr_range().contains(&either.as_ptr().cast());
            assert_eq!(is_borrowed, view.is_ok());
            if encode(1) != 1_i64.to_ne_bytes() {
                assert_refused(view, NeedsCopy, "byte order");
            } else if remainder != 0 {
                assert_refused(view, NeedsCopy, "not aligned");
            } else {
                let view = view.unwrap();
                assert_eq!(view, expected);
                assert!(bytes.as_ptr_range().contains(&view.as_ptr().cast()));
            }
            assert_eq!(
                part.slice(t![9:]).unwrap().to_any().unwrap().extents(),
                [0, 1, 6]
            );
        }
    }
}

#[test]
fn headers_of_other_writers_are_read() {
    let expected = AnyTensor::from(Tensor::from([[0_u8, 1, 2], [3, 4, 5]]));
    let data = [0, 1, 2, 3, 4, 5];
    for bytes in [
        file("|u1", true, "(2, 3)", &[0, 3, 1, 4, 2, 5]),
        file("<u1", false, "(2L, 3L)", &data),
        file(">u1", false, "(2,3,)", &[0, 1, 2, 3, 4, 5, 9, 9]),
        with_text(
            r#"{"shape":[2,3],"fortran_order":False,"descr":"|u1"}"#,
            &data,
        ),
    ] {
        assert_eq!(read(&bytes).unwrap(), expected);
    }
}

#[test]
fn a_mismatch_says_what_is_there_and_what_was_asked_for() {
    let (_folder, path) = scratch("x.npy");
    npy::save(&path, &Tensor2::<f32>::zeros([2, 3])).unwrap();
    let error = npy::load::<f32, shape![_, 4]>(&path).unwrap_err();
    let cause = "holds f32 [2, 3], but f32 [_, 4] was asked for";
    assert_eq!(error.to_string(), format!("{}: {cause}", path.display()));
    assert_eq!(
        (error.kind(), error.path(), error.name()),
        (Mismatch, Some(&*path), None)
    );
    assert_refused(
        npy::load::<f32, Rank<1>>(&path),
        Mismatch,
        "but f32 [_] was",
    );
    assert_refused(npy::load::<u32, DynRank>(&path), Mismatch, "but u32 was");
    let missing = npy::load_any(path.with_file_name("y.npy"));
    assert_refused(missing, Io(io::ErrorKind::NotFound), "y.npy: ");
}

#[test]
fn every_truncation_is_refused() {
    let bytes = file("<i2", false, "(3,)", &[1, 0, 2, 0, 3, 0]);
    for len in 0..bytes.len() {
        let cause = match len {
            0 => "empty",
            1..6 => "not a .npy file",
            _ => "truncated",
        };
        assert_refused(read(&bytes[..len]), Malformed, cause);
    }
}

#[test]
fn bad_headers_are_refused_before_any_large_allocation() {
    let shaped = |shape: &str| file("<f8", false, shape, &[0; 8]);
    let typed = |descr: &str| file(descr, false, "(1,)", &[0; 16]);
    let long = [&b"\x93NUMPY\x02\x00\x00\x00\x02\x00"[..], &[b' '; 1 << 17]].concat();
    for (bytes, kind, cause) in [
        (
            b"\x93NUMPY\x02\x00\x00\x00\x00\x40{}".to_vec(),
            Malformed,
            "should take 1073741824 bytes, but only 2",
        ),
        (long, TooLarge, "the limit is 65535"),
        (
            b"\x93NUMPY\x04\x00\x00\x00".to_vec(),
            Unsupported,
            "version 4.0",
        ),
        (b"PK\x03\x04".to_vec(), Malformed, "npz::Archive"),
        (
            shaped("(1000000000,)"),
            Malformed,
            "should take 8000000000 bytes, but only 8",
        ),
        (
            shaped("(4294967296, 4294967296)"),
            TooLarge,
            "past the limit",
        ),
        (
            shaped("(0x100000000, 4_294_967_296)"),
            TooLarge,
            "past the limit",
        ),
        (
            shaped("(0, 1099511627776, 1099511627776)"),
            TooLarge,
            "past the limit",
        ),
        (shaped("(2305843009213693952,)"), TooLarge, "past the limit"),
        (
            shaped(&format!("({})", "1,".repeat(17))),
            TooLarge,
            "rank 17",
        ),
        (shaped("(-1,)"), Malformed, "negative"),
        (shaped("(1.0,)"), Malformed, "integer"),
        (shaped(&"(".repeat(5000)), Unsupported, "structured"),
        (
            with_text("{'descr': '<f8'}", &[]),
            Malformed,
            "fortran_order",
        ),
        (typed("|O"), Unsupported, "Python objects"),
        (
            typed("<c32"),
            Unsupported,
            "extended complex numbers (`<c32`) [1]",
        ),
        (typed("|S3"), Unsupported, "strings"),
        (typed("<M8[ns]"), Unsupported, "dates"),
        (typed("<f16"), Unsupported, "extended floats"),
    ] {
        assert_refused(frugally(|| read(&bytes)), kind, cause);
    }
}

#[test]
fn any_byte_but_0_is_true_in_a_copy() {
    let expected = Tensor::from([[true, false], [true, true]]);
    for (fortran, data) in [(false, [1, 0, 255, 2]), (true, [1, 255, 0, 2])] {
        let bytes = file("|b1", fortran, "(2, 2)", &data);
        assert_eq!(read(&bytes).unwrap(), expected.clone().into());
        let stored = npy::parse(&bytes).unwrap();
        let row = stored.slice(t![1]).unwrap().to_tensor::<bool, shape![2]>();
        assert_eq!(row.unwrap().cast::<u8>().to_vec(), [1, 1]);
        assert_refused(stored.view::<bool, DynRank>(), NeedsCopy, "to_tensor()");
        let copy = stored.view_or_copy::<bool, shape![2, 2]>().unwrap();
        assert_eq!(copy.cast::<u8>().to_vec(), [1, 0, 1, 1]);
    }
}

/// Each row has the spellings for which `numpy.dtype` gives one type.
#[test]
fn each_spelling_of_a_type_is_read_as_numpy_reads_it() {
    macro_rules! check {
        ($($type:ty: $spellings:literal,)*) => {$(
            for descr in $spellings.split(' ') {
                let data = match &descr[..1] {
                    "<" => (7 as $type).to_le_bytes(),
                    ">" => (7 as $type).to_be_bytes(),
                    _ => (7 as $type).to_ne_bytes(),
                };
                let found = read(&file(descr, false, "(1,)", &data));
                assert_eq!(found, Ok(Tensor::from([7 as $type]).into()), "{descr}");
            }
        )*};
    }
    check! {
        i8: "i1 b <b int8 byte",
        u8: "u1 =u1 B uint8 ubyte",
        i16: "i2 >h int16 short",
        u16: "u2 H uint16 ushort",
        i32: "=i4 i4 |i4 <i >i int32 intc",
        u32: "u4 I uint32 uintc",
        i64: "i8 q int64 longlong",
        u64: "=u8 >Q uint64 ulonglong",
        f32: "f4 =f4 f <f >f float32 single",
        f64: "f8 d >d float64 double float",
    }
    for descr in ["?", "|?", ">?", "b1", "bool"] {
        let found = read(&file(descr, false, "(1,)", &[1]));
        assert_eq!(found, Ok(Tensor::from([true]).into()), "{descr}");
    }
    for (spellings, element) in [
        ("c8 F <F complex64 csingle", "Complex32"),
        ("=c16 D complex128 cdouble complex", "Complex64"),
    ] {
        for descr in spellings.split(' ') {
            let found = read(&file(descr, false, "(0,)", &[])).unwrap();
            assert_eq!(found.element_type().to_string(), element, "{descr}");
        }
    }
    for descr in ["e", "f2", "float16", "half"] {
        let found = read(&file(descr, false, "(1,)", &0x3c00_u16.to_ne_bytes()));
        assert_eq!(found, Ok(Tensor::from([half::f16::ONE]).into()), "{descr}");
    }
}

#[test]
fn a_type_that_rankwise_lacks_is_quoted() {
    for descr in [
        "complex256",
        "G",
        "<U5",
        "O",
        "<V2",
        "bfloat16",
        "<f1",
        "<i16",
        "<M8[ns]",
        "m8",
        "é",
        "",
    ] {
        let bytes = file(descr, false, "(1,)", &[0; 32]);
        assert_refused(read(&bytes), Unsupported, &format!("`{descr}`"));
    }
    let text = "{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1,)}";
    assert_refused(
        read(&with_text(text, &[0; 4])),
        Unsupported,
        "[('x', '<f4')]",
    );
}

/// Elsewhere the file might really take its size on the disk.
#[cfg(target_os = "linux")]
#[test]
fn a_window_of_a_huge_mapped_file_is_read_alone() {
    use std::os::unix::fs::FileExt;

    let (_folder, path) = scratch("huge.npy");
    let header = file(">u2", false, "(65536, 65536)", &[]);
    fs::write(&path, &header).unwrap();
    let sparse = fs::File::options().write(true).open(&path).unwrap();
    sparse
        .write_all_at(&[1, 2], header.len() as u64 + (1 << 33) - 2)
        .unwrap();

    // SAFETY: nothing else knows of this file.
    let mapped = unsafe { MappedFile::open(&path) }.unwrap();
    let window = npy::parse(&mapped).unwrap().slice(t![-2.., -2..]).unwrap();
    let window = frugally(|| window.to_tensor::<u16, shape![2, 2]>().unwrap());
    assert_eq!(window, Tensor::from([[0, 0], [0, 0x102]]));
}

#[test]
fn errors_of_a_mapped_file_name_its_path() {
    let (folder, path) = scratch("empty.npy");
    // SAFETY: nothing else knows of this folder.
    let map = |path| unsafe { MappedFile::open(path) };
    assert!(map(&*path).unwrap_err().to_string().contains("empty.npy: "));
    assert!(map(folder.path()).is_err());
    fs::write(&path, []).unwrap();
    assert_refused(
        npy::parse(&map(&path).unwrap()),
        Malformed,
        "empty.npy: the file is empty",
    );
}
