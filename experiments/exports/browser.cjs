// The part of check.py that needs Chromium. Usage: node browser.cjs NODE_MODULES JOBS.json
"use strict";

const assert = require("node:assert/strict");
const path = require("node:path");

const [modules, jobsFile] = process.argv.slice(2);
const { chromium } = require(path.join(modules, "playwright-core"));
const jobs = require(jobsFile);

const withoutSpaces = (text) => text.replace(/\s/g, "");
const asWord = (name) => (/^$|\s|^"/.test(name) ? JSON.stringify(name) : name);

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

function expectedAnswer(kind, { label, outputs }) {
  if (kind === "dfa") return label === "1" ? "Accepted" : "Rejected";
  return kind === "moore" ? `Class ${asWord(label)}` : `Output ${asWord(outputs.at(-1))}`;
}

async function checkReports(page) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  for (const { page: address, kind, predictions } of jobs.reports) {
    await page.goto(address);
    for (const prediction of predictions) {
      await page.fill("#string", prediction.string);
      const answer = await page.textContent("#answer");
      assert.equal(answer.replace(" (by a guessed arc)", ""), expectedAnswer(kind, prediction));
      assert((await page.locator("#picture .arc.lit").count()) > 0);
      assert.equal(await page.locator("#picture .current").count(), 1);
    }
    const suspect = page.locator("#suspects .string").first();
    await suspect.click();
    assert.equal(await page.inputValue("#string"), await suspect.getAttribute("value"));
    await page.locator("#picture .state").first().click();
    assert.equal(await page.locator('#arcs tbody tr:not([data-state="0"]):visible').count(), 0);
  }
  assert.deepEqual(faults, []);
  console.log(`report: ${jobs.reports.length} pages answer as predict does, with no error and no request`);
}

(async () => {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  try {
    const context = await browser.newContext({ offline: true });
    await checkCharts(await context.newPage());
    await checkReports(await context.newPage());
  } finally {
    await browser.close();
  }
})();
