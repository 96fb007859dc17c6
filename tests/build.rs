//! Writes the tests that need a macro call or a module for each case.

mod generate;

fn main() {
    generate::einops::write();
    generate::numpy::write();
    generate::twins::write();

    let rustc = std::env::var_os("RUSTC").expect("cargo sets RUSTC");
    let version = std::process::Command::new(rustc)
        .arg("--version")
        .output()
        .expect("rustc runs")
        .stdout;
    println!(
        "cargo::rustc-env=RUSTC_VERSION={}",
        String::from_utf8_lossy(&version).trim()
    );
}
