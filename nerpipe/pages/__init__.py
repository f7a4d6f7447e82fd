"""The views that the explorer serves and the report stores."""
