//! The program as its users meet it.

mod bad_input;
mod manual;
mod output;
mod reduce;
mod run;
mod tables;
mod verify;
