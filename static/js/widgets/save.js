// Saves a canvas or an SVG diagram as a PNG that is large enough for a slide.

import { context2d, html, icon } from "../dom.js";
import { t } from "../i18n.js";
import { token } from "../theme.js";

const LONGER_SIDE = 1120;
// An SVG that is drawn as an image gets no style sheets, so these travel as attributes.
const SVG_PROPERTIES = `color display dominant-baseline fill fill-opacity font-family font-size font-weight
  image-rendering opacity paint-order stroke stroke-dasharray stroke-linecap stroke-linejoin stroke-opacity
  stroke-width text-anchor visibility`.split(/\s+/);

/** @param {SVGSVGElement} diagram */
async function imageOf(diagram) {
  const copy = /** @type {SVGSVGElement} */ (diagram.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  [diagram, ...diagram.querySelectorAll("*")].forEach((element, index) => {
    const style = getComputedStyle(element);
    copies[index].removeAttribute("style");
    for (const name of SVG_PROPERTIES) copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  const image = new Image(diagram.clientWidth, diagram.clientHeight);
  copy.setAttribute("width", String(image.width));
  copy.setAttribute("height", String(image.height));
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

/**
 * @param {HTMLCanvasElement | SVGSVGElement} source
 * @param {string} name The file is digitcaps-NAME.png.
 */
export async function savePng(source, name) {
  const image = source instanceof HTMLCanvasElement ? source : await imageOf(source);
  const zoom = Math.ceil(LONGER_SIDE / Math.max(image.width, image.height));
  const canvas = html("canvas", { width: image.width * zoom, height: image.height * zoom });
  const context = context2d(canvas);
  context.fillStyle = token("--surface");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingEnabled = false;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  html("a", { href: canvas.toDataURL(), download: `digitcaps-${name}.png` }).click();
}

/**
 * A button that saves `source`. Inside a `.saveable` element it sits in the corner.
 * @param {HTMLCanvasElement | SVGSVGElement} source
 * @param {string} name
 * @param {string} label What the picture shows.
 */
export function saveButton(source, name, label) {
  const title = t("save", { picture: label });
  const button = html("button", { class: "button square save", title, "aria-label": title }, icon("save"));
  button.addEventListener("click", () => savePng(source, name));
  return button;
}
