import json

import pytest

from biasvariance import run
from biasvariance.cli import main


def printed(capsys, command):
    assert main(command.split()) == 0
    return capsys.readouterr().out


def test_run_prints_the_library_result_as_json(capsys):
    result = json.loads(printed(capsys, "run polynomial --max-degree 4 --sigma 0.2 --json"))
    assert list(result) == ["lab", "params", "numbers", "tables", "notes"]
    assert result == run("polynomial", max_degree=4, sigma=0.2).to_dict()
    assert [row["degree"] for row in result["tables"]["curve"]] == [0, 1, 2, 3, 4]


def test_run_prints_a_table_and_the_caption(capsys):
    text = printed(capsys, "run polynomial --degree 1")
    assert "degree  train_mse" in text
    assert "Underfitting. Degree 1 is too stiff" in text


def test_labs_describes_every_parameter(capsys):
    first, *_ = listed = json.loads(printed(capsys, "labs --json"))
    assert first["id"] == "polynomial"
    for parameter in (parameter for lab in listed for parameter in lab["params"]):
        assert {"name", "default"} <= set(parameter)
        assert "choices" in parameter or {"min", "max", "step"} <= set(parameter)


@pytest.mark.parametrize(
    ("given", "adapted"),
    [({"n": 3}, {"max_degree": 2, "degree": 2}), ({"degree": 20}, {"max_degree": 20})],
)
def test_settings_left_out_adapt_to_those_given(given, adapted):
    assert adapted.items() <= run("polynomial", sets=2, **given).params.items()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run polynomial --sigma -1", "sigma must be a number from 0 to 1, not “-1”"),
        ("run polynomial --n 2.5", "n must be a whole number from 2 to 1000"),
        ("run polynomial --target line", "target must be one of wave, sine, cubic, step"),
        ("run polynomial --max-degree 30", "max_degree must be a whole number from 0 to 29"),
        ("run polynomial --degree 30", "degree must be a whole number from 0 to 29"),
        ("run polynomial --degree 5 --max-degree 4", "degree must be a whole number from 0 to 4"),
        ("run polynomial --n 1000 --sets 20000 --max-degree 30", "too large to run"),
        ("run polynomial --colour red", "--colour"),
        ("run nothing", "no lab “nothing”"),
        ("serve --port 70000", "port must be a whole number from 0 to 65535"),
        ("", "required"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, command, message):
    assert main(command.split()) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert message in error


def test_build_leaves_someone_elses_folder_alone(tmp_path, capsys):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    assert main(["build", str(tmp_path)]) == 2
    assert "not from a build" in capsys.readouterr().err
    assert (tmp_path / "site/index.html").read_text() == "mine"
