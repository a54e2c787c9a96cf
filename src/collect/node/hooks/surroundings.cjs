// Notices the files that tests read, the folders that they list, and the processes that they start.
'use strict';

const childProcess = require('node:child_process');
const { subscribe } = require('node:diagnostics_channel');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');
const { isOwnCode, job } = require('./job.cjs');

const READERS = ['readFile', 'open', 'createReadStream', 'copyFile', 'cp', 'readdir', 'opendir', 'stat', 'lstat', 'access', 'exists', 'glob'];
/** What these read or start serves to find and compile modules, and says nothing of a test. */
const COMPILERS = /node_modules[\\/](@jest[\\/]transform|istanbul-lib-instrument|jest-(resolve|haste-map|message-util)|source-map-support)[\\/]/;
const LOADERS = /^node:internal\/modules|node_modules[\\/](jest-runtime|jest-runner|vite-node|vitest)[\\/]/;

/** @typedef {{ read: Set<string>, trees: Set<string>, imported: Set<string>, hasSubprocess: boolean }} Seen */

/** @returns {Seen} */
const nothing = () => ({ read: new Set(), trees: new Set(), imported: new Set(), hasSubprocess: false });
let seen = nothing();
let isStarted = false;

/** Who has made the current call: the first of these that is found on the way up the stack. */
function caller() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: Infinity, prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ frames) => frames });
  const frames = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const files = frames.map((frame) => frame.getFileName() ?? 'node:');
  const firstOfProject = files.findIndex((file) => !file.startsWith('node:') && isOwnCode(file.replace('file://', '')));
  const between = firstOfProject < 0 ? files : files.slice(0, firstOfProject);
  if (between.some((file) => COMPILERS.test(file))) return 'compiler';
  return between.some((file) => LOADERS.test(file)) ? 'loader' : 'test';
}

/** @param {string} name @param {any[]} parameters */
function noteRead(name, [target, options]) {
  const isUrl = target?.protocol === 'file:' && typeof target.href === 'string';
  const isWritten = name === 'open' && (typeof options === 'number' ? options & fs.constants.O_WRONLY : /^[wa]/.test(options));
  if (isWritten || !(isUrl || typeof target === 'string' || Buffer.isBuffer(target) || name === 'glob')) return;
  const path = resolve(name === 'glob' ? String(options?.cwd ?? '.') : isUrl ? fileURLToPath(target.href) : String(target));
  if (!(path + sep).startsWith(job.repository) || !isOwnCode(path + sep)) return;
  const isProbe = ['stat', 'lstat', 'access', 'exists'].includes(name);
  // Of a folder that is there, such a call shows no content.
  if (isProbe && statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  const by = caller();
  if (by === 'test') seen[name === 'glob' || options?.recursive ? 'trees' : 'read'].add(path);
  else if (by === 'loader') seen.imported.add(path);
}

function noteProcess() {
  seen.hasSubprocess ||= caller() !== 'compiler';
}

const { statSync } = fs;

/**
 * A proxy keeps the function's name and properties, such as its promisified form.
 * @param {any} owner
 * @param {string} name
 * @param {(parameters: any[]) => void} note
 */
function watch(owner, name, note) {
  if (typeof owner[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply(target, self, parameters) {
      try {
        note(parameters);
      } catch {
        // The call itself says what is wrong with its arguments.
      }
      return Reflect.apply(target, self, parameters);
    },
  });
}

function start() {
  if (isStarted) return;
  isStarted = true;
  for (const name of READERS) {
    watch(fs, name, (parameters) => noteRead(name, parameters));
    watch(fs, `${name}Sync`, (parameters) => noteRead(name, parameters));
    watch(fs.promises, name, (parameters) => noteRead(name, parameters));
  }
  watch(childProcess.ChildProcess.prototype, 'spawn', noteProcess);
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) watch(childProcess, name, noteProcess);
  subscribe('worker_threads', noteProcess);
  syncBuiltinESMExports();
}

/** What has happened since the last call. */
function take() {
  const { read, trees, imported, hasSubprocess } = seen;
  seen = nothing();
  return { read: [...read], trees: [...trees], imported: [...imported], hasSubprocess };
}

module.exports = { start, take };
