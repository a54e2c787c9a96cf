//! Starts the build from a copy of the dependencies that the user has built already.
//!
//! Cargo decides which of them are still fresh, so whatever goes wrong here only costs time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::export::runner::cargo_flags::Flags;
use crate::rust::workspace::Workspace;

/// Old builds pile up. Beyond this, the temporary folder may have no room for them.
const MOST_BYTES: u64 = 4 << 30;
/// The fingerprints come last, since each says that the rest of its crate is there.
const PARTS: [&str; 3] = ["deps", "build", ".fingerprint"];

pub fn copy_dependencies(workspace: &Workspace, flags: &Flags, platform: &str, target: &Path) {
    let profile = match flags.profile.as_deref() {
        _ if flags.build.iter().any(|flag| flag == "--release") => "release",
        None | Some("dev" | "test") => "debug",
        Some("bench") => "release",
        Some(name) => name,
    };
    // These are built anew, so that it shows what their builds read.
    let packages = workspace.0.packages.iter();
    let names = packages
        .flat_map(|it| it.targets.iter().map(|cargo_target| &cargo_target.name).chain([&*it.name]));
    let workspace_crates = BTreeSet::from_iter(names.map(|name| name.replace('-', "_")));
    for folder in [PathBuf::from(profile), Path::new(platform).join(profile)] {
        let built = workspace.0.target_directory.as_std_path().join(&folder);
        let _ = copy_others(&built, &target.join(folder), &workspace_crates);
    }
}

fn copy_others(from: &Path, to: &Path, workspace_crates: &BTreeSet<String>) -> io::Result<()> {
    let lock = File::open(from.join(".cargo-lock"))?;
    lock.try_lock_shared()?;
    let (mut files, mut bytes) = (Vec::new(), 0);
    for part in PARTS {
        let entries = from.join(part).read_dir().into_iter().flatten().flatten();
        let mut open = Vec::from_iter(
            entries.filter(|it| !is_of(&it.file_name().to_string_lossy(), workspace_crates)),
        );
        while let Some(entry) = open.pop() {
            match entry.metadata()? {
                data if data.is_dir() => open.extend(entry.path().read_dir()?.flatten()),
                data => {
                    bytes += data.len();
                    files.push((entry.path(), data.modified()?));
                }
            }
        }
    }
    for (file, modified) in files.into_iter().filter(|_| bytes <= MOST_BYTES) {
        let copy = to.join(file.strip_prefix(from).map_err(io::Error::other)?);
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::copy(file, &copy)?;
        File::open(copy)?.set_modified(modified)?;
    }
    Ok(())
}

/// As `libmy_crate-HASH.rlib` and `my-crate-HASH` are.
fn is_of(file: &str, crates: &BTreeSet<String>) -> bool {
    let stem = file.split('.').next().unwrap_or_default();
    let name = stem.rsplit_once('-').map_or(stem, |(name, _)| name).replace('-', "_");
    crates.contains(&name) || name.strip_prefix("lib").is_some_and(|name| crates.contains(name))
}
