//! What a site is known by in another run: its unit, and its rank within that.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::subject::Subject;
use crate::bits::{Per, SiteId};

/// The same in every run of one build.
pub fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn digest(value: impl Hash) -> String {
    format!("{:016x}", hashed(value))
}

pub struct Identities<'a> {
    subject: &'a Subject,
    /// One for a site, and two for a pair.
    ranks: Per<SiteId, Vec<usize>>,
    sites: FxHashMap<(usize, Vec<usize>), SiteId>,
}

impl<'a> Identities<'a> {
    pub fn of(subject: &'a Subject) -> Self {
        let (mut counts, mut ranks) =
            (vec![0; subject.units.len()], Per::<SiteId, Vec<usize>>::default());
        for site in subject.sites.iter() {
            let site_ranks = site
                .parts
                .map_or(vec![counts[site.unit]], |parts| parts.map(|it| ranks[it][0]).into());
            counts[site.unit] += 1;
            ranks.push(site_ranks);
        }
        let sites =
            ranks.entries().map(|(id, ranks)| ((subject.sites[id].unit, ranks.clone()), id));
        Self { subject, sites: sites.collect(), ranks }
    }

    /// It changes with the syntax of the site's function, and with nothing else.
    pub fn hash(&self, site: SiteId) -> u64 {
        let outline = &self.subject.units[self.subject.sites[site].unit].outline;
        hashed((
            &self.subject.file_of(site).name,
            &outline.name,
            &outline.fingerprint,
            &self.ranks[site],
        ))
    }

    pub fn name(&self, site: SiteId) -> String {
        let ranks = Vec::from_iter(self.ranks[site].iter().map(usize::to_string));
        format!("{}:{}", self.subject.sites[site].unit, ranks.join("+"))
    }

    /// The site that another run has given this name. `unit_now` gets that run's unit.
    pub fn find(&self, name: &str, unit_now: impl Fn(usize) -> Option<usize>) -> Option<SiteId> {
        let (unit, ranks) = name.split_once(':')?;
        let ranks = ranks.split('+').map(|rank| rank.parse().ok()).collect::<Option<_>>()?;
        self.sites.get(&(unit_now(unit.parse().ok()?)?, ranks)).copied()
    }
}
