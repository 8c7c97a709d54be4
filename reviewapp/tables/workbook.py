"""Writing an xlsx workbook of one sheet, in which text is always text and nothing is cut short.

Excel libraries hold a whole sheet in memory, or spool it to a named temporary file that a crash leaves behind. Here
the XML of `sheet_xml` goes straight into the archive. The parts are those that ECMA-376 requires, and one bold style.
"""

from typing import BinaryIO
from zipfile import ZIP_DEFLATED, LargeZipFile, ZipFile

from reviewapp.progress import Progress
from reviewapp.tables.lazy import LazyTable
from reviewapp.tables.sheet_xml import NAMESPACE, cell_range, check_size, sheet_xml

_PLAIN_ZIP_BYTES = 2_000_000_000
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FONT = '<sz val="11"/><name val="Calibri"/><family val="2"/>'


def _relationships(**targets: str) -> str:
    listed = (f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(listed)}</Relationships>'


_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
        f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>'
        "</Types>"
    ),
    "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _relationships(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
    "xl/workbook.xml": (
        f'<workbook xmlns="{NAMESPACE}" xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        '<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets>'
        '<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'
        "Sheet1!{cells}</definedName></definedNames></workbook>"
    ),
    "xl/styles.xml": (
        f'<styleSheet xmlns="{NAMESPACE}">'
        f'<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        '<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
        '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/></cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    ),
}


def write_workbook(table: LazyTable, file: BinaryIO, progress: Progress) -> None:
    """Some spreadsheets cannot open ZIP64, so only a sheet that has proved too large is written again with it."""
    check_size(table)
    try:
        _write_archive(table, file, progress, zip64=False)
    except LargeZipFile:
        file.seek(0)
        file.truncate()
        _write_archive(table, file, progress, zip64=True)


def _write_archive(table: LazyTable, file: BinaryIO, progress: Progress, zip64: bool) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in _PARTS.items():
            archive.writestr(name, _DECLARATION + xml.format(cells=cell_range(table, "$")))
        with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=zip64) as sheet:
            size = sheet.write(_DECLARATION.encode())
            for piece in sheet_xml(table, progress):
                size += len(piece)
                if size > _PLAIN_ZIP_BYTES and not zip64:
                    raise LargeZipFile
                sheet.write(piece)
