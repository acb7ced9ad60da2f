"""The wine table as people save it: the clean result, or an error whose hint leads to it."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from isomap_ref import datasets, read_table

WINE, CULTIVAR = load_wine(return_X_y=True)
TEXT = datasets.wine_file().read_text()
HEADER, *ROWS = TEXT.splitlines()
GERMAN = TEXT.replace(",", ";").replace(".", ",")
MEANS = ",".join(f"{mean:.2f}" for mean in WINE.mean(axis=0))
SUMS = ",".join(f"{total:.2f}" for total in WINE.sum(axis=0))


@pytest.fixture
def read_text(tmp_path):
    def read_text(text, file_encoding="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(file_encoding))
        return read_table(path, **options)

    return read_text


def prepend_column(name, cell):
    return "\n".join([f"{name},{HEADER}", *(f"{cell(i)},{row}" for i, row in enumerate(ROWS))])


def replace_cell(cell, row=57):
    lines = TEXT.splitlines()
    lines[row - 1] = re.sub(",[^,]*", f",{cell}", lines[row - 1], count=1)
    return "\n".join(lines)


def assert_equals_wine(table):
    assert np.array_equal(table.X, WINE)
    assert table.labels.tolist() == ["ABC"[i] for i in CULTIVAR]


CLEAN = {
    "as shipped": TEXT,
    "from Windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    **{repr(mark): TEXT.replace(",", mark) for mark in [";", "\t", "|", ", ", "   "]},
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "decimal commas in quotes": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', TEXT),
    "1.065": GERMAN.replace(";1065", ";1.065"),
    "1,065": TEXT.replace(",1065", ',"1,065"'),
    "1 065": GERMAN.replace(";1065", ";1\u00a0065,0"),
    "1.065E+03": TEXT.replace(",1065", ",1.065E+03"),
    "a title": f"Wines, 1991\n\nsep=,\n{TEXT}",
    "empty rows and columns": (TEXT + "\n" + "," * 13 + "\n").replace("\n", ",,\n"),
    "a row of dashes": TEXT.replace("\n", "\n" + ",-" * 13 + "\n", 1),
    "capitals": TEXT.upper(),
    "row names from R": "\n".join([HEADER, *(f'"{i}",{row}' for i, row in enumerate(ROWS))]),
    "a header from np.savetxt": f"# {TEXT}",
    "a header from np.savetxt, with spaces": f"# {TEXT}".replace(",", " "),
    "row names from pandas": prepend_column("", str),
}


@pytest.mark.parametrize("text", CLEAN.values(), ids=CLEAN)
def test_read_table_common_format_gives_the_same_table(read_text, text):
    table = read_text(text, labels="cultivar")
    assert_equals_wine(table)
    assert [name.lower() for name in table.columns] == HEADER.split(",")[1:]


FIXABLE = {
    "totals": (f"{TEXT}Total,{SUMS}", "Row 180, column 1.*Add 180 to skip", {"skip": [180]}),
    "unnamed totals": (f"{TEXT},{SUMS}", "Row 180 is the total", {"skip": [180]}),
    "means": (TEXT + "Mean" + ",1" * 13, "Row 180.*'Mean'", {"skip": 180}),
    "unnamed means": (f"{TEXT},{MEANS}", "Row 180 is the mean", {"skip": 180}),
    "two summaries": (f"{TEXT},{SUMS}\n,{MEANS}", "Add 180, 181 to skip", {"skip": [180, 181]}),
    "a note": (TEXT + "Source: UCI", "Row 180 has a width of 1.*skip", {"skip": [180]}),
    "units": (TEXT.replace("\n", "\n" + ",mg" * 13 + "\n", 1), "Row 2.*add 2 to", {"skip": [2]}),
    "a wide title": ("a,b,c,d,e,f,g,h\n" + TEXT, "header, row 1, has 8", {"skip": [1]}),
    "an ID by name": (prepend_column("ID", lambda i: 7 * i), "Column 1.*ids or", {"drop": ["id"]}),
    "an ID by count": (prepend_column("wine", str), "Column 1 .'wine'", {"ids": "wine"}),
    "a count with gaps": (
        prepend_column("wine", lambda i: i + i // 20),
        "Column 1",
        {"ids": "wine"},
    ),
    "a second text column": (
        prepend_column("tasted", lambda i: f"{i} Jan 2024 at 10 am"),
        r"Row 2, column 1 \('tasted'\).*drop",
        {"drop": "tasted"},
    ),
    "an empty column": (
        prepend_column("notes", lambda i: ""),
        "'notes'.*drop",
        {"drop": ["notes"]},
    ),
    "zip codes": (prepend_column("zip", lambda i: f"{i * 97:05}"), "'zip'.*zeros", {"drop": "zip"}),
    "a second index level": (
        "\n".join([f",,{HEADER}", *(f"{i % 2},{i // 2 * 5},{row}" for i, row in enumerate(ROWS))]),
        "Column 2 .'2'.*index",
        {"drop": "2"},
    ),
    "a word under numeric IDs": (
        prepend_column("", str) + "\nSumme," + ",1" * 13,
        "Row 180, column 1.*'Summe'",
        {"skip": 180},
    ),
    "numbers for names": (TEXT.replace(",hue,", ",420,"), "header=True", {"header": True}),
}


@pytest.mark.parametrize(("text", "message", "options"), FIXABLE.values(), ids=FIXABLE)
def test_read_table_with_option_from_error_gives_the_same_table(read_text, text, message, options):
    with pytest.raises(ValueError, match=message):
        read_text(text, labels="cultivar")
    assert_equals_wine(read_text(text, labels="cultivar", **options))


def test_read_table_without_header_needs_header_false(read_text):
    with pytest.raises(ValueError, match="Row 1.*column 2.*header=False"):
        read_text("\n".join(ROWS))
    assert_equals_wine(read_text("\n".join(ROWS), header=False, labels="1"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_read_table_other_encoding_needs_encoding(read_text, encoding):
    text = TEXT.replace("hue", "tonalità")
    with pytest.raises(ValueError, match=encoding):
        read_text(text, encoding, labels="cultivar")
    assert "tonalità" in read_text(text, encoding, labels="cultivar", encoding=encoding).columns


@pytest.mark.parametrize("mark", ["", "NA", "N/A", "#N/A", "NULL", "?", "NaN"])
def test_read_table_na_value_becomes_nan(read_text, mark):
    table = read_text(replace_cell(mark), labels="cultivar")
    assert np.argwhere(np.isnan(table.X)).tolist() == [[55, 0]]
    assert table.ids[55] == 57


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("19.2%", r"Row 57, column 2 \('alcohol'\) holds '19.2%', which is not a number"),
        ("#DIV/0!", "Row 57, column 2"),
        ("1_000", "Row 57, column 2"),
        ('"13,5"', "Row 57, column 2.*decimal mark here is '.'"),
        ("13,5", "Row 57 has a width of 15.*delimiter inside"),
        ('"13.5', "Row 57.*quotes"),
    ],
)
def test_read_table_invalid_cell_raises_with_its_location(read_text, cell, message):
    with pytest.raises(ValueError, match=message):
        read_text(replace_cell(cell), labels="cultivar")


def test_read_table_extra_delimiter_before_empty_cell_raises(read_text):
    with pytest.raises(ValueError, match="Row 3"):
        read_text("a,b,c\n1,2,3\n1,065,5,\n4,9,6\n")


@pytest.mark.parametrize("text", ['a,b\n"1,065",2\n735,3', "a;b\n1,065;2\n735;3"])
def test_read_table_ambiguous_decimal_mark_needs_decimal(read_text, text):
    with pytest.raises(ValueError, match="Row 2, column 1.*Set decimal"):
        read_text(text)
    assert [read_text(text, decimal=mark).X[0, 0] for mark in ".,"] == [1065, 1.065]


def test_read_table_tiny_table_is_read(read_text):
    assert read_text("a b\n100 200\n300 400").X.tolist() == [[100, 200], [300, 400]]
    assert read_text("a,b\n1.065,−2\n1,2\n2.065,0").X.tolist() == [[1.065, -2], [1, 2], [2.065, 0]]
    assert read_text("a\n5\n7").X.tolist() == [[5], [7]]


def test_read_table_center_point_in_last_row_is_data(read_text):
    assert len(read_text("a,b\n0,0\n0,2\n2,0\n2,2\n1,1").X) == 5


def test_read_table_ids_and_labels_are_not_parsed(read_text):
    table = read_text(
        'id,kind,x\n007,NA,1\n"a,""b""",average,2\n1e3,average,4', ids="id", labels="kind"
    )
    assert table.ids.tolist() == ["007", 'a,"b"', "1e3"]
    assert table.labels.tolist() == ["", "average", "average"]
    assert read_text("kind,x\nnone,1\nNa,5\n-,2", labels="kind").labels.tolist() == [
        "none",
        "Na",
        "-",
    ]


def test_read_table_keep_retains_id_like_column(read_text):
    assert read_text(prepend_column("day", str), labels="cultivar", keep=["day"]).X.shape == (
        178,
        14,
    )


def test_read_table_pandas_output_round_trips(read_text):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)) * [1e-9, 1e3, 1e20])
    text = frame.add_prefix("x").to_csv(sep=";", decimal=",")
    assert np.array_equal(read_text(text).X, frame)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no table"),
        (HEADER, {}, "no table"),
        (TEXT, {"labels": "class"}, "No columns are named 'class'.*'cultivar', 'alcohol'"),
        ("a,a,b\n1,2,3", {"drop": ["a"]}, "2 columns are named 'a'"),
        ("a,b\n1,2", {"drop": ["a", "b"]}, "No column of measurements"),
        ("a,b\n1,2", {"decimal": ";"}, "decimal must be"),
    ],
)
def test_read_table_without_measurements_raises(read_text, text, options, message):
    with pytest.raises(ValueError, match=message):
        read_text(text, **options)


@pytest.mark.parametrize(
    "statistics",
    [["min", "max"], ["max"], ["std"], ["median"], ["mean", "sem"], ["count", "sum", "var"]],
    ids="+".join,
)
@pytest.mark.parametrize("is_above", [False, True], ids=["below", "above"])
def test_read_table_summary_rows_in_any_language_are_found_by_value(
    read_text, statistics, is_above
):
    data = pd.DataFrame(WINE[:40, :4], columns=list("abcd"))
    summary = data.agg(statistics).round(3)
    frame = pd.concat([summary, data] if is_above else [data, summary])
    text = frame.assign(name=[f"Zeile {i}" for i in range(len(frame))]).to_csv(index=False)
    rows = [(2 if is_above else 42) + i for i in range(len(statistics))]
    with pytest.raises(ValueError, match=f"Add {', '.join(map(str, rows))} to skip"):
        read_text(text, ids="name")
    assert np.array_equal(read_text(text, ids="name", skip=rows).X, data)


def format_rows(*parts):
    return pd.DataFrame(np.vstack(parts)).add_prefix("x").to_csv(index=False)


SMALL_TABLES = {
    "eight rows": WINE[:8, :2],
    "small integers": np.array([[3, 1], [0, 4], [5, 2], [2, 9], [7, 3], [1, 1], [4, 6], [2, 2]]),
    "missing values": np.where(np.eye(9, 3, -2, dtype=bool), np.nan, WINE[:9, :3]),
}


@pytest.mark.parametrize("X", SMALL_TABLES.values(), ids=SMALL_TABLES)
@pytest.mark.parametrize("statistics", [["max"], ["min", "max"], ["max", "min"]], ids="+".join)
def test_read_table_closing_extremes_of_small_table_raise(read_text, X, statistics):
    text = format_rows(X, pd.DataFrame(X).agg(statistics))
    rows = [len(X) + 2 + i for i in range(len(statistics))]
    with pytest.raises(ValueError, match=f"maximum.*Add {', '.join(map(str, rows))} to skip"):
        read_text(text)
    assert np.array_equal(read_text(text, skip=rows).X, X, equal_nan=True)


@pytest.mark.parametrize("column_count", [1, 3])
def test_read_table_extremes_that_copy_data_rows_raise_as_a_pair(read_text, column_count):
    X = np.sort(WINE[:20, :column_count], axis=0)
    with pytest.raises(ValueError, match="Rows 22, 23 include the minimum, maximum"):
        read_text(format_rows(X, X[0], X[-1]))


EXTREME_LAST_ROWS = {
    "a rectangle": list(product([0, 3], [1, 5])),
    "a tilted rectangle": [[0, 0, 0], [0, 2, 0], [3, 0, 4], [3, 2, 4]],
    "a grid": list(product(range(0, 80, 2), range(1, 90, 3))),
    "a factorial design": list(product([0, 1], [10, 20], [0.5, 1.5, 2.5])),
    "the seven-point U": datasets.seven_point_u()[0],
    "a repeated last row": np.sort(WINE[:30, :4], axis=0)[[*range(30), 29]],
    "a smooth series": np.linspace([900, 20, 300], [901, 21, 302], 500).round(3),
}


@pytest.mark.parametrize("X", EXTREME_LAST_ROWS.values(), ids=EXTREME_LAST_ROWS)
def test_read_table_sorted_data_with_extreme_last_row_is_read(read_text, X):
    assert np.array_equal(read_text(format_rows(X)).X, X)


@pytest.mark.parametrize("cell", ["1e300", "1e999"])
def test_read_table_huge_value_is_not_a_summary(read_text, cell):
    assert read_text("a" + f"\n3\n{cell}" * 3).X.ravel().tolist() == [3, float(cell)] * 3


def test_read_table_pandas_margins_raise(read_text):
    frame = pd.DataFrame({"g": list("aabcccd"), "x": [1, 5, 2, 8, 3, 9, 4], "y": range(7)})
    with pytest.raises(ValueError, match="Row 6.*'All'"):
        read_text(frame.pivot_table(index="g", margins=True).to_csv(), ids="g")


@pytest.mark.parametrize("seed", range(8))
def test_read_table_ratings_and_binary_data_are_not_summaries(read_text, seed):
    rng = np.random.default_rng(seed)
    ratings = np.clip(np.round(3 + rng.normal(size=(30, 1)) + rng.normal(size=(30, 8)) / 2), 1, 5)
    ratings[-1] = seed % 5 + 1
    for X in ratings, ratings > 3, np.array([[1, 1], [0, 0], [0, 0], [1, 0], [0, 1]]):
        text = pd.DataFrame(X.astype(int)).add_prefix("q").to_csv(index=False)
        assert np.array_equal(read_text(text).X, X)


@pytest.mark.parametrize("text", ["w;h\n1,250;1.5", "w\th\n1,250\t1.5", 'w,h\n1.250,"1,5"'])
def test_read_table_mark_from_another_column_is_not_trusted(read_text, text):
    with pytest.raises(ValueError, match="Row 2, column 1.*ambiguous"):
        read_text(text)


def test_read_table_sparse_header_keeps_every_row(read_text):
    table = read_text(",,mass,\na,2.5,3,4\nb,6,7.5,8\nc,1,9,2", header=True)
    assert table.X.tolist() == [[2.5, 3, 4], [6, 7.5, 8], [1, 9, 2]]
    assert table.columns == ["2", "mass", "4"]


def test_read_table_title_or_header_with_one_name_needs_skip(read_text):
    text = "Exports,,,\nland,2019,2020,2021\na,2.5,3,4\nb,6,7.5,8"
    with pytest.raises(ValueError, match="row 1, which names few.*add 1 to skip"):
        read_text(text, header=True, ids="land")
    assert read_text(text, header=True, ids="land", skip=1).columns == ["2019", "2020", "2021"]


def test_read_table_short_header_over_measurements_raises(read_text):
    with pytest.raises(ValueError, match="Row 2 has a width of 3"):
        read_text("a,b\n1.5,2,3\n2.5,4,1\n0.5,7,7")


def test_read_table_workbook_raises_without_encoding_hint(tmp_path):
    (path := tmp_path / "table.XLSX").write_bytes(b"PK\x03\x04\xff")
    with pytest.raises(ValueError, match=r"workbook, not a CSV file. Save .* 'CSV UTF-8'.$"):
        read_table(path)
