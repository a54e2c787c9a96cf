//! `suitecut explain`
