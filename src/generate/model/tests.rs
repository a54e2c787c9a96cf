//! What models mean, and how bad ones are refused.

use super::{ModelDialect, ParameterModel};

const HEAD: &str = "n: -2, 0, 3\nFile system: FAT, fat32, ~NTFS\nm: 3, 0.5\n";

fn model(text: &str) -> ParameterModel {
    ParameterModel::parse(text, ModelDialect::default()).unwrap()
}

/// The first names of the values of `parameter` that obey `rule` while the others are at their first.
fn accepted(parameter: usize, rule: &str) -> String {
    let model = model(&format!("{HEAD}{rule}"));
    let obeys = |&value: &usize| {
        let value_of = |asked| Some(if asked == parameter { value } else { 0 });
        model.evaluate(&model.constraints[0].condition, value_of).unwrap()
    };
    let values = (0..model.parameters[parameter].values.len()).filter(obeys);
    values.map(|value| model.spell(parameter, value, 0)).collect::<Vec<_>>().join(" ")
}

#[test]
fn values_have_aliases_weights_marks_and_copies() {
    let model = model(
        "# comment\r\n\r\nA @ 3: ~ -1, 2 | two (5), 0x10\r\nOld form,C#, f(x), <a>, <none>\n\
         $Out: a:b\nx[0]: 1\nIf any: 1\n{ old FORM, a, A } @ 2\n{ A, Z }\n",
    );
    let [a, old, out, ..] = &model.parameters[..] else { panic!() };
    assert_eq!((a.name.as_str(), a.order, a.is_numeric), ("A", Some(3), true));
    assert_eq!((a.values[1].weight, model.spell(0, 1, 1)), (5, "two".to_owned()));
    let spelled: Vec<String> = (0..6).map(|value| model.spell(1, value, 0)).collect();
    assert_eq!(spelled, ["C#", "f(x)", "~-1", "2", "0x10", "<none>"]);
    assert!(!old.is_numeric && out.is_result && model.parameters.len() == 5);
    assert_eq!((&model.submodels[0].parameters, model.submodels[0].order), (&vec![0, 1], Some(2)));
    assert_eq!((model.submodels.len(), model.warnings.len()), (1, 1));
    let found = ["TWO", "-1", "~-1", "16.0", "7"].map(|cell| model.find(0, cell));
    assert_eq!(found, [Some(1), Some(0), Some(0), Some(2), None]);
}

#[test]
fn a_dialect_changes_the_separators_and_the_case_rule() {
    let (value_separator, alias_separator, invalid_prefix) = (';', '/', '!');
    let dialect = ModelDialect {
        value_separator,
        alias_separator,
        invalid_prefix,
        ..ModelDialect::default()
    };
    let text = "a: x,1; X,1 / y; !z\nA;1;2\n[a] = \"x,1\";";
    assert!(ParameterModel::parse(text, dialect).is_err());
    let model =
        ParameterModel::parse(text, ModelDialect { is_case_sensitive: true, ..dialect }).unwrap();
    let holds = |value| model.evaluate(&model.constraints[0].condition, |_| Some(value));
    assert_eq!([holds(0), holds(1)], [Some(true), Some(false)]);
    assert_eq!([model.spell(0, 1, 1), model.spell(0, 2, 0)], ["y", "!z"]);
}

#[test]
fn conditions_mean_what_they_do_in_pict() {
    let cases = [
        (0, "[N] >= 0;", "0 3"),
        (0, "NOT [n] = 0 AND [n] < 3;", "-2"),
        (0, "[n] = -2 or [n] = 0 and [n] = 3;", "-2"),
        (0, "if\n# why\n[n] < 0 then [m] <> 3 # so\nelse [n] notin {0, 1};", "3"),
        (0, "IF[n]=0THEN[m]=1ELSE[n]<>[m];", "-2"),
        (1, "[file system] = \"Fat32\";", "fat32"),
        (1, "[File system] > \"fat\";", "fat32 ~NTFS"),
        (1, "[File system] LIKE \"f?t**\";", "FAT fat32"),
        (1, "[File system] NOT LIKE \"*t?2\";", "FAT ~NTFS"),
        (1, "[File system] IN {\"ntfs\", \"\\\"\\\\\"};", "~NTFS"),
        (1, "IsNegative(File system);", "~NTFS"),
        (1, "IF IsPositive() THEN [n] = 0;", "~NTFS"),
    ];
    for (parameter, rule, values) in cases {
        assert_eq!(accepted(parameter, rule), values, "{rule}");
    }
}

#[test]
fn arithmetic_is_exact_on_whole_numbers_and_undefined_equals_nothing() {
    let truths = [
        "2 + 3 * 4 - 6 / 4 = 12.5 AND -(1 - 2) * -[n] = 2 AND -7 % 3 = -1 AND 8 - 2 - 1 = 5",
        "9007199254740993 > 9007199254740992.0 AND pow(2, 100) + 1 > pow(2, 100)",
        "gcd(12, -18, 8) = 2 AND lcm(4, 6) = 12 AND min(3, 1, 2) + max(1, 2.5) = 3.5",
        "abs(sin(pi)) < 1e-15 AND ln(e) = 1 AND floor(-.5) = -1 AND round(2.5) = sqrt(9)",
        "NOT (1 / 0 >= 0 OR 1 / 0 < 0 OR 1 % 0 = 1 % 0) AND sqrt(-1) <> 0",
        "pow(2, 126) * 4 > pow(2, 126) AND (([n] + 1) * 2 = -2)",
    ];
    for truth in truths {
        let (plain, denied) = (format!("{truth};"), format!("NOT ({truth});"));
        assert!(accepted(0, &plain).starts_with("-2"), "{truth}");
        assert!(!accepted(0, &denied).starts_with("-2"), "{truth}");
        let first = model(&format!("{HEAD}{plain}"));
        let again = model(&format!("{HEAD}{};", first.print(&first.constraints[0].condition)));
        assert_eq!(first.constraints[0].condition, again.constraints[0].condition);
    }
}

#[test]
fn a_partial_row_is_decided_only_as_all_its_completions_are() {
    let rules =
        "IF [n] > 0 THEN [m] = 3 ELSE [m] > 0;\n[n] = 0 OR NOT ([m] = 3 AND [n] + [m] > 2);";
    let model = model(&format!("{HEAD}{rules}"));
    assert_eq!(
        (&model.constraints[1].parameters, model.constraints[1].place.line),
        (&vec![0, 2], 5)
    );
    let verdicts = |n, m| -> Vec<Option<bool>> {
        let all = model.constraints.iter();
        all.map(|constraint| {
            model.evaluate(&constraint.condition, |parameter| [n, None, m][parameter])
        })
        .collect()
    };
    assert_eq!(verdicts(None, None), [None, None]);
    assert_eq!(verdicts(None, Some(0)), [Some(true), None]);
    assert_eq!(verdicts(None, Some(1)), [None, Some(true)]);
    assert_eq!(verdicts(Some(1), None), [None, Some(true)]);
    assert_eq!(verdicts(Some(2), Some(0)), [Some(true), Some(false)]);
}

#[test]
fn an_error_names_the_line_the_column_and_what_was_expected() {
    let deep = format!("{}[n] = 1;", "(".repeat(100_000));
    let cases = [
        ("IF [n] = 1 [m] = 2;", "line 4, column 12: expected THEN"),
        ("[n] = 1\n[m] = 2;", "line 4, column 8: expected a semicolon"),
        ("[n] = 1 AND\n", "line 4, column 12: expected a [parameter]"),
        ("[n] = 1;\n [é] = [ü];", "line 5, column 2: expected the name of a parameter"),
        ("[n] = \"1\";", "line 4, column 7: expected a number, found text"),
        ("[File system] + 1 > 2;", "its value \"FAT\" is no number"),
        ("[n] LIKE \"1*\";", "line 4, column 1: expected text"),
        ("[n] + 1;", "line 4, column 8: expected one of = <>"),
        ("([n] = 1) + 1 > 2;", "line 4, column 1: expected a value, found a condition"),
        ("[n] IN {1 2};", "line 4, column 11: expected a comma or }"),
        ("[File system] = \"a\\b\";", "line 4, column 19: expected \\"),
        ("[File system] = \"a;\n", "line 4, column 17: expected \""),
        ("IF n = 1 THEN [m] = 3;", "goes in brackets: [n]"),
        ("pow([n]) = 1;", "line 4, column 1: expected two arguments"),
        ("[n] = 1;\nlate: 1, 2", "parameters come first"),
        ("IF [n] = 1 THEN [m] = 3:", "line 4, column 24: expected a semicolon"),
        ("RELATION odd: SET [n] = 1", "line 4, column 10: expected the relation's name"),
        ("N: 1", "line 4, column 1: expected a new name"),
        ("bare", "line 4, column 5: expected a colon"),
        ("x: ~1", "line 4, column 4: expected a valid value"),
        ("{ n, m } @ 0", "line 4, column 10: expected @ and an order"),
        ("RELATION \"r\" SET [n] = 1 EXPECT source = 1;", "column 33: expected a condition on"),
        ("RELATION \"r\" SET [n] = source EXPECT followup = 1;", "column 24: expected a [param"),
        (&deep, "line 4, column 66: expected at most 64 levels"),
    ];
    for (rule, message) in cases {
        let error =
            ParameterModel::parse(&format!("{HEAD}{rule}"), ModelDialect::default()).unwrap_err();
        assert!(error.to_string().contains(message), "{message:?} is not in: {error}");
    }
}

#[test]
fn a_model_that_doubles_with_each_line_is_refused() {
    let lines = (1..60).map(|line| format!("p{line}: <p{0}>, <p{0}>\n", line - 1));
    let text = format!("p0: a\n{}", lines.collect::<String>());
    let error = ParameterModel::parse(&text, ModelDialect::default()).unwrap_err();
    assert!(error.to_string().contains("at most a million values"), "{error}");
}

#[test]
fn no_cut_or_gap_in_a_model_panics() {
    let text = format!(
        "{HEAD}{{n, m}} @ 2\nIF NOT ([n] IN {{0x1, 1e+2}}) THEN [File system] LIKE \"é\\\"*\";\n\
         RELATION \"r\" WHEN IsPositive(n) SET [n] = -max([m], pi) EXPECT followup(2) = source WITHIN .1;"
    );
    let ends: Vec<usize> = text.char_indices().map(|(end, _)| end).chain([text.len()]).collect();
    assert_eq!(model(&text).relations.len(), 1);
    for (position, &start) in ends.iter().enumerate() {
        for &end in ends[position..].iter().take(6).chain([&text.len()]) {
            let result = ParameterModel::parse(
                &[&text[..start], &text[end..]].concat(),
                ModelDialect::default(),
            );
            assert!(result.err().is_none_or(|error| error.to_string().contains(", column ")));
        }
    }
}
