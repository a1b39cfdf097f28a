"""Finding pictures in folders."""

from pathlib import Path

from digitcaps.imaging import IMAGE_SUFFIXES


def find_pictures(folder: Path) -> list[Path]:
    """Every picture under `folder`, sorted, without hidden ones such as macOS's `._` companions."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in IMAGE_SUFFIXES
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
