"""Work out which names may stand for the same entity.

The SQL in sql/entities makes the decision, with the whole corpus as evidence.
"""
