"""Judge how far to trust a model on some texts, and why, with the analyses of Marciniak et al."""
