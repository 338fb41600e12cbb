//! The test bundle's resources. They are copies, so a test that changes one harms no source.

use std::path::{Path, PathBuf};

use super::generated::Generated;
use super::project::{Kind, Project};

/// Base takes a program's folder for a bundle once it has Resources/Info.plist.
const INFO: &str = r#"{
    CFBundleExecutable = Tests;
    CFBundleIdentifier = "objrt-test.Tests";
    CFBundleName = Tests;
    CFBundleShortVersionString = "1.0";
    CFBundleVersion = "1";
}
"#;

/// Xcode puts a group's files at the top, and keeps a folder reference's paths. Nothing here tells
/// which a folder is, so a file has both places. The last folder wins, since tests are named last.
pub fn of(project: &Project, folder: PathBuf) -> Generated {
    let mut resources = Generated::new(folder);
    resources.add("Info.plist", INFO);
    let mut files = Vec::from_iter(project.all(Kind::Resource));
    files.sort_by_key(|file| usize::MAX - file.folder);
    for file in files {
        let relative = project.folders[file.folder].relative(&file.path);
        resources.add_copy(relative, &file.path);
        resources.add_copy(&place_in_group(relative), &file.path);
    }
    resources
}

/// A translation, or a bundle of its own, stays whole.
fn place_in_group(path: &Path) -> PathBuf {
    let is_whole = |part: &Path| part.extension().is_some_and(|it| it == "lproj" || it == "bundle");
    let start = path.iter().position(|part| is_whole(part.as_ref()));
    path.iter().skip(start.unwrap_or(path.iter().count().saturating_sub(1))).collect()
}
