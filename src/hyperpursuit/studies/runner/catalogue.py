"""The figures and tables of workflow/outputs.yaml, and the files that they need and make."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from hyperpursuit.studies.runner.calls import file_of


class Output(NamedTuple):
    """A figure if it names a `plot` function, else a table. `data` holds the keys of its CSVs."""

    title: str
    caption: str
    data: Sequence[str]
    also: Sequence[str] = ()
    plot: str | None = None
    headings: Mapping[str, str] = {}
    math: Sequence[str] = ()
    number_format: str = ".5g"
    counts_pixels: bool = False

    @property
    def layout(self) -> dict[str, Any]:
        """The arguments that typeset a table."""
        return {"headings": self.headings, "math": self.math, "number_format": self.number_format}


class Catalogue(dict[str, Output]):
    """Outputs by key. A key is a path under results/, less the suffix, such as "jimenez/fig01"."""

    def within(self, *folders: str) -> "Catalogue":
        prefixes = tuple(f"{folder}/" for folder in folders)
        return Catalogue({key: output for key, output in self.items() if key.startswith(prefixes)})

    @property
    def tables(self) -> list[str]:
        """The CSV files that the outputs show, or that are built along with them."""
        keys = {key for output in self.values() for key in [*output.data, *output.also]}
        return [f"results/{key}.csv" for key in sorted(keys)]

    @property
    def entries(self) -> dict[str, dict[str, Any]]:
        """The outputs as plain data, which Snakemake can compare from run to run."""
        return {key: output._asdict() for key, output in self.items()}

    @property
    def pictures(self) -> list[str]:
        return [f"results/{key}.png" for key, output in self.items() if output.plot]

    @property
    def files(self) -> list[str]:
        """The tables, and every output in each of its formats."""
        return self.tables + [
            f"results/{key}.{suffix}"
            for key, output in self.items()
            for suffix in (("png", "pdf") if output.plot else ("md", "tex"))
        ]


def load_catalogue(file: Path, config: Mapping[str, Any]) -> Catalogue:
    """Return every output of this config. A plot function that does not exist is an error."""
    folders = yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    values = {**config, "study_seeds": min(config["study_seeds"], config["seeds"])}
    values |= {name: text.format_map(values) for name, text in folders.pop("phrases").items()}
    listed, own = folders.pop("scene"), folders.pop("own_scene")
    folders["jimenez"] |= listed
    folders |= {
        f"scenes/{name}": listed if "files" in scene else own
        for name, scene in config["scenes"].items()
        if name != config["paper_scene"]
    }
    catalogue = Catalogue()
    for folder, entries in folders.items():
        for name, entry in entries.items():
            tables = {"data": entry.get("data", [name]), "also": entry.get("also", [])}
            keys = {field: [f"{folder}/{t}" for t in names] for field, names in tables.items()}
            caption = entry["caption"].format_map(values)
            catalogue[f"{folder}/{name}"] = Output(**entry | keys | {"caption": caption})
            if "plot" in entry:
                file_of(entry["plot"])
    return catalogue
