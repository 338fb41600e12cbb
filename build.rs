//! Tells the compiler of the configurations that this crate knows. The Makefile links the C libraries.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The model checker's build sets this.
    println!("cargo::rustc-check-cfg=cfg(loom)");
}
