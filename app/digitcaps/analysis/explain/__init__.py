"""Each model's inner values for one picture. The dataclasses here are also the API's reply schemas."""
