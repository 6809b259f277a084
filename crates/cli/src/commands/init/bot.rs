//! The files of a starter bot.

use std::fs;
use std::io::Write;
use std::path::Path;

use kriegbench_experiments::schema;
use kriegbench_report::NextStep;
use kriegbench_report::game::shell_quote;

use crate::exit::{Exit, Failure};
use crate::folder::{create, exists_already};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Language {
    /// It needs the package kriegbench
    Python,
    /// It needs nothing but Node
    Node,
}

const TEMPLATES: [(&str, &str); 5] = [
    ("grid.toml", include_str!("grid.toml")),
    ("calibrate.toml", include_str!("calibrate.toml")),
    ("gate.toml", include_str!("gate.toml")),
    ("guard.toml", include_str!("guard.toml")),
    (".github/workflows/strength.yml", include_str!("workflow.yml")),
];

pub(super) fn write(
    language: Language,
    folder: &Path,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    let (bot, source, program) = match language {
        Language::Python => ("bot.py", include_str!("starter.py"), "python3"),
        Language::Node => ("bot.cjs", include_str!("starter.cjs"), "node"),
    };
    // The wheel sets this where the `python3` on PATH is not its own.
    let command = match (language, std::env::var("KRIEGBENCH_PYTHON")) {
        (Language::Python, Ok(python)) => python,
        _ => program.to_owned(),
    };
    let quoted = format!("\"{}\"", command.replace('\\', "\\\\").replace('"', "\\\""));
    let fill = |text: &str| {
        text.replace("@BOT@", bot).replace("@PROGRAM@", program).replace("@COMMAND@", &quoted)
    };
    let mut files =
        vec![(bot.to_owned(), source.to_owned()), (format!("baseline/{bot}"), source.to_owned())];
    files.extend(TEMPLATES.map(|(name, text)| (name.to_owned(), fill(text))));
    files.push(("kriegbench.schema.json".to_owned(), schema::schema()));

    // A repository may well have its own.
    let has_gitignore = folder.join(".gitignore").exists();
    if !has_gitignore {
        files.push((".gitignore".to_owned(), include_str!("gitignore").to_owned()));
    }

    if let Some(taken) = files.iter().map(|(name, _)| folder.join(name)).find(|path| path.exists())
    {
        return Err(exists_already(&taken));
    }
    for (name, text) in &files {
        let path = folder.join(name);
        // If this fails, so does making the file, with the better message.
        let _ = fs::create_dir_all(path.parent().unwrap_or(folder));
        create(&path, text)?;
    }

    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    writeln!(out, "Wrote {}.", names.join(", "))?;
    if has_gitignore {
        writeln!(
            out,
            "Your .gitignore is left as it is. Let it ignore results/, but for levels.toml."
        )?;
    }
    let enter = format!("cd {}", shell_quote(&folder.to_string_lossy()));
    let check = format!("kriegbench check-engine -- {} {bot}", shell_quote(&command));
    let steps = [
        NextStep::new("begin", enter),
        NextStep::new("check the bot", check),
        NextStep::new("compare its settings", "kriegbench run grid.toml"),
        NextStep::new("find its levels", "kriegbench calibrate calibrate.toml"),
        NextStep::new("see what an edit changes", "kriegbench diff gate.toml"),
        NextStep::new("see if an edit weakens it", "kriegbench gate gate.toml --time 10m"),
    ];
    writeln!(out, "\n{}", NextStep::lines(&steps[usize::from(folder == ".")..]))?;
    Ok(Exit::Done)
}
