"""Whatever finds spans beside our own networks, and the layers that finders fill.

`nerpipe.text.texts.Finder` is the protocol, and `kinds` lists the finders.
"""
