//! A test for the corrected twin of each compile-fail case. One binary for all of them links much
//! faster than one each.

use std::fs;

pub fn write() {
    println!("cargo::rerun-if-changed=ui");
    let entries = |folder| {
        fs::read_dir(folder)
            .expect("the cases can be listed")
            .map(|entry| entry.expect("an entry").path())
    };
    let root = std::env::current_dir()
        .expect("cargo sets the folder")
        .join("ui");
    let mut source = String::new();
    for subject in entries(root) {
        for path in entries(subject.clone()) {
            let name = |path: &std::path::Path| {
                path.file_name()
                    .expect("a name")
                    .to_string_lossy()
                    .into_owned()
            };
            if let Some(case) = name(&path).strip_suffix(".fixed.rs") {
                let subject = name(&subject);
                source += &format!(
                    "mod {subject}_{case} {{ include!({path:?}); #[test] fn runs() {{ main(); }} }}\n"
                );
            }
        }
    }
    super::write("twins.rs", &source);
}
