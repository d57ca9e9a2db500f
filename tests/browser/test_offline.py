"""The site after one visit: installable, usable offline, and updated whole or not at all."""

import shutil

import browsers
import parity
from biasvariance import labs
from biasvariance.publish.build import SINGLE_FILE
from biasvariance.publish.offline import make_installable
from browsers import settle

UPDATE = """async () => {
    const registration = await navigator.serviceWorker.getRegistration();
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) {
        await new Promise(changed => { worker.onstatechange = changed; });
    }
}"""


def first_visit(page, address):
    page.goto(address)
    page.get_by_text("it now works offline").wait_for(timeout=browsers.PATIENCE)


def reload(page):
    page.reload()
    settle(page)
    return page.inner_text(".brand")


def publish_again(site, edition):
    """Change the page and one of its parts, as a new build would. Returns that part."""
    (part,) = site.glob("lab-files/*-app.pack.bin")
    renamed = part.rename(part.with_name(f"{edition}-app.pack.bin"))
    html = (site / "index.html").read_text("utf-8").replace(part.name, renamed.name)
    html = html.replace('height="22">', f'height="22">{edition} ', 1)
    (site / "index.html").write_text(html, "utf-8")
    make_installable(site, next(site.glob("lab-files/*icon.png")).relative_to(site).as_posix())
    return renamed


def test_after_one_visit_everything_works_with_the_host_gone(fresh_page, built):
    with browsers.hosted(built) as origin:
        first_visit(fresh_page, f"{origin}/site/#polynomial")
    fresh_page.context.new_cdp_session(fresh_page).send("Network.clearBrowserCache")
    fresh_page.goto(f"{origin}/site/index.html?from=a-course#{list(labs.texts())[-1]}")
    settle(fresh_page)
    parity.assert_matches_url(fresh_page)
    fresh_page.goto(f"{origin}/site/")
    settle(fresh_page)
    fresh_page.evaluate("""() => Promise.all([
        ...Object.keys(JSON.parse(document.getElementById("parts").text)).map(biasvariance.partBytes),
        ...[...document.fonts].map(font => font.load()),
    ]).then(() => {})""")


def test_nothing_extra_is_downloaded_before_the_first_result(fresh_page, addresses):
    held, asked = [], []
    fresh_page.context.on("request", lambda request: asked.append(request.url))
    fresh_page.route("**/*app.pack*", lambda route: held.append(route))
    fresh_page.goto(addresses["site"], wait_until="load")
    assert fresh_page.evaluate("navigator.serviceWorker.getRegistration()") is None
    assert not [url for url in asked if "more.pack" in url or "service-worker" in url]
    held[0].abort()


def test_an_update_arrives_whole_or_not_at_all(fresh_page, built, tmp_path):
    site = shutil.copytree(built / "site", tmp_path / "site")
    shutil.copytree(site, tmp_path / "site-2")
    with browsers.hosted(tmp_path) as origin:
        first_visit(fresh_page, f"{origin}/site-2/")
        first_visit(fresh_page, f"{origin}/site/")
        old_page = (site / "index.html").read_bytes()
        part = publish_again(site, "Second")
        for file, stale in ((part, b"half an upload"), (site / "index.html", old_page)):
            right = file.read_bytes()
            file.write_bytes(stale)
            fresh_page.evaluate(UPDATE)
            assert reload(fresh_page) == "Bias–Variance Lab"
            fresh_page.evaluate(UPDATE)
            file.write_bytes(right)

        fresh_page.evaluate(UPDATE)
        assert "A newer version is saved" in fresh_page.inner_text("footer")
        # The open tab is still the old version, whose part the host no longer has.
        assert fresh_page.evaluate("async () => (await biasvariance.partBytes('app.pack')).length")
        assert reload(fresh_page) == "Second Bias–Variance Lab"
        fresh_page.evaluate(UPDATE)
        publish_again(site, "Third")
        fresh_page.evaluate(UPDATE)
    assert reload(fresh_page).startswith("Third")
    homes = [name.split()[1] for name in fresh_page.evaluate("caches.keys()")]
    assert homes == [f"{origin}/site-2/", f"{origin}/site/", f"{origin}/site/"]


def test_the_site_is_installable(browser, addresses, tmp_path):
    # Chromium installs nothing from a private window, which is what other tests get.
    with browser.browser_type.launch_persistent_context(
        tmp_path, executable_path=browsers.system_chromium(), args=browsers.QUIET
    ) as context:
        page = context.new_page()
        page.goto(addresses["site"])
        devtools = context.new_cdp_session(page)
        manifest = devtools.send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], addresses["site"])
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []


def test_the_site_offers_the_single_file(page, built):
    browsers.visit(page, "#polynomial")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as one file").click()
    assert download.value.suggested_filename == SINGLE_FILE
    assert download.value.path().read_bytes() == (built / SINGLE_FILE).read_bytes()
