//! What a hit is worth: checks, threads, code with no probes, and code that is left out.

use serde_json::json;

use super::{assert_hits, collect, columns, companion, kept, project};

const SIGN: &str = "def sign(x):\n    if x < 0: return -1\n    return 1\n";

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_test_that_checks_nothing_replaces_none_that_checks() {
    let tests = "import time, unittest, unittest.mock, helpers
@pytest.fixture(autouse=True)
def ready(): assert calc
def test_smoke(): calc.sign(-1), calc.sign(1)
def test_never():
    for _ in []: assert calc.sign(1)
def test_asserts(): time.sleep(0.05); assert calc.sign(-1) and calc.sign(1)
def test_helper(): helpers.same(calc.sign(1), 1)
def test_raising_helper(): helpers.require(calc.sign(1))
def test_raises():
    with pytest.raises(TypeError): calc.sign(None)
def test_mock():
    mock = unittest.mock.Mock(); mock(calc.sign(1)); mock.assert_called_with(1)
def test_no_error():
    try: assertions = [calc.sign(1)]
    except Exception: pytest.fail()
def test_swallows():
    try: assert calc.sign(1) == 9
    except AssertionError: pass
class TestIt(unittest.TestCase):
    def setUp(self): self.assertTrue(calc)
    def test_true(self): calc.sign(1); self.assertTrue(True)
    def test_equal(self): self.assertEqual(calc.sign(1), 1)
";
    let helpers =
        "def same(a, b): assert a == b\ndef require(a):\n    if not a: raise AssertionError\n";
    let folder = project(SIGN, tests).with("helpers.py", helpers);
    collect(&folder, &[], &[]).ok().says(&["5 tests made no check", "test_smoke", "test_never"]);
    let kept = kept(&folder, &[]);
    assert!(kept.contains("asserts") && !kept.contains("smoke"), "{kept}");
    assert!(super::kept(&folder, &["--hits-only"]).contains("smoke"));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn what_an_earlier_thread_runs_replaces_no_test_and_keeps_the_test_that_alone_has_it() {
    let tests = "import concurrent.futures, time
pool = concurrent.futures.ThreadPoolExecutor(1)
def test_starts(): assert pool.submit(calc.sign, 1).result()
def test_reuses(): assert pool.submit(calc.sign, -1).result()
def test_alone(): assert pool.submit(calc.other).result()
def test_real(): time.sleep(0.05); assert calc.sign(-1) == -1
";
    let folder = project(&format!("{SIGN}def other(): return 7\n"), tests);
    collect(&folder, &[], &[]).ok();
    assert_hits(&folder, &[("2:8 branch: if True", "real"), ("4:1 branch: enter other", "")]);
    assert_eq!(kept(&folder, &["--criterion=branch"]), "starts alone real");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_skipped_subtest_leaves_its_test_passed_and_an_expected_failure_does_not() {
    let tests = "
def test_table(subtests):
    for x in 1, None:
        with subtests.test(): assert calc.sign(x or pytest.skip()) == 1
@pytest.mark.xfail
def test_known(): assert calc.sign(1) == 2
";
    let folder = project(SIGN, tests);
    collect(&folder, &["--confirm"], &[]).ok();
    assert_hits(&folder, &[("3:12 constant: 1 -> 2", "table")]);
    assert_eq!(companion(&folder)["tests"][1]["outcome"], "expected-failure");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn numba_and_pickled_closures_get_plain_code_and_their_tests_stay() {
    let source = "import numba, joblib
@numba.njit
def clip(x): return 3 if x > 3 else x
def slow(x): return x - 1 if x > 0 else x
FAST = [numba.njit(slow)]
def scaled(xs, k):
    def one(x): return x * k if x > 0 else 0
    return joblib.Parallel(n_jobs=2)(joblib.delayed(one)(x) for x in xs)
def plain(): return 1
";
    let tests = "
def test_clip(): assert calc.clip(5) == 3 and calc.plain()
def test_table(): assert calc.FAST[0](5) == 4 and calc.plain()
def test_scaled(): assert calc.scaled([1, -2], 3) == [3, 0]
def test_spare(): assert calc.plain()
";
    let folder = project(source, tests);
    collect(&folder, &[], &["-Wignore"]).ok().says(&["4 passed", "2 tests that may use code"]);
    assert_eq!(kept(&folder, &[]), "clip table scaled");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn typeguard_and_the_probes_are_both_at_work_and_its_checks_kill_nothing_by_themselves() {
    let tests = "import typeguard
def test_inc(): assert calc.inc(1) > 0
def test_type():
    calc.inc(1)
    with pytest.raises(typeguard.TypeCheckError): calc.inc(1.5)
";
    let folder = project("def inc(x: int) -> int:\n    return x + 1\n", tests);
    collect(&folder, &["--confirm=all"], &["--typeguard-packages=calc"]).ok().says(&["2 passed"]);
    assert_hits(&folder, &[("1:1 branch: enter inc", "inc type"), ("2:16 constant: 1 -> 2", "")]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn code_that_is_left_out_has_no_requirements_and_its_tests_are_recorded() {
    let source = "from .made import made
def marked(x):
    return x + 1  # pragma: no mutate
def rare(x):  # pragma: no cover
    return x - 1
";
    let tests = "
def test_marked(): assert calc.marked(1)
def test_rare(): assert calc.rare(2)
def test_made(): assert calc.made()
";
    let folder = project(source, tests).with("calc/made.py", "def made(): return 5\n");
    collect(&folder, &[], &[]).ok();
    let labels: Vec<String> = columns(&folder).into_keys().collect();
    assert!(
        labels.iter().all(|it| !it.starts_with("3:"))
            && labels.iter().any(|it| it.starts_with("5:"))
    );
    collect(&folder, &["--exclude=made.py", "--exclude-no-cover"], &[]).ok();
    assert!(columns(&folder).keys().eq(["2:1 branch: enter marked"]));
    assert_eq!(kept(&folder, &[]), "marked rare made");
    let companion = companion(&folder);
    let reach = companion["left_out"].as_array().unwrap().iter().map(|code| {
        json!([
            companion["functions"][code["function"].as_u64().unwrap() as usize]["name"],
            code["tests"]
        ])
    });
    assert_eq!(
        json!(Vec::from_iter(reach)),
        json!([["marked", [0]], ["rare", [1]], ["made", [2]]])
    );
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_timer_that_sets_itself_again_stays_the_work_of_the_test_that_began_it() {
    let tests = "import threading, time
def test_real(): time.sleep(0.4); assert calc.sign(-1) == -1
def arm():
    timer = threading.Timer(0.05, lambda: (calc.sign(-1), arm()))
    timer.daemon = True
    timer.start()
def test_starts(): arm(); assert calc.sign(1)
def test_sleeps(): time.sleep(0.2); assert calc.sign(1)
";
    let folder = project(SIGN, tests);
    collect(&folder, &["--no-rerun"], &[]).ok();
    assert!(!columns(&folder)["2:8 branch: if True"].contains("sleeps"));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn each_set_of_branches_of_a_function_is_a_requirement_up_to_a_bound() {
    let source: String = (0..6).map(|bit| format!("    if x & {}: n += 1\n", 1 << bit)).collect();
    let tests =
        "@pytest.mark.parametrize('x', range(64))\ndef test_bits(x): assert calc.bits(x) >= 0\n";
    let folder = project(&format!("def bits(x, n=0):\n{source}    return n\n"), tests);
    collect(&folder, &[], &[]).ok();
    let size = |flags: &[&str]| kept(&folder, flags).split(' ').count();
    let paths = columns(&folder).into_iter().filter(|(label, _)| label.contains(" path: "));
    assert!(paths.map(|(_, tests)| tests.split(' ').count()).eq([1; 24]));
    assert!((24..=26).contains(&size(&[])));
    assert_eq!(size(&["--criterion=branch", "--unit-cost"]), 2);
}
