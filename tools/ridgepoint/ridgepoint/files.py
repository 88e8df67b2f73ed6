"""Reading people's files with one clear error, and writing files whole or not at all."""

import codecs
import hashlib
import io
import json
import math
import re
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from ridgepoint.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURE_FORMATS = ("png", "svg", "pdf")

# Far above real use. YAML's are those of the miniapps' decks.
MOST_BYTES = 2 * 10**9
MOST_YAML_BYTES = 16 * 10**6
MOST_VALUES = 10**6
MOST_TEXT = 200 * 10**6
DEEPEST = 32


class Plain(str):
    """A number or a truth value of YAML, as it was written: 0123 and 1.10 may be names."""


@dataclass(frozen=True)
class Item:
    """A value of a JSON or YAML file, which knows its place and can say what is wrong with it."""

    value: Any
    file: Path
    path: str = ""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.file}: {self.path + ': ' if self.path else ''}{problem}")

    def expected(self, what: str) -> InputError:
        if self.value is None:
            problem = "this key is missing" if self.path else "the file is empty"
            return self.error(f"{problem}; it needs {what}")
        return self.error(f"expected {what}, but found {str(self.value)[:40]!r}")

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Item":
        if not isinstance(self.value, dict):
            raise self.expected("keys with values")
        return Item(self.value.get(key), self.file, f"{self.path}.{key}".lstrip("."))

    def entries(self, known: Collection[str] | None = None) -> dict[str, "Item"]:
        """Nothing, if it is absent."""
        if not isinstance(self.value, dict | None):
            raise self.expected("keys with values")
        for key in map(str, self.value or {}):
            if known is not None and key not in known:
                close = get_close_matches(key, known, 1)
                keys = ", ".join(known)
                cure = f"did you mean '{close[0]}'?" if close else f"the known keys are {keys}"
                raise self.error(f"unknown key '{key}'; {cure}")
        return {str(key): self[key] for key in self.value or {}}

    def items(self, least: int = 0) -> list["Item"]:
        if not isinstance(self.value, list | None) or len(self.value or []) < least:
            raise self.expected("a list with at least one item" if least else "a list")
        return [Item(v, self.file, f"{self.path}[{n}]") for n, v in enumerate(self.value or [])]

    def number(self, default: float | None = None, least: float = 0) -> float:
        if self.value is None and default is not None:
            return default
        try:
            number = math.nan if isinstance(self.value, bool) else float(self.value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not least <= number < 1e30:
            raise self.expected(
                f"a number of at least {least:g}" + ", below 1e30" * (number >= 1e30)
            )
        return number

    def positive(self, default: float | None = None) -> float:
        if self.value is None and default is not None:
            return default
        if self.value is None or self.number() < 1e-30:
            raise self.expected("a positive number")
        return self.number()

    def integer(self, default: int | None = None, least: int = 1) -> int:
        number = self.number(default, least)
        if number != int(number):
            raise self.expected("a whole number")
        return int(number)

    def text(self, default: str | None = None) -> str:
        if self.value is None and default is not None:
            return default
        if not isinstance(self.value, str | int | float):
            raise self.expected("text")
        return str(self.value)

    def flag(self, default: bool = False) -> bool:
        if isinstance(self.value, Plain) and self.value.lower() in StrictLoader.bool_values:
            return StrictLoader.bool_values[self.value.lower()]
        if not isinstance(self.value, bool | None):
            raise self.expected("true or false")
        return default if self.value is None else self.value

    def require_format(self, newest: int) -> None:
        if (found := self["format"].integer()) > newest:
            raise self.error(
                f"the file has format {found}, but this release reads only formats up to {newest}; "
                "use a newer release of Ridgepoint"
            )


def read_text(file: Path, most_bytes: int = MOST_BYTES) -> str:
    data = bytearray()
    try:
        with file.open("rb") as stream:
            while len(data) <= most_bytes and (more := stream.read(1 << 20)):
                data += more
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error
    if len(data) > most_bytes:
        raise InputError(
            f"{file} is larger than the limit of {most_bytes // 10**6} MB for this kind of file"
        )
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(
            f"{file}: byte {error.start} is not valid UTF-8; save the file as UTF-8 text"
        ) from error


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise ValueError(f"the key '{key[:60]}' is repeated")
    return result


def read_json(file: Path) -> Item:
    try:
        return Item(json.loads(read_text(file), object_pairs_hook=without_repeats), file)
    except RecursionError:
        raise InputError(f"{file}: its values are nested too deeply") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: not valid JSON: {error.msg}") from error
    except ValueError as error:
        raise InputError(f"{file}: {error}") from error


class StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key '{key.value}' is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


for _kind in ("int", "float", "bool", "timestamp"):
    StrictLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: Plain(node.value))
# YAML 1.1 takes 1e9 for text.
StrictLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)


def is_within_limits(text: str) -> bool:
    """With every alias counted as what it stands for. It stops at the first excess."""
    values = characters = 0
    sizes: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            sizes[event.anchor] = (MOST_VALUES, 0)  # an alias inside it would be a circle
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            sizes[anchor] = (values - values_before, characters - characters_before)
        elif isinstance(event, yaml.NodeEvent):
            if isinstance(event, yaml.ScalarEvent):
                sizes[event.anchor] = (1, len(event.value))
            more, longer = sizes.get(event.anchor, (1, 0))
            values, characters = values + more, characters + longer
        if values > MOST_VALUES or characters > MOST_TEXT or len(opened) > DEEPEST:
            return False
    return True


def read_yaml(file: Path) -> Item:
    text = read_text(file, MOST_YAML_BYTES)
    # They come with text copied from a web page, look like spaces, and to YAML are letters.
    if found := re.search("^[^#\"'\n\xa0]*\xa0", text, re.MULTILINE):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(
            f"{file}:{line}: there is a no-break space (U+00A0) here; type a plain one, "
            "or put the text in quotes"
        )
    try:
        if not is_within_limits(text):
            raise InputError(
                f"{file}: a YAML file may hold at most {MOST_VALUES} values and "
                f"{MOST_TEXT // 10**6} MB of text, nested {DEEPEST} deep, once its aliases are "
                "expanded; check the aliases"
            )
        return Item(yaml.load(text, StrictLoader), file)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{file}:{line}: not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{file}: not valid YAML: {str(error).splitlines()[0]}") from error


def sha256_of(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def write_whole(file: Path, data: bytes) -> None:
    if not file.parent.is_dir():
        raise InputError(
            f"cannot write {file}: the folder {file.parent} does not exist; create it first"
        )
    partial = file.with_name(file.name + ".partial")
    try:
        partial.write_bytes(data)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def picture_format(file: Path) -> str:
    kind = file.suffix.lower().lstrip(".")
    if kind not in PICTURE_FORMATS:
        raise InputError(f"--out must end in one of .{', .'.join(PICTURE_FORMATS)}")
    return kind


def write_picture(figure: "Figure", file: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=picture_format(file))
    write_whole(file, picture.getvalue())
