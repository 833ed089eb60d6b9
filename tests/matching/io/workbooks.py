import io
from functools import cache
from zipfile import ZIP_DEFLATED, ZipFile

import xlwt
from xlsxwriter import Workbook


def workbook(*, hidden=(), top=0, left=0, **sheets):
    """Each sheet is a list of rows. A cell is a value, or a value with its number format."""
    saved = io.BytesIO()
    with Workbook(saved, {"in_memory": True, "strings_to_urls": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows, top):
                for column, cell in enumerate(row, left):
                    value, code = cell if isinstance(cell, tuple) else (cell, None)
                    sheet.write(line, column, value, code and book.add_format({"num_format": code}))
            sheet.hide() if name in hidden else sheet.activate()
    return saved.getvalue()


def rewritten(data, change, part="sheet1.xml"):
    """With the first sheet's XML, or another part, as another program would write it."""
    saved = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(saved, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name.endswith(part) else old.read(name))
    return saved.getvalue()


def xls(*, hidden=(), top=0, left=0, **sheets):
    """As `workbook`, in the format of Excel 97."""
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name in hidden)
        for line, row in enumerate(rows, top):
            for column, cell in enumerate(row, left):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(line, column, value, _style(code))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@cache
def _style(code):
    return xlwt.easyxf(num_format_str=code)


def ods(*, hidden=(), **sheets):
    """As LibreOffice lays it out. A row or a cell that starts with < is its XML, and any other cell is text."""

    def cell(text):
        lines = "".join(f"<text:p>{line}</text:p>" for line in text.split("\n"))
        return text if text[:1] == "<" else f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    def row(cells):
        rest = '<table:table-cell table:number-columns-repeated="16000"/>'
        return cells if cells[:1] == "<" else f"<table:table-row>{''.join(map(cell, cells))}{rest}</table:table-row>"

    below = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="ta{int(name in hidden)}">'
        f"{''.join(map(row, rows))}{below}</table:table>"
        for name, rows in sheets.items()
    )
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "style", "table", "text")
    )
    with ZipFile(saved := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f'<office:document-content {" ".join(spaces)}><office:automatic-styles><style:style style:name="ta1">'
            '<style:table-properties table:display="false"/></style:style></office:automatic-styles><office:body>'
            f"<office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>",
        )
    return saved.getvalue()
