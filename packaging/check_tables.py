"""One small table in each kind of file that the self-check opens. Its line is y = 6x + 45."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

NAMES = "공부한 시간", "시험 점수"
ROWS = (1, 52), (2, 56), (3, 62), (4, 70)
LINE = 6, 45
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _zipped(path: Path, parts: dict[str, str]) -> Path:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def _xlsx(path: Path) -> Path:
    def link(kind: str, target: str) -> str:
        facts = f'Id="1" Type="{_OFFICE}/{kind}" Target="{target}"'
        return f"<Relationships><Relationship {facts}/></Relationships>"

    rows = ["".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in NAMES)]
    rows += ("".join(f"<c><v>{value}</v></c>" for value in row) for row in ROWS)
    cells = "".join(f"<row>{row}</row>" for row in rows)
    sheets = '<sheets><sheet name="1" r:id="1"/></sheets>'
    parts = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{_OFFICE}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/1.xml"),
        "xl/worksheets/1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    return _zipped(path, parts)


def _ods(path: Path) -> Path:
    def cell(value: object) -> str:
        kind, name = ("string", "string-value") if isinstance(value, str) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}"/>'

    rows = (f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in (NAMES, *ROWS))
    table = f'<table:table table:name="1">{"".join(rows)}</table:table>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content>{table}</office:document-content>",
    }
    return _zipped(path, parts)


def write_tables(folder: Path) -> list[Path]:
    text = "".join(f"{x},{y}\r\n" for x, y in (NAMES, *ROWS))
    paths = [_xlsx(folder / "점수.xlsx"), _ods(folder / "점수.ods")]
    for encoding in "utf-8", "utf-16", "cp949":
        paths.append(folder / f"점수 {encoding}.csv")
        paths[-1].write_bytes(text.encode(encoding))
    return paths
