/** Draws an explorer in `root`, or updates the one there. `send` takes a choice to Python; a report has none. */
function mount(root, payload, send) {
  let box = root.querySelector(".explorer");
  if (!box) {
    box = root.appendChild(html("div", { class: "pc explorer" }));
    const Explorer = payload.type === "threshold" ? ThresholdExplorer : SelectionExplorer;
    box.explorer = new Explorer(send && ((choice) => box.send(choice)));
    box.append(...box.explorer.nodes);
  }
  box.send = send;
  box.style.setProperty("--model", payload.colour);
  box.explorer.slider.load(payload);
}
