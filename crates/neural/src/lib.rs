//! Backend choice, weight files and checkpoints for fsmith's Burn models.
