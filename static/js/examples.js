// Example drawings, as SVG paths on the pad. Each "M" starts a stroke.

import { range, svg } from "./dom.js";

const POINT_SPACING = 10;

export const PLAIN_EXAMPLES = {
  0: "M132 44C88 42 70 100 72 144C74 190 96 214 126 212C166 208 186 156 184 112C182 70 164 44 124 48",
  1: "M142 42C136 96 124 160 116 214",
  2: "M78 86C84 38 166 30 172 82C176 126 112 176 72 206C112 200 156 202 192 206",
  3: "M82 62C112 32 176 40 170 82C166 108 136 120 112 123C150 118 184 136 180 170C174 220 100 224 72 190",
  4: "M100 44C94 82 80 118 66 148C108 150 152 146 192 140M162 52C158 108 154 162 150 216",
  5: "M98 50L86 122C130 98 184 118 180 164C176 218 100 226 72 188M98 50C126 50 156 46 182 42",
  6: "M160 42C110 62 78 118 80 168C82 226 170 226 176 168C180 118 104 116 82 170",
  7: "M68 56C108 56 150 54 188 50C158 102 132 158 114 214",
  8: "M168 66C156 30 84 38 86 82C88 122 174 128 174 176C172 226 80 226 80 180C80 136 160 118 168 66",
  9: "M174 66C150 26 78 48 78 96C80 144 160 136 174 66C170 116 160 166 150 216",
};

export const HARD_EXAMPLES = {
  flaggedOne: "M82 104C106 86 126 64 142 42L138 210M92 212L184 210",
  crossedSeven: "M68 54L186 50C160 102 136 158 116 214M94 136L190 132",
  fourOrNine: "M146 48C108 44 72 92 76 122C82 146 140 132 168 108M170 60C166 112 160 164 156 216",
  letter: "M66 212L128 44L190 212M90 154L168 152",
  scribble: "M40 170L70 70L86 196L124 54L132 190L172 76L176 204L216 96M44 110L212 160",
};

/**
 * @param {string} path
 * @returns {import("./strokes.js").Stroke[]}
 */
export function strokesOf(path) {
  return path.split(/(?=M)/).map((d) => {
    const curve = svg("path", { d });
    const length = curve.getTotalLength();
    const steps = Math.ceil(length / POINT_SPACING);
    return range(steps + 1).map((step) => {
      const { x, y } = curve.getPointAtLength((length * step) / steps);
      return [Math.round(x), Math.round(y)];
    });
  });
}
