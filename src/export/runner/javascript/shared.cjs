// The test files that were not loaded.
const leftOut = new Set();

const UPDATE_NOTE = 'suitecut: all tests run, since snapshots are being updated';

// With absolute paths. Where a file is unknown, or may have moved, the title alone has to tell.
function located(tests) {
  const [{ existsSync }, { resolve }] = [require('node:fs'), require('node:path')];
  const there = new Set([...new Set(tests.map(([file]) => file))].filter((file) => existsSync(file)));
  return tests.map(([file, title, isFileSure, count]) => ({
    file: isFileSure || there.has(file) ? resolve(file) : '',
    title,
    count,
  }));
}

function droppedTests() {
  return DROPPED && located(DROPPED);
}

function slashed(path) {
  return path?.replaceAll('\\', '/');
}

function placeOf(file, title) {
  return `${slashed(file)}\0${keyOf(title)}`;
}

function countsByPlace(tests) {
  const counts = new Map();
  for (const { file, title, count = 1 } of tests) {
    const place = placeOf(file, title);
    counts.set(place, (counts.get(place) ?? 0) + count);
  }
  return counts;
}

// Whether a test is to run, by its file and its full title. `found` has all the tests of its file.
function selector(dropped, found) {
  if (!dropped) {
    const kept = new Set(KEPT.map(([, title]) => keyOf(title)));
    return ({ title }) => kept.has(keyOf(title));
  }
  const [before, now] = [countsByPlace(dropped), countsByPlace(found)];
  return ({ file, title }) => {
    const count = (before.get(placeOf(file, title)) ?? 0) + (before.get(placeOf('', title)) ?? 0);
    // Nothing tells which of several namesakes is the new one, so all run.
    return count === 0 || now.get(placeOf(file, title)) > count;
  };
}

// Checks a run in which nothing failed, since the runner itself is content to run no test.
// `found` has all tests, or only the selected ones if `isPruned`; `ran` has those not skipped.
function isSound(found, ran, isPruned = false) {
  const dropped = droppedTests();
  const isSelected = selector(dropped, found);
  const titles = (tests) => tests.map((test) => test.title);
  const strays = ran.filter((test) => !isSelected(test));
  if (strays.length > 0) {
    tell('error', 'this set-up ignores the selection, and ran tests outside it', titles(strays));
    return false;
  }
  if (process.env.SUITECUT_PARTIAL === '1') return true;

  const known = new Set(found.flatMap(({ file, title }) => [placeOf(file, title), placeOf('', title)]));
  const isLost = ({ file, title }) => !known.has(placeOf(file, title)) && !leftOut.has(file);
  const stale = (dropped ?? []).filter(isLost);
  const missing = titles(located(KEPT).filter(isLost));
  const isIdle = ran.length === 0 && !MAY_BE_EMPTY;
  const isStale = stale.length > 0 && !isPruned;
  if (isStale) tell('warning', 'dropped tests were not found', titles(stale));
  if (missing.length > 0) tell('error', 'kept tests were not found', missing);
  else if (isIdle) console.error('suitecut: error: no test ran');
  const isWhole = missing.length === 0 && !isIdle;
  if (isStale || !isWhole) {
    console.error('  reduce again, or set SUITECUT_PARTIAL=1 if this run is one part of the suite');
  }
  return isWhole;
}

function tell(level, message, titles) {
  const shown = titles.slice(0, 10).map((title) => `\n  ${JSON.stringify(title)}`);
  console.error(`suitecut: ${level}: ${message} (${titles.length}):${shown.join('')}`);
}
