//! Quotes the text at a mistake, for an [`Error::Syntax`](crate::Error::Syntax).
//!
//! That variant holds only `&'static str`s, and a new field would break the programs that match all
//! of its fields. So each different message is kept for the life of the program, up to a limit.

/// Without `std` there is no lock to guard the messages, so nothing is quoted.
#[cfg(not(feature = "std"))]
pub fn with_quote(expected: &'static str, _text: &str, _position: usize) -> &'static str {
    expected
}

/// `expected`, followed by what stands in `text` at the byte `position`.
#[cfg(feature = "std")]
pub fn with_quote(expected: &'static str, text: &str, position: usize) -> &'static str {
    use alloc::{format, vec::Vec};
    use std::sync::{Mutex, PoisonError};

    /// Once this many are kept, a new message goes without its quote.
    const MOST_MESSAGES: usize = 4096;
    /// The most bytes to quote on each side of the position.
    const REACH: usize = 40;
    /// The messages so far, in sorted order.
    static MESSAGES: Mutex<Vec<&str>> = Mutex::new(Vec::new());

    let before = &text[text.ceil_char_boundary(position.saturating_sub(REACH))..position];
    let after = &text[position..text.floor_char_boundary(position + REACH)];
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let found = match after.chars().next() {
        Some(first) if !in_word(first) => &after[..first.len_utf8()],
        _ => after.split(|c| !in_word(c)).next().unwrap_or_default(),
    };
    let message = match found {
        "" => format!("{expected} after `{before}`"),
        _ if before.is_empty() && found == after => format!("{expected}, found `{found}`"),
        _ => format!("{expected}, found `{found}` in `{before}{after}`"),
    };

    let mut messages = MESSAGES.lock().unwrap_or_else(PoisonError::into_inner);
    match messages.binary_search(&message.as_str()) {
        Ok(place) => messages[place],
        Err(_) if messages.len() == MOST_MESSAGES => expected,
        Err(place) => {
            messages.insert(place, message.leak());
            messages[place]
        }
    }
}
