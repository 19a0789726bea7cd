"""Works fsmith's pages in Chromium. `cargo test` runs this, with the binary in FSMITH and the browser in CHROMIUM."""

import csv
import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
VERSION = r"(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)"
QUICKLY = ["--method", "merge", "--rounds", "1", "--no-estimate"]
WIDE, NARROW = {"width": 1400, "height": 900}, {"width": 390, "height": 800}
LONG_TRACE = ["push"] * 14 + ["code"]


def as_word(name):
    return json.dumps(name, ensure_ascii=False) if re.search(r'^$|\s|^"', name) else name


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        playwright = cls.enterClassContext(sync_playwright())
        cls.browser = cls.enterClassContext(playwright.chromium.launch(executable_path=os.environ["CHROMIUM"]))
        cls.page = cls.browser.new_context(offline=True).new_page()
        cls.page.set_default_timeout(60_000)
        cls.faults = []
        cls.page.on("pageerror", lambda error: cls.faults.append(error.stack))
        cls.page.on("request", lambda request: request.is_navigation_request() or cls.faults.append(request.url))
        cls.make_pages(random.Random(0))

    @classmethod
    def fsmith(cls, *arguments, given=""):
        command = [os.environ["FSMITH"], *map(str, arguments)]
        done = subprocess.run(command, cwd=cls.folder, input=given, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    @classmethod
    def learn(cls, name, header, rows, *flags):
        sample = cls.folder / f"{name}.csv"
        with sample.open("w", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header, *rows])
        cls.fsmith("learn", sample, *(flags or QUICKLY), "-o", f"{name}.json", "--report", f"{name}.html")

    @classmethod
    def make_pages(cls, rng):
        def texts(characters, count, longest):
            return ["".join(rng.choices(characters, k=rng.randint(1, longest))) for _ in range(count)]

        strings = texts("0012..", 3000, 7) + [".".join(texts("012", 3, 2)) for _ in range(1500)]
        rows = [(it, "yes" if bool(re.fullmatch(VERSION, it)) != (rng.random() < 0.01) else "no") for it in strings]
        cls.learn("version", ["string", "label"], rows)
        rows = [(it, int(" a" in it)) for it in texts("ab ", 300, 6)]
        cls.learn("spaces", ["string", "label"], rows, *QUICKLY, "--symbols", "chars")
        words = [rng.choices(["<b>", "a b", "</script>"], k=rng.randint(2, 5)) for _ in range(200)]
        rows = [(" ".join(map(as_word, it)), ["red", "<i>", "dark blue"][it.count("a b") % 3]) for it in words]
        cls.learn("classes", ["string", "label"], rows)
        cls.learn("door", ["id", "input", "output"], cls.door_steps(), *QUICKLY, "--noise", "0.05")
        cls.fsmith(
            "learn",
            EXAMPLES / "shop-monday.log",
            "--pattern",
            r"cart=(?<id>\w+)(?<message>.*)",
            "--rounds",
            1,
            "-o",
            "shop.json",
        )
        cls.fsmith("score", "shop.json", EXAMPLES / "shop-tuesday.log", "--report", "shop.html")

    @classmethod
    def door_steps(cls):
        """A log with a little noise, and eight long traces whose last steps all give one other output."""
        flags = ["--count", "400", "--noise", "0.003", "-o", "steps.csv"]
        cls.fsmith("generate", EXAMPLES / "door-a.dot", *flags)
        with (cls.folder / "steps.csv").open() as file:
            steps = list(csv.reader(file))[1:]
        odd = [(f"odd{n}", it, "stuck" if it == "push" else "alarm") for n in range(8) for it in LONG_TRACE]
        cls.first_odd_line = 1 + len(steps) + len(LONG_TRACE)
        return steps + odd

    def tearDown(self):
        faults, self.faults[:] = self.faults[:], []
        self.assertEqual(faults, [])

    def open(self, name, size=WIDE, scheme="light"):
        self.page.set_viewport_size(size)
        self.page.emulate_media(color_scheme=scheme)
        self.page.goto((self.folder / f"{name}.html").as_uri())
        return self.page

    def verdicts(self, strings):
        typing = """strings => strings.map(string => {
            const box = document.getElementById("string");
            box.value = string;
            box.dispatchEvent(new Event("input"));
            return [...document.querySelectorAll("#answer b")].map(verdict => verdict.textContent);
        })"""
        return self.page.evaluate(typing, strings)

    def predicted(self, machine, string):
        [answer] = json.loads(self.fsmith("predict", machine, "--json", given=string + "\n"))["predictions"]
        if "outputs" in answer:
            last = (answer["outputs"] or [None])[-1]
            return "No output" if last is None else f"Output {as_word(last)}"
        labels = {"1": "Accepted", "0": "Rejected", None: "No output"}
        return labels.get(answer["label"]) or f"Class {as_word(answer['label'])}"

    def assert_on_screen(self, *selectors):
        hit = """element => {
            const { left, right, top, bottom } = element.getBoundingClientRect();
            const found = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            return left >= 0 && right <= innerWidth && element.contains(found);
        }"""
        for selector in selectors:
            self.assertTrue(self.page.locator(selector).first.evaluate(hit), selector)

    def focused(self, selector):
        return self.page.evaluate("selector => document.activeElement.matches(selector)", selector)

    def test_verdicts_are_those_of_predict(self):
        rng = random.Random(1)
        pieces = {
            "version": ["1.2.0", "1", "0", ".", ".2", " ", "x", "\u00a0", "\ufeff"],
            "spaces": ["a", "b", " ", " ", "é"],
            "classes": ["<b> ", '"a b" ', "</script> ", '"<b>" ', "  ", '"a b"', '"\\u0061 b" '],
            "door": ["code ", "push ", "wrong ", "reset ", "wrong  ", "what "],
        }
        for name, own in pieces.items():
            strings = ["".join(rng.choices(own, k=rng.randint(0, 4))) for _ in range(60)]
            strings += (name == "version") * ["1.2.3 4", "1.2.0,2", "1.2.0;", "1.2.0 1", " 1.2.0 ", "1 . 2 . 0"]
            self.open(name)
            expected = [[self.predicted(f"{name}.json", string)] for string in strings]
            self.assertEqual(*(dict(zip(strings, it, strict=True)) for it in [self.verdicts(strings), expected]))
            self.assertGreater(len({verdict for [verdict] in expected}), 1)

    def test_a_selection_shows_its_evidence_beside_the_picture_and_no_stale_verdict(self):
        page = self.open("version")
        self.assertEqual(page.title(), "DFA learned from version.csv")
        page.fill("#string", "1.2.0")
        self.assertEqual(page.text_content("#answer"), "Accepted")
        page.locator(".state.accepting").first.click()
        self.assertEqual(page.text_content("#answer"), "")
        self.assertRegex(page.text_content("#panel"), r"\d+ are labelled yes.*Examples")
        self.assert_on_screen("#panel [data-title=Taken]", ".state.current text")

        page.locator('.arc[data-from="0"] text').first.click()
        with (self.folder / "version.csv").open() as file:
            strings = [row[0] for row in list(csv.reader(file))[1:]]
        row = page.locator("#panel tbody tr").first
        shown = row.locator("code").text_content()
        machine, uses = json.loads((self.folder / "version.json").read_text()), 0
        for string in strings:
            state = machine["start"]
            for symbol in string:
                uses += (state, symbol) == (0, shown)
                state = machine["states"][state]["next"][machine["inputs"].index(symbol)]
        self.assertEqual(row.locator("[data-title=Taken]").text_content(), str(uses))
        page.locator(".rule rect").last.click(position={"x": 2, "y": 2})
        self.assertRegex(page.text_content("#selection"), r"\d+ arcs of this rule")

    def test_a_suspect_shows_its_step_and_those_that_agree_point_to_a_state(self):
        for size in (WIDE, NARROW):
            page = self.open("door", size)
            self.assertEqual(page.locator("#suspects summary .warning").count(), 1)
            self.assertRegex(page.text_content("#suspects summary"), "locked|s0.*code.*8 agree on alarm.*missing state")
            page.locator("#suspects tr", has_text=str(self.first_odd_line)).locator("button").click()
            self.assertEqual(page.text_content("#selection"), f"Line {self.first_odd_line}")
            self.assertRegex(page.text_content("#step"), "Step 15 of 15: s0 — code / click")
            self.assertIn("code", page.text_content(".arc.current"))
            self.assert_on_screen("#selection", "#step")

    def test_the_keyboard_reaches_a_state_at_once_and_keeps_its_place(self):
        page = self.open("door")
        for _ in range(2):
            page.keyboard.press("Tab")
        page.keyboard.press("ArrowDown")
        self.assertEqual(page.text_content("#selection"), "State s0")

        stops = []
        while not self.focused("#suspects tbody button"):
            page.keyboard.press("Tab")
            stops.append(self.focused("body"))
            self.assertTrue(len(stops) < 15 and not any(stops))
        for key in ["ArrowDown", "Enter"]:
            page.keyboard.press(key)
        self.assertTrue(self.focused("#panel"))
        for key in ["Tab", "Tab", "Enter"]:
            page.keyboard.press(key)
        self.assertTrue(self.focused("#panel") and "code / click" in page.text_content("#selection"))
        page.keyboard.press("Escape")
        self.assertTrue(self.focused("#suspects tbody tr:nth-child(2) button"))

    def test_a_narrow_window_shows_an_input_with_its_counts(self):
        for name in ("door", "shop"):
            page = self.open(name, NARROW)
            self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), NARROW["width"])
            page.locator("#states tbody button").first.click()
            self.assert_on_screen("#panel tbody button", "#panel [data-title=Taken]")
            page.locator("#arcs tbody tr").first.scroll_into_view_if_needed()
            self.assert_on_screen("#arcs tbody button", "#arcs [data-title=Taken]")

    def test_axe_finds_nothing_by_day_or_by_night(self):
        for name, size, scheme in [("door", WIDE, "dark"), ("version", NARROW, "light"), ("shop", WIDE, "light")]:
            page = self.open(name, size, scheme)
            page.locator("#listings tbody button").first.click()
            found = Axe().run(page)
            self.assertEqual(found.violations_count, 0, found.generate_report())

    def test_a_strange_trace_shows_its_least_likely_step(self):
        page = self.open("shop")
        [strangest] = json.loads(
            self.fsmith("score", "shop.json", EXAMPLES / "shop-tuesday.log", "--top", 1, "--json")
        )["scores"]
        page.locator("#strangest tbody button").first.click()
        self.assertEqual(page.text_content("#selection"), f"Trace {strangest['id']}")
        self.assertIn(strangest["reason"], page.text_content("#panel"))
        self.assertRegex(page.text_content("#step"), f"Step {strangest['step']} of|After the last")

    def test_two_machines_each_give_their_verdict_on_a_difference(self):
        doors = [EXAMPLES / "door-a.dot", EXAMPLES / "door-b.dot"]
        found = json.loads(self.fsmith("diff", *doors, "--all", "--json", "--report", "doors.html"))["differences"]
        page = self.open("doors")
        self.assertEqual(page.locator("#differences tbody tr").count(), len(found))
        page.locator("#differences tbody button").first.click()
        expected = [self.predicted(door, found[0]["string"]) for door in doors]
        self.assertEqual(page.locator("#answer b").all_text_contents(), expected)
        self.assertNotEqual(*expected)
        page.select_option("#which", "door-b.dot")
        self.assertIn(expected[1].removeprefix("Output "), page.text_content("#step"))
        self.assertEqual(page.locator(".picture:visible .state.current").count(), 1)

    def test_a_probed_machine_has_the_answers_as_its_evidence(self):
        self.fsmith("probe", "--machine", EXAMPLES / "door-a.dot", "-o", "probed.json", "--report", "probed.html")
        page = self.open("probed")
        string = "wrong wrong wrong code"
        self.assertEqual(self.verdicts([string]), [[self.predicted("probed.json", string)]])
        page.select_option("#state", "s1")
        self.assertEqual(set(page.locator("#panel [data-title=Disputed]").all_text_contents()), {"0"})
        self.assertGreater(page.locator('#panel [data-title="System says"]').count(), 0)

    def test_a_transducer_writes_what_predict_does_and_shows_where_a_suspect_parts_from_it(self):
        rng = random.Random(3)
        words = ["".join(rng.choices("abd", k=rng.randint(1, 5))) for _ in range(150)]
        pairs = [f"{it}\t{' '.join(re.sub('d$', 't', it))}\n" for it in words] + ["abab\ta b b b\n"]
        (self.folder / "pairs.tsv").write_text("".join(pairs))
        self.fsmith("learn", "pairs.tsv", "--kind", "transducer", "-o", "pairs.json", "--report", "pairs.html")
        page, strings = self.open("pairs"), [*words[:40], "addd", " ad ", "a d", "ax"]
        answers = json.loads(self.fsmith("predict", "pairs.json", "--json", given="\n".join(strings)))["predictions"]
        expected = [[f"Output {it['output']}" if it["output"] else "No output"] for it in answers]
        self.assertEqual(self.verdicts(strings), expected)
        page.locator("#suspects tbody button").first.click()
        self.assertEqual(page.text_content("#selection"), "Line 151")
        self.assertIn("Step 3 of 4", page.text_content("#step"))

    def test_many_suspects_are_all_there_but_few_are_drawn(self):
        rng = random.Random(2)
        rows = [(f"{number:b}", int(rng.random() < 0.3)) for number in range(10_000)]
        self.learn("many", ["string", "label"], rows, *QUICKLY, "--max-states", "1")
        page = self.open("many")
        self.assertLess(page.locator("tr").count(), 100)
        counts = [int(text.split()[0]) for text in page.locator("#suspects summary span").all_text_contents()]
        self.assertEqual(sum(counts), sum(label for _, label in rows))
        page.locator("#suspects .more").first.click()
        self.assertTrue(self.focused("#suspects tbody tr:nth-child(11) button"))


if __name__ == "__main__":
    unittest.main()
