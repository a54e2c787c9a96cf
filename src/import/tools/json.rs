//! Walks a JSON document piece by piece, so that only the piece in hand is in memory.

use std::fmt;
use std::io::Read;
use std::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;

use crate::error::{Error, Result};

/// Reads all of `input`, which is to be `what`.
pub fn read<T>(
    input: impl Read,
    what: &str,
    seed: impl for<'de> DeserializeSeed<'de, Value = T>,
) -> Result<T> {
    let mut json = serde_json::Deserializer::from_reader(input);
    let value = seed.deserialize(&mut json).and_then(|value| json.end().map(|()| value));
    value.map_err(|error| placed(&error, what))
}

/// Reads the value with which `input` starts, and leaves what follows it.
pub fn read_start<T>(
    input: impl Read,
    what: &str,
    seed: impl for<'de> DeserializeSeed<'de, Value = T>,
) -> Result<T> {
    let mut json = serde_json::Deserializer::from_reader(input);
    seed.deserialize(&mut json).map_err(|error| placed(&error, what))
}

fn placed(error: &serde_json::Error, what: &str) -> Error {
    const MOST_CHARS: usize = 200;
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    let cause: String = cause.chars().filter(|c| !c.is_control()).take(MOST_CHARS).collect();
    let unplaced = match error.classify() {
        Category::Io => Error::new(cause),
        Category::Eof => Error::new("the JSON ends too early").fix("check that the file is whole"),
        Category::Syntax => Error::new(format!("this is not valid JSON: {cause}")),
        Category::Data => Error::new(format!("this JSON is not {what}: {cause}")),
    };
    match error.line() {
        0 => unplaced,
        line => unplaced.at_line(line as u64).in_column(error.column().max(1)),
    }
}

/// What takes the values of an object, each by its key.
pub trait Fields {
    /// Has to consume the value.
    fn take<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        object: &mut A,
    ) -> std::result::Result<(), A::Error>;
}

/// An object, whose values go to these [`Fields`].
pub struct Object<'a, F>(pub &'a mut F);

impl<'de, F: Fields> DeserializeSeed<'de> for Object<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> std::result::Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de, F: Fields> Visitor<'de> for Object<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> std::result::Result<(), A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            self.0.take(&key, &mut object)?;
        }
        Ok(())
    }
}

/// An array, whose items go to a function.
pub struct Each<T, F>(F, PhantomData<T>);

pub fn each<T, F: FnMut(T)>(take: F) -> Each<T, F> {
    Each(take, PhantomData)
}

impl<'de, T: Deserialize<'de>, F: FnMut(T)> DeserializeSeed<'de> for Each<T, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> std::result::Result<(), D::Error> {
        json.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>, F: FnMut(T)> Visitor<'de> for Each<T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> std::result::Result<(), A::Error> {
        while let Some(item) = array.next_element()? {
            (self.0)(item);
        }
        Ok(())
    }
}

pub fn skip<'de, A: MapAccess<'de>>(object: &mut A) -> std::result::Result<(), A::Error> {
    object.next_value().map(|serde::de::IgnoredAny| ())
}
