"""Hugging Face models as scorers: causal ones left to right, masked ones by pseudo-log-likelihood."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn

from waga.errors import InputError
from waga.lm.loss import target_log_probs
from waga.lm.packing import Forest
from waga.lm.scorer import CausalScorer, ModelScorer
from waga.lm.tokenizers import HubTokenizer
from waga.text.morphemes import morpheme_spans

PLL_VARIANTS = ("within_morpheme_l2r", "within_word_l2r", "original")
_MOST_LOGITS = 2**27
_PROBE = "雨が降ったので、試合は中止になった。"


def load_model(name: str | None, pll: str = "within_morpheme_l2r", precision: str = "fp32") -> ModelScorer:
    """Load a model from the Hub or a folder, in fp32 and without running any code of its own."""
    try:
        import transformers
    except ImportError:
        raise InputError('Hugging Face models need an extra: pip install ".[hf]" in the checkout.') from None
    if not name:
        raise InputError("model=hf needs model.name=HUB_NAME_OR_FOLDER.")
    if pll not in PLL_VARIANTS:
        raise InputError(f"model.pll is one of {', '.join(PLL_VARIANTS)}, not {pll}.")
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not getattr(
            config, "is_decoder", False
        )
        if config.is_encoder_decoder:
            raise InputError("is an encoder-decoder model; waga scores causal and masked ones.", name)
        if getattr(config, "activation_function", None) == "gelu_new":
            config.activation_function = "gelu_pytorch_tanh"  # the same formula, in one kernel
        loader: Any = transformers.AutoModelForMaskedLM if masked else transformers.AutoModelForCausalLM
        network, loading = loader.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = HubTokenizer(name)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(
            f"cannot be loaded as a Hugging Face model: {str(error).strip().splitlines()[0]}", name
        ) from None
    if loading["missing_keys"]:
        raise InputError("has no trained language-model head, so its scores would be random.", name)
    if masked:
        return MaskedModel(name, network, tokenizer, precision, pll)
    return CausalModel(name, network, tokenizer, precision)


class _HubModel(ModelScorer):
    network: Any
    method: str

    def __init__(
        self, name: str, network: Any, tokenizer: HubTokenizer, precision: str, specials: int
    ) -> None:
        positions = getattr(network.config.get_text_config(), "max_position_embeddings", None) or 4096
        if hasattr(getattr(network.base_model, "embeddings", None), "padding_idx"):
            positions -= 2  # RoBERTa's positions start after its padding id
        super().__init__(network.eval(), min(positions, 4096) - specials, precision)
        self.name, self.tokenizer = name, tokenizer
        self.head = network.get_output_embeddings()
        self._plain_head = self._has_plain_head()

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text)

    def token_spans(self, text: str) -> list[tuple[int, int]]:
        return self.tokenizer.token_spans(text)

    def describe(self) -> dict[str, Any]:
        scoring = f"{self.method}, {self.precision}"
        return {
            "name": self.name,
            "recipe": None,
            "parameters": self.network.num_parameters(),
            "scoring": scoring,
        }

    def _log_probs_at(self, nodes: Tensor, sources: Tensor, targets: Tensor, **inputs: Any) -> Tensor:
        """Log probabilities from logits at the scored positions alone, which `nodes` lists."""
        if self._plain_head:
            hidden, _ = self._run(nodes[:0], inputs)
            return target_log_probs(hidden[nodes], self.head.weight, sources, targets, self.head.bias)
        _, logits = self._run(nodes, inputs)
        if len(logits) != len(nodes):  # a head that does not go through its output layer
            logits = logits[nodes]
        return logits.log_softmax(1, torch.float32)[sources, targets]

    def _run(self, nodes: Tensor, inputs: dict[str, Any]) -> tuple[Any, Tensor]:
        """The output layer's input at every position, and the model's own logits at `nodes`."""
        hidden = None

        def narrow(_: nn.Module, args: tuple[Tensor]) -> tuple[Tensor]:
            nonlocal hidden
            hidden = args[0].flatten(0, 1)
            return (hidden[nodes][None],)

        with self.head.register_forward_pre_hook(narrow):
            logits = self.network(**inputs).logits
        return hidden, logits.flatten(0, 1)

    @torch.no_grad()
    def _has_plain_head(self) -> bool:
        """Whether the logits are the output layer's as they come, with no scaling, capping or extra bias."""
        tokens = torch.tensor([self.encode(_PROBE)[:2]], device=self.device)
        hidden, logits = self._run(torch.arange(tokens.shape[1], device=self.device), {"input_ids": tokens})
        linear = type(self.head) is nn.Linear
        return linear and hidden is not None and torch.equal(self.head(hidden[None])[0], logits)

    def _at_once(self, positions: int) -> int:
        """At most so many scored positions, and fewer where all their logits are held together."""
        if self._plain_head:
            return positions
        budget = _MOST_LOGITS if self.device.type == "cpu" else 8 * _MOST_LOGITS
        return min(positions, budget // self.network.config.get_text_config().vocab_size)


class CausalModel(_HubModel, CausalScorer):
    def __init__(self, name: str, network: Any, tokenizer: HubTokenizer, precision: str) -> None:
        super().__init__(name, network, tokenizer, "fp32", specials=1)
        self.start_token = tokenizer.start_token(network.config)
        self.method = f"left to right after token {self.start_token}"
        self.branching = self._follows_branches()
        self.precision = precision

    @property
    def batch_tokens(self) -> int:
        return self._at_once(super().batch_tokens)

    def _follows_branches(self) -> bool:
        """Recurrent models, ALiBi and local attention do not take trees. Trying one is the surest test."""
        config = self.network.config.get_text_config()
        if any(
            (getattr(config, key, None) or self.window) < self.window
            for key in ("sliding_window", "window_size")
        ):
            return False
        sentences = [_PROBE[:6], _PROBE[:1] + _PROBE[8:13], _PROBE[:2] + _PROBE[11:16]]
        results = []
        for self.branching in (False, True):
            try:
                results.append(torch.tensor([score.log_prob for score in self.score(sentences)]))
            except (RuntimeError, ValueError, TypeError, IndexError):
                return False
        return torch.allclose(results[0], results[1], rtol=0, atol=1e-3)

    def forest_log_probs(self, forest: Forest) -> Tensor:
        inputs: dict[str, Any] = {"input_ids": forest.tokens, "use_cache": False}
        if self.branching:
            hidden_from = ~forest.branches.visible()
            inputs["attention_mask"] = hidden_from * torch.finfo(torch.bfloat16).min
            inputs["position_ids"] = forest.branches.positions
        else:  # padding lies to the right, where no scored token looks
            inputs["attention_mask"] = torch.ones_like(forest.tokens)
        return self._log_probs_at(forest.nodes, forest.sources, forest.targets, **inputs)


class MaskedModel(_HubModel):
    """Masks each token in turn; the l2r variants also mask the rest of its morpheme or word."""

    def __init__(self, name: str, network: Any, tokenizer: HubTokenizer, precision: str, pll: str) -> None:
        self.opening, self.closing = tokenizer.frame()
        super().__init__(name, network, tokenizer, precision, specials=len(self.opening + self.closing))
        self.pll = pll
        self.method = f"pseudo-log-likelihood ({pll})"

    def _masked_until(self, sentence: str, length: int) -> list[int]:
        """For each token, the end of the stretch that is masked while it is scored."""
        if self.pll == "original":
            return list(range(1, length + 1))
        words = self.tokenizer.word_ids(sentence) if self.pll == "within_word_l2r" else None
        if words is None:
            ends = [end for _, end in morpheme_spans(sentence)]
            words = [bisect_right(ends, start) for start, _ in self.token_spans(sentence)]
        return [bisect_right(words, word) for word in words]

    def log_probs(
        self, sentences: Sequence[str], pairs: list[tuple[list[int], list[int]]]
    ) -> list[list[float]]:
        rows = []  # tokens, first masked place, end of the mask, owner
        for owner, (sentence, (context, tokens)) in enumerate(zip(sentences, pairs, strict=True)):
            whole, offset = self.opening + context + tokens + self.closing, len(self.opening + context)
            until = self._masked_until(sentence, len(tokens))
            rows += [(whole, offset + place, offset + end, owner) for place, end in enumerate(until)]
        rows.sort(key=lambda row: len(row[0]))  # stable, so a sentence's tokens stay in order
        results: list[list[float]] = [[] for _ in pairs]
        for length, group in groupby(rows, key=lambda row: len(row[0])):  # equal lengths need no padding
            alike = list(group)
            step = max(self._at_once(self.batch_tokens // length), 1)
            for start in range(0, len(alike), step):
                *columns, owners = zip(*alike[start : start + step], strict=True)
                values = self._fill(*(torch.tensor(part, device=self.device) for part in columns))
                for owner, value in zip(owners, values.tolist(), strict=True):
                    results[owner].append(value)
        return results

    def _fill(self, tokens: Tensor, first: Tensor, end: Tensor) -> Tensor:
        rows, places = (torch.arange(size, device=self.device) for size in tokens.shape)
        masked = tokens.masked_fill(
            (places >= first[:, None]) & (places < end[:, None]), self.tokenizer.mask_token
        )
        nodes = rows * len(places) + first
        return self._log_probs_at(
            nodes, rows, tokens[rows, first], input_ids=masked, attention_mask=torch.ones_like(masked)
        )
