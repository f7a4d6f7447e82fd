CREATE SCHEMA nerpipe.diagnosis;
USE nerpipe.diagnosis;

CREATE TABLE runs (
    name VARCHAR NOT NULL,
    corpus VARCHAR,
    model VARCHAR NOT NULL,
    other_model VARCHAR,
    has_gold BOOLEAN NOT NULL,
    n_texts BIGINT NOT NULL,
    n_words BIGINT NOT NULL,
    frequencies VARCHAR NOT NULL,
    trust VARCHAR NOT NULL,
    made_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE runs IS 'One row for each nerpipe diagnose. A later one of the same name replaces it.';
COMMENT ON COLUMN runs.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN runs.corpus IS 'The corpus that it read; NULL if it read files.';
COMMENT ON COLUMN runs.model IS 'The model, as name@hash.';
COMMENT ON COLUMN runs.other_model IS 'The model that it was compared with.';
COMMENT ON COLUMN runs.has_gold IS 'Whether the texts had gold terms.';
COMMENT ON COLUMN runs.n_texts IS 'The texts that it read.';
COMMENT ON COLUMN runs.n_words IS 'Words in them.';
COMMENT ON COLUMN runs.frequencies IS 'Where general-language frequencies came from: wordfreq, or a counts file.';
COMMENT ON COLUMN runs.trust IS 'high, medium or low: none, one or more of the findings are concerns.';
COMMENT ON COLUMN runs.made_at IS 'In UTC.';

CREATE TABLE findings (
    name VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    value DOUBLE,
    is_concern BOOLEAN NOT NULL,
    explanation VARCHAR NOT NULL
);
COMMENT ON TABLE findings IS 'What bears on how far to trust the model. Only the measure "gold terms" needs any.';
COMMENT ON COLUMN findings.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN findings.measure IS 'What was measured.';
COMMENT ON COLUMN findings.value IS 'NULL where there was nothing to measure.';
COMMENT ON COLUMN findings.is_concern IS 'Whether it is a reason for distrust.';
COMMENT ON COLUMN findings.explanation IS 'The value in a sentence, with the remedy if it is a concern.';

CREATE TABLE terms (
    name VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    is_gold BOOLEAN,
    is_predicted BOOLEAN NOT NULL,
    is_predicted_by_other BOOLEAN,
    pattern VARCHAR,
    per_million DOUBLE,
    overlaps_training BOOLEAN NOT NULL,
    is_carried_over BOOLEAN NOT NULL,
    found BIGINT NOT NULL,
    missed BIGINT NOT NULL
);
COMMENT ON TABLE terms IS 'One row for each term that is gold or was predicted, as an outermost phrase without case.';
COMMENT ON COLUMN terms.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN terms.term IS 'The phrase.';
COMMENT ON COLUMN terms.is_gold IS 'NULL with no gold terms.';
COMMENT ON COLUMN terms.is_predicted IS 'Whether the model found it.';
COMMENT ON COLUMN terms.is_predicted_by_other IS 'Whether the other model did; NULL with none.';
COMMENT ON COLUMN terms.pattern IS 'Its commonest run of parts of speech; NULL with no tagger for the language.';
COMMENT ON COLUMN terms.per_million IS 'The mean general-language frequency of its words, stop words aside, in a million words.';
COMMENT ON COLUMN terms.overlaps_training IS 'Whether one of its words, stop words aside, was in a training term.';
COMMENT ON COLUMN terms.is_carried_over IS 'Whether it was predicted, and was itself a training term.';
COMMENT ON COLUMN terms.found IS 'Its occurrences that the model marked, alone or inside a longer term.';
COMMENT ON COLUMN terms.missed IS 'Its other occurrences.';

CREATE TABLE term_sets (
    name VARCHAR NOT NULL,
    term_set VARCHAR NOT NULL,
    n_terms BIGINT NOT NULL,
    per_million DOUBLE,
    overlapping DOUBLE
);
COMMENT ON TABLE term_sets IS 'General frequency and overlap with training, for each set of terms.';
COMMENT ON COLUMN term_sets.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN term_sets.term_set IS 'gold, predicted, right or wrong.';
COMMENT ON COLUMN term_sets.n_terms IS 'Its size.';
COMMENT ON COLUMN term_sets.per_million IS 'The mean of terms.per_million.';
COMMENT ON COLUMN term_sets.overlapping IS 'The share with terms.overlaps_training.';

CREATE TABLE patterns (
    name VARCHAR NOT NULL,
    pattern VARCHAR NOT NULL,
    n_gold BIGINT,
    n_predicted BIGINT NOT NULL,
    n_right BIGINT
);
COMMENT ON TABLE patterns IS 'Terms by their parts of speech.';
COMMENT ON COLUMN patterns.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN patterns.pattern IS 'Universal tags, such as ADJ NOUN.';
COMMENT ON COLUMN patterns.n_gold IS 'Gold terms with it.';
COMMENT ON COLUMN patterns.n_predicted IS 'Predicted terms with it.';
COMMENT ON COLUMN patterns.n_right IS 'Those that are both.';

CREATE TABLE curve (
    name VARCHAR NOT NULL,
    sentences BIGINT NOT NULL,
    n_gold BIGINT,
    n_predicted BIGINT NOT NULL,
    n_right BIGINT,
    f1 DOUBLE
);
COMMENT ON TABLE curve IS 'The term lists as sentences accumulate.';
COMMENT ON COLUMN curve.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN curve.sentences IS 'Sentences read so far.';
COMMENT ON COLUMN curve.n_gold IS 'Gold terms in them.';
COMMENT ON COLUMN curve.n_predicted IS 'Predicted terms in them.';
COMMENT ON COLUMN curve.n_right IS 'Those that are both.';
COMMENT ON COLUMN curve.f1 IS 'The F1 of those lists.';

CREATE TABLE scores (
    name VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    scoring VARCHAR NOT NULL,
    n_gold BIGINT NOT NULL,
    n_predicted BIGINT NOT NULL,
    n_right BIGINT NOT NULL,
    "precision" DOUBLE,
    recall DOUBLE,
    f1 DOUBLE
);
COMMENT ON TABLE scores IS 'Scores against the gold terms.';
COMMENT ON COLUMN scores.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN scores.model IS 'The model or the other model.';
COMMENT ON COLUMN scores.scoring IS 'outermost phrases, full lists or tokens.';
COMMENT ON COLUMN scores.n_gold IS 'Gold terms or tokens.';
COMMENT ON COLUMN scores.n_predicted IS 'Predicted ones.';
COMMENT ON COLUMN scores.n_right IS 'Those that are both.';
COMMENT ON COLUMN scores."precision" IS 'n_right / n_predicted.';
COMMENT ON COLUMN scores.recall IS 'n_right / n_gold.';
COMMENT ON COLUMN scores.f1 IS 'Their harmonic mean.';

CREATE TABLE comparison (
    name VARCHAR NOT NULL,
    unit VARCHAR NOT NULL,
    change VARCHAR NOT NULL,
    n BIGINT NOT NULL,
    n_right BIGINT
);
COMMENT ON TABLE comparison IS 'What changes from the model to the other model.';
COMMENT ON COLUMN comparison.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN comparison.unit IS 'terms, or tokens inside a term.';
COMMENT ON COLUMN comparison.change IS 'common to both, lost by the other model, or gained by it.';
COMMENT ON COLUMN comparison.n IS 'How many.';
COMMENT ON COLUMN comparison.n_right IS 'How many of them are gold.';
