//! Whether an edit changes which modules run as a module loads, or their order, in a way that can show.

use std::collections::BTreeSet;

use super::bindings::Bindings;
use crate::impact::code::{CodeUnit, Codebase, FileState, words};
use crate::import::collected::project::Kind;
use crate::javascript::outline::{FROM, MAYBE};

/// These are the same whatever has run before. So are types and built-ins, which have capitals.
const FIXED_NAMES: [&str; 4] = ["undefined", "this", "module", "exports"];

pub fn has_changed(code: &Codebase<'_>, bindings: &Bindings<'_>, file: usize) -> bool {
    let module = code.files[file].units.first().map(|&at| &code.units[at]);
    let Some(CodeUnit { outline, old: Some(old), .. }) = module else { return false };
    let (before, now) = (&old.outline.loads, &outline.loads);
    let matters = |import: &&str| leads_to_sensitive(code, bindings, file, import);
    before != now && !words(before).filter(matters).eq(words(now).filter(matters))
}

/// A package, an alias and a module that is not known count as sensitive.
fn leads_to_sensitive(
    code: &Codebase<'_>,
    bindings: &Bindings<'_>,
    from: usize,
    import: &str,
) -> bool {
    let (mut seen, mut open) = (BTreeSet::new(), vec![(from, import)]);
    while let Some((from, import)) = open.pop() {
        let Some(files) = bindings.resolve(from, import.trim_start_matches(MAYBE)) else {
            return true;
        };
        for file in files.into_iter().filter(|&file| seen.insert(file)) {
            if is_sensitive(code, file) {
                return true;
            }
            let module = code.files[file].units.iter().take(1);
            let outlines = module.flat_map(|&at| code.units[at].outlines());
            open.extend(outlines.flat_map(|it| words(&it.loads)).map(|import| (file, import)));
        }
    }
    false
}

/// Whether it matters when the module loads: its statements may change something outside it, or read
/// something that another module sets, or has yet to define.
fn is_sensitive(code: &Codebase<'_>, file: usize) -> bool {
    let units = code.files[file].units.iter().skip(1);
    let (imports, declarations): (Vec<_>, Vec<_>) =
        units.flat_map(|&at| code.units[at].outlines()).partition(|it| it.kind == Kind::Import);
    let [imported, declared] = [&imports, &declarations]
        .map(|outlines| BTreeSet::from_iter(outlines.iter().flat_map(|it| words(&it.defines))));
    let is_from_outside = |word: &str| {
        let name = word.split('.').next().unwrap_or_default();
        let is_known = name.starts_with(char::is_uppercase)
            || declared.contains(name)
            || FIXED_NAMES.contains(&name);
        word.contains(FROM) || imported.contains(name) || !is_known
    };
    code.files[file].state == FileState::Broken
        || declarations.iter().any(|it| it.is_opaque || words(&it.uses).any(is_from_outside))
}
