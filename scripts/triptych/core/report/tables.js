// A heading sorts its table, and the box above a table filters its rows.
const collator = new Intl.Collator(undefined, { numeric: true });

for (const holder of document.querySelectorAll(".table")) {
  const body = holder.querySelector("tbody");
  const rows = [...body.rows];
  const headings = [...holder.querySelectorAll("th")];

  holder.querySelector("input")?.addEventListener("input", (event) => {
    const wanted = event.target.value.toLowerCase();
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });

  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const isNumeric = rows.some((row) => row.cells[column].className === "number");
    const falls = heading.ariaSort ? heading.ariaSort === "ascending" : isNumeric;
    const text = (row) => row.cells[column].textContent;
    const value = (row) => Number(text(row).replaceAll(",", "") || -1);
    const compare = (a, b) => (isNumeric ? value(a) - value(b) : collator.compare(text(a), text(b)));
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = falls ? "descending" : "ascending";
    body.append(...rows.sort((a, b) => (falls ? compare(b, a) : compare(a, b))));
  }));
}
