//! Finding the words in running text.

use unicode_normalization::char::is_combining_mark;

use crate::Predictor;

/// Signs that are read aloud, so that dropping them as punctuation would lose a word.
const SPOKEN_SIGNS: &str = "&%$€£¥@+=§°#©®×÷±";
/// What may stand around a word that ends in a full stop.
const OPENERS: &str = "([{\"'“‘„«¿¡";
const CLOSERS: &str = ",;:!?)]}\"'”’“»";
const APOSTROPHES: &str = "'’ʼ";
/// Persian and Indic scripts have these inside words.
const JOINERS: &str = "\u{200c}\u{200d}";

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character)
}

impl Predictor<'_> {
    /// The words of a line of running text, without its punctuation.
    ///
    /// What stands between spaces is one word if the lexicon has it, with or without the punctuation around it.
    /// Otherwise it is cut at each sign but an apostrophe or one that the model knows as a letter.
    pub fn words_in<'t>(&self, line: &'t str) -> Vec<&'t str> {
        let trimmed =
            |text: &'t str| text.trim_matches(|character| !is_letter(character) && !SPOKEN_SIGNS.contains(character));
        let is_inside =
            |sign: char| is_letter(sign) || APOSTROPHES.contains(sign) || JOINERS.contains(sign) || self.knows(sign);
        let mut words = Vec::new();
        for token in line.split_whitespace() {
            let before_comma = token.trim_end_matches(|sign| CLOSERS.contains(sign));
            let unquoted = before_comma.trim_start_matches(|sign| OPENERS.contains(sign));
            if let Some(listed) =
                [token, before_comma, unquoted, trimmed(token)].into_iter().find(|word| self.is_listed(word))
            {
                words.push(listed);
                continue;
            }
            for piece in token.split_inclusive(|sign| !is_inside(sign)) {
                let word = piece.trim_end_matches(|sign| !is_inside(sign));
                words.extend([word, &piece[word.len()..]].map(trimmed).into_iter().filter(|word| !word.is_empty()));
            }
        }
        words
    }
}

#[test]
fn punctuation_goes_unless_the_lexicon_has_it() {
    let listed =
        crate::Lexicon::new("listed", [("e.g.", "I"), ("x-ray", "X"), ("cat", "K"), ("<unk>", "SPN")]).unwrap();
    let predictor = Predictor::new(crate::testing::toy_model()).lexicon(&listed).for_text();
    let words = |line| predictor.words_in(line).join("|");
    assert_eq!(words("“Don’t,” he said—'twice' (so-so)... 5%!"), "Don’t|he|said|twice|so|so|5|%");
    assert_eq!(words("E.g., an X-ray. <unk> -- cafe\u{301}"), "E.g.|an|X-ray|<unk>|cafe\u{301}");
    assert_eq!(words("(e.g.) “e.g.”, #"), "e.g.|e.g.|#");
    assert!(predictor.predict("Cat").listed && predictor.predict("Tino").unseen.is_empty());
}
