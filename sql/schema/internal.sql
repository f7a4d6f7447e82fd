-- These tables record what the database already holds, so that the next publish can change only what is new. A "result"
-- is the set of one model's mentions in one corpus. It is named by a hash of the corpus and the model.

CREATE SCHEMA internal;

CREATE TABLE internal.loaded_documents (corpus VARCHAR, doc_id BIGINT, version UBIGINT);
COMMENT ON TABLE internal.loaded_documents IS 'A hash of each row of documents. Not public.';

CREATE TABLE internal.loaded_mentions (result VARCHAR, doc_id BIGINT, text_hash BIGINT, shard VARCHAR, published DATE);
COMMENT ON TABLE internal.loaded_mentions IS 'Where each document''s mentions came from. Not public.';

CREATE TABLE internal.concept_groups (result VARCHAR, concept_id BIGINT, plain_id BIGINT, name_id BIGINT);
COMMENT ON TABLE internal.concept_groups IS 'The groups of each concept, from which mentions.group_id was set. Not public.';

CREATE TABLE internal.boilerplate (result VARCHAR, doc_id BIGINT, sentence_start INTEGER, ranges STRUCT(start_char INTEGER, end_char INTEGER)[]);
COMMENT ON TABLE internal.boilerplate IS 'The passages from which mentions.is_boilerplate was set. Not public.';

CREATE TABLE internal.group_counts (
    result VARCHAR, group_id BIGINT, uses BIGINT, doc_freq BIGINT, boilerplate_uses BIGINT, boilerplate_doc_freq BIGINT
);
COMMENT ON TABLE internal.group_counts IS 'The counts behind terms. Not public.';

CREATE TABLE internal.group_types (result VARCHAR, group_id BIGINT, type VARCHAR, uses BIGINT);
COMMENT ON TABLE internal.group_types IS 'The counts behind terms.type. Not public.';

CREATE TABLE internal.dates (
    result VARCHAR, concept_id BIGINT, group_id BIGINT, label VARCHAR, first_seen DATE, last_seen DATE
);
COMMENT ON TABLE internal.dates IS 'The dates behind every first_seen and last_seen. Not public.';

CREATE TABLE internal.group_roles (corpus VARCHAR, group_id BIGINT, role VARCHAR, entity_id BIGINT, type VARCHAR);
COMMENT ON TABLE internal.group_roles IS
    'What the names show about each term, for terms.status and terms.entity_id, and any type that a user gave it. Not '
    'public.';

CREATE TABLE internal.written_as_names (corpus VARCHAR, group_id BIGINT);
COMMENT ON TABLE internal.written_as_names IS 'The terms that are written like names, for terms.is_name. Not public.';

CREATE TABLE internal.house_styles (corpus VARCHAR, group_id BIGINT);
COMMENT ON TABLE internal.house_styles IS
    'Terms whose documents nearly all come from one small outlet, such as bylines. Not public.';

CREATE TABLE internal.entity_arrivals (corpus VARCHAR, entity_id BIGINT, run_id INTEGER);
COMMENT ON TABLE internal.entity_arrivals IS 'The run that brought each entity. Not public.';
