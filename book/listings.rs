//! Runs each listing of the book and the README as a test.
