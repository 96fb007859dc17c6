//! The Markdown pages of the guide, as prose and fenced blocks.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Page {
    pub path: PathBuf,
    /// The lines outside fences.
    pub prose: Vec<String>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    /// What follows the opening fence.
    pub language: String,
    pub code: String,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file's text, with `\n` for line ends however git checked it out.
pub fn read(path: &Path) -> String {
    fs::read_to_string(path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        .replace("\r\n", "\n")
}

impl Page {
    /// `path` is absolute, or starts at the root of the repository.
    pub fn open(path: impl AsRef<Path>) -> Self {
        let path = root().join(path);
        let (mut prose, mut blocks) = (Vec::new(), Vec::new());
        let text = read(&path);
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            match line.trim_start().strip_prefix("```") {
                Some(language) => {
                    let code = lines.by_ref().take_while(|line| line.trim() != "```");
                    blocks.push(Block {
                        language: language.to_owned(),
                        code: code.collect::<Vec<_>>().join("\n"),
                    });
                }
                None => prose.push(line.to_owned()),
            }
        }
        Self {
            path,
            prose,
            blocks,
        }
    }

    /// Each page of the book but its table of contents.
    pub fn chapters() -> Vec<Self> {
        fs::read_dir(root().join("book/src"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|end| end == "md"))
            .filter(|path| !path.ends_with("SUMMARY.md"))
            .map(Self::open)
            .collect()
    }

    pub fn all() -> Vec<Self> {
        let mut pages = Self::chapters();
        pages.extend(["README.md", "book/src/SUMMARY.md"].map(Self::open));
        pages
    }

    pub fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    /// Where a relative path on this page leads.
    pub fn resolve(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap().join(path)
    }
}

/// Each piece of `text` that follows `open` and ends at `close`.
pub fn between<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(open)
        .skip(1)
        .filter_map(move |rest| Some(rest.split_once(close)?.0))
}

/// What stands between backticks.
pub fn code_spans(line: &str) -> impl Iterator<Item = &str> {
    line.split('`').skip(1).step_by(2)
}
