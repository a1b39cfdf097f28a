"""The `digitcaps` command. Commands import torch only when they run, as it takes seconds to load."""

import io
import sys
import unicodedata
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, replace
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import httpx
import typer
from pydantic import ValidationError
from typer import Argument, Option

from digitcaps.client import ApiError, Client
from digitcaps.errors import SetupError
from digitcaps.files import find_pictures
from digitcaps.imaging import InputError, from_file
from digitcaps.predictions import MODEL_NAMES, PAIR_MODELS, ModelName, Prediction, TrainedModelName
from digitcaps.settings import Precision, Settings

app = typer.Typer(
    help="Draw a digit and see how four neural networks read it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _setting(name: str, help: str, default: object = None) -> Any:
    """An option whose default and environment variable belong to `Settings`."""
    return Option(help=help, show_default=str(default or Settings.model_fields[name].default))


Device = Annotated[str | None, _setting("device", "auto, cpu, cuda, cuda:N or mps.")]
Models = Annotated[Path | None, _setting("models", "A folder of weights files.", "the shipped weights")]
PrecisionOption = Annotated[Precision | None, _setting("precision", "fp32 runs the reference modules.")]
Data = Annotated[
    Path, Option(envvar="DIGITCAPS_DATA", help="Holds MNIST, which is downloaded there if missing.")
]
Strokes = Annotated[
    Path | None, Option(exists=True, dir_okay=False, help='JSON Lines, each {"label", "strokes", "writer"}.')
]
Images = Annotated[
    Path | None, Option(exists=True, file_okay=False, help="Pictures in folders named 0 to 9.")
]


def _settings(**given: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        name, message = str(error.errors()[0]["loc"][0]), error.errors()[0]["msg"]
        raise SetupError(f"--{name.replace('_', '-')} or DIGITCAPS_{name.upper()}: {message}.") from error


def _warn(message: str) -> None:
    typer.echo(_printable(message), err=True)


def _printable(text: str) -> str:
    """File names may hold line breaks and terminal escapes. Odd spaces, as in macOS's screenshots, stay."""
    return "".join(
        letter if letter.isprintable() or unicodedata.category(letter) == "Zs" else ascii(letter)[1:-1]
        for letter in text
    )


@app.command()
def serve(
    host: Annotated[str | None, _setting("host", "0.0.0.0 accepts other machines.")] = None,
    port: Annotated[int | None, _setting("port", "0 picks a free one.")] = None,
    device: Device = None,
    models: Models = None,
    precision: PrecisionOption = None,
    threads: Annotated[int | None, _setting("threads", "Cores to use.", "the CPU quota")] = None,
    max_queue: Annotated[int | None, _setting("max_queue", "Requests held at once; more get 503.")] = None,
    upload_timeout: Annotated[
        float | None, _setting("upload_timeout", "Seconds an upload may stall.")
    ] = None,
    cors_origins: Annotated[str | None, _setting("cors_origins", "Separated by commas.", "none")] = None,
) -> None:
    """Serve the page and the API. Each option is also a DIGITCAPS_* environment variable."""
    settings = _settings(**locals())
    from digitcaps.api import server

    server.serve(settings, typer.echo)


def _pictures(paths: Iterable[Path]) -> Iterable[Path]:
    for path in paths:
        found = find_pictures(path) if path.is_dir() else [path]
        if not found:
            raise SetupError(f"{path} holds no pictures.")
        yield from found


@app.command()
def predict(
    files: Annotated[list[Path], Argument(help="Pictures, or folders to search for them.")],
    model: ModelName = "capsnet",
    json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
    url: Annotated[str | None, Option(help="Ask this server instead of loading the model.")] = None,
    device: Device = None,
    models: Models = None,
    precision: PrecisionOption = None,
) -> None:
    """Read the digit in each picture. Exits with 1 if any could not be read."""
    paths = list(_pictures(files))
    failed = False
    with ExitStack() as stack:
        read: Callable[[bytes], Prediction]
        if url:
            client, threads = stack.enter_context(Client(url)), 4
            read = lambda data: client.predict(data, model)  # noqa: E731
        else:
            from digitcaps.engine.engine import Engine

            engine = Engine(_settings(device=device, models=models, precision=precision), (model,))
            read = lambda data: engine.predict(model, from_file(data)[None])[0]  # noqa: E731
            threads = min(engine.callers, 4)

        def attempt(path: Path) -> Prediction | str:
            try:
                return read(path.read_bytes())
            except OSError as error:
                return f"{error.strerror}."
            except (InputError, ApiError) as error:
                return str(error)
            except httpx.RequestError as error:
                raise SetupError(f"Cannot reach {url}: {error}") from error

        pool = ThreadPoolExecutor(threads)
        stack.callback(pool.shutdown, cancel_futures=True)
        for path, result in zip(paths, pool.map(attempt, paths), strict=True):
            failed |= isinstance(result, str)
            if json:
                fields = {"error": result} if isinstance(result, str) else asdict(result)
                typer.echo(dumps({"file": str(path), **fields}))
            elif isinstance(result, str):
                _warn(f"{path}: {result}")
            else:
                doubt = "\tuncertain" if result.uncertain else ""
                typer.echo(f"{_printable(str(path))}\t{result.digit}\t{result.confidence:.3f}{doubt}")
    if failed:
        raise typer.Exit(1)


@app.command()
def train(
    model: TrainedModelName,
    data: Data = Path("data"),
    strokes: Strokes = None,
    images: Images = None,
    out: Annotated[Path, Option(file_okay=False, help="Where the weights and checkpoints go.")] = Path(
        "runs"
    ),
    epochs: Annotated[int | None, Option(min=1, show_default="the recipe's")] = None,
    learning_rate: Annotated[
        float | None, Option(min=1e-9, max=1, help="At its peak.", show_default="the recipe's")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**31)] = 0,
    device: Device = None,
    models: Annotated[
        Path | None, _setting("models", "Where a -pairs model finds its start.", "the shipped weights")
    ] = None,
    earlier: Annotated[
        Path | None, Option("--from", exists=True, dir_okay=False, help="A weights file to train further.")
    ] = None,
    all_writers: Annotated[
        bool, Option("--all-writers", help="Keep no writer of the strokes or images for validation.")
    ] = False,
    accuracy_first: Annotated[
        bool, Option("--accuracy-first", help="Shape CapsNet's parts and poses only lightly, from the start.")
    ] = False,
    settle: Annotated[
        bool, Option("--settle", help="With --from: a short, gentle last run that shows more of MNIST.")
    ] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a weights file that is there.")] = False,
) -> None:
    """Train a model on MNIST and on any strokes and images given. The same command resumes a broken run."""
    from digitcaps.engine.device import resolve_device
    from digitcaps.engine.weights import weights_path
    from digitcaps.training.recipes import RECIPES, settling
    from digitcaps.training.train import train as run

    path = weights_path(out, model)
    if path.exists() and not overwrite:
        raise SetupError(f"{path} exists. Choose another --out, or pass --overwrite to replace it.")
    if settle and not earlier:
        raise SetupError("--settle finishes weights that are already trained. Name their file with --from.")
    usual = settling(RECIPES[model]) if settle else RECIPES[model]
    recipe = replace(
        usual,
        epochs=epochs or usual.epochs,
        learning_rate=learning_rate or usual.learning_rate,
        seed=seed,
        all_writers=all_writers,
        capsules=replace(usual.capsules, late_from=0) if accuracy_first else usual.capsules,
    )
    settings = _settings(device=device, models=models)
    hardware = resolve_device(settings.device)
    card = run(recipe, data, strokes, images, path, hardware, _warn, settings.models, earlier)
    typer.echo(f"Wrote {path}: {card.accuracy['mnist']:.2%} of MNIST's test digits are read correctly.")


@app.command()
def evaluate(
    model: Annotated[TrainedModelName | None, Argument(show_default="the four for single digits")] = None,
    data: Data = Path("data"),
    strokes: Strokes = None,
    images: Images = None,
    out: Annotated[Path, Option(file_okay=False, help="Where the sheets or curves go.")] = Path("runs"),
    curves: Annotated[
        bool,
        Option("--curves", help="Instead, move and scramble MNIST's test digits, and write curves.json."),
    ] = False,
    sample: Annotated[
        int | None, Option(min=1, help="Digits to use for --curves.", show_default="all")
    ] = None,
    device: Device = None,
    models: Models = None,
    precision: PrecisionOption = None,
) -> None:
    """Accuracy, confusion matrix and a sheet of mistakes, on the strokes and images given or else MNIST."""
    if curves and (strokes or images):
        raise SetupError("--curves measures MNIST's test digits. Leave out --strokes and --images.")
    if sample and not curves:
        raise SetupError("--sample goes with --curves. Add that, or leave it out.")
    from digitcaps.training import report

    settings = _settings(device=device, models=models, precision=precision)
    names = tuple(name for name in MODEL_NAMES if model in (None, name))
    if model in PAIR_MODELS:
        if curves or images:
            raise SetupError(
                "A model for pairs is measured on MNIST or --strokes. Leave out --images and --curves."
            )
        reports = report.on_pairs(settings, PAIR_MODELS[model], data, strokes)
    elif curves:
        reports = report.on_curves(settings, names, data, sample, out)
    else:
        reports = report.on_digits(settings, names, data, strokes, images, out, _warn)
    for text in reports:
        typer.echo(text)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # redirected on Windows, it lacks most letters
    try:
        app()
    except (SetupError, InputError, OSError, httpx.InvalidURL) as error:
        _warn(f"Error: {error}")
        sys.exit(1)
