"""The `biasvariance` command."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from biasvariance import labs
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.drawing.report import Report
from biasvariance.errors import InputError
from biasvariance.experiment.settings import Settings
from biasvariance.tables.options import ReadOptions


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows pipes default to one without σ.
    try:
        options = _parser().parse_args(arguments)
        options.command(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"Cannot use {error.filename}: {error.strerror}."
        print(f"biasvariance: {message}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> Parser:
    parser = Parser(prog="biasvariance", description="See why models fail to generalise.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    listing = commands.add_parser("labs", help="list the labs and their settings")
    listing.add_argument("--json", action="store_true", help="print JSON")
    listing.set_defaults(command=_list_labs)

    run = commands.add_parser("run", help="run one lab")
    run.add_argument("lab", help=", ".join(labs.texts()))
    run.add_argument("flags", nargs=argparse.REMAINDER, help="see “run LAB --help”")
    run.set_defaults(command=_run)

    diagnose = commands.add_parser(
        "diagnose", help="say whether a model underfits or overfits a table", allow_abbrev=False
    )
    diagnose.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV or a spreadsheet")
    diagnose.add_argument("--json", action="store_true", help="print JSON")
    diagnose.add_argument("--report", type=Path, metavar="HTML", help="also save a report here")
    _add_flags(diagnose, DiagnosisOptions)
    _add_flags(diagnose, ReadOptions)
    diagnose.set_defaults(command=_diagnose)

    serve = commands.add_parser("serve", help="open the labs in a browser")
    serve.add_argument("--port", type=int, default=0, help="by default, any free one")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    serve.set_defaults(command=_serve)

    build = commands.add_parser("build", help="write the static site and the single file")
    build.add_argument("out", type=Path, metavar="OUT", help="the folder to write into")
    build.set_defaults(command=_build)
    return parser


def _add_flags(parser: argparse.ArgumentParser, settings: type[Settings]) -> None:
    for parameter in settings.parameters.values():
        help = parameter.help
        if parameter.default not in (None, "", ()):
            help += f" Must be {parameter.allowed}; by default {parameter.default}."
        parser.add_argument(parameter.flag, default=argparse.SUPPRESS, help=help.replace("%", "%%"))


def _print(report: Report, as_json: bool) -> None:
    print(json.dumps(report.to_dict(), allow_nan=False) if as_json else report)


def _list_labs(options: argparse.Namespace) -> None:
    if options.json:
        print(json.dumps([lab.describe() for lab in labs.load_all()]))
        return
    for lab in labs.load_all():
        print(f"{lab.id:<16}{lab.title}. {lab.question}")


def _run(options: argparse.Namespace) -> None:
    lab = labs.load(options.lab)
    parser = Parser(prog=f"biasvariance run {lab.id}", description=lab.question, allow_abbrev=False)
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_flags(parser, lab.settings)
    given = vars(parser.parse_args(options.flags))
    as_json = given.pop("json")
    _print(labs.run(lab.id, **given), as_json)


# These import on demand, so that `run` does not wait for the template and Markdown libraries.


def _diagnose(options: argparse.Namespace) -> None:
    from biasvariance.diagnosis.run import report
    from biasvariance.tables.limits import MOST_BYTES, check_bytes
    from biasvariance.tables.read import read_table

    def given(settings: type[Settings]) -> dict[str, object]:
        return {name: value for name, value in vars(options).items() if name in settings.parameters}

    wanted = DiagnosisOptions.parse(given(DiagnosisOptions))
    reading = ReadOptions.parse(given(ReadOptions))
    if options.report:
        _check_report_path(options.report)
    check_bytes(options.file.stat().st_size)
    with options.file.open("rb") as file:
        data = file.read(MOST_BYTES + 1)  # A pipe has no size to check beforehand.
    found = report(read_table(data, options.file.name, reading), wanted)
    found.params |= reading.changed
    if options.report:
        options.report.write_text(found.to_html(f"Diagnosis of {options.file.name}"), "utf-8")
    _print(found, options.json)


def _check_report_path(path: Path) -> None:
    """Before the work, and so that a slip cannot write over the table."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so its name must end in .html, not “{path}”.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}” to save the report in.")


def _serve(options: argparse.Namespace) -> None:
    from biasvariance.publish.serve import serve

    serve(options.port, open_browser=not options.no_browser)


def _build(options: argparse.Namespace) -> None:
    from biasvariance.publish.build import build

    for path in build(options.out):
        print(path)
