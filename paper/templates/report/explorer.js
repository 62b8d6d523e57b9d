// The pickers, and the two charts and the table that they drive. It shows results, and estimates none.
"use strict";

const results = JSON.parse(document.getElementById("results").textContent);
const { columns, data } = results.comparisons;
const comparisons = data.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
// Each picker offers what the run has under those before it.
const PICKERS = ["scheme", "baseline", "candidate", "operation"];
const COLOURS = { baseline: "#0072B2", candidate: "#009E73", chosen: "#D55E00" };
const form = document.getElementById("pickers");
const chosen = { ...results.first, ...Object.fromEntries(new URLSearchParams(location.search)) };
const order = { column: "speedup", sign: -1 };
const views = {};
let shown = [];

const figure = (x) => (x === null ? "–" : x.toLocaleString("en", { maximumSignificantDigits: 3 }));
const interval = (row) => (row.low === null ? "–" : `${figure(row.low)} to ${figure(row.high)}`);
const meaning = (row) => results.operations[`${row.scheme} ${row.operation}`];

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function fillPickers() {
  let rows = comparisons;
  for (const name of PICKERS) {
    shown = rows;
    const values = [...new Set(rows.map((row) => row[name]))];
    if (!values.includes(chosen[name])) chosen[name] = values[0];
    form.elements[name].replaceChildren(...values.map((v) => new Option(v, v, false, v === chosen[name])));
    rows = rows.filter((row) => row[name] === chosen[name]);
  }
  return rows[0];
}

function describe(row) {
  document.getElementById("answer").textContent =
    `${row.operation} in ${row.scheme}: ${row.candidate} runs at ${figure(row.speedup)}× the speed of ` +
    `${row.baseline} (95% interval ${interval(row)}; ${row.verdict}). One call takes ` +
    `${figure(row.candidate_time)} ${results.unit}, against ${figure(row.baseline_time)}.`;
  const variants = [row.baseline, row.candidate].map((name) => `${name}: ${results.variants[name]}`);
  const lines = [`${row.operation}: ${meaning(row)}`, ...variants, ...row.warnings];
  document.getElementById("meanings").replaceChildren(...lines.map((line) => element("li", line)));
}

function newChart(options) {
  const fixed = { sizing_mode: "stretch_width", tools: [], toolbar_location: null, x_axis_type: "log" };
  const chart = Bokeh.Plotting.figure({ ...fixed, ...options });
  chart.xaxis.formatter = new Bokeh.NumeralTickFormatter({ format: "0[.][000]a" });
  for (const axis of [chart.xaxis, chart.yaxis]) {
    axis.major_label_text_font_size = axis.axis_label_text_font_size = "13px";
    axis.axis_label_text_font_style = "normal";
  }
  return chart;
}

function showChart(id, chart) {
  const earlier = views[id];
  views[id] = (async () => {
    (await earlier)?.remove();
    document.getElementById(id).replaceChildren();
    return Bokeh.Plotting.show(chart, document.getElementById(id));
  })();
}

function drawSpeedups() {
  const rows = shown.toSorted((a, b) => a.speedup - b.speedup);
  const field = (name) => ({ field: name });
  const source = new Bokeh.ColumnDataSource({
    data: {
      operation: rows.map((row) => row.operation),
      speedup: rows.map((row) => row.speedup),
      low: rows.map((row) => row.low ?? row.speedup),
      high: rows.map((row) => row.high ?? row.speedup),
      colour: rows.map((row) => (row.operation === chosen.operation ? COLOURS.chosen : COLOURS.candidate)),
      hint: rows.map((row) => `${meaning(row)}: ${figure(row.speedup)}×`),
    },
  });
  const ends = [1, ...source.data.low, ...source.data.high];
  const chart = newChart({
    x_range: [Math.min(...ends) / 1.05, Math.max(...ends) * 1.05],
    y_range: source.data.operation,
    height: 70 + 21 * rows.length,
    x_axis_label: "Speedup (log scale)",
  });
  if (Math.max(...ends) > 10 * Math.min(...ends)) {
    chart.xaxis.ticker = new Bokeh.FixedTicker({ ticks: [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000] });
    chart.xgrid.visible = false;
  } else {
    chart.xaxis.ticker = new Bokeh.BasicTicker({ desired_num_ticks: 4, num_minor_ticks: 0 });
  }
  const y = field("operation");
  const bars = chart.hbar({ y, left: 1, right: field("speedup"), height: 0.7, color: field("colour"), source });
  chart.segment({ x0: field("low"), x1: field("high"), y0: y, y1: y, color: "black", source });
  chart.add_tools(new Bokeh.HoverTool({ renderers: [bars], tooltips: "@hint" }));
  showChart("speedups", chart);
}

function drawDistributions() {
  const chart = newChart({ height: 240, x_axis_label: `Time (${results.unit}, log scale)`, y_axis_label: "% of calls" });
  for (const side of ["baseline", "candidate"]) {
    // Each bin is three numbers: its two ends, and its share of the calls.
    const bins = results.histograms[JSON.stringify([chosen.scheme, chosen.operation, chosen[side]])] ?? [];
    const [left, right, share] = [0, 1, 2].map((place) => bins.filter((_, i) => i % 3 === place));
    const look = { color: COLOURS[side], fill_alpha: 0.6, legend_label: chosen[side] };
    chart.quad({ left: left.map((x) => Math.max(x, 1)), right, top: share.map((x) => 100 * x), bottom: 0, ...look });
  }
  showChart("distributions", chart);
}

function fillTable() {
  const value = (row) => row[order.column];
  const rows = shown.toSorted((a, b) => order.sign * ((value(a) > value(b)) - (value(a) < value(b))));
  const lines = rows.map((row) => {
    const line = element("tr", "", { className: row.operation === chosen.operation ? "chosen" : "" });
    const name = element("button", row.operation, { type: "button", value: row.operation });
    name.dataset.meaning = meaning(row);
    line.insertCell().append(name);
    const wide = [interval(row), figure(row.baseline_time), figure(row.candidate_time)];
    line.append(element("td", `${figure(row.speedup)}×`));
    line.append(...wide.map((text) => element("td", text, { className: "wide" })), element("td", row.verdict));
    return line;
  });
  document.querySelector("#comparisons tbody").replaceChildren(...lines);
  for (const button of document.querySelectorAll("[data-sort]")) {
    const direction = order.sign > 0 ? "ascending" : "descending";
    button.parentElement.ariaSort = button.dataset.sort === order.column ? direction : null;
  }
}

function show() {
  describe(fillPickers());
  drawSpeedups();
  drawDistributions();
  fillTable();
}

function choose(name, value) {
  chosen[name] = value;
  show();
  history.replaceState(null, "", `?${new URLSearchParams(PICKERS.map((key) => [key, chosen[key]]))}`);
}

function downloadRows(rows) {
  // A spreadsheet would run text that begins like a formula.
  const text = (value) => `"${[value].flat().join(" ").replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const cell = (value) => (typeof value === "number" ? value : text(value));
  const lines = rows.map((row) => [...columns.map((name) => row[name]), results.unit]);
  const csv = [[...columns, "unit"], ...lines].map((line) => `${line.map(cell).join(",")}\n`);
  download("comparisons.csv", new Blob(csv, { type: "text/csv" }));
}

form.addEventListener("change", ({ target }) => choose(target.name, target.value));
document.getElementById("comparisons").addEventListener("click", ({ target }) => {
  if (target.dataset.sort) {
    order.sign = target.dataset.sort === order.column ? -order.sign : 1;
    order.column = target.dataset.sort;
    fillTable();
  } else if (target.value) {
    choose("operation", target.value);
    document.querySelector("tr.chosen button").focus();
  }
});
document.getElementById("download-shown").addEventListener("click", () => downloadRows(shown));
document.getElementById("download-all").addEventListener("click", () => downloadRows(comparisons));
show();
