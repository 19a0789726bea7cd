"""Times how long Chromium takes to open the largest pages, from navigation to the first painted frame after loading.

It needs Playwright. Each figure is the median of five openings, each in a new tab. The processor time of the
tab's process is given too, since other work on the computer does not change it.
"""

import argparse
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def write_pages(fsmith: Path, folder: Path) -> list[Path]:
    def run(arguments: str) -> None:
        subprocess.run([fsmith, *arguments.split()], cwd=folder, check=True, capture_output=True)

    for name, shape in [("dfa", "--alphabet 01"), ("mealy", "--alphabet abcde --kind mealy")]:
        run(f"generate --random 500 {shape} --count 1 -o unused.csv --save-target {name}.json")
        run(f"convert {name}.json --report 500-state-{name}.html")
    rng = random.Random(0)
    rows = (f"{rng.getrandbits(24):024b},{int(number % 5 < 2)}\n" for number in range(250_000))
    (folder / "noise.csv").write_text("string,label\n" + "".join(rows))
    run("learn noise.csv --method merge --rounds 1 --max-states 1 --no-estimate --report 100000-suspects.html")
    return sorted(folder.glob("*.html"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fsmith", type=Path, default="target/release/fsmith")
    parser.add_argument("--chromium", default="/usr/bin/chromium")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=arguments.chromium)
        for page in write_pages(arguments.fsmith.resolve(), Path(scratch)):
            times: list[float] = []
            costs: list[float] = []
            for _ in range(5):
                with browser.new_page() as tab:
                    tools = tab.context.new_cdp_session(tab)
                    tools.send("Performance.enable")
                    tab.goto(page.as_uri())
                    times.append(tab.evaluate(PAINTED) / 1000)
                    metrics = tools.send("Performance.getMetrics")["metrics"]
                    costs.extend(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")
            seconds = f"{statistics.median(times):.2f} s, {statistics.median(costs):.2f} CPU s"
            print(f"{page.stem}: {page.stat().st_size / 1e6:.1f} MB, {seconds}")


if __name__ == "__main__":
    main()
