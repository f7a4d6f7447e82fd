"""A trained model, as users call it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.example import Example, in_groups
from nerpipe.mention import Mention
from nerpipe.models.english_rules import DOUBTFUL, mend_concepts
from nerpipe.models.vocabulary import TrainingVocabulary
from nerpipe.term_ranking.candidates import Candidates, ProposalReader, Proposals
from nerpipe.term_ranking.evidence import Evidence
from nerpipe.term_ranking.occurrences import Accepted
from nerpipe.term_ranking.ranker import Ranker
from nerpipe.text.sequence import TokenSequence, join_texts, split_texts
from nerpipe.text.spans import CharSpans, TokenSpans, mean_scores
from nerpipe.text.texts import Finder, Texts, in_batches
from nerpipe.text.words import Indices

if TYPE_CHECKING:
    from nerpipe.models.compiled.network import CompiledNetwork
    from nerpipe.models.network import Network


@dataclass(kw_only=True)
class Model:
    network: "Network | CompiledNetwork"
    language: str
    labels: list[str]
    thresholds: list[float]
    """A span is kept if it scores above the threshold for its length in words.

    The last threshold also applies to all longer spans.
    """
    vocabulary: TrainingVocabulary
    keeps_tokens: bool
    """Whether the model reads the tokens that come with an example, if there are any."""
    english_rules: bool = False
    """Whether extraction applies `nerpipe.models.english_rules`. Scoring on examples never does."""
    ranker: Ranker | None = None
    """Only a terms model has a ranker.

    Its network just proposes terms, and the ranker chooses among them on the evidence of the whole
    corpus.
    """
    fellows: "list[Network]" = field(default_factory=list)
    """More networks that propose terms. A span's score is the mean of all the networks' scores."""
    titles: Indices | None = None
    """The keys of the Wikipedia titles that the ranker may use."""

    @property
    def torch_network(self) -> "Network":
        """The network as a torch module.

        Use this only on a model that is in training or has a ranker, since those are never
        compiled.
        """
        return cast("Network", self.network)

    def extract(self, texts: Iterable[str]) -> list[list[Mention]]:
        """Return one list of mentions for each text, ordered by start and then by end.

        A terms model reads the texts as one corpus, so give it all of them in one call.
        """
        groups: Iterable[Texts] = in_batches(texts, self.language)
        finder: Finder = self
        if self.ranker:
            groups = list(groups)
            finder = self.accept_in(groups)
        return [
            found for group in groups for found in group.mentions(finder.find(group), finder.labels)
        ]

    def find(self, texts: Texts) -> CharSpans:
        sequence = texts.sequence
        if not self.english_rules or texts.language != "en":
            return texts.char_spans(self.find_spans(sequence))
        spans = self.network.spans_above(min(DOUBTFUL, *self.thresholds), sequence)
        return texts.char_spans(mend_concepts(spans, self._is_sure(spans, sequence), sequence))

    def accept_in(self, groups: list[Texts]) -> Accepted:
        """Choose the terms of these texts with the ranker. Each text counts as one document."""
        proposals = [
            Proposals(
                group.sequence, self.find_spans(group.sequence), np.arange(len(group.strings))
            )
            for group in groups
        ]
        return self.accept(lambda: proposals)

    def annotate(self, examples: list[Example]) -> Iterator[list[Mention]]:
        proposals: Iterable[Proposals] = self.propose(examples)
        accepted = None
        if self.ranker:
            proposals = list(proposals)
            accepted = self.accept(lambda: proposals)
        for group, group_proposals in zip(in_groups(examples), proposals, strict=True):
            spans = (
                accepted.find_spans(group_proposals.sequence)
                if accepted
                else group_proposals.proposed
            )
            yield from self._mentions(group, group_proposals.sequence, spans)

    def propose(self, examples: list[Example]) -> Iterator[Proposals]:
        documents: dict[str | int, int] = {}
        numbers = (
            documents.setdefault(example.doc or index, index)
            for index, example in enumerate(examples)
        )
        for group in in_groups(examples):
            sequence = join_texts(
                example.split(self.language, keep_tokens=self.keeps_tokens) for example in group
            )
            yield Proposals(
                sequence, self.find_spans(sequence), np.fromiter(numbers, int, len(group))
            )

    def find_spans(self, sequence: TokenSequence) -> TokenSpans:
        spans = self.network.spans_above(floor := min(self.thresholds), sequence)
        if self.fellows:
            spans = mean_scores(
                [spans, *(one.spans_above(floor, sequence) for one in self.fellows)]
            )
        return spans[self._is_sure(spans, sequence)]

    def tag(self, sequence: TokenSequence) -> NDArray[np.str_]:
        """Return each token's label.

        The model must be a tagger that gives every token exactly one.
        """
        return np.array(self.labels)[self.find_spans(sequence).label]

    def _is_sure(self, spans: TokenSpans, sequence: TokenSequence) -> np.ndarray:
        n_words = np.minimum(sequence.n_words(spans.start, spans.end), len(self.thresholds))
        return spans.score > np.array(self.thresholds, np.float32)[n_words - 1]

    def evidence(self, proposals: ProposalReader, kinds: Collection[str]) -> Evidence:
        # This import would be circular at the top, since that module loads models of this class.
        from nerpipe.models.trait_readers import trait_readers

        return Evidence(
            Candidates(proposals, self.network.max_span, trait_readers(self.language, kinds)),
            self.language,
            lambda phrases: self.torch_network.text_vectors(split_texts(phrases, self.language)),
            self.titles,
        )

    def accept(self, proposals: ProposalReader) -> Accepted:
        assert self.ranker
        return self.ranker.accept(self.evidence(proposals, self.ranker.without_titles.kinds))

    def _mentions(
        self, examples: list[Example], sequence: TokenSequence, spans: TokenSpans
    ) -> list[list[Mention]]:
        by_text: list[list[Mention]] = [[] for _ in examples]
        for index, start, end, label, score in zip(
            sequence.text_of(spans.start).tolist(),
            sequence.start_char[spans.start].tolist(),
            sequence.end_char[spans.end - 1].tolist(),
            spans.label.tolist(),
            spans.score.astype(float).round(6).tolist(),
            strict=True,
        ):
            surface = examples[index].text[start:end]
            by_text[index].append(Mention(start, end, surface, self.labels[label], score))
        return by_text
