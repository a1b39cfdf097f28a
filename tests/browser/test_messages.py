import json
import re
from pathlib import Path
from typing import get_args

from digitcaps.analysis.dimensions import Change

ROOT = Path(__file__).parents[2]
ENGLISH, VIETNAMESE = (
    json.loads((ROOT / "static" / "locales" / f"{language}.json").read_text(encoding="utf-8"))
    for language in ["en", "vi"]
)


def test_both_languages_have_every_message_with_the_same_blanks():
    def blanks(messages):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in messages.items() if text.strip()}

    assert blanks(VIETNAMESE) == blanks(ENGLISH)


def test_every_message_that_the_page_names_exists():
    named = {f"draw.effect.{change}" for change in get_args(Change)}
    for path in [*ROOT.glob("static/js/**/*.js"), *ROOT.glob("templates/**/*.html")]:
        source = path.read_text(encoding="utf-8")
        named.update(re.findall(r'(?:\bt\(|data-i18n(?:-label|-tip)?=)"([\w.]+)"', source))
        for panel in re.findall(r'heading\("([\w.]+)"\)', source):
            named.update([f"{panel}.title", f"{panel}.caption"])
    assert "pad.title" in named
    assert named - ENGLISH.keys() == set()
