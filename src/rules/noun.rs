//! Narrows Japanese text to its noun phrase, by morphological analysis with IPADIC.

use std::{
    fs,
    ops::Range as Span,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use vibrato::{SystemDictionaryBuilder, Tokenizer};

use crate::page;

/// The analyser needs memory in proportion to its text, and a phrase is near the start.
const LONGEST_TEXT: usize = 4096;
/// The columns of the dictionary that are needed: a word's spelling, two ids, a cost, and two
/// levels of its part of speech.
const COLUMNS: usize = 6;

/// The dictionary's tags for parts of speech.
mod tag {
    pub const NOUN: &str = "名詞";
    pub const VERBAL_NOUN: &str = "名詞,サ変接続";
    pub const DEPENDENT_NOUN: &str = "名詞,非自立";
    pub const PRONOUN: &str = "名詞,代名詞";
    pub const LETTER: &str = "記号,アルファベット";
    pub const VERB: &str = "動詞";
    pub const PREFIX: &str = "接頭詞";
    pub const GENITIVE: &str = "助詞,連体化";
}

fn folder() -> PathBuf {
    std::env::var_os("HEDGEROW_IPADIC").map_or("/usr/share/mecab/dic/ipadic".into(), PathBuf::from)
}

/// Says where the dictionary should be, if it is not there.
pub(super) fn missing_dictionary() -> Option<PathBuf> {
    Some(folder()).filter(|folder| !folder.join("matrix.def").is_file())
}

/// The longest run of nouns, with their prefixes and the の between them.
pub(super) fn phrase(text: &str) -> Option<Span<usize>> {
    static TOKENIZER: OnceLock<Option<Tokenizer>> = OnceLock::new();
    let tokenizer = TOKENIZER.get_or_init(|| {
        let complain = |error: &anyhow::Error| {
            tracing::error!(
                "cannot read the dictionary in {}: {error}; reinstall mecab-ipadic",
                folder().display()
            );
        };
        load(&folder()).inspect_err(complain).ok()
    });
    let mut worker = tokenizer.as_ref()?.new_worker();
    worker.reset_sentence(&text[..text.floor_char_boundary(LONGEST_TEXT)]);
    worker.tokenize();
    let words: Vec<_> = (0..worker.num_tokens()).map(|word| worker.token(word)).collect();
    let (mut longest, mut run) = (None::<Span<usize>>, None);
    for (place, word) in words.iter().enumerate() {
        let next = words.get(place + 1).map_or("", |next| next.feature());
        let is = |kinds: &[&str]| kinds.iter().any(|kind| word.feature().starts_with(kind));
        // 開催 in 開催します is a verb, and the dictionary calls unknown punctuation a noun.
        let is_verb = is(&[tag::VERBAL_NOUN]) && next.starts_with(tag::VERB);
        let is_noun = is(&[tag::NOUN, tag::LETTER])
            && !is(&[tag::DEPENDENT_NOUN, tag::PRONOUN])
            && !is_verb
            && word.surface().contains(char::is_alphanumeric);
        if is_noun {
            let span = *run.get_or_insert(word.range_byte().start)..word.range_byte().end;
            let length = |span: &Span<usize>| text[span.clone()].chars().count();
            if longest.as_ref().is_none_or(|longest| length(longest) < length(&span)) {
                longest = Some(span);
            }
        } else if is(&[tag::PREFIX]) {
            run.get_or_insert(word.range_byte().start);
        } else if !is(&[tag::GENITIVE]) && word.surface() != "・" {
            run = None;
        }
    }
    longest
}

fn load(folder: &Path) -> anyhow::Result<Tokenizer> {
    let read = |path: &Path| {
        anyhow::Ok(
            page::decode(&fs::read(path)?, Some("euc-jp"), &page::Options::default())?.into_owned(),
        )
    };
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "csv"));
    files.sort();
    let mut lexicon = String::new();
    for file in files {
        for line in read(&file)?.lines() {
            lexicon +=
                &line[..line.match_indices(',').nth(COLUMNS - 1).map_or(line.len(), |(at, _)| at)];
            lexicon.push('\n');
        }
    }
    let dictionary = SystemDictionaryBuilder::from_readers(
        lexicon.as_bytes(),
        fs::File::open(folder.join("matrix.def"))?,
        read(&folder.join("char.def"))?.as_bytes(),
        read(&folder.join("unk.def"))?.as_bytes(),
    )?;
    Ok(Tokenizer::new(dictionary).ignore_space(true)?)
}
