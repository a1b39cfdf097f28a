"""The server's options. Each is a command-line flag and a `DIGITCAPS_*` environment variable."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Precision = Literal["auto", "fp32"]


def bundled(name: str) -> Path:
    """The `models`, `static` or `templates` folder: inside the installed package, or at a checkout's top."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DIGITCAPS_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    device: str = "auto"
    models: Path = bundled("models")
    precision: Precision = "auto"
    threads: int | None = Field(default=None, ge=1, le=256)
    max_queue: int = Field(default=256, ge=1)
    upload_timeout: float = Field(default=20, gt=0)
    cors_origins: Annotated[list[str], NoDecode] = []

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _split_at_commas(cls, origins: object) -> object:
        return (
            [origin.strip().rstrip("/") for origin in origins.split(",")]
            if isinstance(origins, str)
            else origins
        )
