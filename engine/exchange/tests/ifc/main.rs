//! Opens, edits and exports small IFC files.

mod edit;
mod export;
mod open;
mod refuse;
mod sample;
mod shapes;
