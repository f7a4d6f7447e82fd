CREATE TABLE reviews (
    corpus VARCHAR NOT NULL,
    concept VARCHAR NOT NULL,
    decision VARCHAR,
    note VARCHAR,
    variants VARCHAR[] NOT NULL
);
COMMENT ON TABLE reviews IS
    'The decisions and notes that `nerpipe review` has read. They are kept whether or not the current model finds the '
    'concept.';
COMMENT ON COLUMN reviews.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN reviews.concept IS 'The normal form that was reviewed.';
COMMENT ON COLUMN reviews.decision IS
    'accepted, rejected or stopped (on the stop list). NULL if the reviewer left only a note.';
COMMENT ON COLUMN reviews.note IS 'The reviewer''s note.';
COMMENT ON COLUMN reviews.variants IS 'The other normal forms in the reviewed row.';

CREATE TABLE edits (
    corpus VARCHAR NOT NULL,
    number INTEGER NOT NULL,
    action VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    target VARCHAR,
    type VARCHAR,
    source VARCHAR,
    documents BIGINT[] NOT NULL
);
COMMENT ON TABLE edits IS 'What users have merged, split, renamed, retyped or put on the watch list.';
COMMENT ON COLUMN edits.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN edits.number IS
    'Edits are carried out in the order of this number. Give it to `nerpipe undo` to undo the edit.';
COMMENT ON COLUMN edits.action IS 'merge, split, rename, retype or watch.';
COMMENT ON COLUMN edits.name IS 'A spelling of the term or entity.';
COMMENT ON COLUMN edits.target IS 'What it was merged into or split off to, or its new name or type.';
COMMENT ON COLUMN edits.type IS 'If several entities have that spelling, the type of the one that is meant.';
COMMENT ON COLUMN edits.source IS 'If set, a split takes the spelling away from this entity only.';
COMMENT ON COLUMN edits.documents IS 'If not empty, a split applies only to the documents with these ids.';
