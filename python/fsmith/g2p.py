"""Pronunciations of new words, from a dictionary.

A dictionary is a list of (word, phones), a dict, a frame with the columns `word` and `phones`, or the path of a CMUdict,
Kaldi, MFA or WikiPron file. Phones are a list, or a str with spaces between them.

>>> import fsmith
>>> entries = [("cat", "K A T"), ("cot", "K O T"), ("cent", "S E N T"), ("net", "N E T"), ("tan", "T A N")]
>>> fsmith.g2p.train(entries, kind="rules").predict(["can"])
[['K', 'A', 'N']]
"""

from __future__ import annotations

from typing import Any

from . import _data, _models, _native
from ._data import Data, Path
from ._messages import Origin
from ._results import Record, Records, Result, parsed
from ._running import Call, Progress, Time, counts, keywords, read

__all__ = ["Model", "train"]


def read_lexicon(entries: Data, reading: dict[str, Any], model: _native.Model | None = None) -> _native.Lexicon:
    if _data.is_path(entries):
        return read(Origin(str(entries)), _native.Lexicon.read, entries, _data.options(reading), model)
    listed = []
    for position, (word, phones) in enumerate(zip(*_data.pairs(entries, ("word", "phones"), reading), strict=True)):
        if not isinstance(word, str):
            raise TypeError(f"entries[{position}] has the word {word!r}; give a str")
        listed.append((word, _data.spaced(phones, f"entries[{position}]")))
    return read(Origin("entries", 1), _native.Lexicon.of, listed, _data.options(reading), model)


LEXICON_KEYS = ("output_symbols", "word", "phones")


class Model(_models.Model, family="g2p"):
    """A letter-to-sound model. One that was just trained has the figures of that as `training`."""

    training: Result | None = None

    def predict(
        self,
        words: Data,
        *,
        lexicon: Data = None,
        placeholder: str | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> list[list[str]]:
        """The phones of each word. Those that the dictionary `lexicon` has are taken from it.

        A word that would get no phones gets the `placeholder`.
        """
        found = self._answers(words, (1, None, placeholder), lexicon, Call(progress, threads))
        return [word.pronunciations[0].phones for word in found]

    def pronunciations(
        self,
        words: Data,
        *,
        nbest: int | None = None,
        mass: float | None = None,
        lexicon: Data = None,
        placeholder: str | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> Records:
        """A record for each answer, with its `word`, `phones` and `probability`.

        A word gets up to `nbest` answers, the likeliest first, or as many as it takes for them to sum to `mass`.
        """
        counts(nbest=nbest)
        found = self._answers(words, (nbest, mass, placeholder), lexicon, Call(progress, threads))
        return Records(Record(word=word.word, **answer) for word in found for answer in word.pronunciations)

    def _answers(
        self, words: Data, wanted: tuple[int | None, float | None, str | None], lexicon: Data, call: Call
    ) -> Any:
        listed = _data.as_list(words, "words")
        known = None if lexicon is None else read_lexicon(lexicon, {}, self._native)
        return call.run(lambda control: _native.g2p_predict(control, self._native, listed, wanted, known), parsed)

    def evaluate(
        self,
        entries: Data,
        *,
        confusions: int = 10,
        ngrams_only: bool = False,
        threads: int | None = None,
        **reading: Any,
    ) -> Result:
        """The word and phone error rates in percent, `wer` and `per`, on words that it was not trained on.

        With `ngrams_only`, it answers as its export does, with no network.
        """
        counts(confusions=confusions)
        lexicon = read_lexicon(entries, _data.only_reading(reading, *LEXICON_KEYS), self._native)
        return Call(threads=threads).run(
            lambda control: _native.g2p_evaluate(control, self._native, lexicon, confusions, ngrams_only), Result._of
        )

    def rules(self) -> Records:
        """The rules of a model that was trained with ``kind="rules"``."""
        return Records(parsed(_native.g2p_rules(self._native)).rules)

    def export(self, path: Path) -> None:
        """Writes its n-grams as .arpa, or a transducer as .att, for speech tools."""
        Call().run(lambda control: _native.g2p_export(control, self._native, path), parsed)

    def __repr__(self) -> str:
        return f"<g2p.Model: {self._facts.kind}>"


def train(
    entries: Data,
    *,
    time: Time = None,
    checkpoint: Path | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Model:
    """Learns a letter-to-sound model. After `time` it gives the model so far.

    The settings are those of the command's config file, such as ``kind="rules"``, ``fold_case=True``,
    ``strip_stress=True``, ``effort="high"``, ``epochs=`` and ``seed=``.
    """
    lexicon = read_lexicon(entries, _data.take_reading(settings, *LEXICON_KEYS))
    own = keywords(settings)

    def finish(outcome: Any) -> Model:
        model = Model._of(outcome)
        model.training = Result._of(outcome)
        return model

    return Call(progress, threads, time).run(
        lambda control: _native.g2p_train(control, lexicon, own, checkpoint), finish
    )
