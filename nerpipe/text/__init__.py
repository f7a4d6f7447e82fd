"""Words, sentences and normal forms. Trained weights and concept ids depend on all three."""
