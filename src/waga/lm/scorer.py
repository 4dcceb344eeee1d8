"""The one scorer. A model supplies its tokens and its log probabilities; the rest is the same for all."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from waga.errors import InputError
from waga.lm.packing import Forest, pack
from waga.lm.scores import Score, WordSurprisal
from waga.text.morphemes import morpheme_spans

Context = str | Sequence[str] | None
_PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16}


class ModelScorer(ABC):
    """Scores a sentence after one start token and its context, with no separator and no end token."""

    def __init__(self, network: nn.Module, window: int, precision: str = "fp32") -> None:
        if precision not in _PRECISIONS:
            raise InputError(f"the scoring precision is one of {', '.join(_PRECISIONS)}, not {precision}.")
        self.network = network
        self.window = window  # the most tokens of context and sentence together
        self.precision = precision

    @abstractmethod
    def encode(self, text: str) -> list[int]:
        """The text's tokens, with no special ones."""

    @abstractmethod
    def token_spans(self, text: str) -> list[tuple[int, int]]:
        """The characters behind each of those tokens."""

    @abstractmethod
    def log_probs(
        self, sentences: Sequence[str], pairs: list[tuple[list[int], list[int]]]
    ) -> list[list[float]]:
        """For each pair of context and sentence tokens, the log probabilities of the sentence's."""

    @abstractmethod
    def describe(self) -> dict[str, Any]: ...

    def unigram_log_prob(self, score: Score) -> float | None:
        return None

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    @property
    def batch_tokens(self) -> int:
        return 2048 if self.device.type == "cpu" else 16384

    def score(self, sentences: Sequence[str], contexts: Sequence[Context] | None = None) -> list[Score]:
        """Score each sentence after its context, which is a string, a list of sentences or None."""
        if isinstance(sentences, str) or isinstance(contexts, str):
            raise InputError('score takes lists: write score(["..."], contexts=["..."]).')
        sentences = list(sentences)
        contexts = [None] * len(sentences) if contexts is None else list(contexts)
        if len(contexts) != len(sentences):
            raise InputError(
                f"got {len(sentences)} sentences and {len(contexts)} contexts; give one for each."
            )
        encode = cache(self.encode)
        pairs, cuts = [], []
        for number, (sentence, context) in enumerate(zip(sentences, contexts, strict=True), 1):
            try:
                texts = "".join(() if context is None else context), "".join([sentence])
            except TypeError:  # such as a data frame's NaN
                cause = (
                    f"sentence {number} or its context is not text: {sentence!r:.40} after {context!r:.40}."
                )
                raise InputError(cause) from None
            before, tokens = map(encode, texts)
            cuts.append(max(len(before) - self._room_for_context(sentence, len(tokens)), 0))
            pairs.append((before[cuts[-1] :], tokens))
        was_training = self.network.training
        reduced = self.precision != "fp32"
        try:
            with torch.no_grad(), torch.autocast(self.device.type, torch.bfloat16, enabled=reduced):
                self.network.eval()
                log_probs = self.log_probs(sentences, pairs)
        finally:
            self.network.train(was_training)
        rows = zip(pairs, log_probs, cuts, strict=True)
        return [Score(tuple(tokens), tuple(values), cut) for (_, tokens), values, cut in rows]

    def check(self, sentences: Iterable[str]) -> None:
        """Refuse any sentence that `score` would, without running the model."""
        for sentence in set(sentences):
            self._room_for_context(sentence, len(self.encode(sentence)))

    def _room_for_context(self, sentence: str, length: int) -> int:
        """The sentence is given whole quarters of the window, so that a pair's two get the same context."""
        if not length:
            raise InputError(f"the sentence {sentence!r} has nothing to score.")
        if length > self.window:
            raise InputError(
                f"the sentence 「{sentence[:30]}…」 has {length:,} tokens, and the model reads at most "
                f"{self.window:,}. Split or remove it."
            )
        quarter = -(-self.window // 4)
        return max(self.window - -(-length // quarter) * quarter, 0)

    def surprisal(self, sentence: str, context: Context = None) -> list[WordSurprisal]:
        """Each word's surprisal in nats, with its character offsets."""
        return self.words(sentence, self.score([sentence], [context])[0])

    def words(self, sentence: str, score: Score) -> list[WordSurprisal]:
        """Words are JUMAN morphemes, joined where one token spans several."""
        spans = morpheme_spans(sentence) or [(0, len(sentence))]
        ends = [end for _, end in spans]
        groups: list[tuple[int, int, float]] = []  # first morpheme, last morpheme, surprisal
        for (start, end), log_prob in zip(self.token_spans(sentence), score.token_log_probs, strict=True):
            first, last = (min(bisect_right(ends, at), len(ends) - 1) for at in (start, max(end - 1, start)))
            if groups and first <= groups[-1][1]:
                first, reached, surprisal = groups.pop()
                groups.append((first, max(last, reached), surprisal - log_prob))
            else:
                groups.append((first, last, -log_prob))
        places = ((spans[first][0], ends[last], surprisal) for first, last, surprisal in groups)
        return [WordSurprisal(sentence[start:end], start, end, surprisal) for start, end, surprisal in places]


class CausalScorer(ModelScorer):
    """Reads left to right, computing shared contexts and beginnings once and logits only where scored."""

    start_token: int
    branching = True

    @abstractmethod
    def forest_log_probs(self, forest: Forest) -> Tensor: ...

    def log_probs(
        self, sentences: Sequence[str], pairs: list[tuple[list[int], list[int]]]
    ) -> list[list[float]]:
        sequences = [([self.start_token, *context, *tokens], len(tokens)) for context, tokens in pairs]
        forests = pack(sequences, self.batch_tokens, self.device, self.branching)
        # Reading the values comes last, so that a GPU works while the next batch is packed.
        batches = [(forest.owners, self.forest_log_probs(forest)) for forest in forests]
        results: list[list[float]] = [[] for _ in pairs]
        for owners, tensor in batches:
            values, end = tensor.tolist(), 0
            for owner in owners:
                start, end = end, end + sequences[owner][1]
                results[owner] = values[start:end]
        return results
