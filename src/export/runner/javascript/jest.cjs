// A name that came through a table has lost its padding.
function keyOf(title) {
  return title.trim();
}

// `state` is that of jest-circus, for one test file.
function select(state, file) {
  const isSelected = selector(droppedTests());
  const own = state.testNamePattern;
  state.testNamePattern = {
    test: (title) => isSelected({ file, title }) && (!own || own.test(title)),
  };
}

// Jest calls this for each test file, as its `testRunner`. It hands on to the project's own.
function runFile(globalConfig, config, environment, runtime, file, ...rest) {
  const ownHandler = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    if (event.name === 'setup') select(state, file);
    return ownHandler?.(event, state);
  };
  const ownRunner = require(JSON.parse(process.env.SUITECUT_JEST_RUNNERS)[config.id]);
  const run = ownRunner.default ?? ownRunner;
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

  const { configs } = await fromCli('jest-config').readConfigs(argv, projects);
  const runners = Object.fromEntries(configs.map(({ id, testRunner }) => [id, testRunner]));
  process.env.SUITECUT_JEST_RUNNERS = JSON.stringify(runners);
  const { results, globalConfig } = await jest.runCLI({ ...argv, testRunner: __filename }, projects);

  const tests = results.testResults.flatMap(({ testFilePath: file, testResults }) =>
    testResults.map(({ fullName: title, status }) => ({ file, title, status })),
  );
  const ran = tests.filter((test) => test.status === 'passed');
  if (!results.success || !isSound(tests, ran)) {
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
  select(globalThis[stateKey], require('@jest/globals').expect.getState().testPath);
} else {
  module.exports = runFile;
}

if (require.main === module) {
  launch().catch((error) => {
    console.error(error);
    process.exit(1);
  });
}
