//! Writes the tests that need a macro call or a module for each case.

mod generate;

/// The compiler that wrote the snapshots. Others word their own parts of a message differently.
const SNAPSHOT_COMPILER: &str = "rustc 1.95.0 ";

fn main() {
    generate::einops::write();
    generate::numpy::write();
    generate::symbols::write();
    generate::twins::write();

    let rustc = std::env::var_os("RUSTC").expect("cargo sets RUSTC");
    let version = std::process::Command::new(rustc)
        .arg("--version")
        .output()
        .expect("rustc runs")
        .stdout;
    println!("cargo::rustc-check-cfg=cfg(snapshot_compiler)");
    if version.starts_with(SNAPSHOT_COMPILER.as_bytes()) {
        println!("cargo::rustc-cfg=snapshot_compiler");
    }
}
