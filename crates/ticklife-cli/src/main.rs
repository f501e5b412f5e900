//! The `ticklife` program. It is glue: all that it knows about Life comes from the library.

mod commands;
mod console;
mod input;
mod output;
mod quantity;
mod resources;
mod signals;
mod viewer;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use commands::{Status, check, completions, convert, identify, list, play, render, run, search, view};

const EXAMPLES: &str = "\
Examples:
  ticklife run acorn -n 5206 --json          the population of a built-in pattern, later on
  ticklife run board.txt -n 10 --every 1     a matrix of 0s and 1s, and its next ten boards
  ticklife run gun.rle -n 10^30 -o far.mc    any pattern file, at exactly any generation
  ticklife convert gun.mc -o gun.rle         the same pattern in another format";

/// Conway's Game of Life: any pattern, to exactly any generation
#[derive(Parser)]
#[command(name = "ticklife", bin_name = "ticklife", version, after_help = EXAMPLES, max_term_width = 110)]
enum Command {
    Run(run::Run),
    Convert(convert::Convert),
    List(list::List),
    Check(check::Check),
    Identify(identify::Identify),
    Search(search::Search),
    Render(render::Render),
    View(view::View),
    Play(play::Play),
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(error) => return console::usage(&error),
    };
    signals::install();
    let outcome = match command {
        Command::Run(run) => run.execute(),
        Command::Convert(convert) => convert.execute(),
        Command::List(list) => list.execute(),
        Command::Check(check) => check.execute(),
        Command::Identify(identify) => identify.execute(),
        Command::Search(search) => search.execute(),
        Command::Render(render) => render.execute(),
        Command::View(view) => view.execute(),
        Command::Play(play) => play.execute(),
        Command::Completions(completions) => completions.execute(Command::command()),
    };
    console::progress::finish();
    let status = outcome.unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return Status::Done;
        }
        console::error(&error);
        match error.downcast_ref() {
            Some(ticklife::Error::OutOfMemory | ticklife::Error::TimedOut) => Status::Limited,
            _ => Status::Failed,
        }
    });
    ExitCode::from(status as u8)
}
