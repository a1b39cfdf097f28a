/** @param {import("../../views.js").View} view */
export function mount(view) {
  view.root.classList.add("draw");
}
