//! Runs `peers.py`.

use crate::{Outcome, Reading};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

fn script(python: &str, command: &str, paths: &[&Path]) -> Command {
    let mut script = Command::new(python);
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peers.py"));
    script.arg(command).args(paths);
    script
}

pub fn run(python: &str, command: &str, paths: &[&Path]) -> Outcome {
    if script(python, command, paths).status()?.success() {
        return Ok(());
    }
    Err(format!("the script failed to {command} an array").into())
}

/// zarr-python and tensorstore, with one array open and as many threads as we have.
pub struct Peers(Child);

impl Peers {
    pub fn start(python: &str, path: &Path) -> Outcome<Self> {
        let mut serve = script(python, "serve", &[path]);
        serve.arg(rayon::current_num_threads().to_string());
        Ok(Self(
            serve.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?,
        ))
    }

    pub fn read(&mut self, peer: &str, slice: &str) -> Outcome<Reading> {
        let Child { stdin, stdout, .. } = &mut self.0;
        let (input, output) = stdin.as_mut().zip(stdout.as_mut()).expect("both are piped");
        writeln!(input, "{peer} {slice}")?;
        let mut answer = String::new();
        BufReader::new(output).read_line(&mut answer)?;
        let (seconds, fingerprint) = answer.trim().split_once(' ').ok_or("the script failed")?;
        Ok((seconds.parse()?, fingerprint.parse()?))
    }

    /// Closes the script's input, which ends it.
    pub fn stop(mut self) -> Outcome {
        self.0.wait()?;
        Ok(())
    }
}
