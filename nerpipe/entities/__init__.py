"""Which names may stand for one entity. sql/entities decides, with the whole corpus as evidence."""
