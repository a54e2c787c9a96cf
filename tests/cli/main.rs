//! The program as its users meet it.

mod bad_input;
mod hard;
mod manual;
mod output;
mod reduce;
mod run;
mod tables;
mod tools;
mod verify;
