"""Fingerprints of sentences and passages.

Publishing uses them to find near copies and page furniture. Page furniture is text that a site
repeats around its articles, such as a plea to subscribe.
"""
