//! Dominance, maximising, branch and bound and the analyses beside them, against brute force.

mod analyses;
mod cases;
mod checker;
mod engines;
mod puzzle;
