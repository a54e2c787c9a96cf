//! `suitecut verify --against`
