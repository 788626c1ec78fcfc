/** Lays out graphs away from the page, which a large one would freeze. */

import { instance } from "@viz-js/viz";

const loading = instance();
const FONT = { fontname: "Helvetica,Arial,sans-serif", fontsize: 12 };

self.onmessage = async ({ data: { source, engine } }) => {
  try {
    const svg = (await loading).renderString(source, {
      format: "svg",
      engine,
      graphAttributes: { ...FONT, bgcolor: "transparent" },
      nodeAttributes: FONT,
      edgeAttributes: { ...FONT, fontsize: 11, arrowsize: 0.7 },
    });
    self.postMessage({ svg });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
