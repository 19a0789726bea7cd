// The part of check.py that needs Chromium. Usage: node browser.cjs NODE_MODULES JOBS.json
"use strict";

const assert = require("node:assert/strict");
const path = require("node:path");

const [modules, jobsFile] = process.argv.slice(2);
const { chromium } = require(path.join(modules, "playwright-core"));
const jobs = require(jobsFile);

const withoutSpaces = (text) => text.replace(/\s/g, "");

async function checkCharts(page) {
  await page.addScriptTag({ path: path.join(modules, "mermaid/dist/mermaid.min.js") });
  for (const { chart, states, names } of jobs.charts) {
    const drawn = await page.evaluate(async (chart) => {
      document.body.innerHTML = (await mermaid.render("chart", chart)).svg;
      const count = (selector) => document.body.querySelectorAll(selector).length;
      const labels = [...document.querySelectorAll(".edgeLabel, .node")].map((label) => label.textContent);
      return { nodes: count(".node"), markup: count("b, strong, em, i, script"), text: labels.join("") };
    }, chart);
    assert.deepEqual([drawn.nodes, drawn.markup], [states + 1, 0]);
    for (const name of names) assert(withoutSpaces(drawn.text).includes(withoutSpaces(name)), `${name} in ${drawn.text}`);
  }
  console.log(`mermaid: ${jobs.charts.length} charts render with every state and symbol`);
}

(async () => {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  try {
    const context = await browser.newContext({ offline: true });
    await checkCharts(await context.newPage());
  } finally {
    await browser.close();
  }
})();
