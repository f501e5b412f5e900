//! The `ticklife` program. It is glue: all that it knows about Life comes from the library.

mod commands;
mod console;
mod input;
mod output;
mod quantity;
mod resources;
mod rules;
mod signals;
mod status;
mod viewer;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

use commands::{
    check, collide, completions, components, convert, find, grade, identify, list, play, predecessor, render, run,
    search, view,
};
use status::Status;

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
    Grade(grade::Grade),
    Identify(identify::Identify),
    Search(search::Search),
    Components(components::Components),
    Find(find::Find),
    Collide(collide::Collide),
    Predecessor(predecessor::Predecessor),
    Render(render::Render),
    View(view::View),
    Play(play::Play),
    Completions(completions::Completions),
}

/// Points to `-n` from the ways in which people guess at it.
fn with_tip(mut error: clap::Error) -> clap::Error {
    const GUESSES: [&str; 8] = ["tick", "step", "gen", "iteration", "turn", "round", "frame", "count"];
    let advances =
        std::env::args_os().nth(1).is_some_and(|name| name == "run" || name == "render" || name == "identify");
    let Some(ContextValue::String(typed)) = error.get(ContextKind::InvalidArg) else { return error };
    let count = ticklife::count::parse(typed).is_ok().then(|| typed.clone());
    let is_guess = count.is_some() || GUESSES.contains(&typed.trim_start_matches("--").trim_end_matches('s'));
    if advances && is_guess && error.kind() == ErrorKind::UnknownArgument {
        let tip = format!("the number of generations follows -n, as in '-n {}'", count.as_deref().unwrap_or("100"));
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// glibc maps 64 MiB for each thread's heap, so where the address space is limited the threads must share one.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "no safe call changes this setting of the allocator")]
fn fit_heaps_to_limit() {
    use rustix::process::{Resource, getrlimit};
    if [Resource::As, Resource::Data].into_iter().any(|resource| getrlimit(resource).current.is_some()) {
        // SAFETY: the call only changes a setting of the allocator, and no other thread has been started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fit_heaps_to_limit();
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(error) => return console::usage(&with_tip(error)),
    };
    signals::install();
    let outcome = match command {
        Command::Run(run) => run.execute(),
        Command::Convert(convert) => convert.execute(),
        Command::List(list) => list.execute(),
        Command::Check(check) => check.execute(),
        Command::Grade(grade) => grade.execute(),
        Command::Identify(identify) => identify.execute(),
        Command::Search(search) => search.execute(),
        Command::Components(components) => components.execute(),
        Command::Find(find) => find.execute(),
        Command::Collide(collide) => collide.execute(),
        Command::Predecessor(predecessor) => predecessor.execute(),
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
    if status == Status::Interrupted {
        signals::die_if_ctrl_c();
    }
    ExitCode::from(status as u8)
}
