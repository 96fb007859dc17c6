use crate::{assert_refused, scratch};
use rankwise::file::ErrorKind::*;
use rankwise::{npy, npz, prelude::*, safetensors};
use std::{fs, io};

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let (folder, path) = scratch("old");
    fs::write(&path, "precious").unwrap();
    let (fine, brain) = (
        Tensor1::<u8>::zeros([1 << 20]),
        Tensor::from([half::bf16::ONE]),
    );

    assert_refused(
        npy::save(&path, &brain),
        Unsupported,
        "old: NumPy has no bf16",
    );
    assert_refused(
        npz::save(&path, &[("a", &fine), ("b", &brain)]),
        Unsupported,
        "old: tensor `b`",
    );
    assert_refused(
        safetensors::save(&path, &[("a", &fine), ("a", &fine)], &[]),
        InvalidName,
        "old: ",
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let nowhere = npy::save(folder.path().join("missing/x.npy"), &fine);
    let missing = folder.path().join("missing");
    let cause = format!(
        "x.npy: cannot create a file in the folder {}: ",
        missing.display()
    );
    assert_refused(nowhere, Io(io::ErrorKind::NotFound), &cause);
}

#[test]
fn a_writer_that_fills_up_is_reported() {
    let x = Tensor2::<u8>::zeros([300, 300]);
    let full = Io(io::ErrorKind::WriteZero);
    assert_refused(npy::write(&mut [0; 500][..], &x.transpose()), full, "write");
    assert_refused(
        safetensors::write(&mut [0; 500][..], &[("x", &x)], &[]),
        full,
        "write",
    );
}

#[test]
fn an_error_that_a_buffer_holds_back_is_reported() {
    let (x, full) = (Tensor::from([1_u8]), Io(io::ErrorKind::WriteZero));
    assert_refused(
        npy::write(io::BufWriter::new(&mut [0; 9][..]), &x),
        full,
        "write",
    );
    let result = safetensors::write(io::BufWriter::new(&mut [0; 9][..]), &[("x", &x)], &[]);
    assert_refused(result, full, "write");
}

#[test]
fn a_huge_view_stops_at_the_writers_error() {
    let (pair, full) = (Tensor::from([1_u8, 2]), Io(io::ErrorKind::WriteZero));
    let long = isize::MAX as usize / 16;
    for huge in [
        pair.broadcast([long, 2]),
        pair.broadcast([long, 2]).transpose(),
    ] {
        assert_refused(npy::write(&mut [0; 500][..], &huge), full, "write");
        let result = safetensors::write(&mut [0; 500][..], &[("x", &huge)], &[]);
        assert_refused(result, full, "write");
    }
}

#[test]
fn a_view_that_is_written_in_pieces_keeps_its_order() {
    let pattern = Tensor2::from_fn([3, 1001], |[i, j]| (i + j % 251) as u8);
    let view = pattern
        .broadcast([1, 1501, 3, 1001])
        .permute(axes![0, 2, 1, 3]);
    let mut bytes = Vec::new();
    npy::write(&mut bytes, &view).unwrap();
    let rows = pattern.as_slice().chunks(1001).map(|row| row.repeat(1501));
    assert!(bytes[128..] == rows.collect::<Vec<_>>().concat());
}

#[test]
fn the_longest_name_can_be_saved() {
    let (_folder, path) = scratch(&format!("{}.npy", "重".repeat(83)));
    npy::save(&path, &Tensor::from([1_u8])).unwrap();
    assert_eq!(npy::load_any(&path), Ok(Tensor::from([1_u8]).into()));
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::{path::Path, process::Command, thread};

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn permissions_are_those_that_a_plain_write_gives() {
        let (x, (folder, path)) = (Tensor::from([1_u8]), scratch("x.npy"));
        let plain = folder.path().join("plain");
        fs::write(&plain, []).unwrap();
        npy::save(&path, &x).unwrap();
        assert_eq!(mode(&path), mode(&plain));

        fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
        npy::save(&path, &x).unwrap();
        assert_eq!(mode(&path), 0o660);
    }

    #[test]
    fn a_link_is_followed_even_if_it_dangles() {
        let (folder, link) = scratch("latest.npy");
        symlink("run.npy", &link).unwrap();
        for value in [1_u8, 2] {
            npy::save(&link, &Tensor::from([value])).unwrap();
            let saved = npy::load_any(folder.path().join("run.npy")).unwrap();
            assert!(link.is_symlink() && saved == Tensor::from([value]).into());
        }
    }

    #[test]
    fn a_mapped_file_can_be_replaced_by_a_slice_of_itself() {
        let (_folder, path) = scratch("x.npy");
        npy::save(&path, &Tensor::from([1_i32, 2, 3])).unwrap();
        // SAFETY: a save leaves the mapped file as it is.
        let mapped = unsafe { rankwise::MappedFile::open(&path) }.unwrap();
        let old: View1<i32> = npy::parse(&mapped).unwrap().view().unwrap();
        npy::save(&path, &old.slice(t![::-2])).unwrap();
        assert_eq!(old.to_vec(), [1, 2, 3]);
        assert_eq!(npy::load::<i32, shape![2]>(&path).unwrap().to_vec(), [3, 1]);
    }

    #[test]
    fn a_pipe_is_written_and_read_and_stays_a_pipe() {
        let (x, (_folder, path)) = (rankwise_tests::counting(shape![50_000]), scratch("pipe"));
        assert!(
            Command::new("mkfifo")
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        thread::scope(|scope| {
            scope.spawn(|| npy::save(&path, &x).unwrap());
            assert_eq!(npy::load::<i64, Rank<1>>(&path).unwrap(), x);
        });
        thread::scope(|scope| {
            scope.spawn(|| safetensors::save(&path, &[("x", &x)], &[]).unwrap());
            let archive = safetensors::Archive::open(&path).unwrap();
            assert_eq!(
                archive
                    .get("x")
                    .unwrap()
                    .to_tensor::<i64, Rank<1>>()
                    .unwrap(),
                x
            );
        });
        let piped = thread::scope(|scope| {
            scope.spawn(|| npz::save(&path, &[("x", &x)]).unwrap());
            fs::read(&path).unwrap()
        });
        let copy = path.with_file_name("copy.npz");
        fs::write(&copy, piped).unwrap();
        assert_eq!(
            npz::Archive::open(copy).unwrap().load_any("x"),
            Ok(x.into())
        );
        assert!(fs::metadata(&path).unwrap().file_type().is_fifo());
    }
}
