"""Works out each section, and fills in the templates."""

from functools import cache
from importlib.metadata import version

import jinja2

import heedful_zoo
from heedful.reporting import summary
from heedful.reporting.course import course_of
from heedful.reporting.lines import lines_of
from heedful.reporting.quotes import disclosures_of, evidence_of
from heedful.reporting.research import Research
from heedful.scorer import Scorer
from heedful_runtime.encoder import Memo
from heedful_runtime.transcript import Transcript


def page(transcript: Transcript, scorer: Scorer, title: str) -> str:
    pipeline, turns = scorer.pipeline, transcript.turns
    memo: Memo = {}
    analysis = pipeline.analyse(turns, scorer.prevalence, explain=True, memo=memo)
    disclosures, evidence = disclosures_of(analysis), evidence_of(analysis)
    research = Research(turns, pipeline, analysis, memo)
    html = _template().render(
        title=title,
        transcript=transcript,
        result=analysis.result,
        manifest=pipeline.manifest,
        is_from_zoo=pipeline.manifest.name in heedful_zoo.names(),
        version=version("heedful"),
        verdict=summary.verdict_of(analysis, pipeline.manifest),
        zones=summary.zones_of(pipeline.manifest.calibration, scorer.prevalence),
        disclosures=disclosures,
        evidence=evidence,
        course=course_of(turns, pipeline, analysis, evidence),
        lines=lines_of(turns, [*disclosures, *evidence]),
        categories=research.categories(),
        similarity=research.similarity(),
        keywords=research.keywords(),
    )
    return html.encode(errors="replace").decode()  # a lone surrogate would make it impossible to save


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("heedful.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"chance": summary.chance, "along": _along, "thousands": "{:,}".format}
    return environment.get_template("page.html")


def _along(share: float) -> str:
    """An SVG coordinate. As a percentage, a drawing can fit any width without scaling its text."""
    return f"{share:.2%}"
