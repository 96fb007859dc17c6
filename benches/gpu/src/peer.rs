//! The Python process that runs the jobs with PyTorch.

use crate::Failure;
use rankwise::{AnyElement, TensorRef, npy, prelude::*};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

pub struct Peer {
    python: Child,
    answers: Lines<BufReader<ChildStdout>>,
    /// Where the two programs leave tensors for each other.
    folder: TempDir,
    name: String,
}

impl Peer {
    /// Starts the interpreter that `PYTHON` names, or else `python3`.
    pub fn start(on_cpu: bool) -> Result<Self, Failure> {
        let program = std::env::var_os("PYTHON").unwrap_or("python3".into());
        let folder = tempfile::tempdir()?;
        let mut python = Command::new(&program)
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peer.py"))
            .arg(if on_cpu { "cpu" } else { "card" })
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run {program:?}: {error}"))?;
        let mut answers = BufReader::new(python.stdout.take().expect("it is piped")).lines();
        let name = answers.next().ok_or(
            "the peer did not start: set PYTHON to an interpreter with NumPy and a PyTorch for this \
             card, or pass --no-peer",
        )??;
        Ok(Self {
            python,
            answers,
            folder,
            name,
        })
    }

    /// The device that PyTorch has chosen.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Runs a job on `batch` copies of `item`. Returns its time, and the last item of its result.
    pub fn run<T: AnyElement, U: AnyElement>(
        &mut self,
        job: &str,
        item: &TensorRef<T, DynRank>,
        batch: usize,
    ) -> Result<(f64, Tensor<U, DynRank>), Failure> {
        npy::save(self.folder.path().join("in.npy"), item)?;
        writeln!(
            self.python.stdin.as_mut().expect("it is piped"),
            "{job} {batch}"
        )?;
        let seconds = self
            .answers
            .next()
            .ok_or("the peer gave no time")??
            .parse()?;
        Ok((seconds, npy::load(self.folder.path().join("out.npy"))?))
    }
}
