"""Data, augmentation, losses, the training loop and evaluation. The server imports none of it."""
