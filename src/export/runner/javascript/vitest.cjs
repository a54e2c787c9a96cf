// Stryker trims a title, and its parts are joined by ' ' up to Vitest 4 and by ' > ' after.
function keyOf(title) {
  const words = title.trim().split(' ');
  return words.filter((word) => word !== '>').join(' ').trim();
}

// Vitest loads this before each test file, as a setup file. `launch` provides the dropped tests,
// since a browser cannot look for their files. Under Stryker, nothing does.
function select({ config, providedContext }) {
  const own = config.testNamePattern;
  if (own?.isSelection) return;
  const provided = providedContext.suitecut;
  const isSelected = selector(provided ? provided.dropped : droppedTests());
  const matches = (title) =>
    isSelected({ file: globalThis.__vitest_worker__.filepath, title }) && (!own || own.test(title));
  config.testNamePattern = { isSelection: true, test: matches, [Symbol.match]: matches };
}

function testsIn(suite, file, path) {
  return suite.tasks.flatMap((task) => {
    const names = [...path, task.name];
    if (task.tasks) return testsIn(task, file, names);
    return { file, title: names.join(' '), result: task.result };
  });
}

async function launch() {
  process.env.TEST = process.env.VITEST = 'true';
  process.env.NODE_ENV ??= 'test';
  const apiPath = require.resolve('vitest/node', { paths: [process.cwd()] });
  const api = await import(/* @vite-ignore */ require('node:url').pathToFileURL(apiPath).href);
  const { filter, options } = api.parseCLI(['vitest', 'run', ...process.argv.slice(2)]);
  // As a flag, --exclude adds to the configuration's list.
  const { exclude = [], ...others } = options;
  const vitest = await api.createVitest('test', { ...others, cliExclude: [exclude].flat() });
  for (const project of vitest.projects) {
    project.config.setupFiles = [__filename.replaceAll('\\', '/'), ...project.config.setupFiles];
    project.provide('suitecut', { dropped: droppedTests() });
  }
  await vitest.start(filter);

  const files = vitest.state.getFiles().filter((file) => !file.meta?.typecheck);
  const tests = files.flatMap((file) => testsIn(file, file.filepath, []));
  const ran = tests.filter((test) => test.result?.state === 'pass');
  if (!process.exitCode && !isSound(tests, ran)) process.exitCode = 1;
  await vitest.exit();
}

if (globalThis.__vitest_worker__) {
  select(globalThis.__vitest_worker__);
} else {
  launch().catch((error) => {
    // Vitest has explained this one.
    if (error.code !== 'VITEST_FILES_NOT_FOUND') console.error(error);
    process.exit(1);
  });
}
