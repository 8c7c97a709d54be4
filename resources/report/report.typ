// The report arrives as JSON, so none of its text is ever read as markup.
#let report = json(bytes(sys.inputs.report))

#set document(title: report.title)
#set page(paper: "a4", margin: 2cm, numbering: "1 / 1")
#set text(size: 10.5pt, fill: rgb("1c2430"))
#set heading(numbering: "1.")
#show heading: set text(fill: rgb("1f4e8c"))
#show heading: set block(above: 1.8em, below: 0.9em)

#let caption(part) = block(sticky: true, above: 1.3em, below: 0.6em, strong(part.caption))

#let paragraph(part) = if part.warning {
  block(width: 100%, inset: 7pt, fill: rgb("fdf3dc"), stroke: (left: 3pt + rgb("c77d00")), part.text)
} else {
  par(part.text)
}

#let data-table(part) = {
  caption(part)
  set text(size: 9.5pt)
  let count = part.header.len()
  block(breakable: part.rows.len() > 12, table(
    columns: range(count).map(column => if column == part.text_columns - 1 { 1fr } else { auto }),
    align: (column, _) => if column < part.text_columns { left } else { right },
    inset: (x: 6pt, y: 4pt),
    stroke: (_, _) => (bottom: 0.4pt + rgb("d5dbe3")),
    fill: (_, row) => if row == 0 { rgb("eef2f7") },
    table.header(..part.header.map(strong)),
    ..part.rows.flatten(),
  ))
}

#let chart(part) = {
  caption(part)
  image(bytes(part.svg), format: "svg", width: 100%, alt: part.caption)
}

#let layouts = (paragraph: paragraph, grid: data-table, chart: chart)

#text(size: 20pt, strong(report.title)) \
#text(fill: rgb("55606e"), report.subtitle)

#for section in report.sections {
  heading(section.title)
  for part in section.blocks { layouts.at(part.kind)(part) }
}
