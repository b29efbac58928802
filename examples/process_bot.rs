//! The bot of `process_bot.py`, in Rust. It finds its few fields by hand so that it needs no crate;
//! a larger bot would use a JSON library.
//!
//!     rustc -O examples/process_bot.rs
//!     witchcore tournament schoko_hexe exec:./process_bot random

use std::io::{Result, stdin};

/// The text after `key` that lies between the next `open` and the `close` after it.
fn field<'a>(line: &'a str, key: &str, open: char, close: char) -> Option<&'a str> {
    let (_, rest) = line.split_once(&format!("\"{key}\""))?;
    Some(rest.split_once(open)?.1.split_once(close)?.0)
}

fn choose(line: &str) -> Option<&str> {
    if field(line, "kind", '"', '"')? != "draw" {
        return field(line, "legal", '"', '"');
    }
    let counts = field(line, "held", '{', '}')?.split([':', ',']);
    let held: u32 = counts.filter_map(|count| count.trim().parse::<u32>().ok()).sum();
    Some(if held >= 2 { "stop" } else { "draw" })
}

fn main() -> Result<()> {
    for line in stdin().lines() {
        let line = line?;
        if field(&line, "type", '"', '"') == Some("move") {
            // Rust flushes its standard output at the end of each line.
            println!("{}", choose(&line).expect("a move of Schoko-Hexe"));
        }
    }
    Ok(())
}
