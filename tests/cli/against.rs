//! `suitecut verify --against`

use crate::run::{Folder, Run};

/// `kept` hits `warm` only after `filler` has filled a cache.
const OLD: &str = "test,base,warm,rare,own\n\
    kept,1,1,1,1\n\
    filler,1,1,0,0\n\
    other,0,0,1,0\n\
    both,0,1,1,0\n";

fn against(new: &str, old: &str, flags: &[&str]) -> Run {
    let folder = Folder::new().with("new", new).with("old", old).with("list", "both\n");
    folder.run(&[&["verify", "new", "--against", "old"], flags].concat())
}

#[track_caller]
fn fails(run: Run, findings: &str) -> Run {
    assert_eq!((run.code, run.out.as_str()), (1, findings), "{}", run.err);
    run
}

#[test]
fn requirements_are_matched_by_label_in_any_order_and_layout() {
    for new in [
        "test,own,extra,rare,warm,base\nkept,1,0,1,1,1\n",
        "test,requirement\nkept,own\nkept,rare\nlater,warm\nkept,base\n",
    ] {
        let run = against(new, OLD, &[]).ok().says(&["loses none of the old run's 4 requirements"]);
        assert_eq!(run.out, "");
    }
}

#[test]
fn a_loss_fails_and_names_the_fewest_tests_to_add_back() {
    let new = "test,base,warm,rare,own\nkept,1,0,0,1\n";
    fails(against(new, OLD, &[]), "lost: warm\nlost: rare\nadd: both\n").says(&[
        "adding back 1 test (the fewest) restores 2",
        "1 kept test hit less",
        "\"kept\"",
    ]);
    let findings = "lost: warm\nlost: rare\nadd: filler\nadd: other\n";
    fails(against(new, OLD, &["--forbid", "list"]), findings);
}

#[test]
fn a_test_that_ran_again_is_never_the_remedy() {
    let new = "test,requirement\nkept,base\nkept,warm\nkept,rare\n";
    fails(against(new, OLD, &[]), "lost: own\n")
        .says(&["No dropped test is known to restore 1", "does not list 1"]);
}

#[test]
fn a_stated_suite_counts_only_its_own_tests_and_knows_those_that_hit_nothing() {
    let old = "test,m1,m2\nboth,1,1\none,1,0\n";
    let new = "test,requirement\none,m1\nlater,m2\n";
    fails(against(new, old, &["--suite", "list"]), "lost: m1\nlost: m2\nadd: one\n");
    against(new, old, &["--suite", "list", "--dropped"]).ok();
}

#[test]
fn under_a_budget_a_suite_owes_only_what_it_covered() {
    let folder = Folder::new().with("old", "test,m1,m2,m3\na,1,1,0\nb,0,0,1\n");
    folder.run(&["reduce", "old", "--budget", "1", "--to", "json", "-o", "result"]).ok();
    let verify = |new| folder.pipe(new, &["verify", "--against", "old", "--suite", "result"]);
    verify("test,m1,m2,m3\na,1,1,0\n").ok();
    fails(verify("test,m1,m2,m3\na,1,0,0\n"), "lost: m2\n");
}

#[test]
fn equal_labels_pair_up_in_order_or_not_at_all() {
    let old = "test,m,m,n\na,1,0,1\nb,0,1,0\n";
    fails(against("test,n,m,m\na,1,1,0\n", old, &[]), "lost: m\nadd: b\n");
    fails(against("test,n,m\na,1,1\n", old, &[]), "lost: m\nlost: m\nadd: b\n");
}

#[test]
fn a_mutant_with_no_named_killer_counts_by_its_fate() {
    let report = |fate: &str| {
        format!(
            "A.java,A,Math,f,1,KILLED,T.t(T)\nA.java,A,Math,g,2,{fate},{}\n",
            if fate == "KILLED" { "T.t(T)" } else { "none" }
        )
    };
    against(&report("TIMED_OUT"), &report("KILLED"), &[]).ok();
    against(&report("TIMED_OUT"), &report("TIMED_OUT"), &[]).ok();
    let run = against(&report("SURVIVED"), &report("TIMED_OUT"), &[]);
    assert_eq!(run.says(&["loses 1 of the old run's 2"]).code, 1);
}

#[test]
fn runs_that_share_nothing_fail_and_say_why() {
    let lost = "lost: base\nlost: warm\nlost: rare\nlost: own\n";
    fails(against("test,x\nkept,1\n", OLD, &[]), lost)
        .says(&["share no requirement", "\"x\"", "relative_files = true"])
        .omits(&["a cache", "restore"]);
}

#[test]
fn a_kept_test_that_the_new_run_lacks_is_not_said_to_have_changed() {
    let new = "test,base,warm,rare,own\nother,1,0,1,1\n";
    fails(
        against(new, OLD, &["--suite", "list", "--budget=1"]),
        "lost: warm\nlost: rare\nadd: kept\n",
    )
    .says(&["The new run lacks 1 kept test", "\"both\""])
    .omits(&["a cache"]);
}

#[test]
fn tests_that_the_old_run_lacks_are_named_and_refused_if_nothing_would_be_owed() {
    let new = "test,base,warm,rare,own\nrenamed,1,1,1,1\n";
    against(new, OLD, &["--budget=1"]).refuses(&["owe nothing", "\"renamed\"", "\"kept\""]);
    against(new, new, &["--budget=1", "--suite=list"]).refuses(&["owe nothing", "\"both\""]);
    against(new, OLD, &[]).ok().says(&["warning: the old run has no test for 1 name: \"renamed\""]);
}

#[test]
fn flags_that_have_no_meaning_here_are_refused() {
    against(OLD, OLD, &["--cover", "2"]).refuses(&["--cover"]);
    against(OLD, OLD, &["--dropped"]).refuses(&["--suite"]);
    Folder::new().run(&["verify", "-", "--against", "-"]).refuses(&["pipe"]);
    Folder::new().run(&["verify", "in.csv"]).refuses(&["--suite"]);
}
