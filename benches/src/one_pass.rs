//! The limit of a job: reading each cache line that it needs once, and writing its output once.
//!
//! The lines lie end to end here, however the job's are scattered, so no job has an easier task.

use std::array::from_fn;

use bytemuck::{pod_align_to, pod_align_to_mut};

use crate::limit::{SLACK, plain_copies};

/// Reads the inputs and writes the output. It may leave out a few bytes at their ends.
pub type OnePass = Box<dyn Fn(&[&[u8]], &mut [u8])>;

/// A cache line.
type Line = [u64; 8];

/// How many lines of the longest buffer are visited before the next buffer has its turn.
const LINES_PER_STEP: usize = 16;

/// The bytes of all the cache lines that hold a part of one of these `elements`.
pub fn bytes_of_lines<'a, T: 'a>(elements: impl IntoIterator<Item = &'a T>) -> usize {
    let mut lines = Vec::new();
    for element in elements {
        let first = std::ptr::from_ref(element).addr();
        for line in [first, first + size_of::<T>() - 1].map(|byte| byte / size_of::<Line>()) {
            if lines.last() != Some(&line) {
                lines.push(line);
            }
        }
    }
    lines.sort_unstable();
    lines.dedup();
    lines.len() * size_of::<Line>()
}

/// The ways to make the pass, of which the fastest is the limit: through one buffer after another,
/// through all of them side by side, and by each plain copy from the first input.
pub fn one_passes() -> Vec<OnePass> {
    let mut passes: Vec<OnePass> = vec![
        Box::new(|inputs, output| in_steps::<false>(inputs, output, usize::MAX)),
        Box::new(|inputs, output| in_steps::<false>(inputs, output, LINES_PER_STEP)),
    ];
    for copy in plain_copies() {
        passes.push(Box::new(move |inputs, output| {
            let copied = output.len().min(inputs[0].len().saturating_sub(SLACK));
            if copied > 0 {
                copy(inputs[0], &mut output[..copied]);
            }
            in_steps::<false>(&[&inputs[0][copied..]], &mut output[copied..], usize::MAX);
            in_steps::<false>(&inputs[1..], &mut [], usize::MAX);
        }));
    }
    passes
}

/// The same for a job that keeps a part of each line of its output, and so has to read those lines
/// too. A plain copy would not, so it is no way to do that.
pub fn updating_passes() -> Vec<OnePass> {
    vec![
        Box::new(|inputs, output| in_steps::<true>(inputs, output, usize::MAX)),
        Box::new(|inputs, output| in_steps::<true>(inputs, output, LINES_PER_STEP)),
    ]
}

fn in_steps<const UPDATES: bool>(inputs: &[&[u8]], output: &mut [u8], lines_per_step: usize) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<const UPDATES: bool>(
            inputs: &[&[u8]],
            output: &mut [u8],
            lines_per_step: usize,
        ) {
            visit::<UPDATES>(inputs, output, lines_per_step);
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2::<UPDATES>(inputs, output, lines_per_step) };
    }
    visit::<UPDATES>(inputs, output, lines_per_step);
}

/// Goes through all the buffers in the same number of steps, and writes a digest of what it reads.
#[inline(always)]
fn visit<const UPDATES: bool>(inputs: &[&[u8]], output: &mut [u8], lines_per_step: usize) {
    // A vector that straddles two cache lines takes twice as long to load or store.
    let to_boundary = |bytes: &[u8]| {
        bytes
            .as_ptr()
            .align_offset(size_of::<Line>())
            .min(bytes.len())
    };
    let inputs = inputs
        .iter()
        .map(|input| pod_align_to::<u8, Line>(&input[to_boundary(input)..]).1);
    let skipped = to_boundary(output);
    let output = pod_align_to_mut::<u8, Line>(&mut output[skipped..]).1;

    let longest = inputs
        .clone()
        .map(<[Line]>::len)
        .fold(output.len(), usize::max);
    let steps = longest.div_ceil(lines_per_step).max(1);
    let share = |lines: usize| lines.div_ceil(steps).max(1);
    let mut inputs = Vec::from_iter(inputs.map(|input| input.chunks(share(input.len()))));
    let mut output = output.chunks_mut(share(output.len()));

    let mut digest = Line::default();
    for _ in 0..steps {
        for input in &mut inputs {
            // With one line in each turn, the loop's speed would depend on where its code lies.
            let (fours, rest) = input.next().unwrap_or_default().as_chunks::<4>();
            for [a, b, c, d] in fours {
                digest = from_fn(|word| digest[word] ^ a[word] ^ b[word] ^ c[word] ^ d[word]);
            }
            for line in rest {
                digest = from_fn(|word| digest[word] ^ line[word]);
            }
        }
        for line in output.next().unwrap_or_default() {
            *line = from_fn(|word| digest[word] ^ if UPDATES { line[word] } else { 0 });
        }
    }
    std::hint::black_box(digest);
}
