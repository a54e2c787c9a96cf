// A name that came through a table has lost its padding.
function keyOf(title) {
  return title.trim();
}

// Jest calls this for each test file, as its `testRunner`. It hands on to the project's own.
module.exports = (globalConfig, config, environment, ...rest) => {
  const isSelected = selector(TITLES);
  const ownHandler = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    if (event.name === 'setup') {
      const own = state.testNamePattern;
      state.testNamePattern = { test: (title) => isSelected(title) && (!own || own.test(title)) };
    }
    return ownHandler?.(event, state);
  };
  const ownRunner = require(JSON.parse(process.env.SUITECUT_JEST_RUNNERS)[config.id]);
  return (ownRunner.default ?? ownRunner)(globalConfig, config, environment, ...rest);
};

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

  const tests = results.testResults.flatMap((file) => file.testResults);
  const ran = tests.filter((test) => test.status === 'passed');
  const titles = (some) => some.map((test) => test.fullName);
  if (!results.success || !isSound(titles(tests), titles(ran))) {
    process.exitCode = globalConfig.testFailureExitCode;
  }
  if (globalConfig.forceExit) process.exit();
}

if (require.main === module) {
  launch().catch((error) => {
    console.error(error);
    process.exit(1);
  });
}
