def at(path):
    """Read a path against the base URL."""
    return urljoin(BASE_URL + "/", path)


def holds(want, got):
    """Allow objects more keys, and lists more items and another order."""
    if isinstance(want, list):
        if not isinstance(got, list) or not want:
            return got == []
        return any(holds(want[0], item) and (len(want) == 1 or holds(want[1:], got[:i] + got[i + 1 :])) for i, item in enumerate(got))
    if isinstance(want, dict):
        return isinstance(got, dict) and all(key in got and holds(value, got[key]) for key, value in want.items())
    return want == got and isinstance(want, bool) == isinstance(got, bool)


def body_holds(response, want):
    """Take a list for a match if one of its items is."""
    try:
        got = response.json()
    except (Error, ValueError):
        return False
    return holds([want] if isinstance(got, list) else want, got)


def eventually(page, condition, message):
    """Wait up to five seconds."""
    deadline = time.monotonic() + 5
    while not condition():
        assert time.monotonic() < deadline, message
        page.wait_for_timeout(100)


def expect_request(page, requests, url, want):
    """Wait for a request like this among those since the last action began."""
    def fits(request):
        parts = urlsplit(request.url)
        forms = [request.url, request.url.split("?")[0], parts.path + "?" + parts.query, parts.path]
        if not any(re.search(url, form) for form in forms) or request.method != want.get("method", request.method):
            return False
        response = request.response()
        return response and (response.status == want["status"] if "status" in want else response.status < 400) and ("json" not in want or body_holds(response, want["json"]))

    eventually(page, lambda: any(map(fits, requests)), f"no request to {url} like {want}")


def expect_answer(page, url, want):
    """Ask the server itself, with the page's cookies."""
    def fits():
        asked = urljoin(page.url, url)
        response = page.request.fetch(asked, method=want.get("method"), max_redirects=0 if want.get("status", 0) // 100 == 3 else 20)
        if "json" not in want and urlsplit(response.url).path.rstrip("/") != urlsplit(asked).path.rstrip("/"):
            return False  # as a login page would answer
        status = response.status == want["status"] if "status" in want else response.ok
        return status and ("json" not in want or body_holds(response, want["json"]))

    eventually(page, fits, f"no answer from {url} like {want}")


def answer_dialogs(page, answers):
    """Accept or dismiss the next dialogs; a text answers a prompt."""
    def answer(dialog):
        if answers[1:]:
            answer_dialogs(page, answers[1:])
        if answers[0] is False:
            dialog.dismiss()
        else:
            dialog.accept(dialog.default_value if answers[0] is True else answers[0])

    page.once("dialog", answer)


def tab(context, index):
    """Wait for a tab to open, and bring it to the front."""
    while len(context.pages) <= index:
        context.wait_for_event("page")
    context.pages[index].bring_to_front()
    return context.pages[index]
