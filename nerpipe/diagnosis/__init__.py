"""How far to trust a model on some texts, and why: the analyses of Marciniak et al."""
