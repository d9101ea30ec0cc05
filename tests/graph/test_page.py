"""The web page, in Chromium."""

from itertools import combinations

import pytest
from graph.village import AWKWARD, awkward_rows
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin


class Page:
    def __init__(self, browser):
        self.browser = browser

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, expression="each.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((each) => {expression})"
        return self.browser.execute_script(script, selector)

    def keys(self, selector):
        return sorted(self.each(selector, "each.dataset.key"))

    def box(self, selector):
        return self.each(selector, "each.getBoundingClientRect().toJSON()")[0]

    def quest(self, id):
        return self.box(f"[data-key=q{id}] rect")

    def shows(self, id):
        return is_inside(self.quest(id), self.box("#map"))


def is_inside(inner, outer):
    return all(
        outer[a] <= inner[a] and inner[b] <= outer[b] for a, b in (("left", "right"), ("top", "bottom"))
    )


def overlap(one, other):
    return all(one[a] < other[b] and other[a] < one[b] for a, b in (("left", "right"), ("top", "bottom")))


@pytest.fixture
def draw(browser, world, cli):
    def opened(*options, at=""):
        assert cli("graph", "-o", "map.html", *options).code == 0
        browser.get((world.path / "map.html").as_uri() + at)
        return Page(browser)

    yield opened
    assert browser.get_log("browser") == []


def test_the_map_is_laid_out_from_left_to_right_and_fetches_nothing(village, draw):
    page = draw()
    boxes = {id: page.quest(id) for id in (1, 2, 3, 4, 5, 6, 7, 900)}
    assert all(map(page.shows, boxes))
    assert not any(overlap(*pair) for pair in combinations(boxes.values(), 2))
    assert boxes[1]["right"] < boxes[2]["left"] and boxes[2]["right"] < boxes[4]["left"]
    assert [id for id, box in boxes.items() if is_inside(box, page.box(".group rect"))] == [2, 3]
    assert page.each(".gate") == ["any"]
    assert [len(page.each(f".link{kind}")) for kind in ("", ".optional", ".forbids", ".item")] == [9, 2, 1, 1]
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_a_click_opens_the_panel_and_lights_what_is_related(village, draw):
    page = draw()
    page.one("[data-key=q1]").click()
    for text in ("Kill rats", "×3", "Lantern (300)", "+10 gold", "Miller (1001)", "data/quests.csv:2"):
        assert text in page.one("#panel").text
    page.one("#panel .row[title='For the law']").click()
    assert page.each("#panel h2") == ["For the law"] and page.browser.current_url.endswith("#2")
    assert page.keys(".quest.related") == ["q1", "q4", "q5"]
    ActionChains(page.browser).send_keys(Keys.ESCAPE).perform()
    assert not page.one("#panel").is_displayed() and page.keys(".quest.related") == []


def test_problems_are_marked_and_explained(village, draw):
    page = draw(at="#5")
    assert page.keys(".quest.unreachable") == ["q5"]
    assert 'exclude each other in the group "side"' in page.one("#panel .problem").text
    page.one("#filters .unreachable").click()
    assert page.each("#list .row span") == ["Both ways"]


@pytest.mark.parametrize(
    ("words", "keys"),
    [("LAW for", ["q2"]), ("cafe", ["q7"]), ("lantern", ["q1"]), ("900", ["q900"]), ("(.*", [])],
)
def test_search_finds_names_ids_and_contents(village, draw, words, keys):
    page = draw()
    page.one("#search").send_keys(words, Keys.ENTER)
    assert page.keys(".quest.match") == keys
    assert page.keys(".quest.selected") == keys[:1]


def test_dragging_pans_and_the_wheel_zooms_about_the_pointer(village, draw):
    page = draw()
    before, quest = page.quest(2), page.one("[data-key=q2] rect")
    ActionChains(page.browser).drag_and_drop_by_offset(quest, 60, 40).perform()
    moved = page.quest(2)
    assert (moved["x"] - before["x"], moved["y"] - before["y"]) == pytest.approx((60, 40), abs=1)
    assert not page.one("#panel").is_displayed()
    ActionChains(page.browser).scroll_from_origin(ScrollOrigin.from_element(quest), 0, -200).perform()
    page.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    assert page.quest(2)["width"] > moved["width"] and is_inside(moved, page.quest(2))
    page.one("#fit").click()
    assert page.quest(2) == pytest.approx(before)


def test_a_players_progress_is_coloured(village, draw, cli):
    for line in ("player create 1 Ada", "accept 1 6", "accept 1 1", "report 1 kill 101 2"):
        assert cli(*line.split()).code == 0
    page = draw("--player", 1, at="#1")
    assert "2/3" in page.one("#panel").text and "Ada" in page.one("#summary").text
    for line in ("report 1 kill 101", "submit 1 1", "accept 1 2", "abandon 1 2"):
        assert cli(*line.split()).code == 0
    page.browser.get("about:blank")
    page = draw("--player", 1, at="#4")
    states = {"done": "q1", "ready": "q6", "failed": "q2", "available": "q3", "locked": "q4"}
    assert {state: page.keys(f".quest.{state}")[0] for state in states} == states
    assert len({page.each(f".quest.{state} rect", "getComputedStyle(each).fill")[0] for state in states}) == 5
    assert "level is 1" in page.one("#panel").text


def test_names_are_text_and_large_ids_are_exact(village, draw):
    village.write("data/odd.toml", awkward_rows(id := 2**63 - 2))
    page = draw(at=f"#{id}")
    assert page.each("#panel h2") == page.each(f"[data-key=q{id}] title") == [AWKWARD]
    assert page.one("#panel").text.count(AWKWARD) == 4 and f"Quest {id}" in page.one("#panel").text
    assert page.each("img") == [] and page.browser.title == "world: quest map"


def test_an_empty_world_says_so(draw):
    assert "no quests yet" in draw().each("#list")[0]


def test_cycles_within_and_across_groups_are_drawn(world, draw):
    rows = "1,A,1,2,g\n2,B,1,1,g\n3,C,1,3,h\n4,D,1,1|5,h\n5,E,1,4,g\n"
    world.write("data/quests.csv", f"id,name,givers,after,group\n{rows}")
    page = draw()
    assert len(page.keys(".quest.unreachable")) == 5
    assert all(page.each(".link", "each.getTotalLength() > 0")) and len(page.each(".link")) == 6


def test_a_large_world_opens_readable_and_draws_only_what_shows(world, draw):
    rows = "".join(f"{n},Step {n},1,{n - 1 if n % 5 > 1 or n > 1200 else ''}\n" for n in range(1, 1501))
    world.write("data/quests.csv", f"id,name,givers,after\n{rows}")
    page = draw()
    assert page.shows(1) and page.quest(1)["width"] > 100 and len(page.keys(".quest")) < 750
    page.one("#search").send_keys("1177", Keys.ENTER)
    assert page.shows(1177) and page.each("#panel h2") == ["Step 1177"]
    page.one("#fit").click()
    assert len(page.keys(".quest")) == 1500
    sheets = page.each(".sheet", "each.getBoundingClientRect().toJSON()")
    assert not any(overlap(*pair) for pair in combinations(sheets, 2))
