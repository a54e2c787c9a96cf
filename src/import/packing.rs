//! Names the archives and binary tables that no reader unpacks, and the way round each.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use crate::error::Error;

/// Enough for the header of a tar file.
pub const MAGIC_BYTES: u64 = 512;

/// An index of numbers with no name holds only the positions of the rows.
const PARQUET_TO_CSV: &str = "python3 -c 'import sys, pandas; t = pandas.read_parquet(sys.argv[1]); \
    t.to_csv(sys.stdout, index=bool(t.index.name) or t.index.dtype.kind != \"i\")'";

#[derive(Clone, Copy)]
pub enum Packing {
    /// Its name, and the program that undoes it.
    Compressed(&'static str),
    Zip,
    Tar,
    Parquet,
}

impl Packing {
    /// A workbook is a zip file too, but has a reader.
    pub fn of(start: &[u8], path: Option<&Path>) -> Option<Self> {
        let has = |at: usize, marks: &[&[u8]]| {
            marks.iter().any(|mark| start.get(at..).is_some_and(|rest| rest.starts_with(mark)))
        };
        Some(match () {
            () if has(0, &[b"\xfd7zXZ\0"]) => Self::Compressed("xz"),
            // pzstd starts with a frame that holds no data.
            () if has(0, &[b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"]) => Self::Compressed("zstd"),
            () if has(0, &[b"BZh"]) && has(4, &[b"1AY&SY", b"\x17rE8P\x90"]) => {
                Self::Compressed("bzip2")
            }
            () if has(0, &[b"PAR1\x15"]) => Self::Parquet,
            () if has(257, &[b"ustar\0", b"ustar  \0"]) => Self::Tar,
            () if has(0, &[b"PK\x03\x04", b"PK\x05\x06"]) && !is_workbook(start, path) => Self::Zip,
            () => return None,
        })
    }

    /// `takes_pipe` tells whether `-` may stand in the place of this file.
    pub fn refusal(self, path: Option<&Path>, takes_pipe: bool) -> Error {
        let what = match self {
            Self::Compressed(program) => format!("{program} data"),
            Self::Zip => "a zip archive".to_owned(),
            Self::Tar => "a tar archive".to_owned(),
            Self::Parquet => "a Parquet file".to_owned(),
        };
        let error = Error::new(format!("this is {what}, which suitecut does not unpack"));
        // What came through a pipe, even a named one, cannot be read again.
        let Some(path) = path.filter(|path| path.is_file()) else {
            return error.fix(match self {
                Self::Compressed(program) => format!("pipe it through {program} -dc"),
                _ => "save it to a file, and name that to see how to unpack it".to_owned(),
            });
        };
        let file = operand(path);
        let unpack = |command: &str| {
            format!("unpack it, and name the input among its files: {command} {file}")
        };
        let command = match self {
            Self::Compressed(program) => format!("{program} -dc < {file}"),
            Self::Parquet => format!("{PARQUET_TO_CSV} {file}"),
            Self::Zip if zip_members(path) == Some(1) => format!("unzip -p {file}"),
            // Through a pipe, the members would run together.
            Self::Zip => return error.fix(unpack("unzip")),
            Self::Tar => return error.fix(unpack("tar -xkf")),
        };
        match takes_pipe {
            true => error
                .fix(format!("pipe it in, with - for its name: {command} | suitecut reduce -"))
                .fix(
                    "but unpack it in place if files beside it belong to it, such as a .meta.json",
                ),
            false => error.fix(format!("unpack it, and name the new file: {command} > NEW_FILE")),
        }
    }
}

/// By its name, or by that of its first member.
fn is_workbook(start: &[u8], path: Option<&Path>) -> bool {
    const MEMBER_NAME_AT: usize = 30;
    let ending = path.and_then(Path::extension).unwrap_or_default();
    let member = start.get(MEMBER_NAME_AT..).unwrap_or_default();
    ["xlsx", "xlsm", "xlsb", "ods"].iter().any(|usual| ending.eq_ignore_ascii_case(usual))
        || ["[Content_Types].xml", "_rels/", "docProps/", "xl/", "mimetype"]
            .iter()
            .any(|usual| member.starts_with(usual.as_bytes()))
}

/// From the archive's last record. `None` if a comment follows that.
fn zip_members(path: &Path) -> Option<u16> {
    let (mut file, mut record) = (File::open(path).ok()?, [0; 22]);
    file.seek(SeekFrom::End(-(record.len() as i64))).ok()?;
    file.read_exact(&mut record).ok()?;
    record.starts_with(b"PK\x05\x06").then(|| u16::from_le_bytes([record[10], record[11]]))
}

fn operand(path: &Path) -> String {
    let path = path.to_string_lossy();
    let word = shlex::try_quote(&path).expect("no file has a NUL byte in its path");
    format!("{}{word}", if path.starts_with('-') { "./" } else { "" })
}
