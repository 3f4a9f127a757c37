//! A hunspell `.aff` file, and the forms that its prefixes and suffixes make of a stem.

use std::collections::HashMap;
use std::ops::ControlFlow;

use statespace_text::{Error, Text};

use crate::letters::is_word_char;

type Flag = u64;

/// Gets each form that is made, or `None` for one that is no word by itself, and may end the work.
type Visit<'a> = dyn FnMut(Option<&str>) -> ControlFlow<()> + 'a;

#[derive(Default)]
pub(crate) struct Affixes {
    notation: Notation,
    /// The lists of flags that `AF` lines number from 1.
    aliases: Vec<Vec<Flag>>,
    ignored: Vec<char>,
    forbidden: Option<Flag>,
    needs_affix: Option<Flag>,
    only_in_compound: Option<Flag>,
    circumfix: Option<Flag>,
    /// A word may have two suffixes and one prefix, or under `COMPLEXPREFIXES` the reverse.
    twofold: HashMap<Flag, Vec<Affix>>,
    single: HashMap<Flag, Vec<Affix>>,
    /// Whether an affix may strip the whole stem.
    full_strip: bool,
}

/// How a list of flags is written.
#[derive(Clone, Copy, Default)]
enum Notation {
    #[default]
    Characters,
    Pairs,
    Numbers,
}

struct Affix {
    is_prefix: bool,
    /// Whether it may go with an affix at the word's other end.
    combines: bool,
    strip: String,
    add: String,
    /// For each character from the word's edge inward.
    condition: Vec<Class>,
    /// The flags that it passes on to the form.
    flags: Vec<Flag>,
}

/// The listed characters, or all but those.
struct Class {
    listed: String,
    is_negated: bool,
}

impl Affixes {
    pub(super) fn parse(text: &Text) -> Result<Self, Error> {
        let fields = |line| str::split_ascii_whitespace(line).collect::<Vec<_>>();
        let lines: Vec<_> = text.lines().map(|(number, line)| (number, fields(line))).collect();
        let settings = |name| lines.iter().filter(move |(_, line)| line.first() == Some(&name));
        let values = |name| settings(name).filter_map(|(_, line)| line.get(1).copied());
        let notation = match values("FLAG").next() {
            Some("long") => Notation::Pairs,
            Some("num") => Notation::Numbers,
            _ => Notation::Characters,
        };
        let flag = |name| values(name).flat_map(|value| notation.flags(value)).next();
        let mut affixes = Self {
            notation,
            // The first `AF` line is a count.
            aliases: values("AF").skip(1).map(|flags| notation.flags(flags)).collect(),
            ignored: values("IGNORE").flat_map(str::chars).collect(),
            forbidden: flag("FORBIDDENWORD"),
            needs_affix: flag("NEEDAFFIX").or(flag("PSEUDOROOT")),
            only_in_compound: flag("ONLYINCOMPOUND"),
            circumfix: flag("CIRCUMFIX"),
            full_strip: settings("FULLSTRIP").next().is_some(),
            ..Self::default()
        };
        let twofold = if settings("COMPLEXPREFIXES").next().is_some() { "PFX" } else { "SFX" };
        for kind in ["PFX", "SFX"] {
            let (mut rules_left, mut combines) = (0, false);
            for (number, line) in settings(kind) {
                let refuse = |cause| text.error(*number, format!("this {kind} line {cause}"));
                let &[_, flag, third, fourth, ref rest @ ..] = &line[..] else {
                    return Err(refuse("has fewer than four fields"));
                };
                if rules_left == 0 {
                    rules_left = fourth.parse::<usize>().or(Err(refuse("must count its rules")))?;
                    combines = third == "Y";
                    continue;
                }
                rules_left -= 1;
                let flag = *notation.flags(flag).first().ok_or_else(|| refuse("has no flag"))?;
                let (add, flags) = fourth.split_once('/').unwrap_or((fourth, ""));
                let letters =
                    |field| affixes.without_ignored(if field == "0" { "" } else { field });
                let (is_prefix, strip, add) = (kind == "PFX", letters(third), letters(add));
                let mut condition = Class::parse_all(rest.first().unwrap_or(&"."));
                if !is_prefix {
                    condition.reverse();
                }
                let flags = affixes.flags(flags);
                // Forms such as `l'eau` and `cat's` are no words of a ladder.
                if add.chars().all(is_word_char) {
                    let all =
                        if kind == twofold { &mut affixes.twofold } else { &mut affixes.single };
                    let affix = Affix { is_prefix, combines, strip, add, condition, flags };
                    all.entry(flag).or_default().push(affix);
                }
            }
        }
        Ok(affixes)
    }

    fn flags(&self, written: &str) -> Vec<Flag> {
        let alias = written.parse().ok().and_then(|at: usize| self.aliases.get(at.checked_sub(1)?));
        alias.cloned().unwrap_or_else(|| self.notation.flags(written))
    }

    pub(super) fn without_ignored(&self, word: &str) -> String {
        word.replace(&self.ignored[..], "")
    }

    pub(super) fn forbids(&self, flags: &str) -> bool {
        has(&self.flags(flags), self.forbidden)
    }

    /// Visits the stem and its forms, some perhaps more than once.
    pub(super) fn for_each_form(
        &self,
        stem: &str,
        flags: &str,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let (stem, flags) = (self.without_ignored(stem), self.flags(flags));
        if has(&flags, self.only_in_compound) {
            return ControlFlow::Continue(());
        }
        self.finish(&stem, &flags, None, &[], visit)?;
        // A prefix may also license a suffix that the stem does not.
        let passed_on = among(&self.single, &flags).flat_map(|affix| &affix.flags);
        let mut licensed: Vec<_> = flags.iter().chain(passed_on).copied().collect();
        licensed.sort_unstable();
        licensed.dedup();
        for &flag in &licensed {
            for first in self.twofold.get(&flag).into_iter().flatten() {
                let Some(form) = first.apply(&stem, self.full_strip) else { continue };
                let needed = (!flags.contains(&flag)).then_some(flag);
                self.finish(&form, &flags, needed, &[first], visit)?;
                for second in among(&self.twofold, &first.flags) {
                    let Some(form) = second.apply(&form, self.full_strip) else { continue };
                    self.finish(&form, &flags, needed, &[first, second], visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits a `form` that has the `inner` affixes, as it is and with each affix of the other kind.
    /// That affix must pass on the `needed` flag, if there is one.
    fn finish(
        &self,
        form: &str,
        stem_flags: &[Flag],
        needed: Option<Flag>,
        inner: &[&Affix],
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        visit((needed.is_none() && self.is_word(stem_flags, inner, None)).then_some(form))?;
        let passed_on = inner.iter().flat_map(|affix| among(&self.single, &affix.flags));
        for outer in among(&self.single, stem_flags).chain(passed_on) {
            let combines = inner.iter().all(|affix| affix.combines && outer.combines);
            let is_licensed = needed.is_none() || has(&outer.flags, needed);
            if combines && is_licensed && self.is_word(stem_flags, inner, Some(outer)) {
                visit(outer.apply(form, self.full_strip).as_deref())?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether a stem with these affixes may stand alone.
    fn is_word(&self, stem_flags: &[Flag], inner: &[&Affix], outer: Option<&Affix>) -> bool {
        let all = || inner.iter().copied().chain(outer);
        let is_complete = match all().next() {
            None => !has(stem_flags, self.needs_affix),
            Some(_) => all().any(|affix| !has(&affix.flags, self.needs_affix)),
        };
        let is_circumfix = |affix: &Affix| has(&affix.flags, self.circumfix);
        is_complete
            && inner.iter().any(|affix| is_circumfix(affix)) == outer.is_some_and(is_circumfix)
            && !all().any(|affix| has(&affix.flags, self.only_in_compound))
    }
}

fn has(flags: &[Flag], flag: Option<Flag>) -> bool {
    flag.is_some_and(|flag| flags.contains(&flag))
}

fn among<'a>(
    affixes: &'a HashMap<Flag, Vec<Affix>>,
    flags: &'a [Flag],
) -> impl Iterator<Item = &'a Affix> {
    flags.iter().filter_map(|flag| affixes.get(flag)).flatten()
}

impl Notation {
    fn flags(self, written: &str) -> Vec<Flag> {
        let characters: Vec<_> = written.chars().map(Flag::from).collect();
        match self {
            Self::Characters => characters,
            Self::Pairs => characters.chunks_exact(2).map(|two| two[0] << 32 | two[1]).collect(),
            Self::Numbers => written.split(',').flat_map(str::parse).collect(),
        }
    }
}

impl Affix {
    fn apply(&self, word: &str, full_strip: bool) -> Option<String> {
        let fits = |edge: &mut dyn Iterator<Item = char>| {
            self.condition.iter().all(|class| edge.next().is_some_and(|c| class.holds(c)))
        };
        let (before, kept, after, fits) = match self.is_prefix {
            true => (&*self.add, word.strip_prefix(&self.strip)?, "", fits(&mut word.chars())),
            false => {
                ("", word.strip_suffix(&self.strip)?, &*self.add, fits(&mut word.chars().rev()))
            }
        };
        (fits && (full_strip || !kept.is_empty())).then(|| [before, kept, after].concat())
    }
}

impl Class {
    /// Reads a condition such as `[^aeiou]y`, in which `.` is any character.
    fn parse_all(condition: &str) -> Vec<Self> {
        let (mut characters, mut classes) = (condition.chars(), Vec::new());
        while let Some(character) = characters.next() {
            let listed: String = match character {
                '[' => characters.by_ref().take_while(|&c| c != ']').collect(),
                '.' => "^".into(),
                other => other.into(),
            };
            let is_negated = listed.starts_with('^');
            classes.push(Self { listed: listed[usize::from(is_negated)..].into(), is_negated });
        }
        classes
    }

    fn holds(&self, character: char) -> bool {
        self.listed.contains(character) != self.is_negated
    }
}
