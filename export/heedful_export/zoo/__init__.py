"""How the zoo's bundles are trained and measured."""
