//! Runs NumPy's entries in a child process, which sleeps while the others have their turns.
//! `numpy_peer.py` describes the requests.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;

use crate::input::RawInput;
use crate::job::{Timed, Way};

const SCRIPT: &str = include_str!("numpy_peer.py");
const STOPPED: &str = "Python stopped, for the reason that it printed above";

struct Process {
    child: Child,
    /// The address of each input that has been sent, so that jobs can share it.
    sent: Vec<*const u8>,
    functions: usize,
}

impl Process {
    fn send(&mut self, request: &str, payload: &[u8]) {
        let pipe = self.child.stdin.as_mut().expect("it is piped");
        let line = format!("{} {request}\n", payload.len());
        pipe.write_all(line.as_bytes())
            .and_then(|()| pipe.write_all(payload))
            .expect(STOPPED);
    }

    fn receive(&mut self, count: usize) -> std::io::Result<Vec<f64>> {
        let mut numbers = vec![0.0; count];
        let pipe = self.child.stdout.as_mut().expect("it is piped");
        pipe.read_exact(bytemuck::cast_slice_mut(&mut numbers))?;
        Ok(numbers)
    }

    fn receive_one(&mut self) -> f64 {
        self.receive(1).expect(STOPPED)[0]
    }

    /// Sends `input` unless Python has it, and gives its number there.
    fn share(&mut self, input: &RawInput) -> usize {
        let address = input.bytes.as_ptr();
        self.sent
            .iter()
            .position(|&sent| sent == address)
            .unwrap_or_else(|| {
                let extents: String = input
                    .extents
                    .iter()
                    .map(|extent| format!(" {extent}"))
                    .collect();
                self.send(&format!("array {}{extents}", input.dtype), input.bytes);
                self.sent.push(address);
                self.sent.len() - 1
            })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.child.wait();
    }
}

pub struct Python(Rc<RefCell<Process>>);

impl Python {
    pub fn start() -> Result<Self, String> {
        let program = std::env::var_os("PYTHON").unwrap_or("python3".into());
        let child = Command::new(&program)
            .args(["-c", SCRIPT])
            .env("OPENBLAS_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| {
                format!("--numpy needs Python, and {program:?} does not start: {error}")
            })?;
        let mut process = Process {
            child,
            sent: Vec::new(),
            functions: 0,
        };
        let version = process
            .receive(2)
            .map_err(|_| format!("--numpy needs NumPy, and {program:?} cannot import it"))?;
        eprintln!("using NumPy {}.{}", version[0], version[1]);
        Ok(Self(Rc::new(RefCell::new(process))))
    }

    /// Defines a function of the `inputs`, and of its own copy of the `target`.
    pub fn define(
        &self,
        body: &str,
        inputs: &[(&str, RawInput)],
        target: Option<&(&str, RawInput)>,
    ) -> Function {
        let process = &mut *self.0.borrow_mut();
        let mut request = String::from("define");
        for (name, input) in inputs {
            request += &format!(" {name}:{}:shared", process.share(input));
        }
        if let Some((name, first)) = target {
            request += &format!(" {name}:{}:copied", process.share(first));
        }
        process.send(&request, body.as_bytes());
        process.functions += 1;
        Function {
            process: self.0.clone(),
            number: process.functions - 1,
        }
    }
}

pub struct Function {
    process: Rc<RefCell<Process>>,
    number: usize,
}

impl Timed for Function {
    fn time(&mut self, calls: u32) -> f64 {
        let process = &mut *self.process.borrow_mut();
        process.send(&format!("time {} {calls}", self.number), &[]);
        process.receive_one()
    }
}

impl Way for Function {
    fn result(&mut self) -> Vec<f64> {
        let process = &mut *self.process.borrow_mut();
        process.send(&format!("result {}", self.number), &[]);
        let count = process.receive_one() as usize;
        process.receive(count).expect(STOPPED)
    }
}
