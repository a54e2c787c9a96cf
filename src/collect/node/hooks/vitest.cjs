// Stands in for Vitest's program, since no flag gives each of its projects a runner.
'use strict';

const { readdirSync, realpathSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { FOLDER, JOB, job, reportSession } = require('./job.cjs');

/** The others run tests outside Node. */
const POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];
const OTHER_COMMANDS = ['bench', 'init', 'list', 'complete'];

/** @param {string} program */
function replaceProgram(program) {
  delete process.env[JOB];
  if (OTHER_COMMANDS.includes(process.argv[2])) return;
  Module.runMain = () => {
    run(Module.createRequire(realpathSync(program))).catch((error) => {
      // Vitest has explained this one.
      if (error.code !== 'VITEST_FILES_NOT_FOUND') console.error(error.name === 'CACError' ? error.message : error);
      process.exit(1);
    });
  };
}

/**
 * Vitest's `parseCLI` takes any flag, and only the parser of its program refuses one.
 * @param {string} apiPath
 * @param {string[]} words
 */
async function checkFlags(apiPath, words) {
  const chunks = join(apiPath, '../chunks');
  const name = readdirSync(chunks).find((it) => it.startsWith('cac.'));
  const exported = name ? Object.values(await import(pathToFileURL(join(chunks, name)).href)) : [];
  const parser = exported.find((it) => it?.name === 'createCLI')?.();
  if (!parser) return;
  for (const command of parser.commands) command.action(() => {});
  parser.parse(['node', 'vitest', ...words]);
  // It has printed its help or its version.
  if (!parser.matchedCommand) process.exit();
}

/** @param {NodeJS.Require} fromVitest */
async function run(fromVitest) {
  process.env.TEST = process.env.VITEST = 'true';
  process.env.NODE_ENV ??= 'test';
  const [apiPath, words] = [fromVitest.resolve('vitest/node'), process.argv.slice(2)];
  await checkFlags(apiPath, words);
  const api = await import(pathToFileURL(apiPath).href);
  const { filter, options } = api.parseCLI(['vitest', ...words]);
  if (filter.some((/** @type {string} */ it) => it.includes(':'))) options.includeTaskLocation ??= true;
  // As a flag, --exclude adds to the configuration's list.
  const { exclude = [], ...given } = options;
  // Coverage would share V8's counters, and a bail would leave tests unmeasured.
  const flags = { ...given, cliExclude: [exclude].flat(), run: true, watch: false, coverage: { enabled: false }, bail: 0 };
  // The snapshots and reports of the user's own run stay as they are.
  const again = { update: false, reporter: ['dot'], typecheck: { enabled: false }, shard: undefined, changed: false, related: undefined };
  const vitest = await api.createVitest('test', job.titles ? { ...flags, ...again } : flags);
  const isMeasured = (/** @type {any} */ { config }) => POOLS.includes(config.pool) && !config.browser?.enabled;
  const settings = [vitest, ...vitest.projects].flatMap(({ vite, config }) => [vite.config.configFileDependencies, config.globalSetup]);
  const others = vitest.projects.filter((/** @type {any} */ it) => !isMeasured(it)).map((/** @type {any} */ it) => it.name);
  /** @type {() => { filepath: string, projectName?: string }[]} */
  const files = () => vitest.state.getFiles();
  const unmeasured = () => files().flatMap((it) => (others.includes(it.projectName ?? '') ? [it.filepath] : []));
  const failed = () => vitest.state.getUnhandledErrors().flatMap((/** @type {any} */ it) => it?.VITEST_TEST_PATH ?? []);
  reportSession(() => ({ settings: settings.flat(), unmeasured: unmeasured(), failed: failed() }));
  const [major, minor] = api.version.split('.').map(Number);
  vitest.projects.filter(isMeasured).forEach((/** @type {any} */ it, /** @type {number} */ at) => giveRunner(it, at, major > 4 || (major === 4 && minor > 0)));
  // From Vitest 5 on, a module keeps its source map only for a debugger.
  for (const { config } of [vitest, ...vitest.projects]) config.inspector = { ...config.inspector, openInMainProcess: true };
  await vitest.start(job.titles ? Object.keys(job.titles) : filter);
  settings.push(...vitest.projects.map(loadedOutsideTests));
  await vitest.exit();
}

/** By the global set-up, and by a worker before it has a runner. @param {any} project @returns {string[]} */
function loadedOutsideTests({ runner, config, vite }) {
  const early = [config.environment, config.snapshotEnvironment].filter(Boolean).map((it) => resolve(config.root, it));
  const graphs = [vite, ...Object.values(vite.environments ?? {})].map((it) => it.moduleGraph);
  const modules = new Set(graphs.flatMap((graph) => early.flatMap((file) => [...(graph.getModulesByFile(file) ?? [])])));
  for (const { importedModules } of modules) importedModules.forEach((/** @type {unknown} */ it) => modules.add(it));
  const ofSetUp = (runner?.evaluatedModules?.fileToModulesMap ?? runner?.moduleCache ?? []).keys();
  return [...early, ...[...modules].flatMap((it) => it.file ?? []), ...ofSetUp];
}

/** @param {any} project @param {number} number @param {boolean} hasRunnerInIndex */
function giveRunner({ config, vite }, number, hasRunnerInIndex) {
  const standard = hasRunnerInIndex
    ? "import { expect, TestRunner } from 'vitest'; const getHooks = TestRunner.getSuiteHooks;"
    : `import { expect } from 'vitest'; import { getHooks } from 'vitest/suite';
import { VitestTestRunner as TestRunner } from 'vitest/runners';`;
  const path = join(FOLDER, `runner-${process.pid}-${number}.mjs`);
  // The pools that run tests in a VM context have their own `require`. The recording has to outlast a context.
  const code = `${standard}
${config.runner ? `import Base from ${JSON.stringify(config.runner)};` : 'const Base = TestRunner;'}
const load = process.getBuiltinModule('module').createRequire(${JSON.stringify(__filename)});
export default load('./vitest_runner.cjs').recorded(Base, expect, getHooks);
`;
  writeFileSync(path, code);
  config.runner = path.replaceAll('\\', '/');
  vite.config.server.fs.allow.push(FOLDER.replaceAll('\\', '/'));
}

module.exports = { replaceProgram };
