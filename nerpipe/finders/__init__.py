"""The finders other than our own networks, and the layers that finders fill.

A finder is anything that finds spans in texts. `nerpipe.text.texts.Finder` is the protocol, and
`kinds` lists the finders.
"""
