"""Ten visitors at once, each uploading files of their own, on a local server."""

import psutil
from playwright.sync_api import expect

from benchmarks.timing import header, row
from tests.driving import chromium, new_page, serving, settle, visit

VISITORS, UPLOADS = 10, 200


def run(sets):
    season = sets.season.read_bytes()
    with chromium() as browser, serving(sets.scratch / "empty-home") as server:
        pages = [new_page(browser) for _ in range(VISITORS)]
        for page in pages:
            visit(page, f"{server.url}/data")
        header("uploads", "server memory")
        for wave in range(UPLOADS // VISITORS):
            for visitor, page in enumerate(pages):
                content = season.replace(b"\nE0,", b"\nVisitor %d wave %d," % (visitor, wave))
                page.locator("input[type=file]").set_input_files(
                    {"name": "E0.csv", "mimeType": "text/csv", "buffer": content}
                )
            for visitor, page in enumerate(pages):
                expect(page.get_by_test_id("stMain")).to_contain_text(f"Visitor {visitor} wave {wave} ", timeout=60_000)
                settle(page, 50)
                assert page.get_by_test_id("stMain").inner_text().count("Visitor") == 1
            if wave % 4 == 3 or not wave:
                row((wave + 1) * VISITORS, f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB")
    print("\nNo errors, and every visitor saw only their own file.")
