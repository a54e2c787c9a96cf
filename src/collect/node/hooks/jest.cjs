// Wraps Jest's `runCLI`, its transformer and jest-circus as they load, whatever program starts Jest.
'use strict';

const Module = require('node:module');
const { resolve } = require('node:path');
const { countersOf, withCounters } = require('./istanbul.cjs');
const { JOB, isOwnCode, job, reportSession, selector } = require('./job.cjs');
const { Recording } = require('./recording.cjs');
const surroundings = require('./surroundings.cjs');

const CIRCUS = /jest-circus[\\/](build[\\/])?runner(\.js)?$/;
/** The project's configuration, transformers, environments and global set-up. Tests have a registry of their own. */
const settings = () => Object.keys(require.cache).filter(isOwnCode);

/** @typedef {any} Node a test or a describe block of jest-circus */

function awaitLoading() {
  const loader = /** @type {any} */ (Module);
  const load = loader._load;
  loader._load = function (/** @type {string} */ request, /** @type {unknown[]} */ ...rest) {
    // Jest reads through a copy that this makes of `fs`.
    if (request === 'graceful-fs') surroundings.start();
    const exported = load.call(this, request, ...rest);
    if (request === '@jest/core') return { __esModule: true, ...exported, runCLI: withOwnFlags(exported.runCLI) };
    if (request === '@jest/transform') {
      const home = loader._resolveFilename(request, ...rest);
      const createScriptTransformer = async (/** @type {unknown[]} */ ...parameters) => {
        // Each test file begins with this. What was read before, Jest has read for itself.
        surroundings.take();
        return withCounters(await exported.createScriptTransformer(...parameters), home);
      };
      return { __esModule: true, ...exported, createScriptTransformer };
    }
    return CIRCUS.test(request) ? recorded(exported.default ?? exported) : exported;
  };
}

/** @param {(flags: object, projects: string[]) => unknown} runCLI */
function withOwnFlags(runCLI) {
  return (/** @type {{ config?: string }} */ given, /** @type {string[]} */ projects) => {
    reportSession(() => ({ settings: [...settings(), resolve(given.config ?? '')] }));
    // Coverage would count the counters, and a bail would leave tests unmeasured.
    const flags = { ...given, watch: false, watchAll: false, coverage: false, collectCoverage: false, bail: 0 };
    if (!job.titles) return runCLI(flags, projects);
    const files = { _: Object.keys(job.titles), runTestsByPath: true, findRelatedTests: false, onlyChanged: false, shard: undefined };
    // The snapshots and reports of the user's own run stay as they are.
    const writeNothing = { updateSnapshot: false, ci: true, reporters: ['default'], json: false, outputFile: undefined };
    return runCLI({ ...flags, ...files, ...writeNothing }, projects);
  };
}

/** @param {Node} node @returns {Node[]} */
function testsOf(node) {
  return node.children?.flatMap(testsOf) ?? [node];
}

/** @param {Node} node @returns {string[]} */
function titlesOf(node) {
  return node.parent ? [...titlesOf(node.parent), node.name] : [];
}

/** @param {Node} test @param {boolean} hasFileFailed @returns {import('./recording.cjs').Test['outcome']} */
function outcomeOf(test, hasFileFailed) {
  if (test.status === 'skip' || test.status === 'todo') return 'skipped';
  if (test.errors.length > 0 || hasFileFailed) return 'failed';
  if (test.status !== 'done') return 'not-run';
  if (test.failing) return 'expected-failure';
  return test.invocations > 1 ? 'flaky' : 'passed';
}

/** @param {(...parameters: any[]) => Promise<any>} runFile */
function recorded(runFile) {
  return async (/** @type {any[]} */ ...parameters) => {
    const [, , environment, , path] = parameters;
    const [recording, expecting, isSelected] = [new Recording(path, countersOf(environment.global)), new Set(), selector(path)];
    const expectations = () => environment.global[Symbol.for('$$jest-matchers-object')]?.state.assertionCalls;
    let [root, expected, isConcurrencyConfined, hasFailed] = [/** @type {Node} */ (null), 0, false, true];

    /** @type {Record<string, (event: any, state: any) => unknown>} */
    const handlers = {
      run_start: (_, state) => {
        root = state.rootDescribeBlock;
        for (const test of testsOf(root)) if (!isSelected(titlesOf(test).join(' '))) test.mode = 'skip';
      },
      hook_start: ({ hook }) => hook.type.endsWith('All') && recording.turnTo(hook.parent),
      test_start: ({ test }) => test.mode !== 'skip' && recording.turnTo(test),
      test_fn_start: () => (expected = expectations()),
      test_fn_success: ({ test }) => expectations() > expected && expecting.add(test),
      // Before Jest had this event, concurrent tests began with the file, and ran beside all others.
      concurrent_tests_start: () => (isConcurrencyConfined = true),
      run_finish: () => recording.turnTo(null),
    };
    const projectHandler = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
      handlers[event.name]?.(event, state);
      return projectHandler?.(event, state);
    };

    delete process.env[JOB];
    delete environment.global.process.env[JOB];
    try {
      const result = await runFile(...parameters);
      hasFailed = !!result.testExecError;
      return result;
    } finally {
      process.env[JOB] = '1';
      const all = root ? testsOf(root) : [];
      const areAllConcurrent = !isConcurrencyConfined && all.some((test) => test.concurrent && test.status === 'done');
      const described = (/** @type {Node} */ test) => ({
        title: titlesOf(test).join(' '),
        outcome: outcomeOf(test, hasFailed),
        isConcurrent: !!test.concurrent || areAllConcurrent,
        hasExpected: expecting.has(test),
      });
      const tests = new Map(all.map((test) => [test, described(test)]));
      recording.finish(tests, testsOf, { isIsolated: true, hasLoaded: !!root, settings: settings() });
    }
  };
}

module.exports = { awaitLoading };
