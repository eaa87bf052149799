"""Draw every figure from the reference numbers, and open the report in a browser."""

import re
import shutil

import pandas as pd
import pytest
import yaml
from conftest import ROOT
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from playwright.sync_api import sync_playwright

from hyperpursuit.render.page import Card, Exhibit, fill, render_page
from hyperpursuit.render.style import render
from hyperpursuit.render.tables import to_latex, to_markdown
from hyperpursuit.studies.report.notebooks import execute, notebook_page
from hyperpursuit.studies.report.pages import replication_report
from hyperpursuit.studies.runner.catalogue import load_catalogue
from hyperpursuit.studies.runner.jobs import library_function, read
from hyperpursuit.studies.runner.run import provenance

CONFIG = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())
CATALOGUE = load_catalogue(ROOT / "workflow/outputs.yaml", CONFIG).within(
    "haralick", "jimenez", "comparison"
)
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
HOSTILE = "<script>x</script> | $a_b$ *c* [d](e) & 5%\n::: config"


@pytest.fixture(scope="module")
def drawn(references):
    """Each figure's PNG, and the titles, labels and legends that are clipped or collide in it."""
    found = {}
    for key, output in CATALOGUE.items():
        if output.plot:
            figures = []

            def plot(*tables, name=output.plot, figures=figures):
                figures.append(library_function(name)(*tables))
                return figures[0]

            png = render(plot, *(references[name] for name in output.data), formats=["png"])["png"]
            found[key] = png, layout_faults(figures[0])
    return found


def layout_faults(figure):
    texts = [text for ax in figure.axes for text in (ax.title, ax.xaxis.label, ax.yaxis.label)]
    artists = [
        a
        for a in [*texts, *figure.texts, *figure.legends]
        if not isinstance(a, Text) or a.get_text()
    ]
    figure.draw_without_rendering()
    boxes = [(artist, artist.get_window_extent()) for artist in artists]
    page = figure.bbox.padded(1)
    return [
        artist
        for place, (artist, box) in enumerate(boxes)
        if not (page.contains(*box.min) and page.contains(*box.max))
        or any(box.overlaps(other) for _, other in boxes[:place])
    ]


def report_from(evidence, drawn):
    templates = {file.stem: read(file) for file in (ROOT / "workflow/report").glob("*.md")}
    pictures = {key: png for key, (png, _) in drawn.items()}
    deviations = read(ROOT / "docs/deviations.md")
    return replication_report(
        templates, deviations, evidence, pictures, CATALOGUE.entries, CONFIG, provenance(ROOT)
    )


def assert_works_offline(file):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(file.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == sum(bool(output.plot) for output in CATALOGUE.values())
        assert min(widths) > 500
        assert (
            page.evaluate(
                "[...document.links].filter(a => !document.getElementById(a.hash.slice(1))).length"
            )
            == 0
        )
        assert page.locator("math").count() > 50
        assert not re.search(r"\$|\\frac|:::|\bnan\b|\| |\\|\]\(", page.inner_text("main"))
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert errors == []


def test_all_19_figures_exist_with_nothing_clipped_or_overlapping(drawn):
    assert {f"jimenez/fig{n:02}" for n in range(1, 20)} < set(drawn)
    assert {key: faults for key, (_, faults) in drawn.items() if faults} == {}


def test_the_report_shows_every_output_once_and_the_summary_first(references, drawn):
    page = report_from(references, drawn)
    assert sorted(re.findall(r'<figure id="(.*?)"', page)) == sorted(CATALOGUE)
    assert page.index('id="summary"') < page.index("<figure")
    parts = ["summary", "methods", "haralick/table1", *(f"jimenez/fig{n:02}" for n in range(1, 20))]
    parts += ["jimenez/fig18_damaged", "side-studies", "the-full-ledger"]
    assert parts == sorted(parts, key=lambda part: page.index(f'id="{part}"'))
    assert all(page.count(f'<details id="{id}"') == 1 for id in references["claims"]["id"])


def test_the_reports_prose_follows_the_numbers(references, drawn):
    conclusion, claims = "in fact farther from normal", references["claims"].copy()
    assert conclusion in report_from(references, drawn)
    normal = claims["id"].str.contains("da-normal")
    claims.loc[normal, ["value", "low", "high", "verdict"]] = 0.777, 0.7, 0.8, "reproduced"
    page = report_from(references | {"claims": claims}, drawn)
    assert conclusion not in page
    assert "−0.777" in page
    assert 'nearly normal,\n<a href="#fig18-da-normal-fields">holds' in page


def test_a_class_has_one_colour_in_every_figure(references):
    def colour(plot, *names):
        figure = library_function(f"jimenez.{plot}")(*(references[f"jimenez/{n}"] for n in names))
        key = next(key for key in figure.findobj(Legend) if key.get_texts())
        handle = key.legend_handles[
            [text.get_text() for text in key.get_texts()].index("Soybean-min")
        ]
        return to_hex(handle.get_color() if isinstance(handle, Line2D) else handle.get_edgecolor())

    colours = {
        colour("theory_plots.histograms", "fig08"),
        colour("theory_plots.histograms", "fig10"),
        colour("scene_plots.class_maps", "fig18_maps", "table1"),
        colour("scene_plots.class_maps", "fig19_maps", "table2"),
        colour("side_plots.band_groups", "band_groups"),
    }
    assert len(colours) == 1


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_report_in_a_browser(references, drawn, tmp_path):
    (tmp_path / "report.html").write_text(report_from(references, drawn), encoding="utf-8")
    assert_works_offline(tmp_path / "report.html")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
@pytest.mark.skipif(not (ROOT / "results/report.html").exists(), reason="run snakemake first")
def test_the_built_report_in_a_browser():
    assert_works_offline(ROOT / "results/report.html")


def test_users_text_stays_text():
    table = pd.DataFrame({"class": [HOSTILE], "count": [3]})
    blocks = {
        "table": Exhibit(HOSTILE, HOSTILE, markdown=to_markdown(table)),
        "cards": [Card("reproduced", HOSTILE, fill("{{ name }}", name=HOSTILE), "card")],
    }
    page = render_page(
        HOSTILE, fill("{{ name }}\n\n::: table\n\n::: cards\n", name=HOSTILE), blocks
    )
    assert page.count("&lt;script&gt;x&lt;/script&gt; | $a_b$ *c* [d](e) &amp; 5%") == 7
    assert not re.search("<script|<math|<em|<a ", page)
    assert r"\textbar{} \$a\_b\$ {*}c{*} {[}d](e) \& 5\%" in to_latex(table)


def test_latex_tables_hold_only_signs_that_pdflatex_knows(references):
    tables = [
        to_latex(references[key], **out.layout) for key, out in CATALOGUE.items() if not out.plot
    ]
    assert len(tables) >= 4
    assert [sign for table in tables for sign in table if ord(sign) > 0xFF] == []


def test_a_class_name_is_no_formula_in_a_figure(references):
    table = references["jimenez/fig08"].assign(**{"class": r"_a $\nonsense$"})
    figure = library_function("jimenez.theory_plots.histograms")(table)
    figure.draw_without_rendering()
    assert len(figure.legends[0].get_texts()) == 2


def test_a_notebook_runs_and_a_failing_cell_stops_it(tmp_path):
    source = "# %% [markdown]\n# # Title $x^2$\n\n# %%\nprint(6 * 7)\n"
    assert re.search(r"<math.*print\(6 \* 7\).*>42", notebook_page(execute(source, tmp_path)), re.S)
    with pytest.raises(Exception, match="ZeroDivisionError"):
        execute("# %%\n1 / 0\n", tmp_path)
