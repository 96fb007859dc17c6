//! The Python process, and a race against it.

use cpu_time::ProcessTime;
use num_complex::Complex64;
use rankwise::{AnyTensor, Storable, npy, prelude::*};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::{error::Error, hint::black_box};
use tempfile::TempDir;

/// The two sides take turns, so that both meet the machine's quiet moments.
const TURNS: usize = 3;
/// Each turn makes enough calls for about this many seconds of our time, within limits.
const TURN_SECONDS: f64 = 0.02;

pub struct Peer {
    python: Child,
    folder: TempDir,
}

impl Peer {
    /// Starts the interpreter that `PYTHON` names, or else `python3`.
    pub fn start() -> Result<Self, Box<dyn Error>> {
        let program = std::env::var_os("PYTHON").unwrap_or("python3".into());
        let python = Command::new(&program)
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peer.py"))
            .env("OPENBLAS_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run {program:?}: {error}"))?;
        let folder = tempfile::tempdir()?;
        Ok(Self { python, folder })
    }

    /// Prints a row with the least CPU time of each side, since a busy machine interrupts the
    /// longer call more often. It fails if their results differ by more than `tolerance`.
    pub fn race<T: Storable, U: Storable>(
        &mut self,
        name: &str,
        (source, arguments): (&Tensor<T, DynRank>, Value),
        tolerance: f64,
        ours: &dyn Fn() -> Tensor<U, DynRank>,
    ) -> Result<(), Box<dyn Error>> {
        let [input, output] = ["in.npy", "out.npy"].map(|name| self.folder.path().join(name));
        npy::save(&input, source)?;
        let time = || {
            let start = ProcessTime::now();
            black_box(ours());
            start.elapsed().as_secs_f64()
        };
        let calls = (TURN_SECONDS / time()).clamp(4.0, 200.0) as usize;
        let job = json!({"input": input, "output": output, "arguments": arguments, "calls": calls});
        let (mut here, mut there) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..TURNS {
            here = (0..calls).fold(here, |least, _| least.min(time()));
            there = there.min(self.ask(&job)?);
        }

        let widen = |tensor: Tensor<U, DynRank>| AnyTensor::from(tensor).convert::<Complex64>();
        let (found, expected) = (widen(ours())?, widen(npy::load(&output)?)?);
        let is_near = |(a, b): (&Complex64, &Complex64)| (a - b).norm() <= tolerance;
        if found.shape() != expected.shape() || !found.iter().zip(expected.iter()).all(is_near) {
            return Err(format!("{name}: the results differ").into());
        }
        let (ratio, here, there) = (here / there, here * 1e3, there * 1e3);
        println!("| {name} | {here:.3} ms | {there:.3} ms | {ratio:.2} |");
        Ok(())
    }

    fn ask(&mut self, job: &Value) -> Result<f64, Box<dyn Error>> {
        writeln!(self.python.stdin.as_mut().expect("it is piped"), "{job}")?;
        let mut answer = String::new();
        BufReader::new(self.python.stdout.as_mut().expect("it is piped")).read_line(&mut answer)?;
        let seconds = answer.trim().parse();
        Ok(seconds.map_err(|_| "Python gave no time: it needs NumPy and Pillow")?)
    }
}
