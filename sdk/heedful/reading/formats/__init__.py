"""One reader a layout. Each gives utterances and knows nothing of roles."""
