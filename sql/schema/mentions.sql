CREATE TABLE mentions (
    corpus VARCHAR NOT NULL,
    doc_id BIGINT NOT NULL,
    model VARCHAR NOT NULL,
    start_char INTEGER NOT NULL,
    end_char INTEGER NOT NULL,
    sentence_start INTEGER NOT NULL,
    sentence_end INTEGER NOT NULL,
    surface VARCHAR NOT NULL,
    concept_id BIGINT NOT NULL,
    label VARCHAR NOT NULL,
    score DOUBLE NOT NULL,
    n_words SMALLINT NOT NULL,
    level SMALLINT NOT NULL,
    is_outermost BOOLEAN NOT NULL,
    group_id BIGINT NOT NULL,
    is_boilerplate BOOLEAN NOT NULL,
    type VARCHAR,
    in_concepts BOOLEAN NOT NULL,
    in_names BOOLEAN NOT NULL,
    in_phrases BOOLEAN NOT NULL,
    entity_id BIGINT
);
COMMENT ON TABLE mentions IS 'One row for each labelled span. A span that several layers found is one row. Spans nest and overlap.';
COMMENT ON COLUMN mentions.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN mentions.doc_id IS 'With corpus, joins to documents.';
COMMENT ON COLUMN mentions.model IS 'The corpus''s concepts model, as name@hash, whichever layer found the span.';
COMMENT ON COLUMN mentions.start_char IS
    'Where the span starts, in code points from 0: surface = substr(text, start_char + 1, end_char - start_char).';
COMMENT ON COLUMN mentions.end_char IS 'Where the span ends, in code points; exclusive.';
COMMENT ON COLUMN mentions.sentence_start IS 'Where its sentence starts, in code points from 0.';
COMMENT ON COLUMN mentions.sentence_end IS 'Where its sentence ends; exclusive.';
COMMENT ON COLUMN mentions.surface IS 'The span as written.';
COMMENT ON COLUMN mentions.concept_id IS 'Joins to concepts.';
COMMENT ON COLUMN mentions.label IS
    'The label that the concepts model gave it. The bundled model''s only label is "concept". A span that only another '
    'layer found gets the concepts model''s label if that model has just one, and otherwise "concept".';
COMMENT ON COLUMN mentions.score IS
    'The confidence, from 0 to 1. If several layers found the span, it comes from the first in this order: concepts, '
    'names, phrases.';
COMMENT ON COLUMN mentions.n_words IS 'Words in it, as separated by white space.';
COMMENT ON COLUMN mentions.level IS
    '1 if no other mention is inside it. Otherwise it is one more than the highest level of the mentions inside it.';
COMMENT ON COLUMN mentions.is_outermost IS 'True if it is not inside a longer mention.';
COMMENT ON COLUMN mentions.group_id IS 'The term that its spelling belongs to. With corpus, joins to terms.';
COMMENT ON COLUMN mentions.is_boilerplate IS
    'True if it is in repeated text, such as a standing footer: see boilerplate_passages.';
COMMENT ON COLUMN mentions.type IS
    'The type that the user gave the phrase, or else the type that the names model gave it, such as person, organisation '
    'or place. NULL if it has neither.';
COMMENT ON COLUMN mentions.in_concepts IS 'True if the concepts model found it.';
COMMENT ON COLUMN mentions.in_names IS 'True if the names model found it.';
COMMENT ON COLUMN mentions.in_phrases IS 'True if it is one of the user''s own phrases.';
COMMENT ON COLUMN mentions.entity_id IS 'The entity that a name stands for here, or NULL. With corpus, joins to entities.';
