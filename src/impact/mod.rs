//! Chooses the tests for what has changed since a matrix was collected.
//!
//! The changes are found by fingerprints, and followed through names to the tests that they can
//! affect. That gives needs, which become the requirements of a matrix for the usual solver.

mod cargo;
mod code;
mod demands;
mod diff;
mod dispatch;
mod effects;
pub mod explain;
mod files;
mod imports;
mod need;
mod node;
mod readers;
mod seeds;
mod snapshot;
mod spread;
mod stale;
pub mod summary;
mod surroundings;
pub mod survey;

pub use demands::Demands;
pub use files::Files;
use need::ImpactNeed;
pub use readers::{MutantOrigin, Readers};
pub use snapshot::{Snapshot, root};
pub use stale::Stale;

use self::code::Codebase;
use self::imports::Imports;
use self::spread::Propagation;
use crate::import::collected::project::Language;

/// What the changes of one collected project mean. Tests go by their positions in `tests`.
pub struct Impact {
    pub language: Language,
    tests: Vec<String>,
    needs: Vec<ImpactNeed>,
    pub files: Files,
    findings: summary::ImpactFindings,
}

impl Impact {
    pub fn of(snapshot: &Snapshot) -> Self {
        follow(snapshot, |spread| Self {
            language: snapshot.project.language(),
            tests: snapshot.tests.clone(),
            files: Files::of(snapshot, &spread),
            findings: summary::ImpactFindings::of(snapshot, &spread),
            needs: spread.needs,
        })
    }
}

/// Follows every change, and hands on what they have reached.
fn follow<T>(snapshot: &Snapshot, read: impl FnOnce(Propagation<'_>) -> T) -> T {
    let code = Codebase::of(snapshot);
    let imports = Imports::of(&code);
    let users = code.users();
    let mut spread = Propagation::new(&code, &imports, &users);
    // What affects the most comes first, since a test is put down to the first cause that reaches it.
    surroundings::seed(snapshot, &mut spread);
    match code.language {
        Language::Python => seeds::seed(&mut spread),
        Language::Rust => cargo::seed(&mut spread),
        Language::JavaScript => node::seed(snapshot, &mut spread),
    }
    read(spread)
}
