"""Terms judged by a whole corpus: a span model proposes, a ranker accepts, and every use is marked."""
