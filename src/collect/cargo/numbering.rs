//! From the numbers that the runtime knows to the sites of the subject, and back.

use super::build::Build;
use super::copy::PrivateCopy;
use super::listing::Listing;
use super::sources::SourceFile;
use crate::bits::{Id, Per, SiteId};
use crate::collect::subject::{ProbeRole, Site, Subject, SubjectFile, SubjectUnit};
use crate::import::collected::ENTER;
use crate::import::collected::project::Kind;
use crate::rust::{self, instrument};

/// What starts a program that cannot report its hits or take a mutant, or builds the source anew.
const UNSEEN: [&str; 6] =
    ["env_clear", "trybuild", "escargot", "compiletest_rs", "\"cargo\"", "\"CARGO\""];

#[derive(Default)]
pub struct CargoNumbering {
    /// `None` for one in a file that was not compiled, or in a function with no probes.
    sites: Vec<Option<SiteId>>,
    numbers: Per<SiteId, u32>,
    /// The functions that do not even tell who enters them.
    unprobed: Vec<usize>,
}

impl CargoNumbering {
    pub fn of(
        files: &[SourceFile],
        build: &Build,
        listing: &Listing,
        copy: &PrivateCopy,
    ) -> (Self, Subject) {
        let (mut numbering, mut subject) = (Self::default(), Subject::default());
        for (at, file) in files.iter().enumerate() {
            let first_unit = subject.units.len();
            subject.files.push(SubjectFile {
                name: file.name.clone(),
                path: copy.original.join(&file.name).to_string_lossy().into_owned(),
                digest: rust::digest(&file.bytes),
                is_source: file.is_product,
            });
            let unit = |it: &rust::outline::RustUnit| SubjectUnit {
                file: at,
                lines: it.lines.clone(),
                outline: it.outline.clone(),
            };
            subject.units.extend(file.units.iter().map(unit));
            let Some(schema) = &file.schema else {
                numbering.unprobed.extend(
                    (first_unit..subject.units.len())
                        .filter(|&at| subject.units[at].outline.kind == Kind::Function),
                );
                continue;
            };
            let unit_of = |site: &instrument::RustSite| {
                let innermost =
                    file.units.iter().rposition(|unit| unit.bytes.contains(&site.offset));
                innermost.map(|position| first_unit + position).filter(|_| build.has_read(file))
            };
            let sites = || schema.sites().iter().enumerate();
            let lost_entries =
                sites().filter(|(at, it)| it.change.starts_with(ENTER) && schema.is_withdrawn(*at));
            let unprobed = Vec::from_iter(lost_entries.filter_map(|(_, site)| unit_of(site)));
            for (position, site) in sites() {
                let id = unit_of(site).filter(|unit| !unprobed.contains(unit)).map(|unit| {
                    let instrument::RustSite { line, column, ref kind, ref change, role, .. } =
                        *site;
                    // It keeps its place, so that a site's rank depends on its function's syntax alone.
                    let is_left_out = schema.is_withdrawn(position)
                        || file.is_of_build && role != ProbeRole::Marker;
                    let role = if is_left_out { ProbeRole::LeftOut } else { role };
                    let (kind, change) = (kind.clone(), change.clone());
                    numbering.numbers.push(file.first + position as u32);
                    subject.sites.push(Site {
                        unit,
                        line,
                        column,
                        kind,
                        change,
                        role,
                        parts: None,
                    });
                    SiteId::new(subject.sites.len() - 1)
                });
                numbering.sites.push(id);
            }
            numbering.unprobed.extend(unprobed);
        }
        let compiled = listing
            .tests
            .iter()
            .map(|it| format!("{} {}", listing.binaries[it.binary].id, it.name));
        compiled
            .chain(listing.doc_tests.iter().cloned())
            .for_each(|name| _ = subject.tests.intern(&name));
        (numbering, subject)
    }

    /// The value that switches on these mutants.
    pub fn switch(&self, mutants: &[SiteId]) -> String {
        Vec::from_iter(mutants.iter().map(|&site| self.numbers[site].to_string())).join(",")
    }

    /// Each site that the runtime has recorded, and whether it was infected for certain.
    pub fn decode(&self, records: &[u8]) -> impl Iterator<Item = (SiteId, bool)> {
        records.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).filter_map(|record| {
            let site = (*self.sites.get((record & !instrument::SURE) as usize)?)?;
            Some((site, record & instrument::SURE != 0))
        })
    }

    pub fn unmeasured(&self) -> (Vec<usize>, Vec<String>) {
        (self.unprobed.clone(), UNSEEN.map(String::from).into())
    }
}
