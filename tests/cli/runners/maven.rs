//! Maven's Surefire
