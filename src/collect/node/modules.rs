//! The project's modules and their sites, and how each script that ran relates to them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_span::Span;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::answers::{Answers, Script};
use super::counts::ScriptProbes;
use super::source_map::{self, Mapping, after_hashbang};
use crate::bits::{Id, SiteId};
use crate::collect::exclusions::Exclusions;
use crate::collect::subject::{ProbeRole, Site, Subject, SubjectFile, SubjectUnit};
use crate::error::Result;
use crate::import::collected::BRANCH;
use crate::import::collected::project::Kind;
use crate::javascript::lines::LineIndex;
use crate::javascript::outline::{self, BranchEvidence, ModuleOutline};
use crate::javascript::test_api::Declared;
use crate::javascript::{sources, watch};

/// One for each file of the subject.
pub struct ParsedFile {
    text: String,
    pub module: ModuleOutline,
    first_unit: usize,
    sites: Vec<(SiteId, BranchEvidence<Span>)>,
}

/// What is known of a script.
#[derive(Default)]
pub struct Placed {
    pub probes: ScriptProbes,
    /// The files whose sites those are.
    pub files: Vec<usize>,
    /// The files of which it was made and that have no probes in it.
    pub unplaced: Vec<String>,
    /// Its own file, if that was built from others.
    pub built: Option<String>,
}

/// A script's file, and the name of its text.
type Key = (String, String);

pub struct Modules {
    pub root: PathBuf,
    pub parsed: Vec<ParsedFile>,
    by_name: FxHashMap<String, usize>,
    /// Those of the first run.
    scripts: BTreeMap<Key, Arc<Placed>>,
}

impl ParsedFile {
    pub fn units(&self) -> Range<usize> {
        self.first_unit..self.first_unit + self.module.units.len()
    }
}

impl Modules {
    /// Reads the source and all else that ran, and gives the subject its files, units and sites.
    pub fn read(
        root: &Path,
        folders: &[String],
        exclusions: &Exclusions<'_>,
        answers: &Answers,
        subject: &mut Subject,
    ) -> Result<Self> {
        let mut modules = Self {
            root: root.to_owned(),
            parsed: Vec::new(),
            by_name: FxHashMap::default(),
            scripts: BTreeMap::new(),
        };
        let compiled = modules.compile_unknown(answers)?;
        let mut names = BTreeSet::from_iter(sources::find(root, folders));
        for (key, script) in &compiled {
            names.insert(key.0.clone());
            if let Mapping::Of(origins) = &script.mapping {
                names.extend(origins.iter().map(|it| sources::name_of(root, &it.path)));
            }
        }
        names.retain(|name| sources::is_script(name) && !name.contains("node_modules/"));
        let parse = |name: String| {
            let (bytes, text) = sources::read(root, &name)?;
            Some((outline::of(&name, &text)?, text, watch::digest_of(bytes), name))
        };
        let test_files =
            BTreeSet::from_iter(answers.files.iter().map(|run| sources::name_of(root, &run.path)));
        for (module, text, digest, name) in
            names.into_par_iter().filter_map(parse).collect::<Vec<_>>()
        {
            let is_source = sources::is_source(folders, &name)
                && (module.has_own_tests || !test_files.contains(&name));
            let file = SubjectFile { path: name.clone(), name, digest, is_source };
            modules.add(file, module, text, exclusions, subject);
        }
        modules.scripts = modules.place_each(compiled);
        Ok(modules)
    }

    /// The scripts of this run, among those of the first.
    pub fn place_all(&self, answers: &Answers) -> Result<BTreeMap<Key, Arc<Placed>>> {
        let mut scripts = self.place_each(self.compile_unknown(answers)?);
        scripts.extend(self.scripts.clone());
        Ok(scripts)
    }

    pub fn key(&self, script: &Script) -> Key {
        let name = sources::name_of(&self.root, &script.path);
        // Vite adds a query to a file that it serves in another form.
        let name = name.split_once('?').filter(|_| !script.path.exists()).map_or(&*name, |it| it.0);
        (name.to_owned(), script.text.clone())
    }

    pub fn unit(&self, subject: &Subject, unit: usize) -> &outline::JavaScriptUnit {
        let parsed = &self.parsed[subject.units[unit].file];
        &parsed.module.units[unit - parsed.first_unit]
    }

    /// Whether the site lies in code of the tests that names a check, and not in a hook.
    pub fn checks(&self, subject: &Subject, site: SiteId) -> bool {
        let unit = self.unit(subject, subject.sites[site].unit);
        let callee = unit.outline.own_name().strip_prefix('<').and_then(|it| it.split_once('>'));
        let is_hook = callee.is_some_and(|it| Declared::by(it.0) == Some(Declared::Hook));
        unit.checks && subject.sites[site].role == ProbeRole::Marker && !is_hook
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The scripts that have not been placed yet.
    fn compile_unknown(&self, answers: &Answers) -> Result<BTreeMap<Key, Compiled>> {
        let all = answers.files.iter().flat_map(|run| run.scripts.values());
        let unknown =
            all.map(|it| (self.key(it), it)).filter(|it| !self.scripts.contains_key(&it.0));
        let read = |(key, script): (Key, &Script)| {
            let code = answers.code_of(script)?;
            let mapping = Mapping::of(&self.root.join(&key.0), &code);
            Ok((key, Compiled { code, mapping }))
        };
        BTreeMap::from_iter(unknown).into_par_iter().map(read).collect()
    }

    fn place_each(&self, scripts: BTreeMap<Key, Compiled>) -> BTreeMap<Key, Arc<Placed>> {
        let place = |(key, script): (Key, Compiled)| {
            let placed = Arc::new(self.place(&key.0, &script));
            (key, placed)
        };
        scripts.into_par_iter().map(place).collect()
    }

    fn add(
        &mut self,
        file: SubjectFile,
        module: ModuleOutline,
        text: String,
        exclusions: &Exclusions<'_>,
        subject: &mut Subject,
    ) {
        let (lines, first_unit, mut sites) =
            (LineIndex::of(&text), subject.units.len(), Vec::new());
        let line = |offset| lines.position(offset).0 + 1;
        for unit in &module.units {
            let lines = line(unit.span.start)..=line(unit.span.end);
            subject.units.push(SubjectUnit {
                file: subject.files.len(),
                lines,
                outline: unit.outline.clone(),
            });
        }
        for branch in &module.branches {
            let (line, column) = lines.position(branch.offset);
            // A module of types or of re-exports has nothing to cover.
            let has_code = || module.units[1..].iter().any(|it| it.outline.kind != Kind::Import);
            let is_product = file.is_source && !module.units[branch.unit].outline.is_for_tests;
            let role = match branch.evidence {
                BranchEvidence::Loaded if !has_code() => ProbeRole::Marker,
                _ if is_product && exclusions.has(&[&file.name], line + 1) => ProbeRole::LeftOut,
                _ if is_product => ProbeRole::Branch,
                BranchEvidence::Loaded | BranchEvidence::Entered(_) => ProbeRole::Marker,
                _ => continue,
            };
            sites.push((SiteId::new(subject.sites.len()), branch.evidence.clone()));
            let (unit, kind, change) =
                (first_unit + branch.unit, BRANCH.into(), branch.change.clone());
            subject.sites.push(Site {
                unit,
                line: line + 1,
                column,
                kind,
                change,
                role,
                parts: None,
            });
        }
        self.by_name.insert(file.name.clone(), subject.files.len());
        subject.files.push(file);
        self.parsed.push(ParsedFile { text, module, first_unit, sites });
    }

    fn place(&self, name: &String, Compiled { code, mapping }: &Compiled) -> Placed {
        let mut placed = Placed::default();
        let mut add = |name: String,
                       offsets: &dyn Fn(&LineIndex<'_>, Span) -> Vec<u32>,
                       fits: &dyn Fn(&str) -> bool| {
            let Some(&file) =
                self.by_name.get(&name).filter(|&&file| fits(&self.parsed[file].text))
            else {
                return placed.unplaced.extend((!name.contains("node_modules/")).then_some(name));
            };
            let (parsed, lines) = (&self.parsed[file], LineIndex::of(&self.parsed[file].text));
            let sites =
                parsed.sites.iter().map(|(site, it)| (*site, it.map(|span| offsets(&lines, span))));
            placed.probes.sites.extend(sites);
            placed.files.push(file);
        };
        match mapping {
            Mapping::None { wrapper } => {
                let script_lines = LineIndex::of(code);
                let offsets = |lines: &LineIndex<'_>, span: Span| {
                    Vec::from_iter(
                        source_map::offset(&script_lines, *wrapper, lines.position(span.start))
                            .filter(|_| !span.is_empty()),
                    )
                };
                let rest = code[*wrapper as usize..].trim_start_matches('\u{feff}');
                let fits = |text: &str| {
                    rest.starts_with(text)
                        || text.starts_with("#!")
                            && rest
                                .find('\n')
                                .is_some_and(|end| rest[end..].starts_with(after_hashbang(text)))
                };
                add(name.clone(), &offsets, &fits);
            }
            Mapping::Of(origins) => {
                for origin in origins {
                    let offsets = |lines: &LineIndex<'_>, span: Span| {
                        origin.offsets(lines.position(span.start), lines.position(span.end))
                    };
                    add(sources::name_of(&self.root, &origin.path), &offsets, &|text| {
                        origin.is_of(text)
                    });
                }
            }
        }
        if !placed.files.iter().any(|file| self.by_name.get(name) == Some(file))
            && !placed.unplaced.contains(name)
        {
            placed.built = Some(name.clone());
        }
        placed
    }
}

struct Compiled {
    code: String,
    mapping: Mapping,
}
