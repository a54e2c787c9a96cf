//! One line of a tracefile, as geninfo(1) defines it up to lcov 2.x.

use crate::error::{Error, Result};
use crate::message::quoted;

pub const END: &str = "end_of_record";

pub enum Record<'a> {
    Test(&'a str),
    File(&'a str),
    Item(Item<'a>),
    /// A total, a comment, a record of a later version, or the rest of a path with a line break.
    Other,
}

/// What a section says about its file.
pub enum Item<'a> {
    Line {
        line: u32,
        is_hit: bool,
    },
    /// `edge` is the block and the branch, which may be an expression with commas.
    Branch {
        line: u32,
        edge: &'a str,
        is_hit: bool,
    },
    /// A branch that the user has marked unreachable, and that lcov does not count.
    ExcludedBranch,
    Condition,
    Function {
        line: u32,
        name: &'a str,
    },
    Calls {
        name: &'a str,
        is_hit: bool,
    },
    /// Since lcov 2.2, the place of the aliases that follow.
    Leader {
        line: u32,
    },
    Alias {
        name: &'a str,
        is_hit: bool,
    },
}

pub fn parse(text: &str) -> Result<Record<'_>> {
    let Some((tag, value)) = text.split_once(':') else { return Ok(Record::Other) };
    let (item, fields) = match tag {
        "TN" => return Ok(Record::Test(value.trim())),
        "SF" | "KF" => return Ok(Record::File(value.trim())),
        "DA" => (line(value), "LINE,COUNT"),
        "BRDA" => (branch(value), "LINE,BLOCK,BRANCH,COUNT"),
        "FN" => (function(value), "LINE,NAME"),
        "FNDA" => (calls(value), "COUNT,NAME"),
        "FNL" => (leader(value), "INDEX,LINE"),
        "FNA" => (alias(value), "INDEX,COUNT,NAME"),
        "MCDC" => return Ok(Record::Item(Item::Condition)),
        _ => return Ok(Record::Other),
    };
    item.map(Record::Item).ok_or_else(|| {
        Error::new(format!("{} is not a whole {tag} record", quoted(text)))
            .fix(format!("expected {tag}:{fields}; check that the file is not cut short"))
    })
}

fn line(value: &str) -> Option<Item<'_>> {
    let mut fields = value.split(',');
    Some(Item::Line { line: number(fields.next()?)?, is_hit: count(fields.next()?)? > 0.0 })
}

fn branch(value: &str) -> Option<Item<'_>> {
    let (line, rest) = value.split_once(',')?;
    let (edge, taken) = rest.rsplit_once(',')?;
    let (block, _) = edge.split_once(',')?;
    let (line, is_hit) = (number(line)?, taken.trim() != "-" && count(taken)? != 0.0);
    if block.trim_start_matches(['e', 'f']).starts_with('U') {
        return Some(Item::ExcludedBranch);
    }
    Some(Item::Branch { line, edge, is_hit })
}

fn function(value: &str) -> Option<Item<'_>> {
    let (line, rest) = value.split_once(',')?;
    let after_last_line = rest.split_once(',').filter(|(last, _)| number(last).is_some());
    Some(Item::Function {
        line: number(line)?,
        name: after_last_line.map_or(rest, |(_, name)| name),
    })
}

fn calls(value: &str) -> Option<Item<'_>> {
    let (calls, name) = value.split_once(',')?;
    Some(Item::Calls { name, is_hit: count(calls)? > 0.0 })
}

fn leader(value: &str) -> Option<Item<'_>> {
    Some(Item::Leader { line: number(value.split(',').nth(1)?)? })
}

fn alias(value: &str) -> Option<Item<'_>> {
    let (calls, name) = value.split_once(',')?.1.split_once(',')?;
    Some(Item::Alias { name, is_hit: count(calls)? > 0.0 })
}

fn number(text: &str) -> Option<u32> {
    text.trim().parse().ok()
}

/// Racing counters go negative, and Perl and JavaScript print large sums with an exponent.
fn count(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|count: &f64| count.is_finite())
}
