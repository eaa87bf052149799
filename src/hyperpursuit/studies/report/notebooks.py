"""Run a percent-format notebook, and render it as a page."""

import base64
from pathlib import Path

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from hyperpursuit.render.page import Block, Exhibit, Listing, render_page


def run_notebook(source: str) -> dict[str, str]:
    """Return a notebook with its outputs, both for Jupyter and as a page."""
    notebook = execute(source, Path.cwd())
    return {"ipynb": nbformat.writes(notebook), "html": notebook_page(notebook)}


def execute(source: str, folder: Path) -> NotebookNode:
    """Run every cell in `folder`, with this Python, whatever kernels the user has installed."""
    notebook = jupytext.reads(source, fmt="py:percent")
    kernel = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
    )
    client = NotebookClient(
        notebook, km=kernel, resources={"metadata": {"path": str(folder)}}, record_timing=False
    )
    return client.execute(cleanup_kc=True)


def notebook_page(notebook: NotebookNode) -> str:
    """Return an executed notebook as HTML, for readers without Jupyter."""
    parts: list[str] = []
    blocks: dict[str, Block] = {}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            parts.append(cell.source)
            continue
        for block in [Listing(cell.source), *map(_output_block, cell.outputs)]:
            name = f"block{len(blocks)}"
            blocks[name] = block
            parts.append(f"::: {name}")
    return render_page(parts[0].splitlines()[0].lstrip("# "), "\n\n".join(parts), blocks)


def _output_block(output: NotebookNode) -> Block:
    data = output.get("data", {})
    if "image/png" in data:
        return Exhibit(png=base64.b64decode(data["image/png"]))
    return Listing(data.get("text/plain", output.get("text", "")), kind="output")
