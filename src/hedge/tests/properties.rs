//! What holds for all hedges, tried on small random ones.

use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::*;

fn notation(siblings: usize, texts: &'static [&'static str]) -> impl Strategy<Value = String> {
    let tags: &[&str] = &["f", "f", "f", "g", "f.wide", "g[href=1]", "g[href=2]"];
    let tree = select(texts).prop_map(String::from).prop_recursive(3, 24, 3, move |tree| {
        (select(tags), vec(tree, 0..=siblings))
            .prop_map(|(tag, children)| format!("{tag}({})", children.join(" ")))
    });
    vec(tree, 0..=siblings).prop_map(|trees| trees.join(" "))
}

fn samples() -> impl Strategy<Value = Vec<Hedge>> {
    let texts = &["a", "b", "ab", "a:_1", "a:_2_b", "3円", "f()", "f(a)", "f(c)"];
    vec(notation(5, texts).prop_map(|notation| hedge(&notation)), 2..5)
}

fn any_options() -> impl Strategy<Value = Options> {
    let plain = [Scoring::A, Scoring::B, Scoring::C]
        .into_iter()
        .flat_map(|scoring| [Method::Simple, Method::Mch].map(|m| Options::plain(m, scoring)));
    prop_oneof![select(plain.collect::<Vec<_>>()), select(vec![Options::PAGES, Options::RECORDS])]
}

/// A hedge's names and texts, and its links if asked.
fn spelled(nodes: Siblings<'_>, with_links: bool) -> String {
    let spell = |node: Node<'_>| {
        let link = node.attribute("href").filter(|_| with_links);
        match node.name() {
            "" => node.text().to_owned(),
            name => format!("<{name} {link:?} {}>", spelled(node.children(), with_links)),
        }
    };
    nodes.map(spell).collect()
}

enum Tree {
    Leaf(String),
    Element(String, Vec<Tree>),
}

fn trees(nodes: Siblings<'_>, scoring: Scoring) -> Vec<Tree> {
    let convert = |node: Node<'_>| match (node.name(), scoring) {
        ("", Scoring::C) => vec![Tree::Leaf(node.text().into())],
        ("", _) => node.text().chars().map(|c| Tree::Leaf(c.into())).collect(),
        (name, _) => vec![Tree::Element(name.into(), trees(node.children(), scoring))],
    };
    nodes.flat_map(convert).collect()
}

/// Tries every way of pairing siblings in order.
fn brute_force(one: &[Tree], other: &[Tree], l: usize) -> usize {
    let Some((first, rest)) = one.split_first() else { return 0 };
    let paired = other.iter().enumerate().filter_map(|(at, partner)| {
        let score = match (first, partner) {
            (Tree::Leaf(a), Tree::Leaf(b)) if a == b => 1,
            (Tree::Element(f, u), Tree::Element(g, v)) if f == g => l + brute_force(u, v, l),
            _ => return None,
        };
        Some(score + brute_force(rest, &other[at + 1..], l))
    });
    paired.fold(brute_force(rest, other, l), usize::max)
}

proptest! {
    #![proptest_config(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_pattern_generalises_its_samples(samples in samples(), options in any_options()) {
        let pattern = CommonPattern::learn(&samples, &options);
        for sample in &samples {
            prop_assert!(pattern.matches(sample).is_exact(), "{pattern} on {}", spelled(sample.roots(), true));
            let ground = CommonPattern::learn(std::slice::from_ref(sample), &options);
            prop_assert!(options.all_variable || pattern.generalises(&ground));
        }
    }

    #[test]
    fn substituting_a_match_gives_the_input_back(samples in samples(), options in any_options()) {
        let pattern = CommonPattern::learn(&samples, &options);
        for sample in &samples {
            let restored = pattern.substitute(&pattern.matches(sample), sample);
            let spell = |hedge: &Hedge| spelled(hedge.roots(), options.is_extended());
            prop_assert_eq!(spell(&restored), spell(sample), "{}", pattern);
        }
    }

    #[test]
    fn a_widened_pattern_covers_old_samples_and_new(samples in samples(), options in any_options()) {
        let mut pattern = CommonPattern::learn(&samples[..1], &options);
        for (index, sample) in samples.iter().enumerate() {
            pattern = pattern.widened(sample);
            for old in &samples[..=index] {
                prop_assert!(pattern.matches(old).is_exact(), "{pattern} on {}", spelled(old.roots(), true));
            }
        }
    }

    #[test]
    fn a_saved_pattern_reads_back_the_same(samples in samples(), options in any_options()) {
        let pattern = CommonPattern::learn(&samples, &options);
        for saved in [pattern.to_outline()?, serde_json::to_string(&pattern)?] {
            prop_assert_eq!(&serde_json::from_str::<CommonPattern>(&saved)?, &pattern);
        }
    }

    #[test]
    fn the_score_is_the_brute_force_maximum(
        one in notation(4, &["a", "b", "c", "f()"]),
        other in notation(4, &["a", "b", "c", "f()"]),
        (scoring, l) in select(vec![(Scoring::A, 1), (Scoring::B, 10), (Scoring::C, 1)]),
    ) {
        let pattern = learn(&[&one, &other], Options::plain(Method::Mch, scoring));
        let names = pattern.to_string().matches('(').count();
        let [one, other] = [one, other].map(|sample| trees(hedge(&sample).roots(), scoring));
        prop_assert_eq!(pattern.specificity() + (l - 1) * names, brute_force(&one, &other, l));
    }
}
