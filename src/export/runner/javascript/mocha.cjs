// A name that came through a table has lost its padding.
function keyOf(title) {
  return title.trim();
}

let found = [];

function described(test) {
  return { file: test.file, title: test.fullTitle() };
}

function testsIn(suite) {
  return [...suite.tests.map(described), ...suite.suites.flatMap(testsIn)];
}

// Mocha passes over a suite that is left without tests, and over its hooks.
function prune(suite, isSelected) {
  suite.tests = suite.tests.filter((test) => isSelected(described(test)));
  suite.suites.forEach((inner) => prune(inner, isSelected));
}

// No plugin is asked which files to load. With --parallel, `run` hands them to the workers.
function leaveOutFiles(Mocha) {
  for (const method of ['loadFilesAsync', 'run']) {
    const original = Mocha.prototype[method];
    Mocha.prototype[method] = function (...rest) {
      if (!this.isWorker && (method !== 'run' || this.options.parallel)) {
        const isSkipped = fileSkipper();
        this.files = this.files.filter((file) => !isSkipped(file));
      }
      return original.apply(this, rest);
    };
  }
}

// The Mocha that is running, which need not be the one that this file would find.
const mochaPath = Object.keys(require.cache).find((path) => /\/lib\/mocha\.c?js$/.test(slashed(path)));
if (mochaPath && DROPPED_FILES.length > 0) leaveOutFiles(require(mochaPath));

exports.mochaHooks = {
  beforeAll() {
    const root = this.runnable().parent;
    found = testsIn(root);
    prune(root, selector(droppedTests(), found));
  },
};

// `this` is the runner. With --parallel, other processes prune, and it hears only of what is left.
exports.mochaGlobalSetup = function () {
  const ran = [];
  tellOfLeftOutFiles();
  if (this.isParallelMode()) this.on('test end', (test) => found.push(described(test)));
  this.on('pass', (test) => ran.push(described(test)));
  this.on('end', () => {
    if (this.failures === 0 && !isSound(found, ran, this.isParallelMode())) this.failures = 1;
  });
};
