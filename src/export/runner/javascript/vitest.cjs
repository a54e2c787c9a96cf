// Stryker trims a title, and its parts are joined by ' ' up to Vitest 4 and by ' > ' after.
function keyOf(title) {
  const words = title.trim().split(' ');
  return words.filter((word) => word !== '>').join(' ').trim();
}

// Vitest loads this before each test file, as a setup file. The titles come from `launch`,
// because Vite may have rewritten text such as import.meta in this copy.
function select({ config, providedContext }) {
  const own = config.testNamePattern;
  if (own?.isSelection) return;
  const isSelected = selector(providedContext.suitecutTitles);
  const matches = (title) => isSelected(title) && (!own || own.test(title));
  config.testNamePattern = { isSelection: true, test: matches, [Symbol.match]: matches };
}

function testsIn(suite, path) {
  return suite.tasks.flatMap((task) => {
    const names = [...path, task.name];
    return task.tasks ? testsIn(task, names) : { title: names.join(' '), result: task.result };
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
    project.provide('suitecutTitles', TITLES);
  }
  await vitest.start(filter);

  const files = vitest.state.getFiles().filter((file) => !file.meta?.typecheck);
  const tests = files.flatMap((file) => testsIn(file, []));
  const ran = tests.filter((test) => test.result?.state === 'pass');
  const titles = (some) => some.map((test) => test.title);
  if (!process.exitCode && !isSound(titles(tests), titles(ran))) process.exitCode = 1;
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
