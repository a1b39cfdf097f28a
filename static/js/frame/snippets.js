// An API request as code to paste elsewhere.

/** @typedef {{url: string, json?: object, fileName?: string}} Call */

/** @param {string} text */
const shellWord = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/**
 * @param {unknown} value
 * @returns {string}
 */
function pythonLiteral(value) {
  if (Array.isArray(value)) return `[${value.map(pythonLiteral).join(", ")}]`;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value == null) return "None";
  if (typeof value !== "object") return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, item]) => `${pythonLiteral(key)}: ${pythonLiteral(item)}`);
  return `{${entries.join(", ")}}`;
}

/** @param {Call} call */
function curl({ url, json, fileName }) {
  const lines = [`curl ${shellWord(url)}`];
  if (fileName) lines.push(`--data-binary ${shellWord(`@./${fileName}`)}`);
  else if (json) lines.push("-H 'Content-Type: application/json'", `-d ${shellWord(JSON.stringify(json))}`);
  return lines.join(" \\\n  ");
}

/** @param {Call} call */
function python({ url, json, fileName }) {
  const lines = ["import httpx", "", `url = ${pythonLiteral(url)}`];
  if (fileName) {
    lines.push(
      `with open(${pythonLiteral(fileName)}, "rb") as file:`,
      "    reply = httpx.post(url, content=file.read())",
    );
  } else if (json) {
    lines.push(`body = ${pythonLiteral(json)}`, "reply = httpx.post(url, json=body)");
  } else {
    lines.push("reply = httpx.get(url)");
  }
  return [...lines, "print(reply.raise_for_status().json())", ""].join("\n");
}

export const SNIPPETS = { curl, Python: python };
