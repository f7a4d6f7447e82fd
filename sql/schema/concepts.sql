CREATE TABLE concepts (
    concept_id BIGINT NOT NULL,
    concept VARCHAR NOT NULL,
    language VARCHAR NOT NULL,
    display VARCHAR NOT NULL,
    n_words SMALLINT NOT NULL,
    zipf DOUBLE,
    wikipedia_title VARCHAR
);
COMMENT ON TABLE concepts IS 'One row for each normal form that some mention has, in any corpus.';
COMMENT ON COLUMN concepts.concept_id IS 'A hash of the language and the normal form: the same in every workspace.';
COMMENT ON COLUMN concepts.concept IS 'The normal form: Unicode and spaces normalised, and lower-cased except for acronyms.';
COMMENT ON COLUMN concepts.language IS 'The language of the corpora that it was found in.';
COMMENT ON COLUMN concepts.display IS 'Its commonest spelling.';
COMMENT ON COLUMN concepts.n_words IS 'Words in it, as separated by white space.';
COMMENT ON COLUMN concepts.zipf IS
    'How common it is in general language: log10 of its uses per billion words, from the wordfreq library. 0 if wordfreq '
    'does not know it, and NULL if wordfreq lacks the language.';
COMMENT ON COLUMN concepts.wikipedia_title IS
    'The loaded Wikipedia title that matches it, ignoring case and any qualifier in brackets. NULL if none does.';
