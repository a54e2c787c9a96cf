// A name that came through a table has lost its padding.
function keyOf(title) {
  return title.trim();
}

const found = [];

// Mocha passes over a suite that is left without tests, and over its hooks.
function prune(suite, isSelected) {
  suite.tests.forEach((test) => found.push(test.fullTitle()));
  suite.tests = suite.tests.filter((test) => isSelected(test.fullTitle()));
  suite.suites.forEach((inner) => prune(inner, isSelected));
}

exports.mochaHooks = {
  beforeAll() {
    prune(this.runnable().parent, selector(TITLES));
  },
};

// `this` is the runner. With --parallel, other processes prune, and it hears only of what is left.
exports.mochaGlobalSetup = function () {
  const ran = [];
  this.on('test end', (test) => found.push(test.fullTitle()));
  this.on('pass', (test) => ran.push(test.fullTitle()));
  this.on('end', () => {
    const isKnown = !(TITLES_ARE_DROPPED && this.isParallelMode());
    if (this.failures === 0 && !isSound(isKnown ? found : null, ran)) this.failures = 1;
  });
};
