// The selection explorer: who is picked on the scatter plot, and what that gains.

const PROMISED = { text: "Differential expected", tip: "The mean prediction of those selected, minus that of all: what the model promises." };
const CHANCE = { text: "Coincidence by chance", tip: "What picking at random would give: the fraction selected." };

class SelectionExplorer {
  constructor(send) {
    this.slider = new Slider("Fraction selected", this, (top) => send?.({ top }));
    this.field = numberField("Exact percentage selected", (value) => {
      this.numbers.setAttribute("aria-busy", Boolean(send));
      this.slider.type(asShare(value), Boolean(send));
    });
    this.answer = html("p", { class: "answer" });
    this.numbers = html("div", { class: "numbers" });
    this.plot = new Plot(560, 380, "Observed against predicted. Drag on it to move the edge of selection.");
    this.plot.dragsSlider(this.slider, ({ x }) => {
      const edges = this.payload.columns.predicted_boundary;
      return nearest(edges.length, (index) => Math.abs(this.plot.x(edges[index]) - x));
    });
    this.nodes = [
      this.answer,
      html("div", { class: "controls" }, html("label", {}, "Select the best", this.field, "%"), this.slider.node),
      html("div", { class: "panels" }, html("div", { class: "plots wide" }, this.plot.node), this.numbers),
    ];
  }

  load(/** @type {SelectionPayload} */ payload) {
    const { plot } = this;
    const { terms, columns } = (this.payload = payload);
    const axis = (title, values) => ({ title, range: extent(values, 0.03), format: String });
    plot.draw(axis(`Predicted (${payload.model})`, payload.x), axis(`Observed (${payload.outcome})`, payload.y), () => {
      const d = payload.x.map((x, at) => `M${plot.x(x).toFixed(1)},${plot.y(payload.y[at]).toFixed(1)}h0`).join("");
      const dots = { class: "dots", d, "stroke-width": payload.x.length > 800 ? 3.5 : 6 };
      // The coloured dots are drawn once and seen through a window, which is all that has to move.
      const id = `selected-${uniqueId()}`;
      this.window = svg("rect", { x: 0, y: 0, width: plot.box.right + 10, height: plot.box.bottom + 10 });
      this.edge = plot.upright("cut", 0);
      this.best = plot.level("cut guide", 0);
      return [
        svg("clipPath", { id }, this.window),
        svg("path", { ...dots, stroke: "var(--other)", opacity: 0.55 }),
        svg("path", { ...dots, stroke: "var(--model)", "clip-path": `url(#${id})` }),
        this.best,
        this.edge,
      ];
    });
    this.readouts = new Readouts();
    const row = (label, key, format) => {
      const value = this.readouts.add("b", (index) => format(columns[key][index]), { "data-metric": key });
      return html("tr", {}, html("th", { scope: "row" }, label), html("td", {}, value));
    };
    const [side, beyond] = payload.lowerIsBetter ? ["left", "below"] : ["right", "above"];
    this.numbers.replaceChildren(
      html(
        "table",
        { class: "list", "aria-label": "The result of selection" },
        row(`Selected, of ${count(payload.n)}`, "places", count),
        row(term(terms.coincidence), "coincidence", percent),
        row(term(CHANCE), "chance", percent),
        row(term(terms.selection_differential), "selection_differential", threeDigits),
        row(term(PROMISED), "expected_differential", threeDigits),
        row(term(terms.selection_efficiency), "selection_efficiency", percent),
      ),
      html("small", {}, `Those selected are in colour, to the ${side} of the solid line. The truly best lie ${beyond} the dashed line.`),
    );
    this.numbers.removeAttribute("aria-busy");
  }

  show(index) {
    const { values, columns, lowerIsBetter } = this.payload;
    const [across, up] = [this.plot.x(columns.predicted_boundary[index]), this.plot.y(columns.observed_boundary[index])];
    fill(this.window, lowerIsBetter ? { width: across } : { x: across });
    fill(this.edge, { x1: across, x2: across });
    fill(this.best, { y1: up, y2: up });
    const [found, chance] = [percent(columns.coincidence[index]), percent(columns.chance[index])];
    this.answer.textContent = `Selecting the best ${asPercentage(values[index])}% on the predictions finds ${found} of the truly best; chance would find ${chance}.`;
    this.slider.node.setAttribute("aria-valuetext", this.answer.textContent);
    this.field.value = asPercentage(values[index]);
    this.field.removeAttribute("aria-invalid");
    this.readouts.show(index);
  }
}
