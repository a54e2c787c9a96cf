// Adds the recording to the runner in each of Vitest's workers.
'use strict';

const { selector } = require('./job.cjs');
const { Recording } = require('./recording.cjs');
const surroundings = require('./surroundings.cjs');
const v8 = require('./v8.cjs');

/** @typedef {any} Task a file, a suite or a test of Vitest */

/** @param {Task} task @returns {Task[]} */
function testsOf(task) {
  return task.tasks?.flatMap(testsOf) ?? [task];
}

/** From the file to the task itself. @param {Task} task @returns {Task[]} */
function lineOf(task) {
  return task === task.file ? [task] : [...lineOf(task.suite ?? task.file), task];
}

/** @param {Task} test */
function titleOf(test) {
  return lineOf(test).slice(1).map((task) => task.name).join(' ');
}

/** @param {Task} task */
function isToRun(task) {
  return task.mode === 'run' || task.mode === 'queued';
}

/** @param {Task} task @param {(title: string) => boolean} isSelected */
function skipOthers(task, isSelected) {
  task.tasks?.forEach((/** @type {Task} */ inner) => skipOthers(inner, isSelected));
  if (task.tasks ? task.tasks.length > 0 && !task.tasks.some(isToRun) : !isSelected(titleOf(task))) task.mode = 'skip';
}

/** @param {Task} test @returns {import('./recording.cjs').Test['outcome']} */
function outcomeOf(test) {
  if (lineOf(test).slice(0, -1).some((suite) => suite.result?.errors?.length) || test.result?.state === 'fail') return 'failed';
  if (!isToRun(test)) return 'skipped';
  if (test.result?.state !== 'pass') return 'not-run';
  if (test.fails) return 'expected-failure';
  return test.result.retryCount > 0 ? 'flaky' : 'passed';
}

/** @param {any} Base @param {any} expect @param {(suite: Task) => Record<string, unknown[]>} hooksOf */
function recorded(Base, expect, hooksOf) {
  v8.start();
  surroundings.start();
  // Each turn takes a millisecond or more. A file also reads its snapshots, and ends its fixtures.
  const runsOwnCode = (/** @type {Task} */ suite) =>
    suite === suite.file || ['beforeAll', 'afterAll', 'aroundAll'].some((kind) => hooksOf(suite)?.[kind]?.length);
  return class extends Base {
    /** @type {Recording<Task>} */
    #recording = /** @type {any} */ (null);
    #expecting = new WeakSet();

    /** Vitest runs one file at a time. @param {string[]} paths */
    onBeforeCollect(paths) {
      const finish = this.config.pool.startsWith('vm') ? v8.forgetModules : undefined;
      this.#recording = new Recording(paths[0], { take: v8.take, describe: v8.describe, finish });
      return super.onBeforeCollect?.(paths);
    }

    /** @param {Task[]} files */
    onBeforeRunFiles(files) {
      files.forEach((file) => skipOthers(file, selector(file.filepath)));
      return super.onBeforeRunFiles?.(files);
    }

    /** @param {Task} suite */
    onBeforeRunSuite(suite) {
      if (isToRun(suite) && runsOwnCode(suite)) this.#recording.turnTo(suite);
      return super.onBeforeRunSuite?.(suite);
    }

    /** @param {Task} test */
    onBeforeRunTask(test) {
      if (isToRun(test)) this.#recording.turnTo(test);
      return super.onBeforeRunTask?.(test);
    }

    /** @param {Task} test @param {unknown} options */
    onAfterTryTask(test, options) {
      const local = test.context._local ? test.context.expect : expect;
      if (local.getState().assertionCalls + expect.getState().assertionCalls > 0) this.#expecting.add(test);
      return super.onAfterTryTask?.(test, options);
    }

    /** @param {Task} test */
    async onAfterRunTask(test) {
      await super.onAfterRunTask?.(test);
      this.#leave(test);
    }

    /** @param {Task} suite */
    async onAfterRunSuite(suite) {
      await super.onAfterRunSuite?.(suite);
      if (suite !== suite.file) this.#leave(suite);
    }

    /** Nothing announces the `afterAll` hooks, which follow a suite's last task. @param {Task} task */
    #leave(task) {
      const suite = task.suite ?? task.file;
      const isWaiting = (/** @type {Task} */ other) => isToRun(other) && !other.result;
      if (runsOwnCode(suite) && !suite.tasks.findLast(isWaiting)) this.#recording.turnTo(suite);
    }

    /** @param {Task[]} files */
    async onAfterRunFiles(files) {
      await super.onAfterRunFiles?.(files);
      const described = (/** @type {Task} */ test) => ({
        title: titleOf(test),
        outcome: outcomeOf(test),
        isConcurrent: lineOf(test).some((task) => task.concurrent),
        hasExpected: this.#expecting.has(test),
      });
      const tests = new Map(testsOf(files[0]).map((test) => [test, described(test)]));
      const { pool, isolate, poolOptions } = this.config;
      const isIsolated = pool.startsWith('vm') || (poolOptions?.[pool]?.isolate ?? isolate);
      this.#recording.finish(tests, testsOf, { isIsolated, hasLoaded: tests.size > 0 });
    }
  };
}

module.exports = { recorded };
