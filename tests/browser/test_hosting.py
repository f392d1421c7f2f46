from playwright.sync_api import expect


def test_every_page_works_under_a_sub_path(visit, serve):
    outside = []

    def strip_prefix(route):
        if route.request.url.startswith(f"{origin}/lab/"):
            return route.continue_(url=route.request.url.replace("/lab/", "/", 1))
        outside.append(route.request.url)
        return route.abort()

    with serve(options=["--root-path", "/lab"]) as origin:
        visitor = visit("/healthz", origin=origin)
        visitor.page.route(f"{origin}/**", strip_prefix)
        cost = visitor.open("/lab/").type_weight("1,1,0", "-10").cost
        assert visitor.reload().cost == cost > 1
        visitor.press("Train").press("Solve")
        expect(visitor.page.get_by_role("button", name="Solve", exact=True)).to_be_visible(timeout=30_000)
        assert visitor.settle().cost < 0.01
        for path in ("/lab/lesson", "/lab/embed", "/lab/docs"):
            links = visitor.open(path).page.evaluate("[...document.links].map((link) => link.pathname)")
            assert all(link.startswith("/lab/") for link in links)
        expect(visitor.page.get_by_text("/api/cost").first).to_be_visible()
    assert outside == []
