"""Why an input cannot be read. Each message names the cause and the remedy."""


class InputError(ValueError):
    """The input is damaged, has the wrong shape or holds a value out of range."""


class NoInkError(InputError):
    def __init__(self) -> None:
        super().__init__("No ink was found. Draw a digit, or send a picture in which one is visible.")


class UnsupportedImageError(InputError):
    """The file is not a picture in a supported format."""


class TooLargeError(InputError):
    """The input is over a stated limit."""
