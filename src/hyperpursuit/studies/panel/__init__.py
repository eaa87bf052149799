"""Six real scenes, on which `auto` meets the classifiers that a user would otherwise pick."""
