//! `.xlsx` and `.ods` files.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::roles::{as_pairs, hits_in};
use crate::run::{Folder, SMALL, reduce, result};

const NOTES: &str = "Written by,the team\nFor,the release\n";

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        let mut options = SimpleFileOptions::default();
        if content.len() < 1000 {
            options = options.compression_method(zip::CompressionMethod::Stored);
        }
        writer.start_file(name, options).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Each sheet is a name and what its `worksheet` element holds.
fn xlsx_of(sheets: &[(&str, String)]) -> Vec<u8> {
    let each = |line: &dyn Fn(usize, &str) -> String| -> String {
        sheets.iter().enumerate().map(|(at, sheet)| line(at, sheet.0)).collect()
    };
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let listed = each(&|at, name| format!(r#"<sheet name="{name}" sheetId="{at}" r:id="s{at}"/>"#));
    let links = each(&|at, _| {
        format!(
            r#"<Relationship Id="s{at}" Type="{kind}/worksheet" Target="worksheets/{at}.xml"/>"#
        )
    });
    let root =
        format!(r#"<Relationship Id="w" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>"#);
    let mut parts = vec![
        ("[Content_Types].xml".into(), "<Types/>".into()),
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml".into(), format!("<workbook><sheets>{listed}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
    ];
    for (at, (_, content)) in sheets.iter().enumerate() {
        parts
            .push((format!("xl/worksheets/{at}.xml"), format!("<worksheet>{content}</worksheet>")));
    }
    archive(&parts)
}

fn xlsx_cells(table: &str) -> String {
    let row = |(row, line): (usize, &str)| {
        let cell = |(column, text): (char, &str)| match text.parse::<f64>() {
            _ if text.is_empty() => String::new(),
            _ if text.starts_with('=') => {
                format!(r#"<c r="{column}{row}"><f>{}</f><v/></c>"#, &text[1..])
            }
            Ok(_) => format!(r#"<c r="{column}{row}"><v>{text}</v></c>"#),
            Err(_) => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        format!(
            r#"<row r="{row}">{}</row>"#,
            ('A'..).zip(line.split(',')).map(cell).collect::<String>()
        )
    };
    format!("<sheetData>{}</sheetData>", (1..).zip(table.lines()).map(row).collect::<String>())
}

pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    xlsx_of(&Vec::from_iter(sheets.iter().map(|&(name, table)| (name, xlsx_cells(table)))))
}

fn ods_of(tables: &str) -> Vec<u8> {
    let body =
        format!("<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>");
    archive(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        (
            "content.xml".into(),
            format!("<office:document-content>{body}</office:document-content>"),
        ),
    ])
}

fn ods_table(name: &str, table: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        _ if text.is_empty() => "<table:table-cell/>".to_owned(),
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let row = |line: &str| {
        format!(
            "<table:table-row>{}</table:table-row>",
            line.split(',').map(cell).collect::<String>()
        )
    };
    // LibreOffice pads a sheet to its full size.
    let padding = r#"<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    format!(
        r#"<table:table table:name="{name}">{}{padding}</table:table>"#,
        table.lines().map(row).collect::<String>()
    )
}

fn ods(sheets: &[(&str, &str)]) -> Vec<u8> {
    ods_of(&sheets.iter().map(|(name, table)| ods_table(name, table)).collect::<String>())
}

#[test]
fn the_only_sheet_with_a_table_is_read_from_a_file_or_a_pipe() {
    for book in [xlsx, ods] {
        let book = book(&[("About", NOTES), ("Kills", SMALL), ("Sheet3", "")]);
        assert_eq!(result(&book, &[]), result(SMALL, &[]));
        assert_eq!(hits_in(as_pairs(&book, &[])), hits_in(as_pairs(SMALL, &[])));
        reduce(&book, &[]).says(&["from the sheet \"Kills\""]);
        reduce(&book, &["--sheet", "Kill"]).refuses(&["no sheet \"Kill\"", "--sheet Kills"]);
        as_pairs(&book[..book.len() / 2], &[]).refuses(&["no whole .xlsx or .ods"]);
    }
}

#[test]
fn a_sheet_may_hold_lists_or_times() {
    let lists = xlsx(&[("S", "Requirement,Tests\nR1,logs in,logs out\nR2,logs out\n")]);
    reduce(&lists, &[]).refuses(&["--from lists"]);
    assert_eq!(hits_in(as_pairs(&lists, &["--from=lists"])), "logs in=R1; logs out=R1 R2");
    let times = ods(&[("S", "Test,Time (ms)\na,1\nb,20\nc,300\nidle,1\n")]);
    let folder = Folder::new().with("in.csv", SMALL).with("times.ods", times);
    folder.run(&["reduce", "in.csv", "--costs=times.ods"]).ok().says(&["320 ms"]);
}

#[test]
fn a_sheet_with_a_fault_is_not_passed_over_for_another() {
    let book = xlsx(&[("New", "test,m1,m2\na,1,0\nb,1,?\n"), ("Old", SMALL)]);
    reduce(&book, &[]).refuses(&["--sheet New", "--sheet Old"]);
    reduce(&book, &["--sheet", "new"]).refuses(&["line 3, column \"m2\"", "sheet \"New\""]);
}

#[test]
fn a_merged_cell_counts_in_each_of_its_rows() {
    let table = "Req ID,Test case\nR1,TC1\n,TC2\nR2,TC2\n";
    let merged = xlsx_cells(table) + r#"<mergeCells><mergeCell ref="A2:A3"/></mergeCells>"#;
    let spanned = ods_table("S", table)
        .replace("><text:p>R1", r#" table:number-rows-spanned="2"><text:p>R1"#);
    for book in [xlsx_of(&[("S", merged)]), ods_of(&spanned)] {
        assert_eq!(hits_in(as_pairs(book, &[])), "TC1=R1; TC2=R1 R2");
    }
}

#[test]
fn a_formula_that_was_never_computed_is_no_miss() {
    reduce(xlsx(&[("S", "test,m1,m2\na,1,0\nb,0,=B2\n")]), &[]).refuses(&["formula with no value"]);
}

#[test]
fn a_small_file_that_claims_a_huge_sheet_takes_no_memory() {
    let declared = format!(r#"<dimension ref="A1:XFD1048576"/>{}"#, xlsx_cells(SMALL));
    assert_eq!(result(xlsx_of(&[("S", declared)]), &[]), result(SMALL, &[]));
    let far = xlsx_cells(SMALL).replace("r=\"H5\"", "r=\"XFD1048576\"");
    let repeated = ods_table("S", SMALL).replace("16384\"/>", r#"90" office:value="1"/>"#);
    for book in [xlsx_of(&[("S", far)]), ods_of(&repeated)] {
        reduce(book, &[]).refuses(&["20,000,000 cells"]);
    }
    let long = format!(r#"9" office:string-value="{}"/>"#, "x".repeat(1000));
    reduce(ods_of(&ods_table("S", SMALL).replace("16384\"/>", &long)), &[]).refuses(&["256 MiB"]);
}

#[test]
fn a_part_that_is_too_large_or_hides_its_size_is_refused() {
    for (size, fault) in [(2_000_000_000u32, "512 MiB"), (10, "no whole .xlsx")] {
        let mut book = xlsx(&[("S", SMALL)]);
        let last_entry = book.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        book[last_entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        reduce(book, &[]).refuses(&[fault]);
    }
}
