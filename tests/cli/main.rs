//! The program as its users meet it.

mod bad_input;
mod convert;
mod costs;
mod hard;
mod joining;
mod lists;
mod manual;
mod output;
mod reduce;
mod run;
mod spreadsheets;
mod tables;
mod tools;
mod verify;
