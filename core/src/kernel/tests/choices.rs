//! What the planner simplifies, and which kernels it picks. A copy is right either way, so no other
//! test would notice if a target lost its vector kernels.

use crate::kernel::copy::copier::{Copier, Usage};
use crate::kernel::vector::Isa;
use crate::plan::loops::Pair;
use std::format;
use std::vec::Vec;

fn prepared(usage: Usage, size: usize, extents: &[usize], dst: &[isize], src: &[isize]) -> Copier {
    let mut copier = Copier::of_run(size);
    for k in (0..extents.len()).rev() {
        copier.add(Pair::scaled(size, extents[k], dst[k], src[k]));
    }
    copier.prepare(usage);
    copier
}

#[test]
fn equal_dense_layouts_are_one_run_in_any_order_of_axes() {
    for strides in [
        [12, 4, 1],
        [12, 1, 3],
        [4, 8, 1],
        [1, 8, 2],
        [3, 1, 6],
        [1, 2, 6],
    ] {
        let copier = prepared(Usage::Once, 4, &[2, 3, 4], &strides, &strides);
        assert_eq!(copier.as_run(), Some(96), "{strides:?}");
    }
}

#[test]
fn gaps_reversals_and_long_copies_are_not_short_runs() {
    for (extent, dst, src) in [
        (8, 2, 2),
        (8, 1, 2),
        (8, 1, -1),
        (8, -1, -1),
        (1 << 20, 1, 1),
    ] {
        let copier = prepared(Usage::Once, 4, &[extent], &[dst], &[src]);
        assert_eq!(copier.as_run(), None, "{extent} {dst} {src}");
    }
}

/// `RANKWISE_ISA` lists the sets that the target must have, with commas, so that a build which
/// silently lost one fails. Without it, the target's usual set is expected.
#[test]
fn the_target_has_its_vector_instructions() {
    let usual = match std::env::consts::ARCH {
        "x86" | "x86_64" => "ssse3",
        "aarch64" => "neon",
        _ => "portable",
    };
    let expected = std::env::var("RANKWISE_ISA").unwrap_or(usual.into());
    let names: Vec<_> = Isa::all().map(Isa::name).collect();
    std::println!("the kernels are tested with {names:?}");
    for set in expected.split(',') {
        assert!(names.contains(&set), "{set} is not among {names:?}");
    }
    assert_eq!(Isa::current().name(), names[0]);
}

#[test]
#[cfg(all(feature = "std", feature = "matmul"))]
fn products_fuse_on_each_instruction_set_that_can() {
    use crate::kernel::vector::fused::{usual, widest};
    for isa in Isa::all() {
        let found = isa.force(|| (usual().is_some(), widest().is_some()));
        let can_fuse = matches!(isa.name(), "avx2" | "avx512" | "neon");
        assert_eq!(found, (can_fuse, isa.name() == "avx512"), "{isa:?}");
    }
}

#[test]
#[cfg(feature = "std")]
fn each_instruction_set_takes_its_vector_kernels() {
    for isa in Isa::all() {
        let (has_vectors, has_masks) = (isa.vectors.is_some(), isa.masking.is_some());
        let skips_gaps = isa.vectors.is_some_and(|set| set.skips_gaps());
        for (job, kernel, is_taken, size, extents, dst, src) in [
            (
                "RGB to BGR",
                "Shuffle",
                has_vectors,
                1,
                [640, 3],
                [3, 1],
                [3, -1],
            ),
            (
                "reversed rows",
                "Shuffle",
                has_vectors,
                4,
                [9, 640],
                [640, 1],
                [640, -1],
            ),
            (
                "reading one channel",
                "Shuffle",
                skips_gaps,
                1,
                [1, 640],
                [0, 1],
                [0, 3],
            ),
            (
                "writing one channel",
                "Shuffle",
                has_masks,
                1,
                [1, 640],
                [0, 3],
                [0, 1],
            ),
            (
                "writing one channel without masks",
                "Spread",
                !has_masks,
                1,
                [1, 640],
                [0, 3],
                [0, 1],
            ),
            (
                "pixels to planes",
                "Planes",
                has_vectors,
                1,
                [3, 640],
                [640, 1],
                [1, 3],
            ),
            (
                "a transpose",
                "Transpose",
                has_vectors,
                4,
                [64, 64],
                [64, 1],
                [1, 64],
            ),
            (
                "a transpose of pixels",
                "Transpose",
                has_vectors,
                3,
                [64, 64],
                [64, 1],
                [1, 64],
            ),
        ] {
            let describe =
                |usage| isa.force(|| format!("{:?}", prepared(usage, size, &extents, &dst, &src)));
            let context = format!("{job} with {}", isa.name());
            let taken = format!("kernel: {kernel}");
            assert_eq!(
                describe(Usage::Repeated).contains(&taken),
                is_taken,
                "{context}"
            );
            // Only the `runs` kernel may copy elements that hold padding or pointers.
            assert!(
                describe(Usage::Untyped).contains("kernel: Runs"),
                "{context}"
            );
        }
    }
}
