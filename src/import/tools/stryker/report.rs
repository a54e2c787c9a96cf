//! The parts of a Stryker report that matter here. Sources and covering tests are passed over.

use std::io::Read;

use serde::Deserialize;
use serde::de::{Error as _, MapAccess};

use crate::bits::WordId;
use crate::error::{Error, Result};
use crate::import::tools::json::{self, Fields, Object, each, skip};
use crate::matrix::{NameIndex, Status};

type WithKillers = (Mutant, Vec<WordId>);

#[derive(Default)]
pub struct Report {
    /// Each file's path and its mutants.
    pub files: Vec<(String, Vec<WithKillers>)>,
    /// Each file's path and its tests.
    pub test_files: Vec<(String, Vec<Test>)>,
    pub killer_ids: NameIndex<WordId>,
    pub project_root: Option<String>,
    pub config: Option<Config>,
    pub framework: Option<Framework>,
    has_files: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutant {
    pub mutator_name: String,
    pub replacement: Option<String>,
    pub description: Option<String>,
    pub location: Location,
    pub status: Outcome,
    killed_by: Option<Vec<TestKey>>,
}

#[derive(Deserialize)]
pub struct Location {
    pub start: Position,
    pub end: Option<Position>,
}

#[derive(Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: i64,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Outcome {
    Killed,
    Survived,
    NoCoverage,
    CompileError,
    RuntimeError,
    Timeout,
    Ignored,
    Pending,
}

#[derive(Deserialize)]
pub struct Test {
    pub id: TestKey,
    pub name: String,
}

/// A test's id. The schema asks for a string, which not every producer follows.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct TestKey(pub String);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Config {
    pub disable_bail: Option<bool>,
    pub test_runner: Option<serde_json::Value>,
}

#[derive(Deserialize)]
pub struct Framework {
    pub name: Option<String>,
}

impl Report {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut report = Self::default();
        json::read(input, "a Stryker report", Object(&mut report))?;
        if !report.has_files {
            return Err(Error::new("this JSON is not a Stryker report: it has no \"files\"")
                .fix("give the mutation.json that stryker run --reporters json writes"));
        }
        Ok(report)
    }

    pub fn mutants(&self) -> impl Iterator<Item = &WithKillers> {
        self.files.iter().flat_map(|(_, mutants)| mutants)
    }
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Killed => Self::Killed,
            Outcome::Survived => Self::Survived,
            Outcome::NoCoverage => Self::NotCovered,
            // Stryker counts both as invalid, and neither as detected.
            Outcome::CompileError | Outcome::RuntimeError => Self::Unviable,
            Outcome::Timeout => Self::TimedOut,
            Outcome::Ignored | Outcome::Pending => Self::NotRun,
        }
    }
}

impl TryFrom<serde_json::Value> for TestKey {
    type Error = &'static str;

    fn try_from(id: serde_json::Value) -> std::result::Result<Self, Self::Error> {
        match id {
            serde_json::Value::String(id) => Ok(Self(id)),
            serde_json::Value::Number(id) => Ok(Self(id.to_string())),
            _ => Err("a test's id has to be a string"),
        }
    }
}

type Taken<E> = std::result::Result<(), E>;

impl Fields for Report {
    fn take<'de, A: MapAccess<'de>>(&mut self, key: &str, object: &mut A) -> Taken<A::Error> {
        match key {
            "files" => {
                self.has_files = true;
                object.next_value_seed(Object(&mut Files(self)))?;
            }
            "testFiles" => {
                let files: Option<TestFiles> = object.next_value()?;
                self.test_files.extend(files.into_iter().flat_map(|files| files.0));
            }
            "projectRoot" => self.project_root = object.next_value()?,
            "config" => self.config = object.next_value()?,
            "framework" => self.framework = object.next_value()?,
            _ => skip(object)?,
        }
        Ok(())
    }
}

struct Files<'a>(&'a mut Report);

impl Fields for Files<'_> {
    fn take<'de, A: MapAccess<'de>>(&mut self, path: &str, object: &mut A) -> Taken<A::Error> {
        let mut file = File { killer_ids: &mut self.0.killer_ids, mutants: None };
        object.next_value_seed(Object(&mut file))?;
        let mutants = file.mutants.ok_or_else(|| A::Error::missing_field("mutants"))?;
        self.0.files.push((path.to_owned(), mutants));
        Ok(())
    }
}

struct File<'a> {
    killer_ids: &'a mut NameIndex<WordId>,
    mutants: Option<Vec<WithKillers>>,
}

impl Fields for File<'_> {
    fn take<'de, A: MapAccess<'de>>(&mut self, key: &str, object: &mut A) -> Taken<A::Error> {
        if key != "mutants" {
            return skip(object);
        }
        let mutants = self.mutants.get_or_insert_default();
        object.next_value_seed(each(|mut mutant: Mutant| {
            let ids = mutant.killed_by.take().unwrap_or_default();
            mutants.push((mutant, ids.iter().map(|id| self.killer_ids.intern(&id.0)).collect()));
        }))
    }
}

/// In the order of the report, which a map would lose.
#[derive(Default)]
struct TestFiles(Vec<(String, Vec<Test>)>);

impl<'de> Deserialize<'de> for TestFiles {
    fn deserialize<D: serde::Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        let mut files = Self::default();
        json.deserialize_map(Object(&mut files)).map(|()| files)
    }
}

impl Fields for TestFiles {
    fn take<'de, A: MapAccess<'de>>(&mut self, path: &str, object: &mut A) -> Taken<A::Error> {
        #[derive(Deserialize)]
        struct TestFile {
            tests: Vec<Test>,
        }
        self.0.push((path.to_owned(), object.next_value::<TestFile>()?.tests));
        Ok(())
    }
}
