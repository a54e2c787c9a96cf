//! The record of the files that readers open by themselves, so that no output replaces one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// Clones share one record. The default records nothing.
#[derive(Clone, Debug, Default)]
pub struct Opened(Option<Arc<Mutex<Vec<PathBuf>>>>);

impl Opened {
    pub fn recording() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn note(&self, path: &Path) {
        if let Some(paths) = &self.0 {
            paths.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let paths = self.0.iter().map(|paths| paths.lock().unwrap_or_else(PoisonError::into_inner));
        paths.flat_map(|paths| paths.clone()).collect()
    }
}

/// It travels with the options, but is not one of them.
impl PartialEq for Opened {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
