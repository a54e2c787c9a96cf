// Whether a test is to run, by its full title.
function selector(titles) {
  const listed = new Set(titles.map(keyOf));
  return (title) => listed.has(keyOf(title)) !== TITLES_ARE_DROPPED;
}

// Checks a run in which nothing failed, since the runner itself is content to run no test.
// `found` has the titles of all tests, or is null if they are not known; `ran` those not skipped.
function isSound(found, ran) {
  const isSelected = selector(TITLES);
  const strays = ran.filter((title) => !isSelected(title));
  if (strays.length > 0) {
    tell('error', 'this set-up ignores the selection, and ran tests outside it', strays);
    return false;
  }
  if (process.env.SUITECUT_PARTIAL === '1') return true;

  const known = new Set(found?.map(keyOf));
  const missing = found ? TITLES.filter((title) => !known.has(keyOf(title))) : [];
  const fix = '  reduce again, or set SUITECUT_PARTIAL=1 if this run is one part of the suite';
  if (missing.length > 0 && TITLES_ARE_DROPPED) {
    tell('warning', 'dropped tests were not found', missing);
  } else if (missing.length > 0) {
    tell('error', 'kept tests were not found', missing);
    console.error(fix);
    return false;
  }
  if (ran.length === 0) console.error(`suitecut: error: no test ran\n${fix}`);
  return ran.length > 0;
}

function tell(level, message, titles) {
  const shown = titles.slice(0, 10).map((title) => `\n  ${JSON.stringify(title)}`);
  console.error(`suitecut: ${level}: ${message} (${titles.length}):${shown.join('')}`);
}
