-- List the rules by which each language makes plurals. A rule joins two forms only if the corpus has both of them.
--
-- Reads: the variable language.
-- Leaves: endings, false_plurals, names_a_kind.

CREATE OR REPLACE TEMP TABLE endings AS
SELECT plural, singular
FROM (VALUES
    ('en', 's', ''), ('en', 'ses', 's'), ('en', 'xes', 'x'), ('en', 'zes', 'z'), ('en', 'ches', 'ch'),
    ('en', 'shes', 'sh'), ('en', 'oes', 'o'), ('en', 'ies', 'y'), ('en', 'lves', 'lf'), ('en', 'ives', 'ife'),
    ('en', 'eaves', 'eaf'), ('en', 'ieves', 'ief'), ('en', 'ses', 'sis'), ('en', 'ices', 'ex'),
    ('en', 'rices', 'rix'), ('en', 'dices', 'dix'), ('en', 'men', 'man'), ('en', 'children', 'child'),
    ('en', 'feet', 'foot'), ('en', 'teeth', 'tooth'), ('en', 'mice', 'mouse'), ('en', 'geese', 'goose'),
    ('en', 'criteria', 'criterion'), ('en', 'phenomena', 'phenomenon'), ('en', 'bacteria', 'bacterium'),
    ('en', 'atria', 'atrium'), ('en', 'spectra', 'spectrum'), ('en', 'corpora', 'corpus'),
    ('en', 'nuclei', 'nucleus'), ('en', 'stimuli', 'stimulus'), ('en', 'fungi', 'fungus'), ('en', 'ae', 'a')
) AS rules(language, plural, singular)
WHERE language = getvariable('language');

-- These words look like plurals, but their meaning differs from that of the apparent singular.
CREATE OR REPLACE TEMP TABLE false_plurals AS
SELECT unnest(words) AS word
FROM (VALUES ('en', [
    'news', 'means', 'goods', 'arms', 'customs', 'odds', 'species', 'series', 'premises', 'earnings', 'savings',
    'glasses', 'shorts', 'blues', 'commons', 'lens', 'politics', 'economics', 'physics', 'ethics', 'optics',
    'logistics', 'genetics', 'athletics', 'aesthetics', 'electronics', 'linguistics', 'mechanics', 'civics'
])) AS lists(language, words)
WHERE language = getvariable('language');

-- A capitalised noun with one of these endings names a kind of person, so it can have a plural, as in
-- "Democrats" and "Iraqis".
CREATE OR REPLACE TEMP MACRO names_a_kind(singular) AS
regexp_matches(singular, '\pL{3}(an|ist|ite|crat|ive|ic|al|ino|lim|ant|[lnqt]i)$');
