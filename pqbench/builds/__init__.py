"""From a name to a library: variants, manifests, peers, revisions, compilers and layouts."""
