
function heightOf(chart, across) {
  if (chart.series.some((s) => s.mark === "trace")) return 170;
  return across > 2 ? 220 : 340;
}

function fillSection(node, { charts, across, table }) {
  if (charts) {
    const grid = node.appendChild(html("div", { class: "charts", "data-across": across }, ...charts.map((chart) => makeChart(chart, heightOf(chart, across)))));
    grid.style.setProperty("--across", across);
  }
  if (table) {
    const view = new Table(table);
    node.append(view.node);
    view.filter();
  }
}

const drawCharts = () => document.querySelectorAll("figure").forEach((figure) => figure.draw());

const sections = JSON.parse(document.getElementById("sections").textContent) ?? [];
document.querySelectorAll("section").forEach((node, i) => fillSection(node, sections[i]));
drawCharts();
addEventListener("resize", drawCharts);
