// A name that came through a table has lost its padding.
function keyOf(title) {
  return title.trim();
}

function testsIn(block, file, path) {
  return block.children.flatMap((child) => {
    const names = [...path, child.name];
    return child.children ? testsIn(child, file, names) : { file, title: names.join(' ') };
  });
}

// `state` is that of jest-circus, and `sandbox` the global object, for one test file.
function select(state, sandbox, file) {
  // The file has not declared its tests yet.
  let decide;
  const isSelected = (test) => (decide ??= selector(droppedTests(), testsIn(state.rootDescribeBlock, file, [])))(test);
  const userPattern = state.testNamePattern;
  const expectState = () => sandbox[Symbol.for('$$jest-matchers-object')].state;
  const isAfterDropped = () => {
    const title = expectState().currentTestName;
    return title !== undefined && !isSelected({ file, title });
  };
  let hasDropped = false;
  const runs = (title) => {
    const { snapshotState } = expectState();
    if (snapshotState._updateSnapshot === 'all' || isSelected({ file, title })) return true;
    if (!hasDropped) spareSnapshots(snapshotState, isAfterDropped);
    hasDropped = true;
    return false;
  };
  state.testNamePattern = { test: (title) => runs(title) && (!userPattern || userPattern.test(title)) };
}

// Jest fails on a snapshot that no test took, and does not know all those of a skipped test. It also
// numbers a hook's snapshots on from those of the test before it. If that is dropped, the number is
// unknown, and the hook is compared with each in turn.
function spareSnapshots(snapshots, isAfterDropped) {
  snapshots._uncheckedKeys.clear();
  const match = snapshots.match.bind(snapshots);
  snapshots.match = (taken) => {
    if (taken.isInline || taken.key || !isAfterDropped()) return match(taken);
    const settings = { updateSnapshot: 'none', snapshotFormat: snapshots.snapshotFormat };
    const trials = new snapshots.constructor(snapshots._snapshotPath, settings);
    let key;
    for (let trial = trials.match(taken); trial.expected !== undefined; trial = trials.match(taken)) {
      key = trial.key;
      if (trial.pass) break;
    }
    return match({ ...taken, key });
  };
}

// Jest sorts the files after it has filtered and sharded them, so both work as in a plain run.
function leaveOutFiles(Sequencer) {
  const [isSkipped, { sort }] = [fileSkipper(), Sequencer.prototype];
  Sequencer.prototype.sort = async function (files) {
    const isLoaded = ({ path, context: { config } }) =>
      !isSkipped(path, [...config.setupFiles, ...config.setupFilesAfterEnv]);
    return (await sort.call(this, files)).filter(isLoaded);
  };
}

// Jest calls this for each test file, as its `testRunner`. It hands on to the project's own.
function runFile(globalConfig, config, environment, runtime, file, ...rest) {
  const projectHandler = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    if (event.name === 'setup') select(state, environment.global, file);
    return projectHandler?.(event, state);
  };
  const projectRunner = require(JSON.parse(process.env.SUITECUT_JEST_RUNNERS)[config.id]);
  const run = projectRunner.default ?? projectRunner;
  return run(globalConfig, config, environment, runtime, file, ...rest);
}

async function launch() {
  const { createRequire } = require('node:module');
  process.env.NODE_ENV ??= 'test';
  const jestPath = require.resolve('jest', { paths: [process.cwd()] });
  const fromCli = createRequire(createRequire(jestPath).resolve('jest-cli'));
  const jest = require(jestPath);
  // Jest 29 does not export it.
  const buildArgv = jest.buildArgv ?? fromCli('./run').buildArgv;
  const argv = await buildArgv(process.argv.slice(2));
  const projects = argv.projects ?? [process.cwd()];

  const { configs, globalConfig } = await fromCli('jest-config').readConfigs(argv, projects);
  const runners = Object.fromEntries(configs.map(({ id, testRunner }) => [id, testRunner]));
  process.env.SUITECUT_JEST_RUNNERS = JSON.stringify(runners);
  const isUpdate = globalConfig.updateSnapshot === 'all';
  const flags = { ...argv, testRunner: __filename };
  if (isUpdate) {
    console.error(UPDATE_NOTE);
  } else if (DROPPED_FILES.length > 0) {
    leaveOutFiles(await fromCli('jest-util').requireOrImportModule(globalConfig.testSequencer));
    flags.passWithNoTests = true;
  }
  const { results } = await jest.runCLI(flags, projects);
  tellOfLeftOutFiles();

  const tests = results.testResults.flatMap(({ testFilePath: file, testResults }) =>
    testResults.map(({ fullName: title, status }) => ({ file, title, status })),
  );
  const ran = tests.filter((test) => test.status === 'passed');
  const { passWithNoTests, onlyChanged, lastCommit } = globalConfig;
  if (results.numTotalTestSuites + leftOut.size === 0 && !(passWithNoTests || onlyChanged || lastCommit)) {
    console.error('suitecut: error: no test file was found');
    process.exitCode = 1;
  } else if (!results.success || !(isUpdate || isSound(tests, ran))) {
    process.exitCode = globalConfig.testFailureExitCode;
  }
  if (globalConfig.forceExit) process.exit();
}

// Only a test file's sandbox has this.
const stateKey = Object.getOwnPropertySymbols(globalThis).find(
  (symbol) => symbol.description === 'JEST_STATE_SYMBOL',
);

if (stateKey) {
  // Loaded by `setupFilesAfterEnv`, since Stryker accepts no other `testRunner`.
  select(globalThis[stateKey], globalThis, require('@jest/globals').expect.getState().testPath);
} else {
  module.exports = runFile;
}

if (require.main === module) {
  launch().catch((error) => {
    console.error(error);
    process.exit(1);
  });
}
