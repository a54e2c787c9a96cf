//! Who uses a name: in its module, or through an import.
//!
//! Only a relative specifier is resolved. Any other may be an alias, and is taken to mean any module.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::impact::code::{Codebase, words};
use crate::import::collected::project::Kind;
use crate::javascript::outline::{ANY, EXPORT, FROM, SAME};
use crate::javascript::sources;

/// A name of a file as its outlines have it. `a.b` is only that property, and `>a` an export.
pub type Name = (usize, String);

/// A unit, and the one property that it takes.
type Mention<'a> = (usize, Option<&'a str>);

pub struct Bindings<'a> {
    code: &'a Codebase<'a>,
    /// For each file and name.
    mentions: FxHashMap<(usize, &'a str), Vec<Mention<'a>>>,
    /// Each unit that imports, the export that it takes, and the files that this may come from.
    imports: Vec<(usize, &'a str, Option<Vec<usize>>)>,
    by_stem: FxHashMap<String, Vec<usize>>,
}

/// What all the specifiers of one module come to.
fn stem(path: &str) -> String {
    let path = path.rsplit_once('.').filter(|_| sources::is_script(path)).map_or(path, |it| it.0);
    let parts = Vec::from_iter(path.split('/').filter(|part| !["__mocks__", "."].contains(part)));
    parts.strip_suffix(&["index"]).unwrap_or(&parts).join("/")
}

impl<'a> Bindings<'a> {
    pub fn of(code: &'a Codebase<'a>) -> Self {
        let (mentions, imports, by_stem) = Default::default();
        let mut bindings = Self { code, mentions, imports, by_stem };
        for (at, file) in code.files.iter().enumerate() {
            bindings.by_stem.entry(stem(file.path)).or_default().push(at);
        }
        for (at, unit) in code.units.iter().enumerate() {
            for word in unit.outlines().flat_map(|it| words(&it.uses).chain(words(&it.body_uses))) {
                if let Some((name, specifier)) = word.split_once(FROM) {
                    bindings.imports.push((at, name, bindings.resolve(unit.file, specifier)));
                } else {
                    let (name, property) =
                        word.split_once('.').map_or((word, None), |(a, b)| (a, Some(b)));
                    bindings.mentions.entry((unit.file, name)).or_default().push((at, property));
                }
            }
        }
        bindings
    }

    /// `None` if it may be any.
    pub fn resolve(&self, from: usize, specifier: &str) -> Option<Vec<usize>> {
        if specifier.starts_with("node:") {
            return Some(Vec::new());
        }
        let relative = specifier
            .starts_with('.')
            .then(|| Path::new(self.code.files[from].folder()).join(specifier))?;
        let path = path_clean::clean(relative).to_string_lossy().replace('\\', "/");
        self.by_stem
            .get(&stem(&path))
            .cloned()
            .or([".json", ".css"].iter().any(|it| path.ends_with(it)).then(Vec::new))
    }

    /// The units that use the name, and the further names that only pass it on.
    pub fn users(&self, (file, name): &Name) -> (Vec<usize>, Vec<Name>) {
        let Some(export) = name.strip_prefix(EXPORT) else {
            let (name, property) =
                name.split_once('.').map_or((&**name, None), |(a, b)| (a, Some(b)));
            let all = self.mentions.get(&(*file, name)).into_iter().flatten();
            let users = all
                .filter(|(_, taken)| property.is_none() || taken.is_none() || *taken == property);
            return (users.map(|&(unit, _)| unit).collect(), Vec::new());
        };
        // Nothing tells which names have come through it.
        let (export, name) =
            if export == SAME { (ANY, &format!("{EXPORT}{ANY}")) } else { (export, name) };
        let (mut users, mut names) = (Vec::new(), Vec::new());
        for (at, taken, files) in &self.imports {
            let unit = &self.code.units[*at];
            if files.as_ref().is_some_and(|it| !it.contains(file)) {
                continue;
            }
            let defined = &unit.outline.defines;
            match (*taken, unit.outline.kind) {
                (ANY, Kind::Import) if defined.strip_prefix(EXPORT) == Some(SAME) => {
                    names.push((unit.file, name.clone()))
                }
                (ANY, Kind::Import) if export != ANY && !defined.starts_with(EXPORT) => {
                    names.push((unit.file, format!("{defined}.{export}")))
                }
                (taken, _) => users.extend(
                    (taken == ANY || taken == export || export == ANY && !taken.is_empty())
                        .then_some(*at),
                ),
            }
        }
        (users, names)
    }
}
