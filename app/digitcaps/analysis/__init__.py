"""What the page explains, computed from the real models."""
