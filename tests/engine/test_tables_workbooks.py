"""Workbooks, written here in the least XML or BIFF that makes one."""

import struct
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from engine.files.tables import ReadOptions, read_table, workbook_size
from engine.messages import Refusal

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def xlsx(folder, **sheets):
    """Each sheet maps a cell's address to its value."""

    def cell(address, value):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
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
        sheet = f"<worksheet><sheetData><row>{row}</row></sheetData></worksheet>"
        parts[f"xl/worksheets/{name}.xml"] = sheet
    return zipped(folder / "book.xlsx", parts)


def ods(folder, *rows):
    """Each row is how often it repeats, then its cells' attributes."""
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        + "".join(f"<table:table-cell {cell}/>" for cell in cells)
        + "</table:table-row>"
        for repeats, *cells in rows
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="data">{table}</table:table>',
    }
    return zipped(folder / "book.ods", parts)


def number(value):
    return f'office:value-type="float" office:value="{value}"'


def xls(folder, rows, extent):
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
        read_table(path, ReadOptions(**options))
    return caught.value.message.key


def test_a_table_away_from_the_corner_keeps_its_row_numbers(tmp_path):
    cells = {"B2": "Title", "B4": "키", "C4": "b", "B5": 1.234, "C5": "2,5", "B6": 7}
    table = read_table(xlsx(tmp_path, data=cells | {"B7": 987, "C7": 0.1 + 0.2}))
    result = table.extract(*table.default_columns())
    assert (table.names, table.encoding, table.is_clear) == (("키", "b"), None, True)
    assert result.data.rows.tolist() == [[1.234, 2.5], [987, 0.1 + 0.2]]
    assert result.skipped_lines == [6]


def test_sheets(tmp_path):
    path = xlsx(tmp_path, blank={}, about={"A1": "Read", "A2": "me"}, data={"A1": 1, "B1": 2})
    table = read_table(path)
    assert (table.sheets, table.sheet) == (("blank", "about", "data"), "data")
    assert [read_table(path, ReadOptions(sheet=s)).sheet for s in ("2", "About")] == ["about"] * 2
    assert refusal_key(path, sheet="4") == "table.no_such_sheet"


def test_ods_with_dates_and_padding(tmp_path):
    days = [f'office:value-type="date" office:date-value="2024-01-0{day}"' for day in (1, 4)]
    padding = 'table:number-columns-repeated="1000"'
    rows = [(1, days[0], number(5), padding), (1, days[1], number(6)), (1_000_000, padding)]
    assert read_table(ods(tmp_path, *rows)).extract([0], 1).data.rows.tolist() == [[0, 5], [3, 6]]


def test_xls(tmp_path):
    rows = [[1.5, 2], [3, 4]]
    assert read_table(xls(tmp_path, rows, (2, 2))).extract([0], 1).data.rows.tolist() == rows


def test_a_far_away_cell_is_refused_before_memory_is_set_aside(tmp_path):
    gap = 'table:number-columns-repeated="80"'
    books = [
        xlsx(tmp_path, data={"A1": 1, "CA1000000": 2}),
        ods(tmp_path, (1, number(1)), (1_000_000, ""), (1, gap, number(2))),
        xls(tmp_path, [[1, 2]], (65_536, 256)),
    ]
    assert [refusal_key(book) for book in books] == ["table.too_many_cells"] * 3


def test_the_unpacked_size_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_size, "MAX_FILE_BYTES", 10_000)
    assert refusal_key(xlsx(tmp_path, data={"A1": "a" * 10_000})) == "table.too_big_unpacked"


def test_damaged_and_foreign_archives(tmp_path):
    path = xlsx(tmp_path, data={"A1": 1})
    path.write_bytes(path.read_bytes()[:200])
    assert refusal_key(path) == "table.damaged"
    assert refusal_key(zipped(tmp_path / "a.zip", {"a.txt": "1"})) == "table.not_a_table"
