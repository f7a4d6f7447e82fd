"""What every format with rows and columns shares: the header, the columns and the dates."""
