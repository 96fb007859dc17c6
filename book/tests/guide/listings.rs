//! No listing or quotation on a page escapes the tests.

use crate::page::{Page, code_spans, read, root};

#[test]
fn each_page_is_a_doctest() {
    let listed = read(&root().join("book/listings.rs"));
    assert!(listed.contains(r#"include_str!("../README.md")"#));
    for chapter in Page::chapters() {
        let line = format!(r#"include_str!("src/{}")"#, chapter.name());
        assert!(listed.contains(&line), "listings.rs lacks {line}");
    }
}

#[test]
fn no_listing_is_skipped() {
    for page in Page::all() {
        for block in &page.blocks {
            let is_skipped = block.language.contains("ignore")
                || block.language.contains("no_run")
                || block.language == "rs" && !block.code.starts_with("{{#include ");
            assert!(
                !is_skipped,
                "{} does not test:\n{}",
                page.name(),
                block.code
            );
        }
    }
}

#[test]
fn each_translation_is_in_a_listing() {
    for page in ["book/src/from-numpy.md", "book/src/from-ndarray.md"].map(Page::open) {
        let rows: Vec<_> = (page.prose.split(|line| line.is_empty()))
            .filter(|table| {
                table
                    .first()
                    .is_some_and(|head| head.ends_with("| rankwise |"))
            })
            .flat_map(|table| &table[2..])
            .collect();
        assert!(!rows.is_empty());
        for row in rows {
            let ours = code_spans(row).last().unwrap().replace(r"\|", "|");
            let is_run = page.blocks.iter().any(|block| block.code.contains(&ours));
            assert!(is_run, "{} does not run {ours}", page.name());
        }
    }
}

#[test]
fn the_readme_quotes_a_real_error() {
    let snapshot = read(&root().join("tests/ui/symbols/offsets.stderr"));
    let readme = Page::open("README.md");
    let quoted = readme
        .blocks
        .iter()
        .find(|block| block.code.starts_with("error"));
    assert!(snapshot.starts_with(&quoted.unwrap().code));
}

#[test]
fn the_readme_quotes_the_measured_ratios() {
    let measured = read(&root().join("book/src/performance.md"));
    let readme = read(&root().join("README.md"));
    let ratios: Vec<_> = readme
        .split_whitespace()
        .filter(|word| word.ends_with('×'))
        .collect();
    assert!(!ratios.is_empty());
    for ratio in ratios {
        assert!(
            measured.contains(ratio),
            "performance.md no longer has the README's {ratio}"
        );
    }
}

/// Markdown ends a cell at a bare `|`, between backticks too.
#[test]
fn no_closure_breaks_a_table() {
    for page in Page::all() {
        for row in page.prose.iter().filter(|line| line.starts_with('|')) {
            let is_broken = code_spans(row).any(|code| code.replace(r"\|", "").contains('|'));
            assert!(!is_broken, "{}: {row}", page.name());
        }
    }
}
