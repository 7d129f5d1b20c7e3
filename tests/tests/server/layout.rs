//! The folders show the design only while their imports point one way.

use std::fs;
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn each_folder_uses_only_those_after_it_and_few_files_are_loose() {
    for (source, order) in [
        ("server/src", &["net", "lobby", "host", "room", "records", "store", "ops"][..]),
        ("shared/src", &["play", "view", "record", "protocol", "rules", "engine"]),
    ] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(source);
        let mut sorted = 0;
        for (place, folder) in order.iter().enumerate() {
            for file in files(&source.join(folder)) {
                let text = fs::read_to_string(&file).unwrap();
                let upward = order[..place].iter().find(|above| text.contains(&format!("crate::{above}::")));
                assert_eq!(upward, None, "{}", file.display());
                sorted += 1;
            }
        }
        assert!(files(&source).len() - sorted <= 6, "{}", source.display());
    }
}
