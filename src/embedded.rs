//! The Python and JavaScript sides, which travel inside the program.

use std::path::Path;
use std::{env, fs, io};

use rust_embed::Embed;
use tempfile::TempDir;

use crate::error::{Error, Result};

/// Not `suitecut`, since another version of that package may be installed.
pub const PACKAGE: &str = "_suitecut";
/// What goes on Python's path.
pub const ROOT: &str = "python";
/// Where Node's hooks are unpacked.
pub const HOOKS: &str = "hooks";

#[derive(Embed)]
#[folder = "python/suitecut"]
#[include = "{digests,node_id,collect/*,paths/*}.py"]
struct PythonModules;

#[derive(Embed)]
#[folder = "src/collect/node/hooks"]
#[include = "*.cjs"]
struct NodeHooks;

/// A scratch folder, with the package in its subfolder [`ROOT`].
pub fn python_package() -> Result<TempDir> {
    let package = Path::new(ROOT).join(PACKAGE);
    let scratch = unpacked::<PythonModules>(&package)?;
    // The package's own `__init__` exports functions that do not travel.
    fs::write(scratch.path().join(package).join("__init__.py"), "")?;
    Ok(scratch)
}

/// Changes with any of the package's modules.
pub fn python_digests() -> Vec<[u8; 32]> {
    let modules = PythonModules::iter().filter_map(|name| PythonModules::get(&name));
    modules.map(|module| module.metadata.sha256_hash()).collect()
}

/// A scratch folder, with the hooks in its subfolder [`HOOKS`].
pub fn node_hooks() -> Result<TempDir> {
    unpacked::<NodeHooks>(Path::new(HOOKS))
}

fn unpacked<Files: Embed>(subfolder: &Path) -> Result<TempDir> {
    let unpack = || -> io::Result<TempDir> {
        let scratch = tempfile::Builder::new().prefix("suitecut").tempdir()?;
        for name in Files::iter() {
            let path = scratch.path().join(subfolder).join(&*name);
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(path, Files::get(&name).expect("it is listed").data)?;
        }
        Ok(scratch)
    };
    unpack().map_err(|error| Error::from(error).in_file(env::temp_dir().display()))
}
