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
COMMENT ON TABLE runs IS 'One row for each run of `nerpipe diagnose`. A later diagnosis with the same name replaces it.';
COMMENT ON COLUMN runs.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN runs.corpus IS 'The corpus that it read; NULL if it read files.';
COMMENT ON COLUMN runs.model IS 'The model, as name@hash.';
COMMENT ON COLUMN runs.other_model IS 'The model that it was compared with.';
COMMENT ON COLUMN runs.has_gold IS 'Whether the texts had gold terms.';
COMMENT ON COLUMN runs.n_texts IS 'The texts that it read.';
COMMENT ON COLUMN runs.n_words IS 'Words in them.';
COMMENT ON COLUMN runs.frequencies IS 'Where general-language frequencies came from: wordfreq, or a counts file.';
COMMENT ON COLUMN runs.trust IS
    'How far to trust the model: high if no finding is a concern, medium if one is, and low if two or more are.';
COMMENT ON COLUMN runs.made_at IS 'In UTC.';

CREATE TABLE findings (
    name VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    value DOUBLE,
    is_concern BOOLEAN NOT NULL,
    explanation VARCHAR NOT NULL
);
COMMENT ON TABLE findings IS
    'Measurements that show how far to trust the model. Only the measure "gold terms" needs annotated texts.';
COMMENT ON COLUMN findings.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN findings.measure IS 'What was measured.';
COMMENT ON COLUMN findings.value IS 'The measured value. NULL where there was nothing to measure.';
COMMENT ON COLUMN findings.is_concern IS 'Whether it is a reason for distrust.';
COMMENT ON COLUMN findings.explanation IS 'A sentence that explains the value, with the remedy if it is a concern.';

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
COMMENT ON TABLE terms IS
    'One row for each term that is gold or was predicted. Case is ignored, and phrases inside a longer term are left out.';
COMMENT ON COLUMN terms.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN terms.term IS 'The phrase.';
COMMENT ON COLUMN terms.is_gold IS 'Whether it is a gold term. NULL if the texts have no gold terms.';
COMMENT ON COLUMN terms.is_predicted IS 'Whether the model found it.';
COMMENT ON COLUMN terms.is_predicted_by_other IS 'Whether the other model found it. NULL if there is no other model.';
COMMENT ON COLUMN terms.pattern IS 'Its commonest sequence of parts of speech. NULL if there is no tagger for the language.';
COMMENT ON COLUMN terms.per_million IS
    'How often its words occur, on average, in a million words of general language. Stop words are left out.';
COMMENT ON COLUMN terms.overlaps_training IS 'Whether one of its words, stop words aside, was in a training term.';
COMMENT ON COLUMN terms.is_carried_over IS 'Whether it was predicted, and was itself a training term.';
COMMENT ON COLUMN terms.found IS 'Its occurrences that the model marked, alone or inside a longer term.';
COMMENT ON COLUMN terms.missed IS 'Its occurrences that the model did not mark.';

CREATE TABLE term_sets (
    name VARCHAR NOT NULL,
    term_set VARCHAR NOT NULL,
    n_terms BIGINT NOT NULL,
    per_million DOUBLE,
    overlapping DOUBLE
);
COMMENT ON TABLE term_sets IS
    'For each set of terms, how common their words are in general language and how many share a word with a training term.';
COMMENT ON COLUMN term_sets.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN term_sets.term_set IS 'gold, predicted, right (predicted and gold) or wrong (predicted but not gold).';
COMMENT ON COLUMN term_sets.n_terms IS 'Its size.';
COMMENT ON COLUMN term_sets.per_million IS 'The mean of terms.per_million.';
COMMENT ON COLUMN term_sets.overlapping IS 'The share of its terms for which terms.overlaps_training is true.';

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
COMMENT ON COLUMN patterns.n_right IS 'Terms with it that are both gold and predicted.';

CREATE TABLE curve (
    name VARCHAR NOT NULL,
    sentences BIGINT NOT NULL,
    n_gold BIGINT,
    n_predicted BIGINT NOT NULL,
    n_right BIGINT,
    f1 DOUBLE
);
COMMENT ON TABLE curve IS 'How the lists of gold and predicted terms grow as more sentences are read.';
COMMENT ON COLUMN curve.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN curve.sentences IS 'Sentences read so far.';
COMMENT ON COLUMN curve.n_gold IS 'Gold terms in them.';
COMMENT ON COLUMN curve.n_predicted IS 'Predicted terms in them.';
COMMENT ON COLUMN curve.n_right IS 'Terms in them that are both gold and predicted.';
COMMENT ON COLUMN curve.f1 IS 'The F1 of the predicted terms against the gold terms, in the sentences read so far.';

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
COMMENT ON COLUMN scores.scoring IS 'What was scored: outermost phrases, full lists (nested terms too) or tokens.';
COMMENT ON COLUMN scores.n_gold IS 'Gold terms or tokens.';
COMMENT ON COLUMN scores.n_predicted IS 'Predicted terms or tokens.';
COMMENT ON COLUMN scores.n_right IS 'Terms or tokens that are both gold and predicted.';
COMMENT ON COLUMN scores."precision" IS 'n_right / n_predicted.';
COMMENT ON COLUMN scores.recall IS 'n_right / n_gold.';
COMMENT ON COLUMN scores.f1 IS 'The harmonic mean of precision and recall.';

CREATE TABLE comparison (
    name VARCHAR NOT NULL,
    unit VARCHAR NOT NULL,
    change VARCHAR NOT NULL,
    n BIGINT NOT NULL,
    n_right BIGINT
);
COMMENT ON TABLE comparison IS 'What changes from the model to the other model.';
COMMENT ON COLUMN comparison.name IS 'The diagnosis''s name.';
COMMENT ON COLUMN comparison.unit IS 'What is counted: terms, or tokens (those inside a term).';
COMMENT ON COLUMN comparison.change IS
    'common if both models found them, lost if only the first model did, and gained if only the other model did.';
COMMENT ON COLUMN comparison.n IS 'How many.';
COMMENT ON COLUMN comparison.n_right IS 'How many of them are gold.';
