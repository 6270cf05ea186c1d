"""Public data sets by name: `ewt:train` stands for a file in the user's cache."""

import os
import shutil
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

import platformdirs

from biasengine.core.errors import InputError, choices
from biasengine.core.files import write_whole
from biasengine.core.progress import working

MIRROR_VARIABLE = "BIASENGINE_MIRROR"
_GITHUB = "https://raw.githubusercontent.com"
_UPSTREAM = f"{_GITHUB}/UniversalDependencies"
_RETRIES = 7
_LONGEST_WAIT = 120


def _listed(file: str) -> list[list[str]]:
    """The rows of one of this package's lists of files."""
    lines = (resources.files("biasengine.data") / file).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


_PRONUNCIATIONS = _listed("pronunciation.txt")


@dataclass(frozen=True)
class Dataset:
    """A data set at one commit. `parts` gives each part's SHA-256; its name fills the braces in `file`."""

    name: str
    title: str
    licence: str
    address: str
    file: str
    parts: dict[str, str]
    index: str | None = None
    """Where upstream has a file for each document: the file in this package that lists them."""
    places: dict[str, str] = field(default_factory=dict)
    """Where upstream names the files otherwise: each part's path under the `address`."""

    def path(self, part: str) -> Path:
        """Where a part is kept once it has been downloaded."""
        return folder() / self.name / Path(self.places.get(part, self.file.format(part))).name

    def documents(self, part: str) -> dict[str, str]:
        """The SHA-256 of each upstream file that is joined to make a part; empty if it comes as one."""
        rows = _listed(self.index) if self.index else []
        return {file: digest for of_part, file, digest in rows if of_part == part}


DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset(
            "ewt",
            "English Web Treebank (Silveira et al. 2014)",
            "CC BY-SA 4.0",
            f"{_UPSTREAM}/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb",
            "en_ewt-ud-{}.conllu",
            {
                "train": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
                "dev": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
                "test": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
            },
        ),
        Dataset(
            "gum",
            "Georgetown University Multilayer corpus (Zeldes 2017)",
            "CC BY 4.0 for the annotations; the texts have licences of their own, some non-commercial",
            f"{_GITHUB}/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/dep",
            "gum-{}.conllu",
            {
                "train": "ed0a0b32d4a6f7e6154a321d19bc9b7325124a0434cad2fd8143018059d6321c",
                "dev": "fbcfa8ba773769275d8a5a48d939fe938249d61e73f7718599eaeda765d20fc9",
            },
            index="gum.txt",
        ),
        Dataset(
            "es-pud",
            "Spanish Parallel Universal Dependencies treebank",
            "CC BY-SA 3.0",
            f"{_UPSTREAM}/UD_Spanish-PUD/818a82b8628c9cbec78750c7e83ccba34b9ce22b",
            "es_pud-ud-{}.conllu",
            {
                "test": "48a7b5c7f409100b24eba90c7397e01f6fecaaf3207315a9a1bda029f77e98d3",
            },
        ),
        Dataset(
            "inflection",
            "Inflection in ten languages, CoNLL-SIGMORPHON 2017 (Cotterell et al. 2017)",
            "no stated licence (mostly from Wiktionary)",
            f"{_GITHUB}/sigmorphon/conll2017/519bb1677a7c747b3863d37069ffd395062288d8/all/task1",
            "{}",
            dict(_listed("inflection.txt")),
        ),
        Dataset(
            "pronunciation",
            "Pronunciations in eleven languages, SIGMORPHON 2021, from Wiktionary (Ashby et al. 2021)",
            "CC BY-SA 3.0",
            f"{_GITHUB}/sigmorphon/2021-task1/821bcdece5a47820872215969f275004b0abe80c/data",
            "{}",
            {part: digest for part, _, digest in _PRONUNCIATIONS},
            places={part: place for part, place, _ in _PRONUNCIATIONS},
        ),
    )
}


def folder() -> Path:
    """Where downloads are kept."""
    return Path(os.environ.get("BIASENGINE_DATA") or platformdirs.user_cache_path("biasengine") / "data")


def _find(name: str) -> tuple[Dataset, list[str]]:
    """A data set and the parts meant: all, the one named, or those whose names begin so, up to a hyphen."""
    key, colon, part = name.partition(":")
    if key not in DATASETS:
        raise InputError(f"there is no data set `{key}`", choices(key, DATASETS, "data sets"))
    dataset = DATASETS[key]
    parts = [whole for whole in dataset.parts if not colon or f"{whole}-".startswith(f"{part}-")]
    if not parts:
        raise InputError(f"`{key}` has no part `{part}`", choices(part, dataset.parts, "parts"))
    return dataset, parts


def resolve(name: str) -> list[str]:
    """The files that `ewt` or `ewt:train` stands for. Any other name, or a file's, comes back as it is."""
    if name.partition(":")[0] not in DATASETS or Path(name).is_file():
        return [name]
    dataset, parts = _find(name)
    if not all(dataset.path(part).is_file() for part in parts):
        raise InputError(f"`{name}` has not been downloaded", f"Run: biasengine data get {dataset.name}")
    return [str(dataset.path(part)) for part in parts]


def describe(name: str) -> str:
    """The title and licence of the data set that `ewt` or `ewt:train` belongs to."""
    dataset, _ = _find(name)
    return f"{dataset.title}, under {dataset.licence}"


def digest(name: str) -> str:
    """The SHA-256 of a part such as `ewt:train`, which is known without downloading it."""
    dataset, (part,) = _find(name)
    return dataset.parts[part]


def fetch(name: str, mirror: str | None = None) -> list[str]:
    """Download what the cache lacks of `name`, or holds altered. A mirror serves the files by their names."""
    import pooch

    dataset, parts = _find(name)
    base = (mirror or os.environ.get(MIRROR_VARIABLE) or dataset.address).rstrip("/")
    if not base.startswith(("http://", "https://")):
        raise InputError(f"`{base}` is no web address", "Give one that starts with https:// or http://.")
    pooch.get_logger().setLevel("WARNING")
    for part in parts:
        path, expected = dataset.path(part), dataset.parts[part]
        if not (documents := dataset.documents(part)):
            within = dataset.places.get(part, "").rpartition("/")[0] if base == dataset.address else ""
            _download(f"{base}/{within}".rstrip("/"), path, expected)
        elif not path.is_file() or pooch.file_hash(path) != expected:
            _download_and_join(base, documents, path)
    return [str(dataset.path(part)) for part in parts]


def _download(base: str, path: Path, digest: str) -> None:
    import pooch
    import requests

    address = f"{base}/{path.name}"
    try:
        with working(f"Downloading {path.name}"):
            pooch.retrieve(address, f"sha256:{digest}", path.name, path.parent, downloader=_get)
    except requests.HTTPError as error:
        raise InputError(
            f"cannot download {address}: {str(error).partition(' for url')[0]}",
            "Try again later: what has come is kept. Or name another server with --mirror.",
        ) from error
    except requests.RequestException as error:
        raise InputError(
            f"cannot download {address}: this machine is offline, or the server cannot be reached",
            "Check the connection, or name another server with --mirror. Nothing was changed.",
        ) from error
    except OSError as error:
        raise InputError(
            f"cannot be written: {error.strerror or error}",
            "Set BIASENGINE_DATA to a folder that may be written to and has room.",
            file=str(folder()),
        ) from error
    except ValueError as error:
        raise InputError(
            f"{address} does not have the expected SHA-256 hash, and was not kept",
            "Try again, or name another server with --mirror.",
        ) from error


def _get(address: str, file: str, _: object) -> None:
    """Download one file. A busy server is asked again, after the wait that it names or else a growing one."""
    import requests
    from urllib3 import Retry

    retry = Retry(
        total=_RETRIES,
        connect=1,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=1,
        retry_after_max=_LONGEST_WAIT,
        raise_on_status=False,
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        response = session.get(address, timeout=30)
    response.raise_for_status()
    Path(file).write_bytes(response.content)


def _download_and_join(base: str, documents: dict[str, str], path: Path) -> None:
    """The documents are kept until all have come, so a download that broke off goes on from there."""
    pieces = path.with_suffix(".documents")
    with working(f"Downloading {path.name}", len(documents)) as advance:
        for file, digest in documents.items():
            _download(base, pieces / file, digest)
            advance(1)
    with write_whole(path) as joined:
        joined.writelines((pieces / file).read_bytes() for file in documents)
    shutil.rmtree(pieces)
