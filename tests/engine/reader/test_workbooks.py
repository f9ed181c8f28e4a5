"""Workbooks, written here in the least XML or BIFF that makes one."""

import struct
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from engine.files.reader import read_file, workbook_scan
from engine.messages import Refusal
from engine.table import ReadOptions, Reason
from tests.engine.reader.common import fitted, lines, points

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def xlsx(folder, hidden=(), **sheets):
    """Each sheet maps a cell's address to its value."""

    def cell(address, value):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
        if isinstance(value, bool):
            return f'<c r="{address}" t="b"><v>{value:d}</v></c>'
        return f'<c r="{address}"><v>{value!r}</v></c>'

    entries = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{OFFICE}/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="book" Type="{OFFICE}/officeDocument"'
        ' Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{entries}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for name, cells in sheets.items():
        row = "".join(cell(*pair) for pair in cells.items())
        hiding = "".join(f'<row r="{line}" hidden="1"/>' for at, line in hidden if at == name)
        sheet = f"<worksheet><sheetData><row>{row}</row>{hiding}</sheetData></worksheet>"
        parts[f"xl/worksheets/{name}.xml"] = sheet
    return zipped(folder / "book.xlsx", parts)


def ods(folder, *rows, hidden=None):
    """Each row is how often it repeats, then its cells' attributes."""
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}"'
        + (' table:visibility="filter">' if at == hidden else ">")
        + "".join(f"<table:table-cell {cell}/>" for cell in cells)
        + "</table:table-row>"
        for at, (repeats, *cells) in enumerate(rows)
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="data">{table}</table:table>',
    }
    return zipped(folder / "book.ods", parts)


def number(value):
    return f'office:value-type="float" office:value="{value}"'


def xls(folder, rows, extent, hidden=()):
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def section(kind, body):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + body + record(0xA)

    def directory_entry(name, kind, child, start, size):
        title = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBxiii36xiQ", title, len(title), kind, -1, -1, child, start, size)

    cells = b"".join(
        record(0x203, struct.pack("<HHHd", down, across, 0, value))
        for down, row in enumerate(rows)
        for across, value in enumerate(row)
    )
    cells += b"".join(record(0x208, struct.pack("<H10xI", down, 0x120)) for down in hidden)
    stream = section(5, record(0x85, struct.pack("<IHBB", 40, 0, 4, 0) + b"data"))
    stream += section(16, record(0x200, struct.pack("<IIHH2x", 0, extent[0], 0, extent[1])) + cells)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    chains = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    entries = directory_entry("Root Entry", 5, 1, -2, 0) + directory_entry(
        "Workbook", 2, -1, 2, 4096
    )
    sectors = header.ljust(512, b"\xff") + chains.ljust(512, b"\xff") + entries.ljust(512, b"\0")
    (folder / "book.xls").write_bytes(sectors + stream.ljust(4096, b"\0"))
    return folder / "book.xls"


def refusal_key(path, **options):
    with pytest.raises(Refusal) as caught:
        read_file(path, ReadOptions(**options))
    return caught.value.message.key


def test_a_table_away_from_the_corner_keeps_its_row_numbers(tmp_path):
    cells = {"B2": "Title", "B4": "키", "C4": "b", "B5": 1.234, "C5": "2,5", "B6": 7}
    table = read_file(xlsx(tmp_path, data=cells | {"B7": 987, "C7": 0.1 + 0.2}))
    result = fitted(table)
    assert (table.names, table.reading.encoding) == (("키", "b"), None)
    assert result.data.rows.tolist() == [[1.234, 2.5], [987, 0.1 + 0.2]]
    assert lines(result, Reason.MISSING) == [6]


def test_sheets(tmp_path):
    path = xlsx(tmp_path, blank={}, about={"A1": "Read", "A2": "me"}, data={"A1": 1, "B1": 2})
    table = read_file(path)
    assert (table.reading.sheets, table.reading.sheet) == (("blank", "about", "data"), "data")
    assert [read_file(path, ReadOptions(sheet=s)).reading.sheet for s in ("2", "About")] == [
        "about"
    ] * 2
    assert refusal_key(path, sheet="4") == "table.no_such_sheet"


def test_ods_with_dates_and_padding(tmp_path):
    days = [f'office:value-type="date" office:date-value="2024-01-0{day}"' for day in (1, 4)]
    padding = 'table:number-columns-repeated="1000"'
    rows = [(1, days[0], number(5), padding), (1, days[1], number(6)), (1_000_000, padding)]
    assert points(read_file(ods(tmp_path, *rows))) == [[0, 5], [3, 6]]


def test_xls(tmp_path):
    rows = [[1.5, 2], [3, 4]]
    assert points(read_file(xls(tmp_path, rows, (2, 2)))) == rows


def test_a_far_away_cell_is_refused_before_memory_is_set_aside(tmp_path):
    gap = 'table:number-columns-repeated="80"'
    books = [
        xlsx(tmp_path, data={"A1": 1, "CA1000000": 2}),
        ods(tmp_path, (1, number(1)), (1_000_000, ""), (1, gap, number(2))),
        xls(tmp_path, [[1, 2]], (65_536, 256)),
    ]
    assert [refusal_key(book) for book in books] == ["table.too_many_cells"] * 3


def test_the_unpacked_size_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_scan, "MAX_FILE_BYTES", 10_000)
    assert refusal_key(xlsx(tmp_path, data={"A1": "a" * 10_000})) == "table.too_big_unpacked"


def test_damaged_and_foreign_archives(tmp_path):
    path = xlsx(tmp_path, data={"A1": 1})
    path.write_bytes(path.read_bytes()[:200])
    assert refusal_key(path) == "table.damaged"
    assert refusal_key(zipped(tmp_path / "a.zip", {"a.txt": "1"})) == "table.not_a_table"


def test_true_and_false_are_one_and_zero(tmp_path):
    cells = {"A1": "passed", "B1": "hours", "A2": True, "B2": 5, "A3": False, "B3": 2}
    assert points(read_file(xlsx(tmp_path, data=cells))) == [[1, 5], [0, 2]]


def test_durations_are_in_seconds(tmp_path):
    times = [f'office:value-type="time" office:time-value="PT{t}S"' for t in ("0H3M20", "26H0M01")]
    made = fitted(read_file(ods(tmp_path, (1, times[0], number(5)), (1, times[1], number(6)))))
    assert (made.data.x[:, 0].tolist(), made.data.columns[0].unit) == ([200, 93_601], "sec")


def test_hidden_rows_stay_but_are_left_out(tmp_path):
    rows = [[1, 2], [3, 4], [5, 7]]
    cells = {f"{c}{at + 1}": row[c == "B"] for at, row in enumerate(rows) for c in "AB"}
    for path in (
        xlsx(tmp_path, [("other", 1), ("data", 2)], other={}, data=cells),
        ods(tmp_path, *[(1, *map(number, row)) for row in rows], hidden=1),
        xls(tmp_path, rows, (3, 2), hidden=[1]),
    ):
        made = fitted(read_file(path))
        assert (made.data.rows.tolist(), lines(made, Reason.HIDDEN)) == ([[1, 2], [5, 7]], [2])
        assert points(read_file(path, ReadOptions(keep_all_rows=True))) == rows


def test_a_sheet_is_transposed_with_its_exact_numbers(tmp_path):
    cells = {"A1": "x", "B1": 1.234, "C1": 987, "A2": "y", "B2": 0.1 + 0.2, "C2": 5}
    table = read_file(xlsx(tmp_path, data=cells), ReadOptions(transpose=True))
    assert points(table) == [[1.234, 0.1 + 0.2], [987, 5]]
