// Stryker trims a title, and its parts are joined by ' ' up to Vitest 4 and by ' > ' after.
function keyOf(title) {
  const words = title.trim().split(' ');
  return words.filter((word) => word !== '>').join(' ').trim();
}

// Vitest loads this before each test file, as a setup file. `launch` provides the dropped tests,
// since a browser cannot look for their files. Under Stryker, nothing does.
function select({ config, providedContext }) {
  const userPattern = config.testNamePattern;
  if (userPattern?.isSelection || isUpdate(config)) return;
  const dropped = providedContext.suitecut ? providedContext.suitecut.dropped : droppedTests();
  // Without isolation, this pattern also serves the later files.
  let task;
  let isSelected = selector(dropped, []);
  const matches = (title) => {
    const { current, filepath: file } = globalThis.__vitest_worker__;
    if (current?.filepath && current !== task) {
      task = current;
      isSelected = selector(dropped, testsIn(task, file, []));
    }
    return isSelected({ file, title }) && (!userPattern || userPattern.test(title));
  };
  config.testNamePattern = { isSelection: true, test: matches, [Symbol.match]: matches };
}

// Vitest would delete the snapshots that it does not know to be those of a skipped test.
function isUpdate(config) {
  return config.snapshotOptions.updateSnapshot === 'all';
}

// Otherwise a file may leave something behind for the next. Vitest 3 also has `poolOptions` for it.
function isIsolated(pool, config) {
  if (pool === 'vmForks' || pool === 'vmThreads') return true;
  const ofPool = (pool === 'browser' ? config.browser : config.poolOptions?.[pool]) ?? {};
  const isShared = config.isolate === false || ofPool.isolate === false || ofPool.singleFork || ofPool.singleThread;
  return ['forks', 'threads', 'browser'].includes(pool) && !isShared;
}

// Vitest sorts the files after it has filtered and sharded them, so both work as in a plain run.
function leaveOutFiles(config) {
  const isSkipped = fileSkipper();
  const isLoaded = ({ moduleId, pool, project }) =>
    ![config, project.config].every((each) => isIsolated(pool, each)) ||
    !isSkipped(moduleId, project.config.setupFiles);
  config.sequence.sequencer = class extends config.sequence.sequencer {
    async sort(files) {
      const loaded = (await super.sort(files)).filter(isLoaded);
      if (loaded.length === 0 && files.length > 0) config.passWithNoTests = true;
      return loaded;
    }
  };
}

function testsIn(suite, file, path) {
  return suite.tasks.flatMap((task) => {
    const names = [...path, task.name];
    if (task.tasks) return testsIn(task, file, names);
    return { file, title: names.join(' '), result: task.result };
  });
}

// Vitest's `parseCLI` takes any flag, and only the parser of its program refuses one.
async function checkFlags(apiPath, words) {
  const [{ readdirSync }, { join }, { pathToFileURL }] = [require('node:fs'), require('node:path'), require('node:url')];
  const chunks = join(apiPath, '../chunks');
  const name = readdirSync(chunks).find((it) => it.startsWith('cac.'));
  const exported = name ? Object.values(await import(/* @vite-ignore */ pathToFileURL(join(chunks, name)).href)) : [];
  const parser = exported.find((it) => it?.name === 'createCLI')?.();
  if (!parser) return;
  for (const command of parser.commands) command.action(() => {});
  parser.parse(['node', 'vitest', ...words]);
  // It has printed its help or its version.
  if (!parser.matchedCommand) process.exit();
}

async function launch() {
  process.env.TEST = process.env.VITEST = 'true';
  process.env.NODE_ENV ??= 'test';
  const apiPath = require.resolve('vitest/node', { paths: [process.cwd()] });
  const api = await import(/* @vite-ignore */ require('node:url').pathToFileURL(apiPath).href);
  const words = ['run', ...process.argv.slice(2)];
  await checkFlags(apiPath, words);
  const { filter, options } = api.parseCLI(['vitest', ...words]);
  if (filter.some((it) => it.includes(':'))) options.includeTaskLocation ??= true;
  // As a flag, --exclude adds to the configuration's list.
  const { exclude = [], ...others } = options;
  const vitest = await api.createVitest('test', { ...others, watch: false, cliExclude: [exclude].flat() });
  for (const project of vitest.projects) {
    project.config.setupFiles = [slashed(__filename), ...project.config.setupFiles];
    project.provide('suitecut', { dropped: droppedTests() });
  }
  if (isUpdate(vitest.config)) console.error(UPDATE_NOTE);
  else leaveOutFiles(vitest.config);
  await vitest.start(filter);
  tellOfLeftOutFiles();

  const files = vitest.state.getFiles().filter((file) => !file.meta?.typecheck);
  const tests = files.flatMap((file) => testsIn(file, file.filepath, []));
  const ran = tests.filter((test) => test.result?.state === 'pass');
  if (!process.exitCode && !isUpdate(vitest.config) && !isSound(tests, ran)) process.exitCode = 1;
  await vitest.exit();
}

if (globalThis.__vitest_worker__) {
  select(globalThis.__vitest_worker__);
} else {
  launch().catch((error) => {
    // Vitest has explained this one.
    if (error.code !== 'VITEST_FILES_NOT_FOUND') console.error(error.name === 'CACError' ? error.message : error);
    process.exit(1);
  });
}
