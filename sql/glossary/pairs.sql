-- Among the $top entities, list every pair that shares a sentence.

FROM entity_pairs($corpus, type := $type, since := $since, until := $until, outlet := $outlet, among := $top, top := NULL);
