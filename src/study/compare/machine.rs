//! What a study ran on.

use std::fmt;

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::message::counted;

#[derive(Serialize)]
pub struct Machine {
    processor: String,
    cores: usize,
    /// How many the algorithms were given.
    threads: usize,
    os: &'static str,
    architecture: &'static str,
}

impl Machine {
    pub fn this() -> Self {
        let processors = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(processors);
        Self {
            processor: system.cpus().first().map_or("", |cpu| cpu.brand().trim()).to_owned(),
            cores: system.cpus().len(),
            threads: rayon::current_num_threads(),
            os: std::env::consts::OS,
            architecture: std::env::consts::ARCH,
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { processor, cores, threads, os, architecture } = self;
        let (threads, cores) = (counted(*threads, "thread"), counted(*cores, "core"));
        write!(f, "{threads} on {processor} ({cores}, {os}, {architecture})")
    }
}
