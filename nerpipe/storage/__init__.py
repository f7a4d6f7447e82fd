"""The workspace on disk: settings, manifests, shards and locks."""
