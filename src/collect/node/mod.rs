//! The runner for Vitest and Jest. Hooks in Node count what each test runs, and source maps lead from there to
//! the user's own files. It makes no mutants.

mod answers;
mod clock;
mod counts;
mod direct;
mod findings;
mod first_run;
mod launch;
mod modules;
mod snapshot;
mod source_map;
mod titles;
mod trace;

use self::direct::DirectNode;
use self::findings::RunFindings;
use self::launch::NodeLauncher;
use self::modules::Modules;
use self::titles::TitleIndex;
use self::trace::Trace;
use super::exclusions::Exclusions;
use super::runner::{Measurement, Runner, Settings, Start, Worker, Workers};
use super::subject::Subject;
use crate::error::{Error, Result};
use crate::javascript::sources;
use crate::message::quoted;

const EXAMPLE: &str = "as in: suitecut collect --source src -o matrix.csv -- npx vitest run";

pub struct NodeRunner<'a> {
    launcher: NodeLauncher<'a>,
    /// Those of `--source`, from the root.
    folders: Vec<String>,
    /// Once it is measured.
    suite: Option<(Modules, TitleIndex)>,
}

pub fn no_mutants() -> Error {
    Error::new("--confirm runs no mutants under Vitest or Jest").fix(
        "collect without it, and join Stryker's kills: npx stryker run --disableBail --reporters json && \
         suitecut reduce matrix.csv reports/mutation/mutation.json",
    )
}

impl<'a> NodeRunner<'a> {
    pub fn new(settings: Settings<'a>) -> Result<Self> {
        if settings.excludes_no_cover {
            return Err(Error::new("--exclude-no-cover reads only Python's pragmas")
                .fix("name that code with --exclude"));
        }
        if settings.sources.is_empty() {
            return Err(Error::new("--source is missing")
                .fix(format!("name the folder to measure, {EXAMPLE}")));
        }
        let launcher = NodeLauncher::new(settings)?;
        let root = &launcher.root;
        let folder = |source: &String| {
            let refusal = |why| {
                Error::new(format!("--source {} {why}", quoted(source)))
                    .fix(format!("name a folder from here, {EXAMPLE}"))
            };
            let path = dunce::canonicalize(source).map_err(|_| refusal("does not exist"))?;
            let folder = sources::name_of(root, &path);
            let has_code = !sources::find(root, std::slice::from_ref(&folder)).is_empty();
            has_code
                .then_some(folder)
                .ok_or_else(|| refusal("has no JavaScript or TypeScript besides tests"))
        };
        let folders = launcher.settings.sources.iter().map(folder).collect::<Result<_>>()?;
        Ok(Self { launcher, folders, suite: None })
    }
}

impl Runner for NodeRunner<'_> {
    fn conditions(&self) -> String {
        let Settings { sources, command, exclude, .. } = &self.launcher.settings;
        format!("{:?}", (sources, command, exclude))
    }

    fn measure(&mut self) -> Result<Measurement> {
        let Self { launcher, folders, .. } = &*self;
        let answers = launcher.run(None)?;
        if answers.sessions.is_empty() {
            return Err(launcher.log().failure("the command did not run Vitest or Jest").fix(
                "check that it works alone; it has to start Vitest 3 or Jest 29, or a later one, under Node, and to pass on NODE_OPTIONS and SUITECUT_NODE_JOB",
            ));
        }
        let mut subject = Subject::default();
        let test_index = TitleIndex::of(&launcher.root, &answers, &mut subject);
        if subject.tests.len() == 0 {
            return Err(launcher.log().failure("no test was measured").fix(
                "check that the command finds tests, and runs them in Node: with jest-circus, or one of Vitest's own pools",
            ));
        }
        let exclusions = Exclusions::of(&launcher.settings.exclude)?;
        let modules = Modules::read(&launcher.root, folders, &exclusions, &answers, &mut subject)?;
        let traces = Trace::of_all(&answers, &modules, &test_index)?;
        let mut records = first_run::records(&answers, &traces, &modules, &subject, folders);
        let findings = RunFindings::of(&answers, &traces, &launcher.root, folders);
        findings.require_hits(&subject)?;
        let warnings = exclusions.warning().into_iter().chain(findings.warnings()).collect();
        let (project, run) =
            snapshot::take(launcher, folders, &answers, &traces, &modules, &subject, &test_index);
        clock::time(&answers, &traces, &run, &mut records);
        subject.node = Some(run);
        drop(traces);
        self.suite = Some((modules, test_index));
        let (unmeasured, variables) = Default::default();
        Ok(Measurement {
            subject,
            records,
            unmeasured,
            variables,
            project: Some(project),
            warnings,
        })
    }

    fn workers<'w>(&'w self, _: &'w Subject, _: usize, _: Start) -> Result<Workers<'w>> {
        Err(no_mutants())
    }

    fn prefers_workers(&self) -> bool {
        false
    }

    fn direct<'w>(&'w self, _: &'w Subject) -> Box<dyn Worker + 'w> {
        let (modules, test_index) = self.suite.as_ref().expect("the first run comes first");
        Box::new(DirectNode { launcher: &self.launcher, modules, test_index })
    }
}
