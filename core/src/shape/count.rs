//! The number of elements of a static shape, and the build error when two must be equal.
//!
//! A reshape compares element counts in a `const` assertion, because products quickly exceed 4096,
//! the largest number that the type-level arithmetic handles. The assertion needs no bound in
//! generic code. It stops `cargo build`, but not `cargo check`.

/// The product of the extents, if all are static.
pub const fn static_count(mut extents: &[Option<usize>]) -> Option<usize> {
    let mut count = 1_usize;
    while let [first, rest @ ..] = extents {
        let Some(extent) = first else { return None };
        (count, extents) = (count.saturating_mul(*extent), rest);
    }
    Some(count)
}

/// Panics if both counts are known and they differ.
///
/// rustc's error shows the line that calls the function which contains the assertion. That should
/// be the user's line. So each public function has its own assertion, and none calls its `try_`
/// form, which would put our line in the error.
#[track_caller]
pub const fn assert_same_count(from: Option<usize>, to: Option<usize>) {
    if let (Some(from), Some(to)) = (from, to)
        && from != to
    {
        let text = Message::EMPTY
            .words("cannot reshape ")
            .number(from)
            .words(" elements into ")
            .number(to);
        match str::from_utf8(text.bytes.split_at(text.len).0) {
            Ok(message) => panic!("{}", message),
            Err(_) => unreachable!(),
        }
    }
}

/// Builds the message by hand, because a constant cannot use `format!`.
struct Message {
    bytes: [u8; 80],
    len: usize,
}

impl Message {
    const EMPTY: Self = Self {
        bytes: [0; 80],
        len: 0,
    };

    const fn words(mut self, words: &str) -> Self {
        let free = self.bytes.split_at_mut(self.len).1;
        free.split_at_mut(words.len())
            .0
            .copy_from_slice(words.as_bytes());
        self.len += words.len();
        self
    }

    const fn number(self, n: usize) -> Self {
        let mut text = if n >= 10 { self.number(n / 10) } else { self };
        text.bytes[text.len] = b'0' + (n % 10) as u8;
        text.len += 1;
        text
    }
}
