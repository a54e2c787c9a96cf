//! Typed ids, and sets of them stored as sorted lists or bit rows.

mod disjoint;
mod id;
mod lists;
mod mask;
mod set;
mod sets;
mod transpose;
pub mod words;

pub use disjoint::DisjointSets;
pub use id::{Id, Per, RequirementId, SiteId, TestId, WordId, ids};
pub use lists::Lists;
pub use mask::Mask;
pub use set::Set;
pub use sets::Sets;
pub use transpose::transpose;
