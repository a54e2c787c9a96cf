//! Reads the JSON files that users store, each of which names the version of its format.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// The version is read first, since a later format may not parse. `noun` names the kind of file.
pub fn parse<T: DeserializeOwned>(
    text: &str,
    noun: &str,
    latest_version: u32,
    damaged: impl Fn(serde_json::Error) -> Error,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }

    let Versioned { format_version } = serde_json::from_str(text).map_err(&damaged)?;
    if !(1..=latest_version).contains(&format_version) {
        return Err(Error::new(format!(
            "this {noun} has format {format_version}, which this version does not know"
        ))
        .fix("upgrade suitecut"));
    }
    serde_json::from_str(text).map_err(damaged)
}
