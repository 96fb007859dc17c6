// Runs a program built for wasm32-wasip1, as Cargo's runner: node .ci/wasi.mjs PROGRAM [ARGUMENT...]
/* global WebAssembly */

import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";

// Without this, a function starts as unoptimized code, and a benchmark might time that.
setFlagsFromString("--no-liftoff");
// Node 20 aborts if a fast call into WASI starts a garbage collection, as it can once memory grows.
setFlagsFromString("--no-turbo-fast-api-calls");

/** @type {string[]} */
const args = process.argv.slice(2);
if (args.length === 0) {
  process.stderr.write("usage: node wasi.mjs PROGRAM [ARGUMENT...]\n");
  process.exit(2);
}

// The program sees the repository under its real path, which is what CARGO_MANIFEST_DIR holds.
const repository = dirname(dirname(fileURLToPath(import.meta.url)));
const wasi = new WASI({
  version: "preview1",
  args,
  env: process.env,
  preopens: { [repository]: repository },
  returnOnExit: true,
});
const program = new WebAssembly.Module(readFileSync(args[0]));

/**
 * Rust's test harness links two functions on threads that Debian's wasi-libc lacks. It never calls
 * them, because no thread can start on this target.
 * @returns {never}
 */
function noThreads() {
  throw new Error("wasm32-wasip1 has no threads");
}

const imports = {
  wasi_snapshot_preview1: wasi.wasiImport,
  env: { pthread_join: noThreads, pthread_detach: noThreads },
};
process.exitCode = wasi.start(new WebAssembly.Instance(program, imports));
