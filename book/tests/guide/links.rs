//! Whatever a page points to exists.

use crate::page::{Page, between, code_spans, read, root};

/// The anchor of each heading, as mdBook makes them.
fn anchors(page: &Page) -> Vec<String> {
    let headings = page.prose.iter().filter(|line| line.starts_with('#'));
    headings
        .map(|line| {
            let mut anchor = line
                .trim_start_matches('#')
                .trim()
                .to_lowercase()
                .replace(' ', "-");
            anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
            anchor
        })
        .collect()
}

fn links(page: &Page) -> Vec<String> {
    let outside_code: Vec<_> = page
        .prose
        .iter()
        .flat_map(|line| line.split('`').step_by(2))
        .collect();
    between(&outside_code.concat(), "](", ")")
        .filter(|link| !link.contains("://"))
        .map(str::to_owned)
        .collect()
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = page.resolve(if file.is_empty() { page.name() } else { file });
            let found = target.exists()
                && (anchor.is_empty()
                    || anchors(&Page::open(target))
                        .iter()
                        .any(|known| known == anchor));
            if !found {
                broken.push(format!("{}: {link}", page.name()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_summary_and_the_readme_link_each_chapter() {
    for contents in ["book/src/SUMMARY.md", "README.md"].map(Page::open) {
        let targets: Vec<_> = links(&contents)
            .iter()
            .map(|link| contents.resolve(link))
            .collect();
        for chapter in Page::chapters() {
            assert!(
                targets.contains(&chapter.path),
                "{} lacks {}",
                contents.name(),
                chapter.name()
            );
        }
    }
}

#[test]
fn each_path_in_the_internals_exists() {
    let page = Page::open("book/src/internals.md");
    let paths: Vec<_> = (page.prose.iter().flat_map(|line| code_spans(line)))
        .filter(|span| span.contains('/') && !span.contains("CASE"))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        assert!(root().join(path).exists(), "{path}");
    }
}

/// What mdBook puts in place of an include: a file, one line, a range of lines, or an anchor's.
/// Where there is no such part it silently puts nothing.
fn included(page: &Page, include: &str) -> String {
    let (file, part) = include.split_once(':').unwrap_or((include, ""));
    let text = read(&page.resolve(file));
    let (first, last) = part.split_once(':').unwrap_or((part, part));
    match (first.parse::<usize>(), last.parse::<usize>()) {
        _ if part.is_empty() => text,
        (Ok(first), Ok(last)) => text.lines().take(last).skip(first - 1).collect(),
        _ => between(
            &text,
            &format!("ANCHOR: {part}\n"),
            &format!("ANCHOR_END: {part}\n"),
        )
        .collect(),
    }
}

#[test]
fn each_include_shows_what_it_should() {
    for page in Page::chapters() {
        for include in between(&read(&page.path), "{{#include ", "}}") {
            let shown = included(&page, include);
            assert!(!shown.trim().is_empty(), "{include} is empty");
            if include.contains(".stderr") {
                assert!(shown.starts_with("error"), "{include} is no error");
            }
            if include.contains(".fixed.rs") {
                let mistake = included(&page, &include.replace(".fixed.rs", ".rs"));
                assert_ne!(shown, mistake, "{include} misses the fix");
            }
        }
    }
}
