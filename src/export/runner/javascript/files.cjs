// The twin of `javascript::watch::digest` in suitecut.
function digestOf(path) {
  const [fs, { createHash }] = [require('node:fs'), require('node:crypto')];
  const hash = (bytes) => createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  const ofNames = (names) => hash(names.sort((a, b) => Buffer.from(a).compare(Buffer.from(b))).join('/'));
  const [, folder, stem] = /^(.*\/|)([^/]*)\.\*$/s.exec(path) ?? [];
  try {
    if (stem === undefined) {
      const isFile = fs.statSync(path || '.').isFile();
      return isFile ? hash(fs.readFileSync(path)) : ofNames(fs.readdirSync(path || '.'));
    }
    const hasStem = (name) => name === stem || name.replace(/\.[^.]*$/, '') === stem;
    const names = fs.readdirSync(folder || '.').filter(hasStem);
    return names.length > 0 ? ofNames(names) : null;
  } catch {
    return null;
  }
}

// Tells whether a test file need not be loaded, and then adds it to `leftOut`. A set-up file can add
// tests to it, so each of the project's own has to be watched too.
function fileSkipper() {
  const { resolve } = require('node:path');
  const files = new Map(DROPPED_FILES.map(([file, positions]) => [resolve(file), positions]));
  const named = process.argv.slice(2).map((word) => slashed(word).replace(/:\d+$/, ''));
  const isNamed = (file) => named.some((word) => resolve(word) === file || slashed(file).endsWith(`/${word}`));
  const isOfProject = (file) => file !== __filename && !slashed(file).includes('/node_modules/');
  const verdicts = [];
  const isUnchanged = (at) => (verdicts[at] ??= digestOf(WATCHED[at][0]) === WATCHED[at][1]);
  return (path, setupFiles = []) => {
    const file = resolve(path);
    if (!files.has(file) || isNamed(file)) return false;
    const positions = JSON.parse(files.get(file));
    const isWatched = (setup) => positions.some((at) => resolve(WATCHED[at][0]) === setup);
    const projectSetups = setupFiles.map((setup) => resolve(setup)).filter(isOfProject);
    const isSkipped = projectSetups.every(isWatched) && positions.every(isUnchanged);
    if (isSkipped) leftOut.add(file);
    return isSkipped;
  };
}

function tellOfLeftOutFiles() {
  const count = leftOut.size === 1 ? '1 unchanged test file' : `${leftOut.size} unchanged test files`;
  if (leftOut.size > 0) console.error(`suitecut: left out ${count} with only dropped tests`);
}
