// The replies of `api/explain`. docs/inside.md says what each field means.

/** @typedef {number[][]} Rows */
/** @typedef {{adds: number[], subtracts: number[], biases: number[], totals: number[]}} Sums */
/** @typedef {{sums: Sums, activations: number[], weights: Rows, contributions: Rows}} Hidden */
/** @typedef {{layer: string, count: number, peak: number, channels: number[], maps: Rows[]}} Maps */
/** @typedef {{pictures: Rows[], peaks: number[], biases: number[]}} Weights */
/** @typedef {{channel: number, before: Rows, after: Rows, kept: Rows}} Pooling */
/**
 * @typedef {{channel: number, row: number, column: number, map: Rows, source_channel: number, source: Rows,
 *   padding: number, patch: Rows[], kernel: Rows[], products: Rows[], total: number, bias: number,
 *   value: number}} Convolution
 */
/**
 * @typedef {{index: number, row: number, column: number, type: number, total: number, length: number,
 *   vector: number[], vote: number[]}} Part
 */
/**
 * @typedef {{logits: Rows, couplings: Rows, mean_couplings: number[], totals: number[], lengths: number[],
 *   vector: number[], agreements: Rows, support: Rows[]}} Round
 */
/**
 * Any model's reply. A stage reads only the fields that its own models have.
 * @typedef {{model: import("../../store.js").ModelName, input: Rows, digit: number, scores: number[], output: Sums,
 *   hidden: Hidden, layers: Maps[], primary: Rows[], parts: Part[], part: number, capsule: number, matrix: Rows,
 *   rounds: Round[], margins: {present: number[], absent: number[]}}} Explanation
 */

export {};
