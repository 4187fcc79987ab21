// The threshold explorer: ROC curve, the two classes' predictions, the confusion table, and 1,000 people.

const WAYS_TO_CHOOSE = {
  event_rate: { name: "Flag as many as have the event" },
  youden: { name: "Youden's point" },
  sensitivity: { name: "Required sensitivity", start: 90, unit: "%" },
  specificity: { name: "Required specificity", start: 90, unit: "%" },
  cost: { name: "Cost of a miss", start: 4, unit: "false alarms" },
};
const PEOPLE = [
  { key: "fn", colour: "var(--model)", isSolid: false },
  { key: "tp", colour: "var(--model)", isSolid: true },
  { key: "fp", colour: "var(--other)", isSolid: true },
  { key: "tn", colour: "var(--other)", isSolid: false },
];
const POPULATION = {
  text: "Population",
  tip: "PPV and NPV depend on how common the event is. If cases were oversampled, give the population's rate.",
};
const ROWS_OF_PEOPLE = 12;
const LETTERS_ON_AXIS = 48;

class ThresholdExplorer {
  constructor(send) {
    this.send = send;
    this.slider = new Slider("Threshold", this, send && ((threshold) => send({ threshold: this.labels.get(threshold) ?? threshold })));
    const enter = (value, isPercentage) => {
      this.numbers.setAttribute("aria-busy", Boolean(send));
      this.slider.enter(value !== null && isPercentage && this.payload.isShare ? asShare(value) : value);
    };
    this.field = new NumberField("Exact threshold", enter, Boolean(send));
    this.level = html("select", { "aria-label": "Threshold rating" });
    this.level.addEventListener("change", () => {
      this.slider.moveTo(this.level.selectedIndex);
      this.slider.release();
    });
    const enterRate = (value) => send({ prevalence: value === null ? null : asShare(value) });
    this.prevalence = new NumberField("Prevalence in the population, in percent", enterRate, true);
    this.rule = html("span");
    this.answer = html("p", { class: "answer" });
    // The table is refilled around its field, which would lose the focus and the caret if it were moved.
    this.rateHere = html("span", { class: "name" });
    this.rateInPopulation = html("span", {}, ...(send ? [this.prevalence.node, " %"] : []));
    this.ratesCell = html("td", {}, this.rateHere, html("span", { class: "name" }, term(POPULATION), ": ", this.rateInPopulation));
    this.confusion = html("table", { class: "confusion" }, html("tfoot", {}, html("tr", {}, this.ratesCell)));
    this.numbers = html("div", { class: "numbers" }, this.confusion);
    this.roc = new Plot(360, 290, "ROC curve. Drag on it to move the threshold.");
    this.spread = new Plot(360, 135, "Predictions of those with and without the event. Drag to move the threshold.");
    this.roc.dragsSlider(this.slider, ({ x, y }) => this.closest((index) => Math.hypot(this.rocX(index) - x, this.rocY(index) - y)));
    this.spread.dragsSlider(this.slider, ({ x }) => this.closest((index) => Math.abs(this.spread.x(this.payload.values[index]) - x)));
    const exact = html("label", {}, this.rule, this.field.node, this.level);
    this.controls = html("div", { class: "controls" }, exact, this.slider.node, ...(send ? this.menu() : []));
    this.plots = html("div", { class: "plots" }, this.roc.node, this.spread.node);
    this.nodes = [this.answer, this.controls, this.slider.note, html("div", { class: "panels" }, this.plots, this.numbers)];
  }

  closest(distance) {
    return nearest(this.payload.values.length, distance);
  }

  rocX(index) {
    return this.roc.x(this.payload.columns.type1_error[index]);
  }

  rocY(index) {
    return this.roc.y(this.payload.columns.sensitivity[index]);
  }

  menu() {
    const choose = (name, amount) => {
      const value = WAYS_TO_CHOOSE[name]?.unit === "%" ? asShare(amount) : amount;
      const cut = amount === undefined ? name || null : `${name}=${value}`;
      this.showWay(cut);
      this.send({ cut });
    };
    const options = Object.entries(WAYS_TO_CHOOSE).map(([value, way]) => html("option", { value }, way.name));
    const prompt = html("option", { value: "" }, "Choose a cut…");
    this.way = html("select", { "aria-label": "Ways to choose the threshold" }, prompt, ...options);
    this.way.addEventListener("change", () => choose(this.way.value, WAYS_TO_CHOOSE[this.way.value]?.start));
    this.amount = new NumberField("Value required", (amount) => choose(this.way.value, amount));
    this.unit = html("span");
    return [this.way, html("label", {}, this.amount.node, this.unit)];
  }

  showWay(cut) {
    const [name, value] = (cut ?? "").split("=");
    const unit = WAYS_TO_CHOOSE[name]?.unit;
    this.way.value = name;
    this.amount.node.parentNode.hidden = !unit;
    this.amount.show(unit === "%" ? asPercentage(value) : (value ?? ""));
    this.unit.textContent = unit ?? "";
  }

  load(/** @type {ThresholdPayload} */ payload) {
    this.payload = payload;
    this.readouts = new Readouts();
    this.rule.textContent = `Flag when ${payload.model} ${payload.sign}`;
    this.labels = new Map(payload.labels);
    // A result has its answer ready, and nothing to slide.
    this.controls.hidden = this.plots.hidden = payload.answer !== null;
    this.field.node.hidden = payload.isRating;
    this.level.hidden = !payload.isRating;
    this.level.replaceChildren(...(payload.isRating ? payload.values : []).map((value) => html("option", {}, this.labels.get(value))));
    this.drawRoc();
    this.drawSpread();
    this.fillTable();
    replaceAround(this.confusion, [], [...this.facts(), ...this.picture()]);
    this.numbers.removeAttribute("aria-busy");
    if (this.send) this.showWay(payload.cut);
  }

  drawRoc() {
    const { roc, payload } = this;
    const axis = (title) => ({ title, range: [0, 1], format: (share) => `${asPercentage(share)}%` });
    roc.draw(axis("False alarms (1 − specificity)"), axis("Sensitivity"), () => {
      const points = payload.values.map((_, index) => `${this.rocX(index).toFixed(1)},${this.rocY(index).toFixed(1)}`);
      const [none, all] = [0, 1].map((share) => `${roc.x(share)},${roc.y(share)}`);
      const curve = "≥>".includes(payload.sign) ? [all, ...points, none] : [none, ...points, all];
      this.handle = svg("circle", { class: "handle", r: 7 });
      return [
        svg("polyline", { class: "guide", points: `${none} ${all}` }),
        svg("polyline", { class: "curve", points: curve.join(" ") }),
        svg("text", { x: roc.x(0.98), y: roc.y(0.04), "text-anchor": "end" }, `AUC ${payload.auc}`),
        this.handle,
      ];
    });
  }

  drawSpread() {
    const { spread, payload } = this;
    const across = { title: payload.model, range: extent(payload.bars.flatMap((bars) => bars.edges)), format: String };
    if (payload.isRating) {
      const letters = Math.floor(LETTERS_ON_AXIS / payload.labels.length);
      const shortened = (label) => (label.length > letters ? `${label.slice(0, Math.max(1, letters - 1))}…` : label);
      const format = (value) => shortened(this.labels.get(value));
      Object.assign(across, { range: [0.5, payload.labels.length + 0.5], ticks: [...this.labels.keys()], format });
    }
    const tallest = 1.35 * Math.max(0.01, ...payload.bars.flatMap((bars) => bars.heights.map(Math.abs)));
    spread.draw(across, { title: "", range: [-tallest, tallest] }, () => {
      const outline = ({ edges, heights }) =>
        heights.map((height, at) => `M${spread.x(edges[at])},${spread.y(0)}V${spread.y(height)}H${spread.x(edges[at + 1])}V${spread.y(0)}Z`);
      this.cut = spread.upright("cut", across.range[0]);
      return [
        ...payload.bars.flatMap((bars, isOther) => [
          svg("path", { d: outline(bars).join(""), fill: isOther ? "var(--other)" : "var(--model)", opacity: 0.8 }),
          svg("text", { x: spread.box.right, y: isOther ? spread.box.bottom - 2 : spread.box.top + 8, "text-anchor": "end" }, bars.name),
        ]),
        this.cut,
      ];
    });
  }

  interval(key) {
    const { columns } = this.payload;
    return (index) => {
      const [low, high] = [columns[`${key}_low`][index], columns[`${key}_high`][index]];
      return low === null ? "no interval" : `${columns.exact[index] ? "" : "≈ "}${percent(low)} to ${percent(high)}`;
    };
  }

  value(key, format) {
    return this.readouts.add("b", (index) => format(this.payload.columns[key][index]), { "data-metric": key });
  }

  fillTable() {
    const { terms, event, intervalName, bars, eventRate, prevalence, rows } = this.payload;
    const name = (key) => html("span", { class: "name" }, term(terms[key]));
    const cell = (key) => html("td", { class: key }, name(key), this.value(key, count));
    const margin = (key) => html("td", {}, name(key), this.value(key, percent), this.readouts.add("small", this.interval(key)));
    const heading = (scope, text) => html("th", { scope }, text);
    replaceAround(this.confusion.tFoot, [
      html("caption", {}, `The event is ${event}. Ranges are ${intervalName}s.`),
      html("thead", {}, html("tr", {}, html("td"), ...bars.map((each) => heading("col", each.name)), heading("col", "Right in this row"))),
      html(
        "tbody",
        {},
        html("tr", {}, heading("row", rows[0]), cell("tp"), cell("fp"), margin("ppv")),
        html("tr", {}, heading("row", rows[1]), cell("fn"), cell("tn"), margin("npv")),
      ),
    ]);
    replaceAround(this.ratesCell, [heading("row", "Right in this column"), margin("sensitivity"), margin("specificity")]);
    this.rateHere.replaceChildren(term(terms.event_rate), ` here: ${percent(eventRate)}`);
    if (this.send) this.prevalence.show(prevalence === null ? "" : asPercentage(prevalence));
    else this.rateInPopulation.textContent = percent(prevalence);
  }

  facts() {
    const { terms, prevalence } = this.payload;
    const fact = (key, format, ...more) => html("span", {}, term(terms[key]), " ", this.value(key, format), ...more);
    const rate = (key) => fact(key, percent, this.readouts.add("small", (index) => ` (${this.interval(key)(index)})`));
    const lines = [[rate("type1_error"), rate("false_negative_rate")]];
    // A result's likelihood ratios follow in a table, with their intervals.
    if (this.payload.answer === null) lines.push([fact("lr_positive", threeDigits), fact("lr_negative", threeDigits)]);
    if (prevalence !== null) lines.unshift([fact("ppv_at_prevalence", percent), fact("npv_at_prevalence", percent)]);
    return lines.map((line) => html("p", { class: "facts" }, ...line));
  }

  picture() {
    const prefix = `people-${uniqueId()}`;
    const patterns = PEOPLE.map(({ key, colour, isSolid }) => {
      const dot = svg("circle", { cx: 0.5, cy: 0.5, r: 0.33, stroke: colour, "stroke-width": 0.14, fill: isSolid ? colour : "none" });
      return svg("pattern", { id: `${prefix}-${key}`, width: 1, height: 1, patternUnits: "userSpaceOnUse" }, dot);
    });
    this.crowds = PEOPLE.map(({ key }) => svg("path", { fill: `url(#${prefix}-${key})` }));
    const keys = PEOPLE.map(({ key, colour, isSolid }) => {
      const swatch = html("span", { class: "key" });
      Object.assign(swatch.style, { borderColor: colour, background: isSolid ? colour : "none" });
      return html("span", {}, swatch, this.value(`${key}_per_1000`, count), ` ${this.payload.terms[key].text.toLowerCase()}`);
    });
    const viewBox = `0 0 ${Math.ceil(1000 / ROWS_OF_PEOPLE)} ${ROWS_OF_PEOPLE}`;
    const { prevalence } = this.payload;
    const people = prevalence === null ? "like these" : `in the population, where ${asPercentage(prevalence)}% have the event`;
    return [
      html("p", { class: "facts" }, html("b", {}, `Out of 1,000 people ${people}:`), ...keys),
      svg("svg", { viewBox, "aria-hidden": true }, ...patterns, ...this.crowds),
    ];
  }

  showCrowds(index) {
    let start = 0;
    PEOPLE.forEach(({ key }, which) => {
      const end = start + this.payload.columns[`${key}_per_1000`][index];
      const [from, to] = [start, end].map((place) => [Math.floor(place / ROWS_OF_PEOPLE), place % ROWS_OF_PEOPLE]);
      // People stand in columns, so a run of them is bounded by two steps.
      const outline = `M${from[0]},${from[1]}H${from[0] + 1}V0H${to[0] + 1}V${to[1]}H${to[0]}V${ROWS_OF_PEOPLE}H${from[0]}Z`;
      this.crowds[which].setAttribute("d", outline);
      start = end;
    });
  }

  show(index) {
    const { values, columns, sign } = this.payload;
    const [found, alarms] = [percent(columns.sensitivity[index]), percent(columns.type1_error[index])];
    const label = this.labels.get(values[index]);
    const at = label === undefined ? values[index] : `'${label}'`;
    this.answer.textContent =
      this.payload.answer ?? `Flagging at ${sign} ${at} finds ${found} of those with the event, and flags ${alarms} of those without.`;
    this.slider.node.setAttribute("aria-valuetext", this.answer.textContent);
    this.field.show(label ?? values[index]);
    this.level.selectedIndex = index;
    fill(this.handle, { cx: this.rocX(index), cy: this.rocY(index) });
    const edge = this.payload.isRating ? values[index] + ("≥<".includes(sign) ? -0.5 : 0.5) : values[index];
    fill(this.cut, { x1: this.spread.x(edge), x2: this.spread.x(edge) });
    this.readouts.show(index);
    this.showCrowds(index);
  }
}
