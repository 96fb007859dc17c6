//! Builds the Eigen peer, the way its users do: for this very processor.

fn main() {
    println!("cargo::rerun-if-changed=eigen/peer.cpp");
    println!("cargo::rerun-if-env-changed=EIGEN_INCLUDE_DIR");
    #[cfg(feature = "eigen")]
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .file("eigen/peer.cpp")
        .include(std::env::var("EIGEN_INCLUDE_DIR").unwrap_or("/usr/include/eigen3".into()))
        .opt_level(3)
        .flag("-march=native")
        .define("NDEBUG", None)
        .warnings(false)
        .compile("eigen_peer");
}
