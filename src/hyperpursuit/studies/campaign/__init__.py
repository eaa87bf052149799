"""Many scenes, mapped by one model: the target `maps`."""
