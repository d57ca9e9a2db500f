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
from biasvariance.drawing.report import Report
from biasvariance.errors import InputError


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
        print(f"biasvariance: {error}", file=sys.stderr)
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

    serve = commands.add_parser("serve", help="open the labs in a browser")
    serve.add_argument("--port", type=int, default=0, help="by default, any free one")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    serve.set_defaults(command=_serve)

    build = commands.add_parser("build", help="write the static site and the single file")
    build.add_argument("out", type=Path, metavar="OUT", help="the folder to write into")
    build.set_defaults(command=_build)
    return parser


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
    for parameter in lab.settings.parameters.values():
        help = f"{parameter.help} Must be {parameter.allowed}; by default {parameter.default}."
        parser.add_argument(parameter.flag, default=argparse.SUPPRESS, help=help.replace("%", "%%"))
    given = vars(parser.parse_args(options.flags))
    as_json = given.pop("json")
    _print(labs.run(lab.id, **given), as_json)


# These import on demand, so that `run` does not wait for the template and Markdown libraries.


def _serve(options: argparse.Namespace) -> None:
    from biasvariance.publish.serve import serve

    serve(options.port, open_browser=not options.no_browser)


def _build(options: argparse.Namespace) -> None:
    from biasvariance.publish.build import build

    for path in build(options.out):
        print(path)
