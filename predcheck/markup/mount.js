/**
 * Draw an explorer in `root`, or update the one that is there, which keeps a drag and the focus.
 * `send` takes the user's choice to Python; it is null in a report.
 */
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
