//! The Python side, which travels inside the program.

use std::io;
use std::path::Path;

/// Not `suitecut`, since another version of that package may be installed.
const PACKAGE: &str = "_suitecut";

macro_rules! modules {
    ($($name:literal)*) => {
        [$((concat!($name, ".py"), include_str!(concat!("../../python/suitecut/", $name, ".py")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules!(
    "__init__" "node_id" "collect/__init__" "collect/caches" "collect/catalog" "collect/edits"
    "collect/expressions" "collect/forking" "collect/headroom" "collect/importer" "collect/job"
    "collect/logical" "collect/measuring" "collect/mutants" "collect/operators" "collect/plugin"
    "collect/pool" "collect/probes" "collect/recording" "collect/shapes" "collect/sites"
    "collect/snippets" "collect/statements" "collect/trials" "collect/values" "collect/worker"
);

/// Writes the package into a folder for Python's path, and returns the name of its pytest plugin.
pub fn unpack(folder: &Path) -> io::Result<String> {
    let package = folder.join(PACKAGE);
    std::fs::create_dir_all(package.join("collect"))?;
    MODULES.iter().try_for_each(|(name, text)| std::fs::write(package.join(name), text))?;
    Ok(format!("{PACKAGE}.collect.plugin"))
}
