// A picture that is chosen, dropped or pasted goes to the server as it is.

import { Channel, whileBusy } from "../api.js";
import { find, part } from "../dom.js";
import { t } from "../i18n.js";
import { dismiss, notify } from "../notices.js";
import { onChange } from "../signal.js";
import { drawing } from "../store.js";

// A server that refuses a body half-way looks to a browser like one that is unreachable.
const LARGEST_BYTES = 32 * 2 ** 20;
const PREVIEW_WIDTH = 640;

/**
 * @param {HTMLElement} root
 * @param {(drawing: import("../store.js").Drawing) => void} accept Called only if the picture has ink.
 */
export function startUploads(root, accept) {
  /** @type {import("../api.js").Channel<import("../store.js").Comparison> | null} */
  let channel = null;

  function forget() {
    channel?.cancel();
    channel = null;
    dismiss("upload");
  }

  /** @param {File} file */
  async function upload(file) {
    forget();
    if (file.size > LARGEST_BYTES) return notify("upload", t("problem.too_large"));
    // The server reads formats, such as TIFF, that a browser cannot preview.
    const previewing = createImageBitmap(file, { resizeWidth: PREVIEW_WIDTH }).catch(() => null);
    const own = (channel = new Channel((reply) => {
      dismiss("upload");
      const show = (/** @type {ImageBitmap | null} */ preview) =>
        reply &&
        channel === own &&
        accept({ strokes: [], pixels: reply.input, upload: { name: file.name, preview } });
      whileBusy(previewing.then(show));
    }));
    // A dropped folder is a file that cannot be read.
    const bytes = await file.arrayBuffer().catch(() => null);
    if (channel !== own) return;
    notify("upload", t(bytes?.byteLength ? "pad.reading" : "problem.unsupported_image"));
    if (bytes?.byteLength) own.send({ path: "api/compare", file: new Blob([bytes]) });
  }

  /**
   * @param {Event} event
   * @param {FileList | null | undefined} files
   */
  function receive(event, files) {
    if (!files?.length) return;
    event.preventDefault();
    whileBusy(upload(files[0]));
  }

  // Whatever is drawn or cleared meanwhile is newer than the picture.
  onChange(drawing, forget);

  const chooser = find(root, "input[type=file]", HTMLInputElement);
  part(root, "upload").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", (event) => {
    receive(event, chooser.files);
    chooser.value = ""; // So that the same file can be chosen again.
  });
  addEventListener("paste", (event) => receive(event, event.clipboardData?.files));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    root.classList.add("dropping");
  });
  addEventListener("dragleave", () => root.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    root.classList.remove("dropping");
    receive(event, event.dataTransfer?.files);
  });
}
