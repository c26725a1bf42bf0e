
function heightOf(chart, across) {
  if (chart.series.some((s) => s.mark === "trace")) return 170;
  return across > 2 ? 220 : 340;
}

const tables = new Map();

function searchTable(title, query) {
  tables.get(title).find(query);
  tables.get(title).node.scrollIntoView({ block: "center" });
}

function fillSection(node, { charts, across, table }) {
  if (charts) {
    const grid = node.appendChild(html("div", { class: "charts", "data-across": across }, ...charts.map((chart) => makeChart(chart, heightOf(chart, across)))));
    grid.style.setProperty("--across", across);
  }
  if (table) {
    const title = node.querySelector("h2").textContent;
    tables.set(title, new Table(table, title));
    node.append(tables.get(title).node);
    tables.get(title).update();
  }
}

const drawCharts = () => document.querySelectorAll("figure").forEach((figure) => figure.draw());

const sections = JSON.parse(document.getElementById("sections").textContent) ?? [];
document.querySelectorAll("section").forEach((node, i) => fillSection(node, sections[i]));
drawCharts();
addEventListener("resize", drawCharts);
