//! What is wrong with a file, where, and what to do about it.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::masking::{masked, secrets_in};

/// Prints as one line, `path:line: message; help`, which quotes no line of the file and so suits
/// a log. [`Error::annotated`] shows the line too.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    path: PathBuf,
    message: String,
    help: Option<String>,
    line: Option<Box<QuotedLine>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct QuotedLine {
    number: usize,
    text: String,
    marked: Range<usize>,
}

impl Error {
    pub fn new(path: &Path, message: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), message: message.to_string(), help: None, line: None }
    }

    pub(super) fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Points at a span of the file's text. Secrets on that line are masked.
    pub(super) fn at(self, text: &str, span: Range<usize>) -> Self {
        let Some((before, after)) = text.split_at_checked(span.start) else { return self };
        let head = before.rsplit('\n').next().unwrap_or_default();
        let tail = after.lines().next().unwrap_or_default();
        let written = format!("{head}{tail}");
        let secrets = secrets_in(&written);
        let line = QuotedLine {
            number: before.matches('\n').count() + 1,
            text: masked(&written, &secrets),
            marked: head.len()..head.len() + tail.ceil_char_boundary(span.len()),
        };
        Self { line: Some(Box::new(line)), message: masked(&self.message, &secrets), ..self }
    }

    pub(super) fn line_text(&self) -> &str {
        self.line.as_ref().map_or("", |line| &line.text)
    }

    /// The error as a compiler would print it, with the faulty line underlined.
    pub fn annotated(&self) -> String {
        let Some(line) = &self.line else { return format!("error: {self}") };
        let snippet = Snippet::source(line.text.as_str())
            .line_start(line.number)
            .path(self.path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(line.marked.clone()));
        let report = Group::with_title(Level::ERROR.primary_title(self.message.as_str()))
            .element(snippet)
            .elements(self.help.as_deref().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[report])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = &self.line {
            write!(f, ":{}", line.number)?;
        }
        write!(f, ": {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}
