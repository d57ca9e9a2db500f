import csv
import io
import math

import pytest

from biasvariance.drawing.spreadsheet import csv_bytes, table_csv
from biasvariance.experiment.result import Column, Table


def read(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_numbers_keep_their_precision_and_sign():
    table = Table("", {"k": Column("K", [1, 2]), "error": Column("Error", [-1 / 3, math.nan])})
    assert table_csv(table) == b"k,error\r\n1,-0.3333333333333333\r\n2,\r\n"


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", "\r\n =1"])
def test_text_never_becomes_a_formula(formula):
    header, row = read(csv_bytes([formula], [[f"a;{formula}"]]))
    assert (header, row) == ([f"'{formula}"], [f"a;'{formula}"])


def test_other_text_is_unchanged_and_marked_as_utf8():
    names = ['größe, "net"', "a-b=c", "two\nlines"]
    data = csv_bytes(names, [])
    assert data.startswith(b"\xef\xbb\xbf")
    assert read(data) == [names]
